// A clip on disk, in any format: one MP4 file, or a folder of 00000.png, 00001.png and so on.
//
// Several threads can feed one writer, each through a lane of its own. They prepare frames at the
// same time, then append them one at a time and in order.
#pragma once

#include "base/atomic_file.h"
#include "base/files.h"
#include "media/decoded.h"
#include "media/encoding.h"

typedef struct ClipWriter ClipWriter;
typedef struct ClipLane ClipLane;

// What follows the clip's name: ".mp4", or nothing for a folder.
const char *clip_ending(Format format);

// A frame's file in a clip that is a folder. Free the result.
char *clip_frame_path(const char *folder, int frame);

// The files in a folder that are named like frames.
int clip_count_frame_files(const char *path);

// Writes a temporary beside `path`.
ClipWriter *clip_writer_open(const char *path, const Encoding *encoding, const FrameShape *shape,
                             Error *error);
// Leaves the whole clip safely on disk, for the caller to commit. The writer owns the result.
AtomicFile *clip_writer_finish(ClipWriter *writer, Error *error);
// Discards the clip unless it was committed.
void clip_writer_destroy(ClipWriter *writer);

ClipLane *clip_lane_create(ClipWriter *writer);
// `damage` covers what differs from this lane's last picture: everything, the first time.
bool clip_lane_prepare(ClipLane *lane, int frame, const Picture *picture, const Damage *damage,
                       Error *error);
// Takes the picture that was prepared. `decoded` is what a player will get for it, and holds until
// the clip's next frame is appended.
bool clip_lane_append(ClipLane *lane, const Picture *picture, Decoded *decoded, Error *error);
void clip_lane_destroy(ClipLane *lane);

// Of the file, or of a folder's frames in order.
bool clip_digest(const char *path, Format format, int frames, Digest *digest, Error *error);

// Whether it bears wavetank's tag.
bool clip_is_ours(const char *path, Format format);

// The name of something in a clip's folder that is not a frame, or NULL. Free the result.
char *clip_stray_file(const char *path);
