// Steps a stream under what acts on it, and reads it.
#include "sim/surface/flow/stream.h"

#include "math/portable.h"
#include "sim/surface/flow/edges.h"
#include "sim/surface/flow/pace.h"

#include <math.h>

enum { SWEEPS_BETWEEN_CHECKS = 16 };

// Shares of the pool's depth. Shallower liquid takes no part in an even rise, and a smaller rise
// waits for more, since rounding would eat it.
static const double SHALLOWS = 0.01, LEAST_RISE = 0x1p-15;

static double cell_area(const Stream *stream) {
    return stream->cell[0] * stream->cell[1];
}

// Gives one cell its `share` of a disturbance. A crater cannot take more than is there, nor a mound
// wet dry land, so the change is at most half the depth.
static void disturb_cell(Stream *stream, ptrdiff_t cell, const Disturbance *crater, double share) {
    float *level = plane_row(stream, &stream->level, 0) + cell, before = *level;
    double depth = before - plane_row(stream, &stream->bed, 0)[cell];
    if (depth <= stream->laws.film) return;
    if (!stream->leaves_craters)
        *level -= (float)clamped(share * crater->volume, -depth / 2, depth / 2);
    stream->owed += ((double)before - *level) * cell_area(stream);
    for (int axis = 0; axis < 2; axis++) {
        if (crater->impulse[axis] == 0) continue;
        double mass = stream->density * greater(depth, 10 * SHALLOWS * stream->depth);
        double speed =
            share * crater->impulse[axis] / mass * sweep_time(stream) / stream->cell[axis];
        float *flow = plane_row(stream, &stream->flow[axis], 0) + cell;
        float half = (float)(speed * unit_flow(stream, depth) / 2);
        flow[0] += half;
        flow[stream_stride(stream, axis)] += half;
    }
}

// A crater of unit volume, dug in a scratch grid, gives each cell's share for each square metre.
static void disturb(Stream *stream, const Basin *basin, const Disturbance *crater, double part) {
    if (stream->leaves_craters && crater->impulse[0] == 0 && crater->impulse[1] == 0) return;
    stream->is_flat = false;
    float *shares = block_at(stream, stream->crater);
    Disturbance unit = *crater;
    unit.volume = -1;
    crater_dig(basin, &unit, part, shares, stream->grid[0]);
    int first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        int top = stream->grid[axis] - 1;
        double middle = crater->at[axis] / stream->cell[axis] + top / 2.0;
        double reach =
            crater->radius / stream->cell[axis] + 1 + fabs(middle - clamped(middle, 0, top));
        first[axis] = (int)clamped(lesser(middle, top) - reach, 0, top);
        last[axis] = (int)clamped(greater(middle, 0) + reach, 0, top);
    }
    for (int z = first[1]; z <= last[1]; z++)
        for (int x = first[0]; x <= last[0]; x++) {
            float *share = &shares[(size_t)z * stream->grid[0] + x];
            if (*share != 0) disturb_cell(stream, stream_index(stream, x, z), crater, *share);
            *share = 0;
        }
}

static float shallows(const Stream *stream) {
    return (float)(SHALLOWS * stream->depth);
}

static float owed_rise(const Stream *stream) {
    double most = shallows(stream) / 2;
    return (float)clamped(stream->owed / stream->wet_area, -most, most);
}

static void spread_what_is_owed(Stream *stream) {
    float rise = owed_rise(stream);
    if (fabsf(rise) < LEAST_RISE * stream->depth) return;
    int cells = WIDE_CALL(stream_lift)(stream, shallows(stream), rise);
    stream->is_rounded = false;
    stream->owed -= (double)rise * cells * cell_area(stream);
    if (cells > 0) stream->wet_area = cells * cell_area(stream);
}

static void sweep(Stream *stream) {
    // Flows belong half way between sweeps, so the first from rest gets half the push.
    bool is_first = stream->sweeps_done++ == 0;
    if (stream->is_flat) {
        if (!stream->is_rounded) WIDE_CALL(stream_round)(stream);
        stream->is_rounded = true;
        return;
    }
    for (int axis = 0; is_first && axis < 2; axis++) stream->laws.pull[axis] /= 2;
    (stream->model == STREAM_PIPES ? WIDE_CALL(pipes_sweep)
                                   : WIDE_CALL(shallow_water_sweep))(stream);
    if (is_first) pace_set_laws(stream);
    edges_apply(stream);
}

void stream_step(void *state, const Forcing *forcing) {
    Stream *stream = state;
    memcpy(stream->gravity, forcing->gravity, sizeof stream->gravity);
    pace_set_laws(stream);
    if (stream->laws.lean[0] != 0 || stream->laws.lean[1] != 0) stream->is_flat = false;
    stream->owed += forcing->displaced - stream->displaced;
    stream->displaced = forcing->displaced;
    int64_t checks = stream->sweeps_done / SWEEPS_BETWEEN_CHECKS;
    for (int done = 0; done < stream->sweeps; done++) {
        // The flows lie half a sweep back, so craters that come after them are centred in it.
        sweep(stream);
        for (int i = 0; i < forcing->count; i++)
            disturb(stream, forcing->basin, &forcing->disturbances[i], 1.0 / stream->sweeps);
        spread_what_is_owed(stream);
    }
    if (stream->sweeps_done / SWEEPS_BETWEEN_CHECKS > checks) pace_keep_up(stream);
}

void stream_read_rippled(const Stream *stream, float rise, const Ripples *ripples, float *heights) {
    WIDE_CALL(stream_export)(stream, shallows(stream), rise + owed_rise(stream), ripples, heights);
}

void stream_read_heights(const void *state, float rise, float *heights) {
    stream_read_rippled(state, rise, NULL, heights);
}

static double depth_in(const Stream *stream, ptrdiff_t cell) {
    return plane_view(stream, &stream->level, 0)[cell] - plane_view(stream, &stream->bed, 0)[cell];
}

double stream_depth(const Stream *stream, const double at[2]) {
    int index[2];
    for (int axis = 0; axis < 2; axis++) {
        int count = stream->grid[axis];
        index[axis] = (int)clamped(at[axis] / stream->cell[axis] + count / 2.0, 0, count - 1);
    }
    return depth_in(stream, stream_index(stream, index[0], index[1]));
}

// In cells a sweep. A pipe's flux is the same over any depth, so in the shallows it is no guide.
static double speed_through(const Stream *stream, int axis, ptrdiff_t face) {
    double before = depth_in(stream, face - stream_stride(stream, axis)),
           after = depth_in(stream, face);
    if (lesser(before, after) <= stream->laws.film) return 0;
    double depth = greater((before + after) / 2, stream->depth / 4);
    return plane_view(stream, &stream->flow[axis], 0)[face] / unit_flow(stream, depth);
}

double stream_speed(const Stream *stream, int axis, const double at[2]) {
    int index[2];
    double past[2], corners[4];
    for (int i = 0; i < 2; i++) {
        int last = stream->grid[i] - (i != axis); // there is one more face than cells
        double place = clamped(at[i] / stream->cell[i] + last / 2.0, 0, last);
        index[i] = (int)lesser(place, last - 1);
        past[i] = place - index[i];
    }
    double unit = stream->cell[axis] / sweep_time(stream);
    for (int i = 0; i < 4; i++)
        corners[i] = unit * speed_through(stream, axis,
                                          stream_index(stream, index[0] + i % 2, index[1] + i / 2));
    double near = corners[0] + (corners[1] - corners[0]) * past[0];
    double far = corners[2] + (corners[3] - corners[2]) * past[0];
    return near + (far - near) * past[1];
}

LiquidSample stream_sample(const void *state, const Basin *basin, const double at[2]) {
    const Stream *stream = state;
    const float *levels = plane_view(stream, &stream->level, 0) + stream_index(stream, 0, 0);
    LiquidSample sample = basin_sample(basin, levels, stream->level.stride, at);
    for (int axis = 0; axis < 2; axis++) sample.velocity[2 * axis] = stream_speed(stream, axis, at);
    sample.height += owed_rise(stream);
    return sample;
}

size_t stream_workload(const void *state) {
    const Stream *stream = state;
    return (size_t)stream->grid[0] * stream->grid[1];
}
