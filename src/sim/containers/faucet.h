// What a faucet gives, whether its settings name a speed or a rate.
#pragma once

#include "math/vector.h"
#include "sim/containers/settings.h"

#include <stdio.h>

static inline double faucet_area(const FaucetSettings *faucet) {
    return PI * squared(faucet->radius);
}

// Cubic metres a second, while it is open.
static inline double faucet_rate(const FaucetSettings *faucet) {
    return faucet->rate > 0 ? faucet->rate : faucet->speed * faucet_area(faucet);
}

static inline double faucet_speed(const FaucetSettings *faucet) {
    return faucet->rate > 0 ? faucet->rate / faucet_area(faucet) : faucet->speed;
}

static inline Vector faucet_direction(const FaucetSettings *faucet) {
    return direction_of(vector_from(faucet->direction));
}

// For how long it has been open.
static inline double faucet_open_time(const FaucetSettings *faucet, double time) {
    return greater((faucet->endless ? time : lesser(time, faucet->stop)) - faucet->start, 0);
}

// All that it has given since time 0.
static inline double faucet_volume(const FaucetSettings *faucet, double time) {
    return faucet_rate(faucet) * faucet_open_time(faucet, time);
}

// Names one of its keys in an error that is already described. False.
static inline bool faucet_refuse(const FaucetSettings *faucet, const char *key, Error *error) {
    snprintf(error->key, sizeof error->key, "faucets.%s.%s", faucet->name, key);
    return false;
}
