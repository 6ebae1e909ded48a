#include "media/clip_file.h"

#include "base/memory.h"
#include "base/names.h"
#include "media/mp4.h"
#include "media/png.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_DIGITS = 5 };

struct ClipWriter {
    AtomicFile file;
    Quality quality;
    FrameShape shape;
    Mp4Writer *mp4; // NULL for PNG
};

struct ClipLane {
    ClipWriter *writer;
    H264Input *frame; // NULL for PNG
    PngFile png;      // its last frame
};

const char *clip_ending(Format format) {
    return format == FORMAT_MP4 ? ".mp4" : "";
}

char *clip_frame_path(const char *folder, int frame) {
    return memory_printf("%s/%0*d.png", folder, FRAME_DIGITS, frame);
}

ClipWriter *clip_writer_open(const char *path, const Encoding *encoding, const FrameShape *shape,
                             Error *error) {
    ClipWriter *writer = memory_alloc(1, sizeof *writer);
    writer->quality = encoding->quality;
    writer->shape = *shape;
    bool ok = encoding->format == FORMAT_PNG
                  ? atomic_folder_open(&writer->file, path, error)
                  : atomic_file_open(&writer->file, path, error) &&
                        (writer->mp4 = mp4_open(&writer->file, writer->quality, shape, error));
    if (ok) return writer;
    clip_writer_destroy(writer);
    return NULL;
}

AtomicFile *clip_writer_finish(ClipWriter *writer, Error *error) {
    bool ok =
        (!writer->mp4 || mp4_finish(writer->mp4, error)) && atomic_file_sync(&writer->file, error);
    return ok ? &writer->file : NULL;
}

void clip_writer_destroy(ClipWriter *writer) {
    if (!writer) return;
    mp4_destroy(writer->mp4);
    atomic_file_discard(&writer->file);
    free(writer);
}

ClipLane *clip_lane_create(ClipWriter *writer) {
    ClipLane *lane = memory_alloc(1, sizeof *lane);
    lane->writer = writer;
    if (writer->mp4) lane->frame = h264_input_create(writer->quality, &writer->shape);
    return lane;
}

static bool write_png_frame(const AtomicFile *folder, int frame, PngFile png, Error *error) {
    char *path = clip_frame_path(folder->temporary, frame);
    FILE *stream = fopen(path, "wb");
    free(path);
    if (!stream) return error_from_errno(error, "write", folder->path);
    bool written = fwrite(png.bytes, 1, png.size, stream) == png.size;
    return (fclose(stream) == 0 && written) || error_from_errno(error, "write", folder->path);
}

bool clip_lane_prepare(ClipLane *lane, int frame, const Picture *picture, const Damage *damage,
                       Error *error) {
    if (lane->frame) {
        h264_input_update(lane->frame, picture, damage);
        return true;
    }
    if (damage->count) {
        free(lane->png.bytes);
        lane->png = png_encode(picture);
    }
    return write_png_frame(&lane->writer->file, frame, lane->png, error);
}

bool clip_lane_append(ClipLane *lane, const Picture *picture, Decoded *decoded, Error *error) {
    *decoded = decoded_from_picture(picture);
    return !lane->frame || mp4_append(lane->writer->mp4, lane->frame, decoded, error);
}

void clip_lane_destroy(ClipLane *lane) {
    if (!lane) return;
    h264_input_destroy(lane->frame);
    free(lane->png.bytes);
    free(lane);
}

bool clip_digest(const char *path, Format format, int frames, Digest *digest, Error *error) {
    *digest = (Digest){0};
    if (format == FORMAT_MP4) return file_digest(path, digest, error);
    bool ok = true;
    for (int frame = 0; ok && frame < frames; frame++) {
        char *file = clip_frame_path(path, frame);
        ok = file_digest(file, digest, error);
        free(file);
    }
    return ok;
}

bool clip_is_ours(const char *path, Format format) {
    char *file = format == FORMAT_MP4 ? memory_printf("%s", path) : clip_frame_path(path, 0);
    bool ours =
        file_is_regular(file) && (format == FORMAT_MP4 ? mp4_is_ours(file) : png_is_ours(file));
    free(file);
    return ours;
}

static bool is_frame_name(const char *name) {
    size_t digits = strspn(name, "0123456789");
    return digits >= FRAME_DIGITS && strcmp(name + digits, ".png") == 0;
}

int clip_count_frame_files(const char *path) {
    Names files = {0};
    names_add_folder(&files, path, &(Error){0});
    int count = 0;
    for (int i = 0; i < files.count; i++) count += is_frame_name(files.items[i]);
    names_release(&files);
    return count;
}

static bool belongs_in_clip(const char *name) {
    return is_frame_name(name) || strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

char *clip_stray_file(const char *path) {
    DIR *listing = opendir(path);
    if (!listing) return NULL;
    const struct dirent *entry = readdir(listing);
    while (entry && belongs_in_clip(entry->d_name)) entry = readdir(listing);
    char *name = entry ? memory_printf("%s", entry->d_name) : NULL;
    closedir(listing);
    return name;
}
