// H.264 in MP4, through libavformat. The bytes depend on the frames alone.
#pragma once

#include "base/atomic_file.h"
#include "media/h264.h"

// One thread uses a writer at a time.
typedef struct Mp4Writer Mp4Writer;

// Writes into `file`, which it borrows. The shape has passed encoding_check.
Mp4Writer *mp4_open(const AtomicFile *file, Quality quality, const FrameShape *shape, Error *error);
// `decoded` is what a player will get for it, and holds until the next frame.
bool mp4_append(Mp4Writer *writer, H264Input *input, Decoded *decoded, Error *error);
// After this, the file is ready to commit.
bool mp4_finish(Mp4Writer *writer, Error *error);
void mp4_destroy(Mp4Writer *writer);

// The colour tags that it writes, as a ClipTags has them.
const char *mp4_colors(bool is_rgb);

// Whether the file carries the tag that mp4_open gives it.
bool mp4_is_ours(const char *path);

const char *mp4_ffmpeg_version(void);
