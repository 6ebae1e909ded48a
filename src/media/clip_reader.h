// Reads a local clip back: an MP4 file, or a folder of 00000.png, 00001.png and so on. One thread
// uses a reader at a time.
#pragma once

#include "base/error.h"
#include "media/decoded.h"

typedef struct ClipReader ClipReader;

// What an MP4 tells players, in its container or in a frame.
typedef struct {
    char colors[96];  // range/matrix/primaries/transfer, by FFmpeg's names
    char packing[48]; // one of packing_names, or FFmpeg's name for another
} ClipTags;

typedef struct {
    int frames;
    bool has_gap;       // a folder lacks the next frame, but holds later ones
    double fps;         // 0 for a folder, which has no clock
    int first_untimely; // the first frame that is not shown at its number / fps, or -1
    ClipTags tags;
    uint64_t hash; // of the coded frames: clips that share it decode alike
} ClipInfo;

typedef struct {
    Decoded decoded;
    ClipTags tags; // only key frames tell their packing
} ClipFrame;

// Reads the whole clip once without decoding it, and fails if it is foreign or cut short.
ClipReader *clip_reader_open(const char *path, Error *error);
void clip_reader_close(ClipReader *reader);

const ClipInfo *clip_reader_info(const ClipReader *reader);

// Frames must be asked for in rising order. The result holds until the next call.
const ClipFrame *clip_reader_read(ClipReader *reader, int frame, Error *error);

// These two are of the frame that was read last. Converting all its rows takes as long as decoding.
const Picture *clip_reader_picture(ClipReader *reader);

// How coarsely it was coded, in 8-bit codes; 0 without loss.
double clip_reader_quantizer_step(const ClipReader *reader);
