// A stream's two ends.
#include "sim/volume/hybrid/coarse.h"

Conduit conduit_of(const WorldSettings *settings, double spacing, double depth) {
    const Inflow *inflow = &settings->flow.inflow;
    double width = settings->pool.size[1 - inflow->side / 2];
    double discharge = inflow->speed * settings->pool.depth * width;
    int rows = (int)(depth / spacing + 0.5), across = (int)(width / spacing);
    return (Conduit){.axis = inflow->side < SIDE_BACK ? 0 : 2,
                     .heading = inflow->side % 2 ? -1 : 1,
                     .rows = rows,
                     .across = across,
                     .speed = discharge / (depth * width),
                     .piston_speed = discharge / (rows * across * squared(spacing))};
}

static double piston_place(const Coarse *coarse) {
    const Conduit *conduit = &coarse->conduit;
    const Vector *end = conduit->heading > 0 ? &coarse->model.low : &coarse->model.high;
    return end->at[conduit->axis] + conduit->heading * conduit->travel;
}

static SolidGap gap_to_piston(const void *shape, Vector point) {
    const Coarse *coarse = shape;
    const Conduit *conduit = &coarse->conduit;
    return (SolidGap){conduit->heading * (point.at[conduit->axis] - piston_place(coarse)),
                      downstream(conduit, 1)};
}

FluidSolid conduit_piston(const Coarse *coarse) {
    const Conduit *conduit = &coarse->conduit;
    FluidSolid piston = {.gap = gap_to_piston,
                         .shape = coarse,
                         .low = vector(-INFINITY, -INFINITY, -INFINITY),
                         .high = vector(INFINITY, INFINITY, INFINITY),
                         .is_convex = true,
                         .velocity = downstream(conduit, conduit->piston_speed)};
    (conduit->heading > 0 ? &piston.high : &piston.low)->at[conduit->axis] = piston_place(coarse);
    return piston;
}

static void let_in(Coarse *coarse) {
    const FluidModel *model = &coarse->model;
    Conduit *conduit = &coarse->conduit;
    conduit->travel += conduit->piston_speed * model->timestep;
    if (conduit->travel < model->spacing) return;
    conduit->travel -= model->spacing;
    int side = 2 - conduit->axis;
    Vector place;
    place.at[conduit->axis] = piston_place(coarse) + conduit->heading * model->spacing / 2;
    for (int row = 0; row < conduit->rows; row++)
        for (int i = 0; i < conduit->across; i++) {
            place.y = model->low.y + (row + 0.5) * model->spacing;
            place.at[side] = coarse->half[side / 2] * ((2.0 * i + 1) / conduit->across - 1);
            fluid_add(block_at(coarse, coarse->fluid), place,
                      downstream(conduit, conduit->piston_speed));
        }
}

// They leave from all over the far wall.
static void let_out(Coarse *coarse) {
    Fluid *fluid = block_at(coarse, coarse->fluid);
    const FluidModel *model = &coarse->model;
    Conduit *conduit = &coarse->conduit;
    conduit->owed +=
        conduit->rows * conduit->across * conduit->piston_speed * model->timestep / model->spacing;
    double edge = model->high.at[conduit->axis] - 0.8 * model->spacing;
    int count = fluid_count(fluid);
    for (int i = 0; i < count && conduit->owed >= 1; i++) {
        int index = (int)(conduit->turn * count + i) % count;
        FluidParticle particle = fluid_particle(fluid, index);
        if (particle.slot < 0 || conduit->heading * particle.position.at[conduit->axis] < edge)
            continue;
        bool *detached = (bool *)block_at(coarse, coarse->detached) + particle.slot;
        coarse->detached_count -= *detached;
        *detached = false;
        fluid_remove(fluid, index);
        conduit->owed--;
        conduit->turn += 0.6180339887498949;
        conduit->turn -= floor(conduit->turn);
        i = -1;
    }
}

void conduit_step(Coarse *coarse) {
    let_in(coarse);
    let_out(coarse);
}
