// The settings of containers and faucets, in SI units and degrees.
#pragma once

#include "sim/bodies/settings.h"

typedef struct {
    char name[SETTING_NAME_SIZE];
    ContainerShape shape;
    int point_count;
    double size[3], base, profile[MAX_PROFILE_POINTS][2], wall, handle[3];
    double position[3], rotation[3], pivot[3];
    double fill;
    Path path;
    bool auto_size, auto_base, on_floor, guided;
} ContainerSettings;

typedef struct {
    char name[SETTING_NAME_SIZE];
    double position[3], direction[3], radius;
    double speed, rate; // see faucet.h
    double start, stop; // if it is endless, `stop` is the scene's duration, for a solver to plan by
    bool endless;
} FaucetSettings;

extern const Setting container_settings[], faucet_settings[];

// As in SettingPart, for a key of one of them, such as "path.loop".
const char *container_why_unused(const ContainerSettings *container, const char *key);
const char *faucet_why_unused(const FaucetSettings *faucet, const char *key);

// Names one of the container's keys in an error that is already described. False.
bool container_refuse(const ContainerSettings *container, const char *key, Error *error);
