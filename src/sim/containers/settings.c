#include "sim/containers/settings.h"

#include "sim/bodies/path.h"

#include <stdio.h>
#include <string.h>

static const char *const shape_names[] = {"cup", "box", "bowl", "spoon", "profile", NULL};

// clang-format off
const Setting container_settings[] = {
    {"shape", SETTING_CHOICE, 0, offsetof(ContainerSettings, shape), "\"cup\"", .choices = shape_names,
     .help = "The container's form."},
    {"size", SETTING_NUMBER, 3, offsetof(ContainerSettings, size), "\"auto\"", 0.002, 200, "m",
     .word = "auto", .flag_offset = offsetof(ContainerSettings, auto_size),
     .help = "Inside it: across the mouth along x, from floor to rim, and across along z. With auto, a kitchen's size for the shape."},
    {"base", SETTING_NUMBER, 0, offsetof(ContainerSettings, base), "\"auto\"", 0, 4,
     .word = "auto", .flag_offset = offsetof(ContainerSettings, auto_base),
     .help = "Width of the flat floor, as a share of the mouth's. With auto, 1 for a cup, 0.45 for a bowl and 0 for a spoon."},
    {"profile", SETTING_NUMBER, 2, offsetof(ContainerSettings, profile), "[]", 0, 200, "m",
     .rows = MAX_PROFILE_POINTS, .count_offset = offsetof(ContainerSettings, point_count),
     .help = "For the shape profile, the inside as [radius, height], from the floor up to the rim. It is turned about y."},
    {"wall", SETTING_NUMBER, 0, offsetof(ContainerSettings, wall), "0.002", 0.0001, 10, "m",
     .help = "Thickness of its sides and floor."},
    {"handle", SETTING_NUMBER, 3, offsetof(ContainerSettings, handle), "[0.11, 0.05, 0]", -100, 100, "m",
     .help = "From the +x end of a spoon's rim to the tip of its handle."},
    {"position", SETTING_NUMBER, 3, offsetof(ContainerSettings, position), "\"floor\"", -1000, 1000, "m",
     .word = "floor", .flag_offset = offsetof(ContainerSettings, on_floor),
     .help = "Where its pivot is. With floor, it stands in the middle of the pool's floor."},
    {"rotation", SETTING_NUMBER, 3, offsetof(ContainerSettings, rotation), "[0, 0, 0]", -360, 360, "degrees",
     .help = "How it is turned about its pivot: about x, then y, then z."},
    {"pivot", SETTING_NUMBER, 3, offsetof(ContainerSettings, pivot), "[0, 0, 0]", -200, 200, "m",
     .help = "The point that position and path lead, such as a lip or a tracker's marker, from the middle of its underside."},
    {"fill", SETTING_NUMBER, 0, offsetof(ContainerSettings, fill), "0", 0, 1,
     .help = "The liquid that it starts with, as a share of what it can hold upright."},
    {"path", SETTING_GROUP, 0, offsetof(ContainerSettings, path), "null", .members = PATH_SETTINGS_WITHOUT_STEERING,
     .flag_offset = offsetof(ContainerSettings, guided), .help = "Leads it through keyframes or a recording, whatever is in its way."},
    {0}};

const Setting faucet_settings[] = {
    {"position", SETTING_NUMBER, 3, offsetof(FaucetSettings, position), "[0, 0.12, 0]", -1000, 1000, "m",
     .help = "The middle of its mouth."},
    {"direction", SETTING_NUMBER, 3, offsetof(FaucetSettings, direction), "[0, -1, 0]", -1000, 1000,
     .help = "The way that the liquid leaves. Its length does not matter."},
    {"radius", SETTING_NUMBER, 0, offsetof(FaucetSettings, radius), "0.006", 0.0002, 100, "m", .help = "Radius of its mouth."},
    {"speed", SETTING_NUMBER, 0, offsetof(FaucetSettings, speed), "0.6", 0.001, 100, "m/s", .help = "Speed of the liquid at its mouth."},
    {"rate", SETTING_NUMBER, 0, offsetof(FaucetSettings, rate), "null", 1e-9, 1000, "m^3/s",
     .help = "Volume a second, in place of speed. A litre a second is 0.001."},
    {"start", SETTING_NUMBER, 0, offsetof(FaucetSettings, start), "0", 0, 1e6, "s", .help = "When it opens."},
    {"stop", SETTING_NUMBER, 0, offsetof(FaucetSettings, stop), "\"never\"", 0, 1e6, "s",
     .word = "never", .flag_offset = offsetof(FaucetSettings, endless), .help = "When it closes."},
    {0}};
// clang-format on

const char *container_why_unused(const ContainerSettings *container, const char *key) {
    ContainerShape shape = container->shape;
    if (shape != CONTAINER_PROFILE && !strcmp(key, "profile"))
        return "it is for \"shape\": \"profile\"";
    if (shape == CONTAINER_PROFILE && (!strcmp(key, "size") || !strcmp(key, "base")))
        return "its profile gives its size";
    if (shape == CONTAINER_BOX && !strcmp(key, "base")) return "a box has upright sides";
    if (shape != CONTAINER_SPOON && !strcmp(key, "handle")) return "only a spoon has a handle";
    return container->guided ? path_why_unused(&container->path, key) : NULL;
}

const char *faucet_why_unused(const FaucetSettings *faucet, const char *key) {
    return faucet->rate > 0 && !strcmp(key, "speed") ? "the faucet's rate gives its speed" : NULL;
}

bool container_refuse(const ContainerSettings *container, const char *key, Error *error) {
    snprintf(error->key, sizeof error->key, "containers.%s.%s", container->name, key);
    return false;
}
