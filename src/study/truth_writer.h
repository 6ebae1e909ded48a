// A clip's ground truth on disk: a folder of .npy files beside it, written a frame at a time under
// a temporary name. One thread uses a writer.
#pragma once

#include "base/atomic_file.h"
#include "render/truth.h"

#include <cjson/cJSON.h>

#define TRUTH_ENDING ".truth" // after the clip's name

typedef struct TruthWriter TruthWriter;

double truth_writer_bytes(const Camera *camera, int frames);

// Fails at once if the disk lacks the room.
TruthWriter *truth_writer_open(const char *path, const Camera *camera, int frames, Error *error);

// Adds the instant that was shown last.
bool truth_writer_append(TruthWriter *writer, Truth *truth, Error *error);

// Leaves the whole folder on disk, for the caller to commit. The writer owns the result.
AtomicFile *truth_writer_finish(TruthWriter *writer, Error *error);

// Discards the folder unless it was committed.
void truth_writer_destroy(TruthWriter *writer);

// Of the finished files, by name. Release it with cJSON_Delete.
cJSON *truth_writer_hashes(const TruthWriter *writer);

bool truth_is_file_name(const char *name);
