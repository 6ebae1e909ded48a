#include "sim/volume/particle_volume/sheet.h"

#include "math/portable.h"
#include "math/wide.h"

#include <math.h>

double WIDE(sheet_press)(Sheet *sheet, const double at[2], double radius, float depth) {
    int first[2], end[2];
    float middle[2], scale[2], sums[WIDE_MAX_LANES] = {0};
    for (int axis = 0; axis < 2; axis++) {
        double count = axis ? sheet->wet.rows : sheet->wet.columns;
        double place = clamped(at[axis] / sheet->cell[axis] + (count - 1) / 2, -1e6, 1e6);
        first[axis] = (int)clamped(ceil(place - radius / sheet->cell[axis]), 0, count);
        end[axis] = (int)clamped(ceil(place + radius / sheet->cell[axis]), 0, count);
        middle[axis] = (float)place;
        scale[axis] = (float)(sheet->cell[axis] / radius);
    }
    // Cells outside the crater add exactly 0, so it does not matter how many a vector takes in.
    for (int x = first[0] / WIDE_LANES * WIDE_LANES; x < end[0]; x += WIDE_LANES) {
        Wide columns = wide_lanes() + (float)x, along = (columns - middle[0]) * scale[0];
        WideInt is_in = (columns >= (float)first[0]) & (columns < (float)end[0]);
        Wide rest = wide_select(is_in, 1 - along * along, (Wide){0});
        Wide sum = wide_load(sums + x % WIDE_MAX_LANES);
        for (int z = first[1]; z < end[1]; z++) {
            float across = ((float)z - middle[1]) * scale[1];
            float *heights = plane_row(sheet, &sheet->waves.height, z) + x;
            Wide inward = wide_max(rest - across * across, (Wide){0});
            Wide shape = inward * inward * inward * wide_load(plane_row(sheet, &sheet->wet, z) + x);
            if (depth != 0)
                wide_store(heights,
                           wide_select(shape > 0, wide_load(heights) + wide_flush(shape * depth),
                                       wide_load(heights)));
            sum += shape;
        }
        wide_store(sums + x % WIDE_MAX_LANES, sum);
    }
    double total = 0;
    for (int lane = 0; lane < WIDE_MAX_LANES; lane++) total += sums[lane];
    return total;
}

void WIDE(sheet_shove)(Sheet *sheet, float along, float across) {
    const WaveEquation *waves = &sheet->waves;
    for (int z = sheet->first_row; z < sheet->end_row; z++) {
        const float *sides = plane_view(sheet, &waves->weights[0], z);
        const float *back = plane_view(sheet, &waves->weights[1], z);
        const float *front = plane_view(sheet, &waves->weights[1], z + 1);
        float *velocity = plane_row(sheet, &waves->velocity, z);
        for (int x = 0; x < waves->velocity.width; x += WIDE_LANES) {
            Wide pull = (wide_load(sides + x + 1) - wide_load(sides + x)) * along +
                        (wide_load(front + x) - wide_load(back + x)) * across;
            wide_store(velocity + x, wide_load(velocity + x) + wide_flush(pull));
        }
    }
}

// The heights move by half as much, which leaves those between two steps as they are. Otherwise
// some waves would be in step with this, and grow.
void WIDE(sheet_temper)(Sheet *sheet, float share) {
    const WaveEquation *waves = &sheet->waves;
    for (int z = sheet->first_row; z < sheet->end_row; z++) {
        float *velocity = plane_row(sheet, &waves->velocity, z);
        float *heights = plane_row(sheet, &waves->height, z);
        const float *added = plane_view(sheet, &sheet->scratch, z);
        for (int x = 0; x < waves->velocity.width; x += WIDE_LANES) {
            Wide all = wide_select(wide_load(plane_row(sheet, &sheet->wet, z) + x) > 0,
                                   wide_load(added + x), (Wide){0});
            wide_store(velocity + x, wide_load(velocity + x) + all * (share - 1));
            wide_store(heights + x, wide_load(heights + x) + all * (share / 2));
        }
    }
}
