#include "sim/bodies/settings.h"

#include "math/vector.h"

#include <stdio.h>

static const char *const shape_names[] = {"sphere", "box", "mesh", NULL};
static const char *const figure_names[] = {"none", "beetle", "ant",  "spider", "moth",
                                           "grub", "ship",   "leaf", NULL};
static const char *const coupling_names[] = {"one_way", "two_way", NULL};

// clang-format off
static const Setting drop_settings[] = {
    {"height", SETTING_NUMBER, 0, offsetof(Drop, height), "0.15", -1000, 1000, "m",
     .help = "From the still surface to the object's centre, at release."},
    {"first", SETTING_NUMBER, 0, offsetof(Drop, first), "0", 0, 1e6, "s", .help = "Time of the first release."},
    {"every", SETTING_NUMBER, 0, offsetof(Drop, every), "\"never\"", 0.01, 1e6, "s",
     .word = "never", .flag_offset = offsetof(Drop, once),
     .help = "Time between releases, each of which reuses the object. With never, it falls once."},
    {"at", SETTING_NUMBER, 2, offsetof(Drop, at), "\"random\"", -500, 500, "m",
     .word = "random", .flag_offset = offsetof(Drop, random),
     .help = "Where it falls, as [x, z]. With random, a new place each time, from the seed and the object's name."},
    {"spread", SETTING_NUMBER, 2, offsetof(Drop, spread), "\"auto\"", 0, 500, "m",
     .word = "auto", .flag_offset = offsetof(Drop, usual_spread),
     .help = "How far from the pool's middle a random place may be, along x and z; by default 30% of the pool's size."},
    {0}};

const Setting path_settings[] = {
    {"steer", SETTING_BOOL, 0, offsetof(Path, steer), "false",
     .help = "Turns it about y so that its +x side leads."},
    {"points", SETTING_NUMBER, 4, offsetof(Path, points.rows), "[]", -1e6, 1e6, "s, m",
     .rows = MAX_PATH_ROWS, .count_offset = offsetof(Path, points.count),
     .help = "Keyframes of its place, as [time, x, y, z]. Without any, it stays at position."},
    {"rotations", SETTING_NUMBER, 4, offsetof(Path, rotations.rows), "[]", -1e6, 1e6, "s, degrees",
     .rows = MAX_PATH_ROWS, .count_offset = offsetof(Path, rotations.count),
     .help = "Keyframes of a turn that is added to rotation, as [time, x, y, z]."},
    {"recording", SETTING_FILE, 0, offsetof(Path, recording), "null",
     .help = "In place of points, a CSV of time, x, y and z, and perhaps qx, qy, qz and qw, or yaw, pitch and roll."},
    {"smooth", SETTING_BOOL, 0, offsetof(Path, smooth), "true",
     .help = "Curves through the keyframes without overshooting them. With false, it runs straight between them."},
    {"loop", SETTING_BOOL, 0, offsetof(Path, loop), "false",
     .help = "Starts over at the last keyframe, which must equal the first."},
    {0}};

static const Setting pin_settings[] = {
    {"min", SETTING_NUMBER, 3, 0, "[-1000, -1000, -1000]", -1000, 1000, "m",
     .help = "The low corner of the part that is held, from the object's centre and along its own axes."},
    {"max", SETTING_NUMBER, 3, sizeof(double[3]), "[1000, 1000, 1000]", -1000, 1000, "m", .help = "Its high corner."},
    {0}};

static const Setting soft_settings[] = {
    {"young", SETTING_NUMBER, 0, offsetof(Softness, young), "1e5", 100, 1e10, "Pa",
     .help = "Young's modulus: about 1e4 for jelly and 1e6 for rubber."},
    {"poisson", SETTING_NUMBER, 0, offsetof(Softness, poisson), "0.3", 0, 0.49,
     .help = "Poisson's ratio. Near 0.5, it keeps its volume when it is pressed."},
    {"damping", SETTING_NUMBER, 0, offsetof(Softness, damping), "8", 0, 1000, "1/s",
     .help = "A wobble fades at least as fast as exp(-damping t / 2), and fine ripples faster. It does not slow the object's flight."},
    {"tetrahedra", SETTING_INTEGER, 0, offsetof(Softness, tetrahedra), "1300", 48, 200000,
     .help = "About how many elements fill it."},
    {"steps_per_second", SETTING_INTEGER, 0, offsetof(Softness, steps_per_second), "120", 30, 4000, "1/s",
     .help = "How often its shape is solved, rounded up to a multiple of output.fps."},
    {"pin", SETTING_GROUP, 0, offsetof(Softness, pin), "null", .members = pin_settings,
     .flag_offset = offsetof(Softness, pinned),
     .help = "Holds the part of it within a box, at position or on its path. The rest hangs from that."},
    {0}};

static const Setting style_settings[] = {
    {"threshold", SETTING_NUMBER, 0, offsetof(Style, threshold), "0.2", 0, 1000, "m/s",
     .help = "Below this speed it is not stretched."},
    {"rate", SETTING_NUMBER, 0, offsetof(Style, rate), "1", 0, 1000, "s/m",
     .help = "It is stretched half way to the maximum at 1 / rate above the threshold."},
    {"maximum", SETTING_NUMBER, 0, offsetof(Style, maximum), "1.8", 1, 3,
     .help = "The stretch that it approaches at high speed."},
    {"squash", SETTING_TEXTS, 0, offsetof(Style, squashers), "[\"floor\", \"walls\", \"objects\"]",
     .rows = MAX_SQUASHERS, .count_offset = offsetof(Style, squasher_count),
     .help = "What squashes it in a collision: floor, walls, objects, or the names of some objects."},
    {0}};

const Setting body_settings[] = {
    {"shape", SETTING_CHOICE, 0, offsetof(BodySettings, shape), "\"sphere\"", .choices = shape_names,
     .help = "The object's form."},
    {"radius", SETTING_NUMBER, 0, offsetof(BodySettings, radius), "0.015", 0.0005, 100, "m", .help = "Radius of a sphere."},
    {"size", SETTING_NUMBER, 3, offsetof(BodySettings, size), "[0.06, 0.02, 0.04]", 0.001, 200, "m",
     .help = "Sides of a box, along x, y and z."},
    {"sizes", SETTING_NUMBER, 4, offsetof(BodySettings, sizes.rows), "[]", 0, 1e6, "s, m",
     .rows = MAX_PATH_ROWS, .count_offset = offsetof(BodySettings, sizes.count),
     .help = "Keyframes in place of size, as [time, x, y, z], with which a box on a path shrinks or grows."},
    {"mesh", SETTING_FILE, 0, offsetof(BodySettings, mesh), "null", .help = "The OBJ or STL file of a mesh."},
    {"figure", SETTING_CHOICE, 0, offsetof(BodySettings, figure), "\"none\"", .choices = figure_names,
     .help = "A built-in mesh, in place of a file. Its head points along +x."},
    {"length", SETTING_NUMBER, 0, offsetof(BodySettings, length), "0.06", 0.001, 200, "m",
     .help = "A mesh is scaled until its longest side is this, since its file has no unit."},
    {"density", SETTING_NUMBER, 0, offsetof(BodySettings, density), "2500", 1, 25000, "kg/m^3",
     .help = "Mass of a cubic metre. Below the liquid's, the object floats."},
    {"restitution", SETTING_NUMBER, 0, offsetof(BodySettings, restitution), "0.3", 0, 1,
     .help = "The share of its speed that it keeps in a bounce. Between two objects, the lesser counts."},
    {"friction", SETTING_NUMBER, 0, offsetof(BodySettings, friction), "0.3", 0, 2,
     .help = "Coulomb's coefficient, where it touches something solid. Between two objects, the lesser counts."},
    {"coupling", SETTING_CHOICE, 0, offsetof(BodySettings, coupling), "\"one_way\"", .choices = coupling_names,
     .help = "With one_way it makes waves but feels only the still surface, so its path is the same under every solver. With two_way, waves and currents move it."},
    {"position", SETTING_NUMBER, 3, offsetof(BodySettings, position), "[0, 0.15, 0]", -1000, 1000, "m",
     .help = "Where its centre of mass starts, if it has no drop."},
    {"rotation", SETTING_NUMBER, 3, offsetof(BodySettings, rotation), "[0, 0, 0]", -360, 360, "degrees",
     .help = "How it starts turned: about x, then y, then z."},
    {"velocity", SETTING_NUMBER, 3, offsetof(BodySettings, velocity), "[0, 0, 0]", -100, 100, "m/s",
     .help = "At the start, and at each release."},
    {"spin", SETTING_NUMBER, 3, offsetof(BodySettings, spin), "[0, 0, 0]", -18000, 18000, "degrees/s",
     .help = "About x, y and z, at the start and at each release."},
    {"cruise", SETTING_BOOL, 0, offsetof(BodySettings, cruises), "false",
     .help = "It keeps its height and its speed, as in a game, and turns about y until its +x side leads."},
    {"drop", SETTING_GROUP, 0, offsetof(BodySettings, drop), "null", .members = drop_settings,
     .flag_offset = offsetof(BodySettings, dropped), .help = "Releases it, once or again and again."},
    {"path", SETTING_GROUP, 0, offsetof(BodySettings, path), "null", .members = path_settings,
     .flag_offset = offsetof(BodySettings, guided), .help = "Leads it through keyframes or a recording, whatever is in its way."},
    {"soft", SETTING_GROUP, 0, offsetof(BodySettings, softness), "null", .members = soft_settings,
     .flag_offset = offsetof(BodySettings, soft), .help = "Makes it an elastic solid, which yields, wobbles and sags."},
    {"cartoon", SETTING_BOOL, 0, offsetof(BodySettings, cartoon), "false",
     .help = "Stretches it along its velocity and squashes it in collisions. Its flight stays the same. Unless soft is given, it is made soft in every condition."},
    {"style", SETTING_GROUP, 0, offsetof(BodySettings, style), .members = style_settings,
     .help = "How far cartoon goes."},
    {"followed", SETTING_BOOL, 0, offsetof(BodySettings, followed), "false",
     .help = "In an open pool, keeps the grid centred on this object."},
    {0}};
// clang-format on

bool body_refuse(const BodySettings *body, const char *key, Error *error) {
    snprintf(error->key, sizeof error->key, "objects.%s.%s", body->name, key);
    return false;
}

double body_breadth(const BodySettings *body) {
    const double *size = body->size;
    if (body->shape == SHAPE_BOX)
        return clamped(size[0], lesser(size[1], size[2]), greater(size[1], size[2])) / 2;
    return body->shape == SHAPE_MESH ? body->length / 3 : body->radius;
}
