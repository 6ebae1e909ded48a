// What a sidecar says of its clip's ground truth, and whether the files are still so.
#pragma once

#include "study/truth_writer.h"

// Gives a sidecar its `ground_truth`: the labels, and the hash of each of the writer's files.
void truth_record(cJSON *sidecar, const char *folder, const TruthWriter *writer, const Look *look);

// From the most to the least welcome.
typedef enum {
    TRUTH_SAME,       // as recorded, or not recorded and absent
    TRUTH_INCOMPLETE, // what is there is as recorded
    TRUTH_DIFFERENT,  // only files with our names, but not those recorded
    TRUTH_FOREIGN,
} TruthStanding;

// How what lies at `path` compares with a sidecar, which may be NULL.
TruthStanding truth_inspect(const char *path, const cJSON *sidecar);
