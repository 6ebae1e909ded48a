// What a clip shows: a timeline of views, each of one condition, in a cell of every eye's picture.
#pragma once

#include "base/atomic_file.h"
#include "scene/design.h"

enum { CLIP_MAX_SOURCES = MAX_VIEWPORTS, CLIP_NAME_SIZE = 256 };

// Its turn runs from `start` up to `end`, in the clip's frames: a lead-in, the stimulus, and then
// the last frame held.
typedef struct {
    int cell;
    int start, first_frame, end;
    int frames; // of the stimulus
} View;

typedef struct {
    char name[CLIP_NAME_SIZE]; // of its files, without an ending
    const char *slug;          // what it shows, even if the name is blinded
    bool selected, is_pair, is_preview, has_truth;
    EyesWanted half; // which of two separate clips it is, if it has such
    int frames;
    Encoding encoding;
    FrameShape shape;
    Grid grid;
    int source_count;
    int sources[CLIP_MAX_SOURCES]; // conditions or viewports: a simulation and a look
    Tone tones[CLIP_MAX_SOURCES];  // zeroed, until matching chooses them
    View views[CLIP_MAX_SOURCES];  // one for each, in order of their ends
} Clip;

// What has been written of a clip.
typedef struct {
    AtomicFile *clip;
    AtomicFile *truth;     // NULL if it has none
    const Picture *poster; // likewise
} ClipFiles;

// A condition's own clip, or its two separate ones. Returns how many. A preview has the same
// motion, in a small MP4.
int clips_of_condition(const Design *design, int index, bool preview, Clip clips[2]);

// The same for one of the design's pairs.
int clips_of_pair(const Design *design, int index, bool preview, Clip clips[2]);

// The same for a pair that shows one condition twice, whether or not the design has it.
int clips_of_twins(const Design *design, int index, bool preview, Clip clips[2]);

// The settings of one of its sources, as the clip has them.
Resolved *clip_resolve(const Design *design, const Clip *clip, int source);

// The name of the clip's file or folder, and its path. Free the result.
char *clip_stimulus(const Clip *clip);
char *clip_path(const Clip *clip, const char *folder);
