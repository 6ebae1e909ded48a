#include "study/report.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/memory.h"
#include "media/clip_file.h"
#include "media/h264.h"
#include "scene/json.h"
#include "scene/text.h"
#include "study/poster.h"
#include "study/standing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define PAGE_FOLDER "src/study/page/"
#define OUR_MARK "<meta name=\"generator\" content=\"wavetank\">"

enum { PAGE_MAX_BYTES = 1 << 28, MOST_VALUES_OF_A_FACT = 64 };

// What the methods paragraph states, as paths in a sidecar.
static const char *const fact_paths[] = {
    "versions.wavetank",
    "versions.mesa",
    "versions.x264",
    "processor",
    "scene.pool.size",
    "scene.pool.depth",
    "scene.liquid.density",
    "scene.liquid.viscosity",
    "scene.liquid.surface_tension",
    "scene.dynamics.solver",
    "scene.dynamics.grid",
    "scene.dynamics.steps_per_second",
    "scene.camera.fov",
    "scene.camera.ipd",
    "scene.output.stereo",
    "scene.output.supersample",
    "scene.display.gamma_table",
};

typedef struct {
    const ReportRequest *request;
    cJSON *data, *facts, *factors;
    cJSON *first; // the sidecar that the others' settings are compared with
    int first_condition;
} Gathering;

static void copy_member(cJSON *to, const cJSON *from, const char *name) {
    if (json_member(from, name))
        cJSON_AddItemToObject(to, name, cJSON_Duplicate(json_member(from, name), true));
}

// Makes the list if it is new. A long one grows no more.
static void add_distinct(cJSON *object, const char *name, const cJSON *value) {
    cJSON *list = json_member(object, name) ? json_member(object, name)
                                            : cJSON_AddArrayToObject(object, name);
    int count = 0;
    for (const cJSON *item = list->child; item; item = item->next, count++)
        if (json_equal(item, value)) return;
    if (count <= MOST_VALUES_OF_A_FACT) cJSON_AddItemToArray(list, cJSON_Duplicate(value, true));
}

static void note_facts(Gathering *gathering, const cJSON *sidecar) {
    for (int i = 0; i < COUNT_OF(fact_paths); i++) {
        const cJSON *value = json_at(sidecar, fact_paths[i]);
        if (value && !cJSON_IsNull(value)) add_distinct(gathering->facts, fact_paths[i], value);
    }
}

// The settings that a factor changes, from conditions that differ from the first in it alone.
static void note_changes(Gathering *gathering, int condition, const cJSON *sidecar) {
    const Design *design = gathering->request->design;
    int differing = 0, factor = 0;
    for (int i = 0; i < design->factor_count; i++)
        if (design_level(design, condition, i) !=
            design_level(design, gathering->first_condition, i))
            differing++, factor = i;
    if (differing != 1) return;
    cJSON *diff = json_diff(json_member(gathering->first, "scene"), json_member(sidecar, "scene"));
    for (const cJSON *change = diff->child; change; change = change->next)
        add_distinct(cJSON_GetArrayItem(gathering->factors, factor), "changes",
                     json_member(change, "key"));
    cJSON_Delete(diff);
}

static cJSON *describe_clip(const Design *design, const Clip *clip) {
    cJSON *json = cJSON_CreateObject();
    char *stimulus = clip_stimulus(clip);
    cJSON_AddStringToObject(json, "name", clip->name);
    cJSON_AddStringToObject(json, "shows", clip->slug);
    cJSON_AddStringToObject(json, "stimulus", stimulus);
    free(stimulus);
    if (clip->is_pair) return json;
    cJSON *levels = cJSON_AddArrayToObject(json, "levels");
    for (int i = 0; i < design->factor_count; i++)
        cJSON_AddItemToArray(levels, cJSON_CreateNumber(design_level(design, clip->sources[0], i)));
    if (clip->half != WANT_BOTH)
        cJSON_AddStringToObject(json, "eye", clip->half == WANT_LEFT ? "left" : "right");
    cJSON_AddNumberToObject(json, "frames", clip->frames);
    cJSON_AddNumberToObject(json, "stimulus_frames", clip->views->frames);
    cJSON_AddNumberToObject(json, "lead_in_frames", clip->views->first_frame);
    cJSON_AddNumberToObject(json, "fps", clip->shape.fps);
    cJSON_AddItemToObject(json, "size", cJSON_CreateIntArray(clip->shape.size, 2));
    cJSON_AddItemToObject(json, "eye_size", cJSON_CreateIntArray(clip->shape.eye_size, 2));
    if (clip->encoding.format == FORMAT_PNG) return json;
    cJSON_AddNumberToObject(json, "qp", h264_qp(clip->encoding.quality));
    cJSON_AddBoolToObject(json, "rgb", encoding_is_rgb(clip->encoding.quality, &clip->shape));
    return json;
}

static int first_impact(const cJSON *sidecar) {
    const cJSON *event;
    cJSON_ArrayForEach(event, json_member(sidecar, "events")) {
        const char *kind = cJSON_GetStringValue(json_member(event, "kind"));
        const cJSON *frame = json_member(event, "frame");
        if (kind && !strcmp(kind, "impact") && frame) return MIN(frame->valueint, INT_MAX / 2);
    }
    return -1;
}

// Its path from the folder, if there is one.
static void add_poster(cJSON *json, const char *folder, const Clip *clip, const cJSON *sidecar) {
    char *path = poster_path(folder, clip->name);
    if (clip->encoding.format == FORMAT_PNG) {
        free(path);
        char *frames = clip_path(clip, folder);
        path = clip_frame_path(frames, poster_frame(clip, first_impact(sidecar)));
        free(frames);
    }
    if (file_is_regular(path)) cJSON_AddStringToObject(json, "poster", path + strlen(folder) + 1);
    free(path);
}

static void add_clip(Gathering *gathering, const Clip *clip) {
    const ReportRequest *request = gathering->request;
    cJSON *json = describe_clip(request->design, clip);
    cJSON_AddItemToArray(json_member(gathering->data, clip->is_pair ? "pairs" : "clips"), json);
    cJSON *sidecar = request->recall(request->owner, clip);
    cJSON_AddBoolToObject(json, "rendered", sidecar != NULL);
    if (!sidecar || clip->is_pair) {
        cJSON_Delete(sidecar);
        return;
    }
    copy_member(json, sidecar, "measures");
    copy_member(json, sidecar, "tone_match");
    copy_member(json, sidecar, "state_hash");
    add_poster(json, request->folder, clip, sidecar);
    note_facts(gathering, sidecar);
    if (gathering->first) {
        // A right eye's clip differs from the first in output.eyes, which is no factor's doing.
        bool is_second_eye = clip > request->clips && clip[-1].slug == clip->slug;
        if (!is_second_eye) note_changes(gathering, clip->sources[0], sidecar);
        cJSON_Delete(sidecar);
    } else {
        gathering->first = sidecar;
        gathering->first_condition = clip->sources[0];
    }
}

static cJSON *describe_factors(const Design *design) {
    cJSON *factors = cJSON_CreateArray();
    for (const Factor *factor = design->factors; factor < design->factors + design->factor_count;
         factor++) {
        cJSON *json = cJSON_CreateObject();
        cJSON_AddStringToObject(json, "name", factor->name);
        cJSON *levels = cJSON_AddArrayToObject(json, "levels");
        for (int i = 0; i < factor->level_count; i++)
            cJSON_AddItemToArray(levels, cJSON_CreateString(factor->levels[i].name));
        cJSON_AddItemToArray(factors, json);
    }
    return factors;
}

static char *gather_data(const ReportRequest *request) {
    cJSON *data = cJSON_CreateObject();
    cJSON_AddStringToObject(data, "name", request->design->name);
    if (request->design->notes)
        cJSON_AddItemToObject(data, "notes", cJSON_Duplicate(request->design->notes, true));
    cJSON_AddBoolToObject(data, "preview", request->clips->is_preview);
    Gathering gathering = {request, data, .facts = cJSON_AddObjectToObject(data, "facts"),
                           .factors = describe_factors(request->design)};
    cJSON_AddItemToObject(data, "factors", gathering.factors);
    cJSON_AddArrayToObject(data, "clips");
    cJSON_AddArrayToObject(data, "pairs");
    for (int i = 0; i < request->clip_count; i++) add_clip(&gathering, &request->clips[i]);
    char *text = json_print_line(data);
    cJSON_Delete(gathering.first);
    cJSON_Delete(data);
    return text;
}

// With no "<" in it, nothing in the JSON can end its script element.
static void add_data(Text *page, const ReportRequest *request) {
    char *data = gather_data(request);
    for (const char *at = data; *at;) {
        int plain = (int)strcspn(at, "<");
        text_add(page, "%.*s%s", plain, at, at[plain] ? "\\u003c" : "");
        at += plain + (at[plain] != 0);
    }
    free(data);
}

// The template has {{data}} for the data, and {{NAME}} for another file of the page.
static char *make_page(const ReportRequest *request) {
    Text page = {0};
    const char *rest = embedded_text(PAGE_FOLDER REPORT_NAME);
    for (const char *open; (open = strstr(rest, "{{")); rest = strstr(open, "}}") + 2) {
        text_add(&page, "%.*s", (int)(open - rest), rest);
        char *path = memory_printf(PAGE_FOLDER "%.*s", (int)strcspn(open + 2, "}"), open + 2);
        if (embedded_text(path))
            text_add(&page, "%s", embedded_text(path));
        else
            add_data(&page, request);
        free(path);
    }
    text_add(&page, "%s", rest);
    return text_finish(&page);
}

// NULL if there is none to read.
static char *read_page(const char *path) {
    return file_read(path, PAGE_MAX_BYTES, NULL, &(Error){0});
}

bool report_is_foreign(const char *folder, Error *why) {
    char *path = memory_printf("%s/" REPORT_NAME, folder);
    bool exists = file_exists(path);
    char *page = read_page(path);
    bool is_foreign = exists && !(page && strstr(page, OUR_MARK));
    if (is_foreign) standing_foreign(path, why);
    free(page);
    free(path);
    return is_foreign;
}

// A run that wrote a page from older sidecars finds so when it looks again, so the last page
// written is whole. That needs no lock, which a cluster's file system may lack.
bool report_write(const ReportRequest *request, Error *error) {
    enum { MOST_WRITES = 8 }; // two different scenes in one folder would never agree
    char *path = memory_printf("%s/" REPORT_NAME, request->folder);
    bool ok = true, is_right = false;
    for (int writes = 0; ok && !is_right && writes < MOST_WRITES; writes++) {
        char *page = make_page(request), *old = read_page(path);
        is_right = old && strcmp(old, page) == 0;
        ok = is_right || atomic_file_write(path, page, strlen(page), error);
        free(old);
        free(page);
    }
    free(path);
    return ok;
}
