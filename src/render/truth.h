// What each pixel's centre sees: the first surface along its ray, whether or not that is clear. The
// shaders and meshes that draw the pictures find it, compiled with TRUTH.
//
// Unlike a picture, flow depends on two instants, so they come one at a time and in order. Use it
// on the thread whose context made it.
#pragma once

#include "render/renderer.h"

// The values in a mask. Containers and objects count on from theirs, in the scene's order.
enum {
    LABEL_BACKDROP,
    LABEL_LIQUID,
    LABEL_POOL,
    LABEL_SHEET,
    LABEL_BRICK,
    LABEL_FAUCETS,
    LABEL_CONTAINERS = 8,
    LABEL_OBJECTS = 16
};

typedef struct Truth Truth;

// For the eyes of the path's camera. The path must outlive the truth.
Truth *truth_create(const RendererParams *params, const HeadPath *path, Error *error);
void truth_destroy(Truth *truth);

bool truth_show(Truth *truth, const Snapshot *snapshot, Error *error);

// How many values a pixel has: bytes in a mask, and floats otherwise.
int truth_channels(TruthKind kind);

enum { TRUTH_BAND_ROWS = 16 }; // so few that every array of them is made within the cache

// A band of one array, for an index of camera_eyes; it holds until the next call. Each array's
// bands are read in order, an eye at a time. Flow is from the instant before the last one shown.
const void *truth_read(Truth *truth, int index, TruthKind kind, int first_row);

// Three rows of four, which take a point to its pixel's x and y times its depth, and its depth.
// They hold as long.
const float *truth_projection(Truth *truth, int eye);

// An upper estimate, in bytes, beyond that for a renderer.
size_t truth_memory(const Camera *camera);
