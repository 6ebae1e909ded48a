#include "sim/solver.h"

const Solver none_solver = {.unit = "cells"};
