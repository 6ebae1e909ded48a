#include "study/sidecar.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/processor.h"
#include "base/version.h"
#include "media/clip_file.h"
#include "media/image.h"
#include "media/mp4.h"
#include "media/png.h"
#include "scene/sidecar_settings.h"
#include "study/match_record.h"
#include "study/members.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { CHANGES_LISTED = 4 };

void provenance_release(Provenance *provenance) {
    free(provenance->driver);
    free(provenance->x264);
    cJSON_Delete(provenance->input_hashes);
}

// Only a video may be this large, so any other is refused without waiting for its hash.
static bool is_huge(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > IMAGE_MAX_BYTES;
}

static bool add_inputs(cJSON *sidecar, const Design *design, const char *prefix, const cJSON *paths,
                       Provenance *provenance, Error *error) {
    if (!provenance->input_hashes) provenance->input_hashes = cJSON_CreateObject();
    for (const cJSON *setting = paths->child; setting; setting = setting->next) {
        const char *path = setting->valuestring;
        if (!json_member(provenance->input_hashes, path)) {
            Digest digest = {0};
            if (is_huge(path) && !design_check_inputs(design, error)) return false;
            if (!file_digest(path, &digest, error)) return false;
            cJSON_AddStringToObject(provenance->input_hashes, path, hash_text(digest.hash).text);
        }
        char *key = memory_printf("%s%s", prefix, setting->string);
        cJSON *input = cJSON_AddObjectToObject(json_member(sidecar, "inputs"), key);
        free(key);
        cJSON_AddStringToObject(input, "path", path);
        char *way = file_path_from(provenance->folder, path);
        if (way) cJSON_AddStringToObject(input, "relative_path", way);
        free(way);
        cJSON_AddStringToObject(input, "hash", text_of(provenance->input_hashes, path));
    }
    return true;
}

static bool add_versions(cJSON *sidecar, Format format, Provenance *provenance, Error *error) {
    if (!provenance->driver) {
        Context *context = context_open(provenance->gl, error);
        if (!context) return false;
        provenance->driver = memory_printf("%s", context_driver(context));
        context_close(context);
    }
    cJSON *versions = cJSON_AddObjectToObject(sidecar, "versions");
    cJSON_AddStringToObject(versions, "wavetank", WAVETANK_VERSION);
    cJSON_AddStringToObject(versions, "mesa", provenance->driver);
    if (format == FORMAT_PNG) {
        cJSON_AddStringToObject(versions, "libpng", png_library_version());
        cJSON_AddStringToObject(versions, "isal", png_isal_version());
        return true;
    }
    if (!provenance->x264) provenance->x264 = h264_x264_version(error);
    if (!provenance->x264) return false;
    cJSON_AddStringToObject(versions, "ffmpeg", mp4_ffmpeg_version());
    cJSON_AddStringToObject(versions, "x264", provenance->x264);
    return true;
}

static void add_condition(cJSON *json, const Resolved *resolved) {
    cJSON_AddItemToObject(json, "levels", cJSON_Duplicate(resolved->levels, true));
    cJSON_AddItemToObject(json, "scene", cJSON_Duplicate(resolved->json, true));
    cJSON_AddItemToObject(json, "unused", cJSON_Duplicate(resolved->unused, true));
}

static bool add_second(cJSON *sidecar, const Design *design, const Clip *clip,
                       Provenance *provenance, Error *error) {
    Resolved *resolved = clip_resolve(design, clip, 1);
    add_condition(cJSON_AddObjectToObject(sidecar, "second"), resolved);
    bool ok = add_inputs(sidecar, design, "second.", resolved->inputs, provenance, error);
    resolved_destroy(resolved);
    return ok;
}

cJSON *sidecar_plan(const Design *design, const Clip *clip, const Resolved *resolved,
                    Provenance *provenance, Error *error) {
    cJSON *sidecar = cJSON_CreateObject();
    cJSON_AddNumberToObject(sidecar, "format", SIDECAR_FORMAT);
    cJSON_AddStringToObject(sidecar, "name", clip->name);
    add_condition(sidecar, resolved);
    cJSON_AddNumberToObject(sidecar, "frames", clip->frames);
    cJSON_AddNumberToObject(sidecar, "fps", clip->shape.fps);
    cJSON_AddObjectToObject(sidecar, "inputs");
    if (add_inputs(sidecar, design, "", resolved->inputs, provenance, error) &&
        (!clip->is_pair || add_second(sidecar, design, clip, provenance, error)) &&
        add_versions(sidecar, clip->encoding.format, provenance, error))
        return sidecar;
    cJSON_Delete(sidecar);
    return NULL;
}

static void replace_paths(cJSON *json, const cJSON *inputs) {
    for (const cJSON *input = inputs ? inputs->child : NULL; input; input = input->next)
        if (cJSON_IsString(json) && strcmp(json->valuestring, text_of(input, "path")) == 0)
            cJSON_SetValuestring(json, text_of(input, "hash"));
    for (cJSON *child = json->child; child; child = child->next) replace_paths(child, inputs);
}

HashText sidecar_scene_hash(const cJSON *sidecar) {
    cJSON *scene = sidecar_settings(sidecar);
    replace_paths(scene, json_member(sidecar, "inputs"));
    char *text = json_print_line(scene);
    cJSON_Delete(scene);
    HashText hash = hash_text(hash_bytes(0, text, strlen(text)));
    free(text);
    return hash;
}

void sidecar_add_outcome(cJSON *planned, const Scene *scene, const Simulation *simulation) {
    cJSON_AddStringToObject(planned, "state_hash",
                            hash_text(simulation_state_hash(simulation)).text);
    match_record_add(planned, &scene->world.match);
    cJSON *list = cJSON_AddArrayToObject(planned, "events");
    int count;
    const Event *events = simulation_events(simulation, &count);
    for (int i = 0; i < count; i++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "kind", events[i].kind);
        cJSON_AddStringToObject(item, "object", scene->world.bodies[events[i].body].name);
        int against = events[i].against;
        if (!strcmp(events[i].kind, cue_names[CUE_BOUNCE]))
            cJSON_AddStringToObject(item, "against",
                                    against == HIT_FLOOR  ? "floor"
                                    : against == HIT_WALL ? "walls"
                                                          : scene->world.bodies[against].name);
        cJSON_AddNumberToObject(item, "frame", events[i].frame);
        cJSON_AddNumberToObject(item, "time", events[i].time);
        cJSON_AddItemToObject(item, "position", cJSON_CreateDoubleArray(events[i].position, 3));
        cJSON_AddItemToArray(list, item);
    }
}

void sidecar_complete(cJSON *planned, const Clip *clip, const Scene *scene, const Outcome *outcome,
                      Digest digest) {
    char *processor = processor_name();
    cJSON_AddStringToObject(planned, "processor", processor);
    free(processor);
    sidecar_add_outcome(planned, scene, outcome->simulations[0]);
    cJSON_AddItemToObject(planned, "measures", measures_json(&outcome->measures));
    if (outcome->match)
        cJSON_AddItemToObject(planned, "tone_match", cJSON_Duplicate(outcome->match, true));
    cJSON *file = cJSON_AddObjectToObject(planned, "clip");
    cJSON_AddNumberToObject(file, "bytes", (double)digest.bytes);
    cJSON_AddStringToObject(file, "hash", hash_text(digest.hash).text);
    // This tells whether someone has edited the scene in the sidecar since.
    cJSON_AddStringToObject(file, "scene_hash", sidecar_scene_hash(planned).text);
    if (clip->encoding.format == FORMAT_PNG) return;
    bool is_rgb = encoding_is_rgb(clip->encoding.quality, &clip->shape);
    cJSON_AddStringToObject(file, "colors", mp4_colors(is_rgb));
    cJSON_AddStringToObject(file, "packing", packing_names[frame_packing(&clip->shape)]);
}

bool sidecar_is_ours(const cJSON *json) {
    return cJSON_IsNumber(json_member(json, "format")) &&
           cJSON_IsObject(json_member(json, "scene")) &&
           *text_of(json_member(json, "versions"), "wavetank");
}

const char *sidecar_changed_input(const cJSON *recorded, const cJSON *planned) {
    for (const cJSON *now = json_member(planned, "inputs")->child; now; now = now->next) {
        const cJSON *before = json_member(json_member(recorded, "inputs"), now->string);
        if (strcmp(basename(text_of(before, "path")), basename(text_of(now, "path"))) == 0 &&
            strcmp(text_of(before, "hash"), text_of(now, "hash")) != 0)
            return now->string;
    }
    return NULL;
}

char *sidecar_describe_diff(const cJSON *recorded, const cJSON *planned, const char *lead) {
    cJSON *diff = json_diff(recorded, planned);
    char *list = cJSON_GetArraySize(diff) ? json_diff_text(diff, CHANGES_LISTED) : NULL;
    char *text = list ? memory_printf("%s (%s)", lead, list) : NULL;
    free(list);
    cJSON_Delete(diff);
    return text;
}

static char *describe_settings(const cJSON *recorded, const cJSON *planned) {
    cJSON *before = sidecar_settings(recorded), *now = sidecar_settings(planned);
    char *text = sidecar_describe_diff(before, now, "the settings have changed");
    cJSON_Delete(before);
    cJSON_Delete(now);
    return text;
}

static bool is_matched_alike(const cJSON *recorded, const cJSON *planned) {
    return strcmp(text_of(recorded, "matched_to"), text_of(planned, "matched_to")) == 0;
}

bool sidecar_has_settings(const cJSON *recorded, const cJSON *planned) {
    return is_matched_alike(recorded, planned) &&
           !strcmp(text_of(json_member(recorded, "clip"), "scene_hash"),
                   sidecar_scene_hash(planned).text);
}

// Comparing is quicker than hashing, but cannot tell that an input has only moved.
static bool has_same_scene(const cJSON *recorded, const cJSON *planned) {
    bool is_pair = json_member(planned, "second") || json_member(recorded, "second");
    return (!is_pair &&
            json_equal(json_member(recorded, "scene"), json_member(planned, "scene"))) ||
           !strcmp(sidecar_scene_hash(recorded).text, sidecar_scene_hash(planned).text);
}

char *sidecar_changes(const cJSON *recorded, const cJSON *planned) {
    if (json_member(recorded, "format")->valuedouble > SIDECAR_FORMAT)
        return memory_printf("a later wavetank made it");
    const char *input = sidecar_changed_input(recorded, planned);
    char *text = input ? memory_printf("the file that %s names has changed", input) : NULL;
    const cJSON *before = json_member(recorded, "versions"),
                *now = json_member(planned, "versions");
    // Another wavetank has other settings, which the user did not change.
    bool is_same_release = !strcmp(text_of(before, "wavetank"), text_of(now, "wavetank"));
    if (!text && is_same_release && !has_same_scene(recorded, planned))
        text = describe_settings(recorded, planned);
    if (!text) text = sidecar_describe_diff(before, now, "the versions have changed");
    if (!text && !is_matched_alike(recorded, planned))
        text = memory_printf("the first condition, which it is matched to, has changed");
    if (!text && !sidecar_has_settings(recorded, planned))
        text = memory_printf("its sidecar was edited after it was made");
    return text;
}

bool sidecar_relabel(cJSON *recorded, const cJSON *planned) {
    static const char *const labels[] = {"levels", "unused", "scene", "inputs", "second"};
    bool differed = false;
    for (int i = 0; i < COUNT_OF(labels); i++) {
        const cJSON *label = json_member(planned, labels[i]);
        if (!json_member(recorded, labels[i]) ||
            cJSON_Compare(json_member(recorded, labels[i]), label, true))
            continue;
        cJSON_ReplaceItemInObjectCaseSensitive(recorded, labels[i], cJSON_Duplicate(label, true));
        differed = true;
    }
    return differed;
}

Format sidecar_clip_format(const cJSON *sidecar) {
    const cJSON *output = json_member(json_member(sidecar, "scene"), "output");
    return strcmp(text_of(output, "format"), "png") == 0 ? FORMAT_PNG : FORMAT_MP4;
}

bool sidecar_matches_clip(const cJSON *sidecar, const char *path) {
    const cJSON *clip = json_member(sidecar, "clip"), *frames = json_member(sidecar, "frames");
    Digest digest;
    return cJSON_IsNumber(frames) &&
           clip_digest(path, sidecar_clip_format(sidecar), frames->valueint, &digest,
                       &(Error){0}) &&
           cJSON_GetNumberValue(json_member(clip, "bytes")) == (double)digest.bytes &&
           strcmp(text_of(clip, "hash"), hash_text(digest.hash).text) == 0;
}
