#include "render/cast.h"

// As shares of the pool's length: the board's thickness, and how far it stands above the liquid.
static const double THICKNESS = 0.012, FREEBOARD = 0.07;

int cast_count(const Snapshot *snapshot) {
    return snapshot->body_count + (snapshot->paddle.heading != 0);
}

BodyPose cast_pose(const Snapshot *snapshot, int index) {
    if (index < snapshot->body_count) return snapshot->bodies[index];
    const PaddlePose *paddle = &snapshot->paddle;
    double length = snapshot->pool.size[paddle->axis], depth = snapshot->pool.depth;
    double half = THICKNESS * length / 2, top = FREEBOARD * length;
    BodyPose board = {.shape = SHAPE_BOX, .present = true, .rotation = {0, 0, 0, 1}};
    board.half_size[2 * paddle->axis] = (float)half;
    board.half_size[1] = (float)((top + depth) / 2);
    board.half_size[2 - 2 * paddle->axis] = (float)(0.499 * paddle->width);
    board.position[2 * paddle->axis] =
        (float)(paddle->heading * (paddle->reach + half - length / 2));
    board.position[1] = (float)((top - depth) / 2);
    return board;
}

BodyLook cast_look(const Look *look, int index) {
    const double *rim = look->rim.color;
    return index < look->body_count ? look->bodies[index]
                                    : (BodyLook){.color = {rim[0], rim[1], rim[2]}, .shadows = ~0};
}

vec3s cast_color(const BodyLook *look, double time) {
    const Blink *blink = &look->blink;
    double age = time - blink->first + 1e-9; // so that a frame on a boundary comes after it
    if (look->blinks && !blink->once) age = fmod(age, blink->every);
    bool flashes =
        look->blinks && age >= 0 && age < blink->duration && fmod(age * blink->rate, 1) < 0.5;
    return vec3_from(flashes ? blink->color : look->color);
}
