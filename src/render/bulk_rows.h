// The bulk's kernels. Counts are multiples of WIDE_MAX_LANES.
#pragma once

#include "snapshot/hollow.h"

#include <stddef.h>

WIDE_DECLARE(void, bulk_multiply, (float *values, const float *factors, int count));

// By 3 or 9 symmetric weights, of which the middle one falls on `from`.
WIDE_DECLARE(void, bulk_blur,
             (const float *from, ptrdiff_t step, const float *weights, int taps, int count,
              float *to));

// From a broad blur of the counts and the votes, and a level one of those. The level count becomes
// its share, the broad count what its own share adds to that, and the level votes the square of
// this.
WIDE_DECLARE(void, bulk_split_level,
             (float *broad, const float *broad_votes, float *level, float *level_votes, int count));

// The broad share becomes the fill that a flat surface would give, the narrow count what the true
// fill adds, and the narrow votes the square of this.
WIDE_DECLARE(void, bulk_split, (float *narrow, float *narrow_votes, float *broad, int count));

// Adds the detail where its mean square is more than the grain.
WIDE_DECLARE(void, bulk_join,
             (float *fill, const float *detail, const float *discord, float grain, int count));

// To a container's wall from places `step` metres apart along x. This count may be any.
WIDE_DECLARE(void, bulk_wall_distances,
             (const Hollow *hollow, const ContainerMotion *motion, const float start[3], float step,
              int count, float *distances));
