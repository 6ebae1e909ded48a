#include "study/truth_writer.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/names.h"
#include "media/npy.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/statvfs.h>

enum { PROJECTION = TRUTH_KINDS, ARRAY_KINDS };

static const char *const array_names[ARRAY_KINDS] = {"depth", "disparity", "normals",
                                                     "flow",  "masks",     "projection"};

struct TruthWriter {
    AtomicFile folder;
    int eye_count, frames_written;
    NpyWriter *arrays[2][ARRAY_KINDS]; // NULL if not wanted
    Rect size;                         // of an eye
};

static bool is_wanted(const Camera *camera, int kind) {
    return kind == PROJECTION ? camera_wants_truth(camera) : camera->truth[kind];
}

static NpyLayout layout_of(int kind, Rect eye, int frames) {
    if (kind == PROJECTION) return (NpyLayout){NPY_FLOAT32, 3, {frames, 3, 4}};
    int channels = truth_channels(kind);
    return (NpyLayout){kind == TRUTH_MASKS ? NPY_UINT8 : NPY_FLOAT32,
                       channels > 1 ? 4 : 3,
                       {frames - (kind == TRUTH_FLOW), eye.height, eye.width, channels}};
}

static char *file_name(Eye eye, int kind) {
    return memory_printf("%s_%s.npy", eye_name(eye), array_names[kind]);
}

double truth_writer_bytes(const Camera *camera, int frames) {
    EyePlace eyes[2];
    double bytes = 0, eye_count = camera_eyes(camera, eyes);
    for (int kind = 0; kind < ARRAY_KINDS; kind++) {
        NpyLayout layout = layout_of(kind, eyes[0].place, frames);
        if (is_wanted(camera, kind))
            bytes += eye_count * (double)npy_count(&layout, 0) * (kind == TRUTH_MASKS ? 1 : 4);
    }
    return bytes;
}

static bool check_room(const AtomicFile *folder, double bytes, Error *error) {
    struct statvfs disk;
    if (statvfs(folder->temporary, &disk) != 0)
        return error_from_errno(error, "write", folder->path);
    double room = (double)disk.f_bavail * (double)disk.f_frsize;
    return bytes <= room ||
           error_set(error,
                     "%s would take %.3g GB, and the disk has %.3g GB free; ask for fewer arrays, "
                     "or lower output.size or duration",
                     folder->path, bytes / 1e9, room / 1e9);
}

TruthWriter *truth_writer_open(const char *path, const Camera *camera, int frames, Error *error) {
    TruthWriter *writer = memory_alloc(1, sizeof *writer);
    EyePlace eyes[2];
    writer->eye_count = camera_eyes(camera, eyes);
    writer->size = eyes[0].place;
    bool ok = atomic_folder_open(&writer->folder, path, error) &&
              check_room(&writer->folder, truth_writer_bytes(camera, frames), error);
    for (int eye = 0; eye < writer->eye_count; eye++)
        for (int kind = 0; ok && kind < ARRAY_KINDS; kind++) {
            if (!is_wanted(camera, kind)) continue;
            NpyLayout layout = layout_of(kind, eyes[eye].place, frames);
            char *name = file_name(eyes[eye].eye, kind);
            char *file = memory_printf("%s/%s", writer->folder.temporary, name);
            ok = (writer->arrays[eye][kind] = npy_create(file, &layout, error)) != NULL;
            free(file);
            free(name);
        }
    if (ok) return writer;
    truth_writer_destroy(writer);
    return NULL;
}

static bool append_band(TruthWriter *writer, Truth *truth, int eye, int first_row, Error *error) {
    size_t pixels =
        (size_t)MIN(TRUTH_BAND_ROWS, writer->size.height - first_row) * writer->size.width;
    for (int kind = 0; kind < TRUTH_KINDS; kind++) {
        NpyWriter *array = writer->arrays[eye][kind];
        if (!array || (kind == TRUTH_FLOW && !writer->frames_written)) continue;
        if (!npy_append(array, truth_read(truth, eye, kind, first_row),
                        pixels * truth_channels(kind), error))
            return false;
    }
    return true;
}

bool truth_writer_append(TruthWriter *writer, Truth *truth, Error *error) {
    for (int eye = 0; eye < writer->eye_count; eye++) {
        for (int row = 0; row < writer->size.height; row += TRUTH_BAND_ROWS)
            if (!append_band(writer, truth, eye, row, error)) return false;
        if (!npy_append(writer->arrays[eye][PROJECTION], truth_projection(truth, eye), 3 * 4,
                        error))
            return false;
    }
    writer->frames_written++;
    return true;
}

AtomicFile *truth_writer_finish(TruthWriter *writer, Error *error) {
    for (int eye = 0; eye < writer->eye_count; eye++)
        for (int kind = 0; kind < ARRAY_KINDS; kind++)
            if (writer->arrays[eye][kind] && !npy_finish(writer->arrays[eye][kind], error))
                return NULL;
    return atomic_file_sync(&writer->folder, error) ? &writer->folder : NULL;
}

void truth_writer_destroy(TruthWriter *writer) {
    if (!writer) return;
    for (int eye = 0; eye < writer->eye_count; eye++)
        for (int kind = 0; kind < ARRAY_KINDS; kind++)
            npy_writer_destroy(writer->arrays[eye][kind]);
    atomic_file_discard(&writer->folder);
    free(writer);
}

static bool hash_file(const char *folder, const char *name, HashText *hash, Error *error) {
    char *path = memory_printf("%s/%s", folder, name);
    Digest digest = {0};
    bool ok = file_digest(path, &digest, error);
    *hash = hash_text(digest.hash);
    free(path);
    return ok;
}

bool truth_record(cJSON *sidecar, const AtomicFile *folder, const Look *look, Error *error) {
    static const char *const label_names[] = {"backdrop", "liquid", "pool", "sheet", "brick"};
    cJSON *record = cJSON_AddObjectToObject(sidecar, "ground_truth");
    cJSON_AddStringToObject(record, "folder", basename(folder->path));
    cJSON *labels = cJSON_AddObjectToObject(record, "labels");
    for (int i = 0; i < COUNT_OF(label_names); i++)
        cJSON_AddNumberToObject(labels, label_names[i], i);
    cJSON *objects = cJSON_AddObjectToObject(labels, "objects");
    for (int i = 0; i < look->body_count; i++)
        cJSON_AddNumberToObject(objects, look->bodies[i].name, LABEL_OBJECTS + i);
    if (look->faucet_count) cJSON_AddNumberToObject(labels, "faucets", LABEL_FAUCETS);
    cJSON *containers =
        look->container_count ? cJSON_AddObjectToObject(labels, "containers") : NULL;
    for (int i = 0; i < look->container_count; i++)
        cJSON_AddNumberToObject(containers, look->containers[i].name, LABEL_CONTAINERS + i);

    cJSON *hashes = cJSON_AddObjectToObject(record, "hashes");
    Names files = {0};
    bool ok = names_add_folder(&files, folder->temporary, error);
    names_sort(&files);
    for (int i = 0; ok && i < files.count; i++) {
        HashText hash;
        ok = hash_file(folder->temporary, files.items[i], &hash, error);
        cJSON_AddStringToObject(hashes, files.items[i], hash.text);
    }
    names_release(&files);
    return ok;
}

static bool is_our_name(const char *name) {
    bool found = false;
    for (int eye = EYE_LEFT; eye <= EYE_RIGHT; eye++)
        for (int kind = 0; kind < ARRAY_KINDS; kind++) {
            char *ours = file_name(eye, kind);
            found |= strcmp(name, ours) == 0;
            free(ours);
        }
    return found;
}

static TruthStanding inspect_file(const char *folder, const char *name, const cJSON *hashes) {
    HashText hash;
    if (!is_our_name(name) || !hash_file(folder, name, &hash, &(Error){0})) return TRUTH_FOREIGN;
    const char *recorded = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(hashes, name));
    return recorded && strcmp(recorded, hash.text) == 0 ? TRUTH_SAME : TRUTH_DIFFERENT;
}

TruthStanding truth_inspect(const char *path, const cJSON *sidecar) {
    const cJSON *hashes =
        cJSON_GetObjectItem(cJSON_GetObjectItem(sidecar, "ground_truth"), "hashes");
    Names files = {0};
    bool listed = !file_exists(path) || names_add_folder(&files, path, &(Error){0});
    TruthStanding worst = !listed                                    ? TRUTH_FOREIGN
                          : files.count < cJSON_GetArraySize(hashes) ? TRUTH_INCOMPLETE
                                                                     : TRUTH_SAME;
    for (int i = 0; i < files.count; i++) {
        TruthStanding standing = inspect_file(path, files.items[i], hashes);
        if (standing > worst) worst = standing;
    }
    names_release(&files);
    return worst;
}
