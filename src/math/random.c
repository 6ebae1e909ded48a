#include "math/random.h"

#include "base/hash.h"
#include "math/portable.h"

#include <string.h>

uint64_t random_stream(int seed, const char *name) {
    return hash_bytes((uint64_t)seed, name, strlen(name));
}

double random_uniform(uint64_t stream, uint64_t index) {
    return (double)(hash_bytes(stream, &index, sizeof index) >> 11) * 0x1p-53;
}

int random_rank(uint64_t stream, int index, int count) {
    double own = random_uniform(stream, index);
    int rank = 0;
    for (int i = 0; i < count; i++) {
        double other = random_uniform(stream, i);
        rank += other < own || (other == own && i < index);
    }
    return rank;
}

double random_wander(uint64_t stream, double place) {
    uint64_t knot = (uint64_t)place;
    double from = random_uniform(stream, knot), to = random_uniform(stream, knot + 1);
    return 2 * (from + (to - from) * smooth_step(place - (double)knot)) - 1;
}
