#include "render/hull_mesh.h"

#include "render/uniforms.h"

enum { AROUND = 64 };

// A box's side is a strip of its own, and a round hull's is one strip that closes.
typedef struct {
    const Hull *hull;
    int side, steps;
    LiquidMesh *mesh;
} Strip;

// On a cut of radius 1.
static Vector edge_at(Strip strip, int step) {
    double share = (double)step / strip.steps, x = cos(2 * PI * share), z = sin(2 * PI * share);
    if (strip.hull->is_box) {
        double along = 2 * share - 1, sign = strip.side < 2 ? 1 : -1;
        x = sign * (strip.side % 2 ? -along : 1);
        z = sign * (strip.side % 2 ? 1 : along);
    }
    return vector(x, 0, z * strip.hull->stretch);
}

static int strip_width(Strip strip) {
    return strip.steps + strip.hull->is_box;
}

// `slant` is the normal in the profile's plane. The ring is joined to the one before, if asked.
static void add_ring(Strip strip, const double at[2], const double slant[2], bool is_joined) {
    int first = strip.mesh->vertices.count, width = strip_width(strip);
    for (int i = 0; i < width; i++) {
        Vector edge = edge_at(strip, i),
               growth = strip.hull->is_box ? edge_at(strip, strip.steps / 2) : edge;
        growth.z /= squared(strip.hull->stretch);
        Vector place = plus_scaled(vector(0, at[1], 0), edge, at[0]);
        Vector normal = direction_of(plus_scaled(vector(0, slant[1], 0), growth, slant[0]));
        liquid_mesh_vertex(strip.mesh, vec3_from(place.at), vec3_from(normal.at));
    }
    for (int i = 0; is_joined && i < strip.steps; i++) {
        int here = first + i, next = first + (i + 1) % width;
        liquid_mesh_triangle(strip.mesh, here - width, here, next);
        liquid_mesh_triangle(strip.mesh, here - width, next, next - width);
    }
}

static void slant_of(const double from[2], const double to[2], double slant[2]) {
    double length = hypot(to[0] - from[0], to[1] - from[1]) + 1e-30;
    slant[0] = (to[1] - from[1]) / length;
    slant[1] = (from[0] - to[0]) / length;
}

// The way runs from the middle of the floor, up the side and in to the middle of the lid.
static void add_strip(Strip strip, bool is_curved, double spacing) {
    const Hull *hull = strip.hull;
    double way[MAX_PROFILE_POINTS + 2][2] = {{0, hull->points[0][1]}};
    int last = hull->count + 1;
    for (int i = 0; i < 2 * hull->count; i++) way[1 + i / 2][i % 2] = hull->points[i / 2][i % 2];
    way[last][1] = hull_top(hull);
    for (int i = 0; i < last; i++) {
        const double *from = way[i], *to = way[i + 1];
        bool goes_on = is_curved && i > 1 && i < last - 1,
             leads_on = is_curved && i > 0 && i < last - 2;
        double slants[2][2];
        slant_of(goes_on ? way[i - 1] : from, to, slants[0]);
        slant_of(from, leads_on ? way[i + 2] : to, slants[1]);
        int rings = (int)ceil(hypot(to[0] - from[0], to[1] - from[1]) / spacing - 1e-3);
        for (int ring = goes_on; rings && ring <= rings; ring++) {
            double share = (double)ring / rings, at[2], slant[2];
            for (int axis = 0; axis < 2; axis++) {
                at[axis] = from[axis] * (1 - share) + to[axis] * share;
                slant[axis] = slants[0][axis] * (1 - share) + slants[1][axis] * share;
            }
            add_ring(strip, at, slant, ring > 0);
        }
    }
}

LiquidMesh hull_mesh_create(const Hull *hull, bool is_curved, double spacing) {
    LiquidMesh mesh = {0};
    for (int side = 0; side < (hull->is_box ? 4 : 1); side++)
        add_strip((Strip){hull, side, hull->is_box ? AROUND / 2 : AROUND, &mesh}, is_curved,
                  spacing);
    return mesh;
}
