#include "render/stage_meshes.h"

enum { PEG_SIDES = 14 };

static void add_brick(MeshBuilder *builder, const LayoutBlock *layout) {
    vec2s axis = layout->brick_axis, center = layout->brick_center;
    builder->transform = (mat4s){.raw = {{axis.x, 0, axis.y, 0},
                                         {0, 1, 0, 0},
                                         {-axis.y, 0, axis.x, 0},
                                         {center.x, 0, center.y, 1}}};
    builder->color = (vec3s){{0.01f, 0.36f, 0.05f}};
    float pitch = layout->brick_half.y;
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 4; column++) {
            vec2s middle = {{((float)column - 1.5f) * pitch, ((float)row - 0.5f) * pitch}};
            mesh_add_prism(builder, contour_round(middle, 0.3f * pitch, PEG_SIDES),
                           layout->brick_top, layout->brick_top + 0.26f * pitch);
        }
    mesh_add_prism(builder, contour_rectangle(layout->brick_half), layout->floor_y,
                   layout->brick_top);
}

// Nothing shows through the sheet's hole unless the pool moves or has another shape.
static bool sheet_has_hole(const Setup *setup) {
    return !setup->moves && setup->pool.outline.shape == OUTLINE_RECTANGLE;
}

static void add_sheet(MeshBuilder *builder, const Setup *setup) {
    const LayoutBlock *layout = &setup->layout;
    Contour sheet = contour_rectangle(layout->sheet_half),
            hole = contour_rectangle(layout->outer_half);
    if (sheet_has_hole(setup))
        mesh_add_frame(builder, &hole, &sheet, layout->floor_y);
    else
        mesh_add_level(builder, sheet, 1.002f * layout->floor_y);
}

static void add_hidden_floor(MeshBuilder *builder, const Setup *setup) {
    if (!setup->wet || setup->ground || setup->for_truth || sheet_has_hole(setup)) return;
    mesh_add_level(builder, contour_of_pool(&setup->pool, -1), setup->layout.floor_y);
    builder->edges.count = 0;
}

Mesh stage_mesh(const Setup *setup, const Look *look, int part) {
    const LayoutBlock *layout = &setup->layout;
    MeshBuilder builder = {.transform = GLMS_MAT4_IDENTITY_INIT,
                           .color = vec3_from(look->rim.color)};
    bool has_sheet = look->room.sheet && !setup->is_open;
    if (part == PART_POOL) walls_add_outside(&builder, &setup->pool, layout);
    if (part == PART_BED && setup->ground)
        ground_add_solid(&builder, setup->ground, layout->floor_y);
    if (part == PART_INSIDE)
        walls_add_inside(&builder, &setup->pool, layout, !setup->wet && !setup->ground);
    if (part == PART_HIDDEN_FLOOR && has_sheet) add_hidden_floor(&builder, setup);
    if (part == PART_BRICK && setup->has_brick) add_brick(&builder, layout);
    if (part == PART_SHEET && has_sheet) add_sheet(&builder, setup);
    return mesh_finish(&builder);
}
