// Draws snapshots of one world in one look, from any number of views.
//
// A picture depends on its snapshot alone, which carries the time, and never on those drawn before
// it. Frames may therefore be skipped, or shared among several renderers, and the bytes stay the
// same.
#pragma once

#include "base/picture.h"
#include "render/camera.h"
#include "render/look.h"
#include "snapshot/snapshot.h"

typedef struct Renderer Renderer;

// Read during renderer_create only.
typedef struct {
    const Look *look;
    const Image *texture_image; // look->texture.image decoded, or NULL
    const Image *environment;   // look->lighting.environment decoded, or NULL
    const Snapshot *first;      // any snapshot of the world, for its pool and sizes
} RendererParams;

// Needs an open context on this thread.
Renderer *renderer_create(const RendererParams *params, Error *error);
void renderer_destroy(Renderer *renderer);

// One eye's view, drawn into `eye.place` of the frame. Views are numbered from 0 as they are added.
// The path must outlive the renderer.
bool renderer_add_view(Renderer *renderer, const HeadPath *path, EyePlace eye, Error *error);

// For a camera with a backdrop file: the part of it that the view has at the time of the snapshot,
// which is as large as its place. It holds until the next is set.
void renderer_set_backdrop(Renderer *renderer, int index, const Picture *picture, Rect part);

// Takes in the instant that the views will show. The snapshot is not kept.
void renderer_show(Renderer *renderer, const Snapshot *snapshot);

// Writes the pixels that differ from this view's last drawing, which `frame` must still hold, and
// adds them to `damage`. The first drawing writes the whole view.
bool renderer_draw(Renderer *renderer, int index, Picture *frame, Damage *damage, Error *error);

// An upper estimate of one renderer's memory with the camera's views, in bytes.
size_t renderer_memory(const Camera *camera, size_t snapshot_bytes, bool has_solids,
                       int particle_slots);
