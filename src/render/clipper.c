#include "render/clipper.h"

#include <stdlib.h>
#include <string.h>

void clipper_destroy(Clipper *clipper) {
    free(clipper->values.items);
    free(clipper->kept.items);
    free(clipper->cuts.items);
    free(clipper->border.items);
}

static int kept_vertex(Clipper *clipper, int vertex, LiquidMesh *to) {
    int *kept = &clipper->kept.items[vertex];
    const LiquidVertex *own = &clipper->from->vertices.items[vertex];
    return *kept >= 0 ? *kept : (*kept = liquid_mesh_vertex(to, own->position, own->normal));
}

// Neighbouring triangles are listed near each other, so the search seldom goes far back.
static int cut_vertex(Clipper *clipper, int in, int out, LiquidMesh *to) {
    for (int i = clipper->cuts.count - 1; i >= 0; i--)
        if (clipper->cuts.items[i].ends[0] == in && clipper->cuts.items[i].ends[1] == out)
            return clipper->cuts.items[i].vertex;
    const LiquidVertex *a = &clipper->from->vertices.items[in],
                       *b = &clipper->from->vertices.items[out];
    float share =
        clipper->values.items[in] / (clipper->values.items[in] - clipper->values.items[out]);
    int vertex =
        liquid_mesh_vertex(to, glms_vec3_lerp(a->position, b->position, share),
                           glms_vec3_normalize(glms_vec3_lerp(a->normal, b->normal, share)));
    *GROW(clipper->cuts) = (Cut){{in, out}, vertex};
    return vertex;
}

float *clipper_begin(Clipper *clipper, const LiquidMesh *from) {
    clipper->from = from;
    clipper->cuts.count = clipper->border.count = 0;
    GROW_TO(clipper->kept, from->vertices.count + 1);
    GROW_TO(clipper->values, from->vertices.count + 1);
    memset(clipper->kept.items, -1, clipper->kept.count * sizeof(int));
    return clipper->values.items;
}

void clipper_finish(Clipper *clipper, LiquidMesh *to) {
    const float *values = clipper->values.items;
    for (int i = 0; i < clipper->from->triangles.count; i++) {
        const int *corners = clipper->from->triangles.items[i].corners;
        int face[4], count = 0, border[2] = {-1, -1};
        for (int j = 0; j < 3; j++) {
            int here = corners[j], next = corners[(j + 1) % 3];
            bool is_in = values[here] < 0;
            if (is_in) face[count++] = kept_vertex(clipper, here, to);
            if (is_in != (values[next] < 0))
                face[count++] = border[is_in] =
                    cut_vertex(clipper, is_in ? here : next, is_in ? next : here, to);
        }
        for (int j = 2; j < count; j++) liquid_mesh_triangle(to, face[0], face[j - 1], face[j]);
        for (int j = 0; border[0] >= 0 && j < 2; j++) *GROW(clipper->border) = border[j];
    }
}
