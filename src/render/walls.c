#include "render/walls.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_LISTED = 8 };

static void add_contour(Walls *walls, WallsBlock *block, const Contour *contour,
                        bool holds_liquid) {
    if (contour->radius > 0) {
        block->circles[walls->circles++] = (CircleBlock){contour->center, contour->radius, 0};
        return;
    }
    for (int i = 0; i < contour->count; i++) {
        vec2s start = contour_corner(contour, i + !holds_liquid),
              end = contour_corner(contour, i + holds_liquid);
        float length = glms_vec2_distance(start, end);
        block->segments[walls->segments++] =
            (SegmentBlock){.start = start,
                           .tangent = glms_vec2_divs(glms_vec2_sub(end, start), length),
                           .length = length,
                           .ends_outline = (float)(i == contour->count - 1)};
    }
}

// Sizes count in half lengths of the pool, so that a larger copy of it needs no new shaders.
static char *list_walls(const Walls *walls, const WallsBlock *block, float unit) {
    char *text;
    size_t size;
    FILE *list = memory_require(open_memstream(&text, &size));
    if (walls->segments <= MAX_LISTED && walls->circles <= MAX_LISTED) {
        fputs("#define LISTED_SEGMENTS ", list);
        for (const SegmentBlock *wall = block->segments; wall < block->segments + walls->segments;
             wall++)
            fprintf(list, "SEGMENT(%g, %g, %g, %g, %g, %g) ", wall->start.x / unit,
                    wall->start.y / unit, wall->tangent.x, wall->tangent.y, wall->length / unit,
                    wall->ends_outline);
        fputs("\n#define LISTED_CIRCLES ", list);
        for (const CircleBlock *wall = block->circles; wall < block->circles + walls->circles;
             wall++)
            fprintf(list, "CIRCLE(%g, %g, %g) ", wall->center.x / unit, wall->center.y / unit,
                    wall->radius / unit);
    }
    fclose(list);
    return text;
}

Walls walls_create(const Pool *pool) {
    Walls walls = {0};
    WallsBlock *block = memory_alloc(1, sizeof *block);
    for (int i = -1; i < pool->obstacle_count; i++) {
        Contour contour = contour_of_pool(pool, i);
        add_contour(&walls, block, &contour, i < 0);
        if (i >= 0) continue;
        walls.own_segments = walls.segments;
        walls.own_circles = walls.circles;
    }
    buffer_fill(&walls.buffer, block, sizeof *block);
    walls.listed = list_walls(&walls, block, (float)pool->size[0] / 2);
    free(block);
    return walls;
}

void walls_destroy(Walls *walls) {
    gl.DeleteBuffers(1, &walls->buffer);
    free(walls->listed);
}

void walls_add_outside(MeshBuilder *builder, const Pool *pool, const LayoutBlock *layout) {
    Contour inner = contour_of_pool(pool, -1);
    Contour outer = contour_widened(&inner, layout->outer_half.x - layout->pool_half.x);
    mesh_add_frame(builder, &inner, &outer, layout->rim_top);
    mesh_add_walls(builder, &outer, layout->floor_y, layout->rim_top);
    for (int i = 0; i < pool->obstacle_count; i++)
        mesh_add_level(builder, contour_of_pool(pool, i), layout->rim_top);
}

void walls_add_inside(MeshBuilder *builder, const Pool *pool, const LayoutBlock *layout,
                      bool with_floor) {
    Contour inner = contour_of_pool(pool, -1);
    mesh_add_walls(builder, &inner, layout->rim_top, layout->floor_y);
    if (with_floor) mesh_add_level(builder, inner, layout->floor_y);
    for (int i = 0; i < pool->obstacle_count; i++) {
        Contour contour = contour_of_pool(pool, i);
        mesh_add_walls(builder, &contour, layout->floor_y, layout->rim_top);
    }
}
