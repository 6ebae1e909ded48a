// Built-in meshes: five bugs, a ship and a leaf.
#pragma once

#include "base/shell.h"
#include "sim/bodies/settings.h"

// About 1 long, with its head along +x and y up. It is the same bits on every machine.
Shell *figure_build(Figure figure);
