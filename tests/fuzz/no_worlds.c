// Loading a scene may simulate it, for `matched` or `end_at`, for as long as the scene asks. The
// linker puts this in world_create's place, and only world.c runs worlds.
#include "sim/world.h"

World *__wrap_world_create(const WorldSettings *settings, const WorldInputs *inputs, Error *error) {
    error_describe(error, "", "the fuzzer makes no worlds");
    return NULL;
}
