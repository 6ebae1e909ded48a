#pragma once

#include "base/setting.h"

typedef enum { CREST_PEELING, CREST_WEDGE, CREST_STRAIGHT } CrestShape;

typedef struct {
    int particles;
    CrestShape crest;
    double lag, push, undertow, first, every;
    bool auto_lag, auto_every;
} BreakingWaveSettings;

extern const Setting breaking_wave_settings[];
