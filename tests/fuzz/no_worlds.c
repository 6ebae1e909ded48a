// Loading a scene may simulate it, for `matched` or `end_at`, for as long as the scene asks. The
// linker puts these in their namesakes' place, and only world.c runs worlds.
#include "sim/world.h"

World *__wrap_world_create(const WorldSettings *settings, const WorldInputs *inputs, Error *error) {
    error_describe(error, "", "the fuzzer makes no worlds");
    return NULL;
}

World *__wrap_world_create_for_events(const WorldSettings *settings, const WorldInputs *inputs,
                                      Error *error) {
    return __wrap_world_create(settings, inputs, error);
}

bool __wrap_world_check(const WorldSettings *settings, const WorldInputs *inputs, Error *error) {
    return true;
}
