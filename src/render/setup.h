// What every pass of one renderer shares: where things stand, and how they are lit.
#pragma once

#include "base/error.h"
#include "render/ground.h"
#include "render/lights.h"
#include "render/projection.h"
#include "render/walls.h"

typedef struct {
    LayoutBlock layout;
    GLuint layout_buffer;
    Lights room_lights, pool_lights;
    Pool pool;
    Walls walls;
    Ground *ground; // NULL if the floor is flat and stays wet
    int body_count;
    int solid_count;                // the boxes and meshes among them,
    uint64_t solid_bodies;          // and a bit for each
    uint64_t casters[SHADOW_KINDS]; // a bit for each solid that casts such a shadow
    bool is_shaped, is_open, moves; // as shaders/uniforms.glsl means them
    bool wet;                       // with a height field
    bool has_free;                  // liquid that is no height field
    bool see_through, has_brick;
    bool brick_is_tall; // enough to hide some of the liquid
    bool for_truth;     // its shaders give ground truth in place of colour
} Setup;

Setup setup_create(const Look *look, const Image *environment, const Snapshot *first);
void setup_destroy(Setup *setup);

// Lets any shader see the layout, the walls and the ground.
void setup_bind(const Setup *setup);

// Everything is drawn in the pool's frame. So when the pool moves, the room and its lamps do
// instead.
void setup_follow(Setup *setup, const Snapshot *snapshot);

// An eye's view of the room, in the pool's frame.
ViewBlock setup_view(const Setup *setup, ViewBlock view);

// In the pool's frame: its walls and its bed. In the room's: the sheet and the brick.
Box layout_pool_box(const LayoutBlock *layout);
Box layout_table_box(const LayoutBlock *layout);

// The pool's lamps, and the room's if it has its own.
int setup_lamp_count(const Setup *setup);
const LampBlock *setup_lamp(const Setup *setup, int index);

// program_get with the defines that shaders/uniforms.glsl lists, and then `defines`.
GLuint setup_program(const Setup *setup, const Lights *lights, const char *vertex,
                     const char *fragment, const char *defines, Error *error);
