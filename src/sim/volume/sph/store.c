// Where a fluid's arrays lie in its block, and its particles one by one.
#include "sim/block.h"
#include "sim/volume/sph/state.h"

#include <string.h>

typedef struct {
    char *base; // NULL, to measure
    size_t bytes, length;
} Arena;

static void *take(Arena *arena, size_t count, size_t size) {
    size_t offset = block_reserve(&arena->bytes, count, size);
    return arena->base ? arena->base + offset : NULL;
}

static void *take_array(Arena *arena) {
    return take(arena, arena->length, sizeof(float));
}

static void take_vectors(Arena *arena, float *arrays[3]) {
    for (int axis = 0; axis < 3; axis++) arrays[axis] = take_array(arena);
}

static int padded_capacity(const FluidModel *model) {
    return block_count(model->capacity) * BLOCK;
}

// The odd length keeps the arrays out of each other's sets in the cache.
static Arena arena_of(Fluid *fluid, const FluidModel *model) {
    return (Arena){(char *)fluid, sizeof *fluid, (size_t)padded_capacity(model) + 48};
}

static Store take_store(Arena *arena) {
    Store store;
    take_vectors(arena, store.at);
    take_vectors(arena, store.velocity);
    store.pressure = take_array(arena);
    store.slot = take_array(arena);
    return store;
}

// The arrays that outlast a step come first, in this order, each of the same size.
enum {
    STORE_ARRAYS = 8,
    VELOCITY = 3,
    PRESSURE = 6,
    SLOT = 7,
    DENSITY = 2 * STORE_ARRAYS,
    FREE_SLOTS
};

static size_t array_offset(const Fluid *fluid, int array) {
    size_t stride = arena_of(NULL, &fluid->model).length * sizeof(float);
    return memory_round_up(sizeof *fluid) +
           stride * (array < STORE_ARRAYS ? array + fluid->side * STORE_ARRAYS : array);
}

size_t fluid_lay_out(Fluid *fluid, const FluidModel *model, const Constants *is, Step *step) {
    Arena arena = arena_of(fluid, model);
    size_t blocks = block_count(model->capacity);
    step->nobody = padded_capacity(model) + CLUSTER;
    Store first = take_store(&arena), second = take_store(&arena);
    step->old = fluid && fluid->side ? second : first;
    step->now = fluid && fluid->side ? first : second;
    step->density = take_array(&arena);
    take_array(&arena); // FREE_SLOTS
    int32_t **indices[] = {&step->keys, &step->order, &step->sorted, &step->bins, &step->column_of};
    for (int i = 0; i < COUNT_OF(indices); i++) *indices[i] = take_array(&arena);
    float **numbers[] = {&step->room,      &step->source,   &step->relief,
                         &step->stiffness, &step->momentum, &step->exposure};
    for (int i = 0; i < COUNT_OF(numbers); i++) *numbers[i] = take_array(&arena);
    take_vectors(&arena, step->slope);
    take_vectors(&arena, step->drift);
    take_vectors(&arena, step->jostle);
    take_vectors(&arena, step->push);
    take_vectors(&arena, step->normal);
    take_vectors(&arena, step->tug);
    step->chains = take(&arena, arena.length, sizeof(Chain));
    float **quads[] = {&step->pressure_quads,  &step->velocity_quads, &step->stress_quads[0],
                       &step->stress_quads[1], &step->jostle_quads,   &step->outward_quads,
                       &step->normal_quads};
    for (int i = 0; i < COUNT_OF(quads); i++)
        *quads[i] = take(&arena, arena.length, sizeof(float[4]));
    step->columns = take(&arena, (size_t)is->rows * is->slabs + 1, sizeof(Column));
    step->results = take(&arena, blocks, sizeof(BlockResult));
    step->lists = take(&arena, blocks * (BLOCK / CLUSTER), sizeof(List));
    step->neighbours = take(&arena, blocks * BLOCK_NEIGHBOURS, sizeof(int32_t));
    step->weights = take(&arena, blocks * BLOCK_NEIGHBOURS, sizeof(int16_t[CLUSTER]));
    if (model->has_free_solids)
        step->touches = take(&arena, blocks * BLOCK_CONTACTS, sizeof(Touch));
    if (is->viscosity > MOST_EXPLICIT_VISCOSITY) {
        step->drag = take_array(&arena);
        step->diagonal = take_array(&arena);
        float **vectors[] = {step->residual, step->direction, step->product, step->guess};
        for (int i = 0; i < COUNT_OF(vectors); i++) take_vectors(&arena, vectors[i]);
    }
    return arena.bytes;
}

static float *floats(Fluid *fluid, int array) {
    return block_at(fluid, array_offset(fluid, array));
}

static int32_t *integers(Fluid *fluid, int array) {
    return block_at(fluid, array_offset(fluid, array));
}

void fluid_place(Fluid *fluid, int index, Vector position, Vector velocity) {
    const FluidModel *model = &fluid->model;
    for (int axis = 0; axis < 3; axis++) {
        double scale = axis < model->dimensions ? 1 / model->spacing : 0;
        floats(fluid, axis)[index] = (float)((position.at[axis] - fluid->origin.at[axis]) * scale);
        floats(fluid, VELOCITY + axis)[index] =
            (float)(velocity.at[axis] * model->timestep * scale);
    }
}

int fluid_add(Fluid *fluid, Vector position, Vector velocity) {
    if (fluid->count == fluid->model.capacity) return -1;
    int index = fluid->count++;
    fluid_place(fluid, index, position, velocity);
    floats(fluid, PRESSURE)[index] = 0;
    floats(fluid, DENSITY)[index] = 1;
    // A slot rests for as long as it can, so that no trace takes a new particle for an old one.
    int capacity = fluid->model.capacity, turn = (int)(fluid->added++ % capacity);
    int slot = fluid->added <= capacity ? turn : integers(fluid, FREE_SLOTS)[turn];
    return integers(fluid, SLOT)[index] = slot;
}

void fluid_remove(Fluid *fluid, int index) {
    int32_t *slot = &integers(fluid, SLOT)[index];
    if (*slot >= 0) integers(fluid, FREE_SLOTS)[fluid->removed++ % fluid->model.capacity] = *slot;
    *slot = -1;
}

int fluid_count(const Fluid *fluid) {
    return fluid->count;
}

FluidParticle fluid_particle(const Fluid *fluid, int index) {
    const FluidModel *model = &fluid->model;
    const float *store = block_view(fluid, array_offset(fluid, 0));
    size_t length = arena_of(NULL, model).length;
    FluidParticle particle = {
        .slot = ((const int32_t *)block_view(fluid, array_offset(fluid, SLOT)))[index],
        .density = ((const float *)block_view(fluid, array_offset(fluid, DENSITY)))[index]};
    double speed = model->spacing / model->timestep;
    for (int axis = 0; axis < 3; axis++) {
        particle.position.at[axis] =
            fluid->origin.at[axis] + store[axis * length + index] * model->spacing;
        particle.velocity.at[axis] = store[(VELOCITY + axis) * length + index] * speed;
    }
    return particle;
}

void fluid_halt(Fluid *fluid) {
    for (int axis = 0; axis < 3; axis++)
        memset(floats(fluid, VELOCITY + axis), 0, fluid->count * sizeof(float));
}

void fluid_unload(Fluid *fluid) {
    memset(floats(fluid, PRESSURE), 0, fluid->count * sizeof(float));
}
