// The things that stand still: the backdrop, the target sheet, the brick and the pool's walls.
#pragma once

#include "render/projection.h"
#include "render/setup.h"

typedef struct Stage Stage;

// What lies behind the solids.
typedef struct {
    float color[3]; // sRGB
    GLuint picture; // in its place, unless 0
    bool takes_sky; // as may the sky behind open water
    int samples;    // along each side of one of the picture's pixels
} Behind;

// `setup` must outlive the stage.
Stage *stage_create(const Setup *setup, const Look *look, Error *error);
void stage_destroy(Stage *stage);

// Call it when the thread's context closes.
void stage_forget_shared(void);

// Compiles quicker programs for the bare stage, which pay only if it is drawn every frame.
bool stage_expect_redrawing(Stage *stage, Error *error);

// Lets any shader see the setup and the pebbles. Drawing the stage needs that too.
void stage_bind(const Stage *stage);

// The pixels that the solids may cover.
Rect stage_bounds(const Stage *stage, const ViewBlock *view);

// Draws `rect` of the target with smooth edges, under the view and the bodies that are bound.
// `bare` promises that there are none.
void stage_draw(Stage *stage, const ViewBlock *view, const Target *target, Rect rect,
                const Behind *behind, bool bare);

// The solids alone, with hard edges, into whatever is bound; `rect` holds its scissor.
void stage_draw_faces(const Stage *stage, const ViewBlock *view, Rect rect, bool bare);
