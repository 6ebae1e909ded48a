#include "render/look.h"

#include "base/key_path.h"

#include <stdlib.h>
#include <string.h>

// clang-format off
static const Setting rim_settings[] = {
    {"width", SETTING_NUMBER, 0, offsetof(Rim, width), "0.012", 0.001, 10, "m", .help = "Thickness of the walls."},
    {"height", SETTING_NUMBER, 0, offsetof(Rim, height), "0.012", 0, 10, "m",
     .help = "How far the walls stand above the still surface."},
    {"color", SETTING_COLOR, 0, offsetof(Rim, color), "\"#f2f2f0\"", .help = "Colour of the walls."},
    {0}};

static const Setting bed_settings[] = {
    {"color", SETTING_COLOR, 0, 0, "\"#b9a888\"", .help = "Colour of the pebbles that the bed is drawn with."},
    {0}};

static const Setting pool_settings[] = {
    {"bed", SETTING_GROUP, 0, offsetof(Look, bed_color), .members = bed_settings},
    {"rim", SETTING_GROUP, 0, offsetof(Look, rim), .members = rim_settings, .help = "The pool's walls, as drawn."},
    {0}};

static const Setting room_settings[] = {
    {"sheet", SETTING_BOOL, 0, offsetof(Room, sheet), "true", .help = "The target sheet of pebbles under the pool."},
    {"brick", SETTING_BOOL, 0, offsetof(Room, brick), "true", .help = "The green toy brick beside the pool."},
    {0}};

static const char *const shadow_names[] = {"lamps", "room", NULL};

static const Setting checker_settings[] = {
    {"color", SETTING_COLOR, 0, offsetof(Checker, color), "\"#ffffff\"", .help = "Of every other square."},
    {"size", SETTING_NUMBER, 0, offsetof(Checker, size), "0.01", 0.0001, 100, "m",
     .help = "Side of a square. Four meet at the object's middle."},
    {0}};

static const Setting blink_settings[] = {
    {"color", SETTING_COLOR, 0, offsetof(Blink, color), "\"#ffffff\"", .help = "What it flashes in place of its color."},
    {"first", SETTING_NUMBER, 0, offsetof(Blink, first), "0", 0, 1e6, "s", .help = "When the first spell of blinking begins."},
    {"every", SETTING_NUMBER, 0, offsetof(Blink, every), "\"never\"", 0.01, 1e6, "s",
     .word = "never", .flag_offset = offsetof(Blink, once), .help = "From the start of one spell to the next. With never, there is one."},
    {"duration", SETTING_NUMBER, 0, offsetof(Blink, duration), "1", 0.001, 1e6, "s", .help = "Of each spell."},
    {"rate", SETTING_NUMBER, 0, offsetof(Blink, rate), "2", 0.001, 500, "Hz",
     .help = "Flashes a second, each lasting half its period. Over 3 can set off photosensitive seizures."},
    {0}};

static const Setting body_settings[] = {
    {"color", SETTING_COLOR, 0, offsetof(BodyLook, color), "\"#e2452f\"", .help = "Colour of the object."},
    {"shadows", SETTING_CHOICES, 0, offsetof(BodyLook, shadows), "[\"lamps\", \"room\"]", .choices = shadow_names,
     .help = "Whose light a box, a mesh or a soft body keeps from other things. Fewer are quicker to draw."},
    {"checker", SETTING_GROUP, 0, offsetof(BodyLook, checker), "null", .members = checker_settings,
     .flag_offset = offsetof(BodyLook, is_checkered), .help = "A chequered pattern on a rigid box or mesh."},
    {"blink", SETTING_GROUP, 0, offsetof(BodyLook, blink), "null", .members = blink_settings,
     .flag_offset = offsetof(BodyLook, blinks), .help = "Makes it flash another colour for a while, once or again and again."},
    {0}};

static const Setting container_settings[] = {
    {"opaque", SETTING_BOOL, 0, offsetof(ContainerLook, is_opaque), "false",
     .help = "Draws it as glazed china. Otherwise it is glass, which shows its contents."},
    {"color", SETTING_COLOR, 0, offsetof(ContainerLook, color), "\"#eef5f2\"", .help = "Colour of the china, or tint of the glass."},
    {0}};

static const Setting faucet_settings[] = {
    {"visible", SETTING_BOOL, 0, offsetof(FaucetLook, is_visible), "true", .help = "Draws a pipe behind its mouth."},
    {"color", SETTING_COLOR, 0, offsetof(FaucetLook, color), "\"#c9cdd1\"", .help = "Colour of the pipe's metal."},
    {0}};

static const Setting settings[] = {
    {"pool", SETTING_GROUP, .members = pool_settings},
    {"objects", SETTING_MAP, MAX_BODIES, offsetof(Look, bodies), .members = body_settings,
     .item_size = sizeof(BodyLook), .count_offset = offsetof(Look, body_count)},
    {"containers", SETTING_MAP, MAX_CONTAINERS, offsetof(Look, containers), .members = container_settings,
     .item_size = sizeof(ContainerLook), .count_offset = offsetof(Look, container_count)},
    {"faucets", SETTING_MAP, MAX_FAUCETS, offsetof(Look, faucets), .members = faucet_settings,
     .item_size = sizeof(FaucetLook), .count_offset = offsetof(Look, faucet_count)},
    {"texture", SETTING_GROUP, 0, offsetof(Look, texture), .members = texture_settings, .help = "How the liquid looks."},
    {"lighting", SETTING_GROUP, 0, offsetof(Look, lighting), .members = lighting_settings, .help = "The light."},
    {"room", SETTING_GROUP, 0, offsetof(Look, room), .members = room_settings, .help = "What surrounds the pool."},
    {0}};
// clang-format on

static bool lamp_shines_on_pool(const Lighting *lighting) {
    bool shines = lighting->affects == AFFECTS_ROOM;
    for (int i = 0; i < lighting->lamp_count; i++) shines |= lighting->lamps[i].brightness > 0;
    return shines;
}

static const char *why_unused(const void *values, const char *path) {
    const Look *look = values;
    const char *key = strchr(path, '.') + 1;
    if (path_inside(path, "texture")) {
        const char *reason = texture_why_unused(&look->texture, key);
        bool needs_lamp = !strcmp(key, "cues.caustics") || !strcmp(key, "cues.highlights");
        return !reason && needs_lamp && !lamp_shines_on_pool(&look->lighting)
                   ? "it needs a lamp; add one, or set lighting to local"
                   : reason;
    }
    if (path_inside(path, "faucets") && !look->faucets[strtol(key, NULL, 10)].is_visible)
        return strcmp(strchr(key, '.'), ".color") ? NULL : "the faucet is not visible";
    if (!path_inside(path, "lighting")) return NULL;
    return lighting_why_unused(&look->lighting, key);
}

const SettingPart look_part = {settings, why_unused};
