#include "sim/volume/sph/jets.h"

#include "sim/containers/faucet.h"

static const double GOLDEN_ANGLE = 2.39996322972865332;

// Rounded up, so that particles that share a seat are never closer than a spacing.
static int64_t seat_count(const FaucetSettings *faucet, double spacing) {
    return (int64_t)ceil(faucet_area(faucet) / squared(spacing) * (1 - 1e-9));
}

// A particle leaves when its middle does.
static double particles_by(const FaucetSettings *faucet, double spacing, double time) {
    return floor(faucet_volume(faucet, time) / cubed(spacing) + 0.5);
}

double jet_particles(const FaucetSettings *faucet, double spacing) {
    return particles_by(faucet, spacing, faucet->stop);
}

// A stride that visits every seat, and seldom two neighbours in a row.
static int64_t stride_among(int64_t seats) {
    for (int64_t stride = (int64_t)(0.41 * (double)seats) + 1;; stride++) {
        int64_t a = seats, b = stride;
        while (b > 0) {
            int64_t rest = a % b;
            a = b, b = rest;
        }
        if (a == 1) return stride;
    }
}

// Seats lie as the seeds of Vogel's sunflower, with a square spacing for each.
void jet_emit(Fluid *fluid, const FaucetSettings *faucet, double spacing, double from, double to) {
    Vector way = faucet_direction(faucet), velocity = scaled(way, faucet_speed(faucet));
    Vector across = direction_of(cross(way, fabs(way.x) < 0.7 ? vector(1, 0, 0) : vector(0, 1, 0)));
    int64_t seats = seat_count(faucet, spacing), stride = stride_among(seats);
    int64_t end = (int64_t)particles_by(faucet, spacing, to);
    for (int64_t i = (int64_t)particles_by(faucet, spacing, from); i < end; i++) {
        double seat = (double)(i % seats * stride % seats), angle = seat * GOLDEN_ANGLE;
        double radius = seats > 1 ? spacing * sqrt((seat + 0.5) / PI) : 0;
        double age = to - faucet->start - ((double)i + 0.5) * cubed(spacing) / faucet_rate(faucet);
        Vector place = plus_scaled(vector_from(faucet->position), velocity, age);
        place = plus_scaled(place, across, radius * portable_cos(angle));
        fluid_add(fluid, plus_scaled(place, cross(way, across), radius * portable_sin(angle)),
                  velocity);
    }
}
