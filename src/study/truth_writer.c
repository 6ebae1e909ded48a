#include "study/truth_writer.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "media/npy_writer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { PROJECTION = TRUTH_KINDS, ARRAY_KINDS };

static const char *const array_names[ARRAY_KINDS] = {"depth", "disparity", "normals",
                                                     "flow",  "masks",     "projection"};

struct TruthWriter {
    AtomicFile folder;
    EyePlace eyes[2];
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
            bytes +=
                eye_count * (double)npy_count(&layout, 0) * (double)npy_type_sizes[layout.type];
    }
    return bytes;
}

static bool check_room(const AtomicFile *folder, double bytes, Error *error) {
    double room = folder_free_bytes(folder->temporary);
    return bytes <= room ||
           error_set(error,
                     "%s would take %.3g GB, and the disk has %.3g GB free; ask for fewer arrays, "
                     "or lower output.size or duration",
                     folder->path, bytes / 1e9, room / 1e9);
}

TruthWriter *truth_writer_open(const char *path, const Camera *camera, int frames, Error *error) {
    TruthWriter *writer = memory_alloc(1, sizeof *writer);
    EyePlace *eyes = writer->eyes;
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
            ok = (writer->arrays[eye][kind] = npy_create(file, &layout, NPY_UNCACHED, error)) !=
                 NULL;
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

cJSON *truth_writer_hashes(const TruthWriter *writer) {
    cJSON *hashes = cJSON_CreateObject();
    for (int eye = 0; eye < writer->eye_count; eye++)
        for (int kind = 0; kind < ARRAY_KINDS; kind++) {
            const NpyWriter *array = writer->arrays[eye][kind];
            char *name = file_name(writer->eyes[eye].eye, kind);
            if (array)
                cJSON_AddStringToObject(hashes, name, hash_text(npy_digest(array).hash).text);
            free(name);
        }
    return hashes;
}

bool truth_is_file_name(const char *name) {
    bool found = false;
    for (int eye = EYE_LEFT; eye <= EYE_RIGHT; eye++)
        for (int kind = 0; kind < ARRAY_KINDS; kind++) {
            char *ours = file_name(eye, kind);
            found |= strcmp(name, ours) == 0;
            free(ours);
        }
    return found;
}
