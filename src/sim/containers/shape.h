// From a container's settings to its form.
#pragma once

#include "sim/containers/settings.h"

bool container_shape(ContainerForm *form, const ContainerSettings *own, Error *error);
