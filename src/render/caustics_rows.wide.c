#include "render/caustics_rows.h"

#include "math/wide.h"

enum { ROOM = CAUSTICS_LONGEST_ROW + 2 * WIDE_MAX_LANES };

static Wide quarter_way(Wide from, Wide to) {
    return from + (to - from) * 0.25f;
}

// Each sweep takes one photon of a cell's two, so that neighbours seldom wait for the same count.
void WIDE(caustics_count_row)(const Photon *near, const Photon *far, int cells, float *counts,
                              int stride) {
    float line[3][ROOM]; // x, y and light
    for (int x = 0; x < cells + WIDE_LANES; x += WIDE_LANES) {
        Wide members[4];
        for (int i = 0; i < 4; i++)
            members[i] = quarter_way(wide_load((const float *)(near + x) + i * WIDE_LANES),
                                     wide_load((const float *)(far + x) + i * WIDE_LANES));
        wide_deal(members, 4);
        for (int i = 0; i < 3; i++) wide_store(line[i] + x, members[i]);
    }
    for (int half = 0; half < 2; half++) {
        int32_t places[ROOM];
        float shares[4][ROOM];
        for (int x = 0; x < cells; x += WIDE_LANES) {
            Wide photon[3];
            for (int i = 0; i < 3; i++)
                photon[i] =
                    quarter_way(wide_load(line[i] + x + half), wide_load(line[i] + x + 1 - half));
            WideInt column = wide_truncate(photon[0]), row = wide_truncate(photon[1]);
            WideInt place = row * stride + column;
            memcpy(places + x, &place, sizeof place);
            Wide right = photon[0] - wide_from_int(column);
            Wide low = photon[2] * (photon[1] - wide_from_int(row)), high = photon[2] - low;
            wide_store(shares[0] + x, high - high * right);
            wide_store(shares[1] + x, high * right);
            wide_store(shares[2] + x, low - low * right);
            wide_store(shares[3] + x, low * right);
        }
        // The shader keeps photons inside the map.
        for (int x = 0; x < cells; x++) {
            float *at = counts + places[x];
            at[0] += shares[0][x];
            at[stride] += shares[2][x];
            at[1] += shares[1][x];
            at[stride + 1] += shares[3][x];
        }
    }
}
