#include "sim/settings.h"

#include "sim/features.h"

// clang-format off
static const Setting liquid_settings[] = {
    {"density", SETTING_NUMBER, 0, offsetof(Liquid, density), "998", 10, 25000, "kg/m^3",
     .help = "Mass of a cubic metre. Lighter objects float."},
    {"viscosity", SETTING_NUMBER, 0, offsetof(Liquid, viscosity), "0.001", 0, 1000, "Pa s",
     .help = "Dynamic viscosity, which damps short waves and slows objects."},
    {"surface_tension", SETTING_NUMBER, 0, offsetof(Liquid, surface_tension), "0.072", 0, 10, "N/m",
     .help = "Makes the shortest ripples run ahead of the others."},
    {0}};

static const Setting dynamics_settings[] = {
    {"solver", SETTING_CHOICE, 0, offsetof(Dynamics, solver), "\"iwave\"", .choices = solver_names,
     .help = "The model that moves the liquid."},
    {"ambient", SETTING_CHOICE, 0, offsetof(Dynamics, ambient), "\"none\"", .choices = ambient_names,
     .help = "A second solver, whose waves are added to the first one's."},
    {"grid", SETTING_INTEGER, 2, offsetof(Dynamics, grid), "[256, 256]", 4, 4096, "cells",
     .help = "Samples of the surface, along x and z."},
    {"steps_per_second", SETTING_INTEGER, 0, offsetof(Dynamics, steps_per_second), "\"auto\"", 1, MAX_STEPS_PER_SECOND, "1/s",
     .word = "auto", .flag_offset = offsetof(Dynamics, auto_steps),
     .help = "A multiple of output.fps. With auto, the smallest that is stable and accurate."},
    {"damping", SETTING_NUMBER, 0, offsetof(Dynamics, damping), "0.5", 0, 1000, "1/s",
     .help = "Drag on waves of every length: their height falls as exp(-damping t / 2)."},
    {"matched", SETTING_BOOL, 0, offsetof(Dynamics, matched), "false",
     .help = "Fits the waves' speed, height and damping to the ring that spectral gives for the first dropped object."},
#define SOLVER_WITH(name, type, summary) \
    {#name, SETTING_GROUP, 0, offsetof(Dynamics, name), .members = name##_settings, \
     .help = "Settings of the " #name " solver, which the others leave out."},
#include "sim/registry.def"
    {0}};

static const Setting block_settings[] = {
    {"min", SETTING_NUMBER, 3, offsetof(Initial, block.min), "[-0.2, -0.08, -0.2]", -1000, 1000, "m", .help = "Its lowest corner."},
    {"max", SETTING_NUMBER, 3, offsetof(Initial, block.max), "[0, 0, 0.2]", -1000, 1000, "m", .help = "Its highest corner."},
    {0}};

static const Setting initial_settings[] = {
    {"height", SETTING_FILE, 0, offsetof(Initial, height), "null",
     .help = "A .npy array [z, x] of heights in metres, one a cell. The surface starts at rest in that shape."},
    {"block", SETTING_GROUP, 0, 0, "null", .members = block_settings, .flag_offset = offsetof(Initial, has_block),
     .help = "A block of liquid at rest, in a pool that is otherwise dry."},
    {"dry", SETTING_BOOL, 0, offsetof(Initial, dry), "false",
     .help = "The pool starts empty, as a tray for containers to stand in."},
    {0}};

static const Setting output_settings[] = {
    {"fps", SETTING_INTEGER, 0, offsetof(WorldSettings, fps), "60", 1, 1000, "1/s",
     .help = "Frames a second. Frame k shows time k / fps."},
    {0}};

static const Setting settings[] = {
    {"seed", SETTING_INTEGER, 0, offsetof(WorldSettings, seed), "1", 0, 2147483647,
     .help = "Decides every random choice."},
    {"gravity", SETTING_NUMBER, 0, offsetof(WorldSettings, gravity), "9.81", 0.01, 1000, "m/s^2",
     .help = "Downward acceleration."},
    {"pool", SETTING_GROUP, .members = pool_settings, .help = "The pool, centred on the origin."},
    {"liquid", SETTING_GROUP, 0, offsetof(WorldSettings, liquid), .members = liquid_settings,
     .help = "What fills the pool."},
    {"dynamics", SETTING_GROUP, 0, offsetof(WorldSettings, dynamics), .members = dynamics_settings,
     .help = "How the liquid moves."},
    {"objects", SETTING_MAP, MAX_BODIES, offsetof(WorldSettings, bodies), .members = body_settings,
     .item_size = sizeof(BodySettings), .count_offset = offsetof(WorldSettings, body_count),
     .help = "Rigid and soft bodies, by name."},
    {"containers", SETTING_MAP, MAX_CONTAINERS, offsetof(WorldSettings, containers), .members = container_settings,
     .item_size = sizeof(ContainerSettings), .count_offset = offsetof(WorldSettings, container_count),
     .help = "Cups, boxes, bowls and spoons that hold liquid, by name."},
    {"faucets", SETTING_MAP, MAX_FAUCETS, offsetof(WorldSettings, faucets), .members = faucet_settings,
     .item_size = sizeof(FaucetSettings), .count_offset = offsetof(WorldSettings, faucet_count),
     .help = "Taps and jets that let liquid in, by name."},
    {"rain", SETTING_GROUP, 0, offsetof(WorldSettings, rain), "null", .members = rain_settings,
     .flag_offset = offsetof(WorldSettings, has_rain), .help = "Drops that fall at random all over the pool."},
    {"paddle", SETTING_GROUP, 0, offsetof(WorldSettings, paddle), "null", .members = paddle_settings,
     .flag_offset = offsetof(WorldSettings, has_paddle), .help = "A board that moves to and fro at one wall and makes waves."},
    {"initial", SETTING_GROUP, 0, offsetof(WorldSettings, initial), .members = initial_settings,
     .help = "The liquid at time 0, if it is not still."},
    {"output", SETTING_GROUP, .members = output_settings, .help = "The clips."},
    {0}};
// clang-format on

const SettingPart world_part = {settings, world_why_unused};
