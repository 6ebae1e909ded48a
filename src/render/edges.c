#include "render/edges.h"

#include "render/program.h"

#include <stdlib.h>

static const float STRIP_REACH = 1.05f; // pixels to each side of an edge
static const float HIDDEN_PIXELS = 4;   // how far behind the picture an edge must be to be hidden

bool edges_create(Edges *edges, bool for_layers, Error *error) {
    *edges = (Edges){
        .program = program_get("edge_vertex", "edge", for_layers ? "#define LAYER" : "", error),
        .strips = records_create(NULL, 0, sizeof(StripCorner), false)};
    return edges->program;
}

void edges_destroy(Edges *edges) {
    records_destroy(&edges->strips);
    free(edges->corners.items);
}

// The pixel's x and y, and one less the most that a depth buffer may hold there without hiding it.
// An end behind the eye is brought towards the other.
static vec3s in_picture(const ViewBlock *view, vec4s clip, vec4s other) {
    if (clip.w < view->near_plane)
        clip = glms_vec4_lerp(clip, other, (view->near_plane - clip.w) / (other.w - clip.w));
    return (vec3s){{(clip.x / clip.w + 1) * view->width / 2,
                    (clip.y / clip.w + 1) * view->height / 2,
                    view->near_plane / clip.w * (1 + HIDDEN_PIXELS * view->pixel_angle)}};
}

static bool misses(float from, float to, int first, int count) {
    return glm_max(from, to) + STRIP_REACH < (float)first ||
           glm_min(from, to) - STRIP_REACH > (float)(first + count);
}

void edges_add(Edges *edges, const ViewBlock *view, Rect part, vec3s from, vec3s to) {
    vec4s a = projection_clip(view, from), b = projection_clip(view, to);
    if (glm_max(a.w, b.w) <= view->near_plane) return;
    vec3s start = in_picture(view, a, b), end = in_picture(view, b, a);
    if (misses(start.x, end.x, part.x, part.width) || misses(start.y, end.y, part.y, part.height))
        return;
    int across = fabsf(end.x - start.x) > fabsf(end.y - start.y);
    static const int two_triangles[] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < COUNT_OF(two_triangles); i++) {
        vec3s pixel = two_triangles[i] < 2 ? start : end;
        pixel.raw[across] += two_triangles[i] % 2 ? STRIP_REACH : -STRIP_REACH;
        *GROW(edges->corners) =
            (StripCorner){{{2 * pixel.x / view->width - 1, 2 * pixel.y / view->height - 1, 0, 1}},
                          glms_vec4(start, view->width - 0.5f),
                          glms_vec4(end, view->height - 0.5f)};
    }
}

void edges_draw(Edges *edges, const Target *hard, GLuint depth) {
    if (!edges->corners.count) return;
    gl.BindTextureUnit(UNIT_FRAME, hard->texture);
    gl.BindTextureUnit(UNIT_DEPTH, depth);
    gl.UseProgram(edges->program);
    gl.Uniform4fv(0, 1, (float[4]){1 / (float)hard->width, 1 / (float)hard->height});
    buffer_fill(&edges->strips.buffer, edges->corners.items,
                edges->corners.count * sizeof(StripCorner));
    gl.BindVertexArray(edges->strips.array);
    gl.DrawArrays(GL_TRIANGLES, 0, edges->corners.count);
    edges->corners.count = 0;
}
