#pragma once

#define WAVETANK_VERSION "0.3.0"
