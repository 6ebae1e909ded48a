// The signed distance to a container's solid wall and handle, for *.wide.c files only. It costs
// about 20 operations for each point of the profile: 2 for a cup or a box, and 13 for a bowl.
// Hollow's `middle` and `reach` tell what is too far away to need it.
#pragma once

#include "math/wide.h"
#include "snapshot/hollow.h"

typedef struct {
    Wide distance;  // negative within the solid
    Wide normal[3]; // a unit vector away from it, in the pool's frame
} WideWall;

WIDE_INLINE Wide wide_share(Wide value) {
    return wide_min(wide_max(value, (Wide){0}), wide_splat(1));
}

// Takes a vector from the middle of the solid, and leaves it as a unit vector.
WIDE_INLINE Wide wide_normalize(Wide away[3]) {
    Wide length = wide_sqrt(away[0] * away[0] + away[1] * away[1] + away[2] * away[2] + 1e-24f);
    for (int axis = 0; axis < 3; axis++) away[axis] /= length;
    return length;
}

// The radius in the profile's plane at which a place lies, and how that grows along x and z.
WIDE_INLINE Wide profile_radius(const Hollow *hollow, Wide x, Wide z, Wide growth[2]) {
    float stretch = (float)((hollow->inside.stretch + hollow->outside.stretch) / 2);
    if (!hollow->inside.is_box) {
        z *= 1 / stretch;
        Wide radius = wide_sqrt(x * x + z * z + 1e-24f);
        growth[0] = x / radius;
        growth[1] = z / radius * (1 / stretch);
        return radius;
    }
    float half = hollow->form.profile[0][0];
    Wide past[2] = {wide_abs(x) - half, wide_abs(z) - half * hollow->form.stretch};
    Wide out[2] = {wide_max(past[0], (Wide){0}), wide_max(past[1], (Wide){0})};
    Wide most = wide_max(past[0], past[1]), one = wide_splat(1);
    Wide corner = wide_sqrt(out[0] * out[0] + out[1] * out[1] + 1e-24f);
    Wide is_x = wide_select(past[0] > past[1], one, (Wide){0});
    growth[0] = wide_select(most > 0, out[0] / corner, is_x) * wide_select(x < 0, -one, one);
    growth[1] = wide_select(most > 0, out[1] / corner, 1 - is_x) * wide_select(z < 0, -one, one);
    return half + wide_select(most > 0, corner, most);
}

WIDE_INLINE WideWall wall_of_hollow(const Hollow *hollow, const Wide own[3]) {
    Wide growth[2], radius = profile_radius(hollow, own[0], own[2], growth);
    Wide least = wide_splat(1e30f), away[2] = {{0}, {0}};
    for (int i = 0; i < hollow->form.point_count; i++) {
        const WallPiece *piece = &hollow->pieces[i];
        Wide out = radius - piece->start[0], up = own[1] - piece->start[1];
        Wide share = wide_share((out * piece->run[0] + up * piece->run[1]) * piece->inverse_square);
        out -= share * piece->run[0];
        up -= share * piece->run[1];
        Wide square = out * out + up * up;
        away[0] = wide_select(square < least, out, away[0]);
        away[1] = wide_select(square < least, up, away[1]);
        least = wide_min(square, least);
    }
    // An oval's distance is right to first order: that in the profile's plane over its gradient.
    WideWall wall = {.normal = {away[0] * growth[0], away[1], away[0] * growth[1]}};
    wall.distance = least / wide_normalize(wall.normal) - hollow->form.wall / 2;
    return wall;
}

WIDE_INLINE WideWall wall_of_handle(const ContainerForm *form, const Wide own[3]) {
    WideWall wall;
    float run[3], square = 0;
    Wide along = {0};
    for (int axis = 0; axis < 3; axis++) {
        run[axis] = form->handle[1][axis] - form->handle[0][axis];
        square += run[axis] * run[axis];
        wall.normal[axis] = own[axis] - form->handle[0][axis];
        along += wall.normal[axis] * run[axis];
    }
    along = wide_share(along / (square + 1e-20f));
    for (int axis = 0; axis < 3; axis++) wall.normal[axis] -= along * run[axis];
    wall.distance = wide_normalize(wall.normal) - form->handle_radius;
    return wall;
}

// For places in the pool's frame.
WIDE_INLINE WideWall container_wall_wide(const Hollow *hollow, const ContainerMotion *motion,
                                         const Wide place[3]) {
    Wide own[3] = {{0}, {0}, {0}};
    for (int row = 0; row < 3; row++)
        for (int axis = 0; axis < 3; axis++)
            own[axis] += (place[row] - (float)motion->origin.at[row]) *
                         (float)motion->axes.rows[row].at[axis];
    WideWall near = wall_of_hollow(hollow, own);
    if (hollow->form.handle_radius > 0) {
        WideWall handle = wall_of_handle(&hollow->form, own);
        for (int axis = 0; axis < 3; axis++)
            near.normal[axis] = wide_select(handle.distance < near.distance, handle.normal[axis],
                                            near.normal[axis]);
        near.distance = wide_min(handle.distance, near.distance);
    }
    WideWall wall = {.distance = near.distance};
    for (int row = 0; row < 3; row++)
        for (int axis = 0; axis < 3; axis++)
            wall.normal[row] += near.normal[axis] * (float)motion->axes.rows[row].at[axis];
    return wall;
}
