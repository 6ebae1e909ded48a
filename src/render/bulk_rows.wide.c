#include "render/bulk_rows.h"

#include "snapshot/hollow_distance.h"

static Wide within(Wide value, float least, float most) {
    return wide_min(wide_max(value, wide_splat(least)), wide_splat(most));
}

void WIDE(bulk_multiply)(float *values, const float *factors, int count) {
    for (int i = 0; i < count; i += WIDE_LANES)
        wide_store(values + i, wide_load(values + i) * wide_load(factors + i));
}

WIDE_INLINE void blur(const float *from, ptrdiff_t step, const float *restrict weights, int half,
                      int count, float *restrict to) {
    for (int i = 0; i < count; i += WIDE_LANES) {
        Wide sum = wide_load(from + i) * weights[half];
        WIDE_UNROLL
        for (int tap = 1; tap <= half; tap++)
            sum += (wide_load(from + i - tap * step) + wide_load(from + i + tap * step)) *
                   weights[half + tap];
        wide_store(to + i, sum);
    }
}

void WIDE(bulk_blur)(const float *from, ptrdiff_t step, const float *weights, int taps, int count,
                     float *to) {
    if (taps == 3)
        blur(from, step, weights, 1, count, to);
    else
        blur(from, step, weights, 4, count, to);
}

void WIDE(bulk_split_level)(float *broad, const float *broad_votes, float *level,
                            float *level_votes, int count) {
    for (int i = 0; i < count; i += WIDE_LANES) {
        Wide votes = wide_load(broad_votes + i), share = wide_load(broad + i) / (votes + 1e-5f);
        Wide smooth = wide_load(level + i) / (wide_load(level_votes + i) + 1e-5f);
        Wide detail = wide_flush(share - smooth);
        wide_store(level + i, smooth);
        wide_store(broad + i, detail);
        wide_store(level_votes + i,
                   wide_flush(detail * detail * wide_min(8 * votes, wide_splat(1))));
    }
}

void WIDE(bulk_split)(float *narrow, float *narrow_votes, float *broad, int count) {
    for (int i = 0; i < count; i += WIDE_LANES) {
        // The edge of a normal distribution, narrowed as the broad blur widens it.
        Wide t = within((wide_load(broad + i) - 0.5f) * (1 / 0.41f), -1, 1), squared = t * t;
        Wide flat = 0.5f + t * (15 + squared * (3 * squared - 10)) * (1.f / 16);
        Wide votes = wide_load(narrow_votes + i);
        Wide detail = (wide_min(wide_load(narrow + i), votes) - flat * votes) / (votes + 0.03f);
        detail = wide_flush(detail);
        wide_store(broad + i, flat);
        wide_store(narrow + i, detail);
        wide_store(narrow_votes + i, wide_flush(detail * detail));
    }
}

void WIDE(bulk_join)(float *fill, const float *detail, const float *discord, float grain,
                     int count) {
    for (int i = 0; i < count; i += WIDE_LANES) {
        Wide power = wide_flush(wide_load(discord + i) * (1 / grain)) + 1e-6f;
        power *= power * power;
        wide_store(fill + i, wide_load(fill + i) + wide_load(detail + i) * power / (power + 1));
    }
}

void WIDE(bulk_wall_distances)(const Hollow *hollow, const ContainerMotion *motion,
                               const float start[3], float step, int count, float *distances) {
    for (int i = 0; i < count; i += WIDE_LANES) {
        Wide place[3] = {start[0] + (wide_lanes() + (float)i) * step, wide_splat(start[1]),
                         wide_splat(start[2])};
        wide_store(distances + i, container_wall_wide(hollow, motion, place).distance);
    }
}
