#include "sim/surface/flow/sweep.h"

Extremes WIDE(stream_extremes)(Stream *stream, float least) {
    Wide deepest = ZERO, fastest = ZERO;
    for (int z = 0; z < stream->cells[1]; z++) {
        const float *level = stream_row(stream, &stream->level, z);
        const float *bed = stream_row(stream, &stream->bed, z);
        const float *flow_x = stream_row(stream, &stream->flow[0], z);
        const float *flow_z = stream_row(stream, &stream->flow[1], z);
        for (int x = 0; x < stream->width; x += WIDE_LANES) {
            Wide depth = wide_load(level + x) - wide_load(bed + x);
            Wide flow = wide_max(wide_abs(wide_load(flow_x + x)), wide_abs(wide_load(flow_z + x)));
            deepest = wide_max(depth, deepest);
            fastest = wide_max(wide_select(depth > least, flow, ZERO), fastest);
        }
    }
    Extremes extremes = {0};
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        if (deepest[lane] > extremes.depth) extremes.depth = deepest[lane];
        if (fastest[lane] > extremes.flow) extremes.flow = fastest[lane];
    }
    return extremes;
}

void WIDE(stream_round)(Stream *stream) {
    for (int z = 0; z < stream->cells[1]; z++) {
        float *level = stream_row(stream, &stream->level, z);
        const float *bed = stream_row(stream, &stream->bed, z);
        for (int x = 0, end = stream->width; x < end; x += WIDE_LANES)
            lower_level(level + x, bed + x, ZERO);
    }
}

int WIDE(stream_lift)(Stream *stream, float least, float rise) {
    WideInt counts = {0};
    for (int z = 0; z < stream->cells[1]; z++) {
        float *levels = stream_row(stream, &stream->level, z);
        const float *bed = stream_row(stream, &stream->bed, z);
        for (int x = 0, end = stream->width; x < end; x += WIDE_LANES) {
            Wide level = wide_load(levels + x);
            WideInt is_deep = level - wide_load(bed + x) > least;
            wide_store(levels + x, wide_select(is_deep, level + rise, level));
            counts -= is_deep;
        }
    }
    int count = 0;
    for (int lane = 0; lane < WIDE_LANES; lane++) count += counts[lane];
    return count;
}

void WIDE(stream_export)(const Stream *stream, float least, float rise, const Ripples *ripples,
                         float *heights) {
    int columns = stream->grid[0];
    for (int z = 0; z < stream->grid[1]; z++, heights += columns) {
        const float *levels = plane_view(stream, &stream->level, 0) + stream_index(stream, 0, z);
        const float *beds = plane_view(stream, &stream->bed, 0) + stream_index(stream, 0, z);
        for (int x = 0; x < columns; x += WIDE_LANES) {
            Wide level = wide_load(levels + x), bed = wide_load(beds + x);
            level = wide_select(level - bed > least, level + rise, level);
            if (ripples) {
                Wide ripple = wide_load(ripples->cells + z * ripples->stride + x) - ripples->mean;
                Wide most = 0.5f * (level - bed);
                level += wide_min(wide_max(ripple, -most), most);
            }
            level = wide_select(bed < WALL_HEIGHT, level, ZERO);
            if (x + WIDE_LANES <= columns)
                wide_store(heights + x, level);
            else
                memcpy(heights + x, &level, (columns - x) * sizeof(float));
        }
    }
}
