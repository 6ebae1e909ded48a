// How much of a hull lies under a level.
#include "base/memory.h"
#include "snapshot/hollow.h"

enum { LEVEL_HALVINGS = 44 };

// Abramowitz and Stegun's 4.4.46, good to 2e-8 from 0 to 1.
static double arc_cosine(double x) {
    static const double terms[] = {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810,
                                   -0.0501743046, 0.0889789874, -0.2145988016, 1.5707963050};
    double sum = 0;
    for (int i = 0; i < COUNT_OF(terms); i++) sum = sum * x + terms[i];
    return sum * sqrt(1 - x);
}

// How a level plane meets the cuts of a hull. Across a cut of radius 1, y changes by up to `rise`
// either way; a box's nearer corners are at `shoulder` of that.
typedef struct {
    bool is_box;
    double rise, shoulder;
} Slant;

// The share of a cut that lies under a level, which is at `height` from -1 at its lowest to 1.
static double share_under(Slant slant, double height) {
    double u = lesser(fabs(height), 1), s = slant.shoulder, beyond;
    if (!slant.is_box)
        beyond = (arc_cosine(u) - u * sqrt(1 - u * u)) / PI;
    else
        beyond = u <= s ? 0.5 - u / (1 + s) : squared(1 - u) / (2 * (1 - s * s));
    return height < 0 ? beyond : 1 - beyond;
}

// The integral of radius^2 times the share under the level, over a band in which both the radius
// and the level's height above the axis change evenly. Its height counts as 1.
static double band_integral(Slant slant, const double radius[2], const double above[2]) {
    // Gauss and Legendre's six points, from the middle outwards.
    static const double nodes[] = {0.2386191860831969, 0.6612093864662645, 0.9324695142031521},
                        weights[] = {0.4679139345726910, 0.3607615730481386, 0.1713244923791704};
    // The integrand is smooth between the places where the level touches a cut's edge or corner.
    double marks[] = {-1, 1, -slant.shoulder, slant.shoulder}, ends[6] = {0, 1};
    int count = 2;
    for (int i = 0; i < (slant.is_box ? 4 : 2); i++) {
        double low = above[0] - marks[i] * slant.rise * radius[0];
        double high = above[1] - marks[i] * slant.rise * radius[1];
        if (low * high >= 0) continue;
        int at = count++;
        for (; ends[at - 1] > low / (low - high); at--) ends[at] = ends[at - 1];
        ends[at] = low / (low - high);
    }
    double sum = 0, widening = radius[1] - radius[0], climb = above[1] - above[0];
    for (int i = 1; i < count; i++) {
        double middle = (ends[i - 1] + ends[i]) / 2, half = (ends[i] - ends[i - 1]) / 2;
        double r = radius[0] + widening * middle, height = above[0] + climb * middle;
        if (fabs(height) >= slant.rise * r) {
            sum += height > 0 ? 2 * half * (r * r + squared(widening * half) / 3) : 0;
            continue;
        }
        for (int node = 0; node < 6; node++) {
            double step = (node % 2 ? half : -half) * nodes[node / 2], there = r + widening * step;
            double share = share_under(slant, (height + climb * step) / (slant.rise * there));
            sum += half * weights[node / 2] * there * there * share;
        }
    }
    return sum;
}

double hull_volume_under(const Hull *hull, const ContainerMotion *motion, double level) {
    Vector up = motion->axes.rows[1];
    double a = fabs(up.x), b = fabs(up.z) * hull->stretch, sum = 0;
    Slant slant = {hull->is_box, hull->is_box ? a + b : sqrt(a * a + b * b), 0};
    if (slant.rise > 0) slant.shoulder = fabs(a - b) / slant.rise;
    level -= motion->origin.y;
    for (int i = 1; i < hull->count; i++) {
        const double *low = hull->points[i - 1], *high = hull->points[i];
        double above[2] = {level - up.y * low[1], level - up.y * high[1]};
        sum += (high[1] - low[1]) * band_integral(slant, (double[]){low[0], high[0]}, above);
    }
    return sum * hull->stretch * (hull->is_box ? 4 : PI);
}

double hull_level(const Hull *hull, const ContainerMotion *motion, double volume) {
    double low = hull_extreme(hull, motion, vector(0, -1, 0)).y;
    double high = hull_extreme(hull, motion, vector(0, 1, 0)).y;
    for (int i = 0; i < LEVEL_HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(hull_volume_under(hull, motion, middle) < volume ? &low : &high) = middle;
    }
    return low;
}
