// Refuses containers and faucets that cannot work, naming the key at fault.
#pragma once

#include "sim/containers/set.h"

// All that the settings tell, which leaves out recorded paths.
bool containers_check(const WorldSettings *settings, Error *error);

// The same with their recordings.
bool containers_check_recorded(const ContainerSet *set, const WorldSettings *settings,
                               Error *error);

// For a solver whose walls go up for ever: no faucet or filled container may start beyond them.
bool containers_check_over_pool(const WorldSettings *settings, Error *error);
