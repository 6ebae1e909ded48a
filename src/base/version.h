#pragma once

#define WAVETANK_VERSION "0.2.0"
