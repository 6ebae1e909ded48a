// Everything that changes how a simulation looks, and nothing that changes how it moves.
#pragma once

#include "render/lighting.h"
#include "render/texture.h"
#include "snapshot/snapshot.h"

typedef enum { SHADOW_LAMPS, SHADOW_ROOM, SHADOW_KINDS } Shadow;

typedef struct {
    double color[3], size;
} Checker;

typedef struct {
    double color[3], first, every, duration, rate;
    bool once;
} Blink;

typedef struct {
    char name[SETTING_NAME_SIZE];
    double color[3];
    Checker checker;
    Blink blink;
    int shadows; // a bit for each Shadow
    bool is_checkered, blinks;
} BodyLook;

typedef struct {
    char name[SETTING_NAME_SIZE];
    double color[3];
    bool is_opaque;
} ContainerLook;

typedef struct {
    char name[SETTING_NAME_SIZE];
    double color[3];
    bool is_visible;
} FaucetLook;

typedef struct {
    double width, height;
    double color[3];
} Rim;

typedef struct {
    bool sheet, brick;
} Room;

// The liquid's luminance becomes gain × luminance + offset, in its own colour. Zeroed, it is left.
typedef struct {
    double gain, offset;
} Tone;

static inline double tone_gain(Tone tone) {
    return tone.gain > 0 ? tone.gain : 1;
}

typedef struct {
    Texture texture;
    Lighting lighting;
    Rim rim;
    Room room;
    Tone tone; // no setting: matching finds it
    double bed_color[3];
    int body_count;
    BodyLook bodies[MAX_BODIES];
    int container_count, faucet_count;
    ContainerLook containers[MAX_CONTAINERS];
    FaucetLook faucets[MAX_FAUCETS];
} Look;

extern const SettingPart look_part;
