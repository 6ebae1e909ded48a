// An object's settings, in SI units and degrees.
#pragma once

#include "base/error.h"
#include "base/setting.h"
#include "snapshot/snapshot.h"

enum { MAX_PATH_ROWS = 32 };

typedef struct {
    double height, first, every;
    double at[2], spread[2]; // x, z
    bool once, random, usual_spread;
} Drop;

typedef struct {
    int count;
    double rows[MAX_PATH_ROWS][4]; // a time, then x, y and z
} Keyframes;

typedef struct {
    Keyframes points, rotations;
    bool smooth, loop, steer;
    char recording[SETTING_PATH_SIZE];
} Path;

typedef struct {
    double young, poisson, damping;
    int tetrahedra, steps_per_second;
    struct {
        double min[3], max[3];
    } pin;
    bool pinned;
} Softness;

enum { MAX_SQUASHERS = 6 };

// What `cartoon` switches on.
typedef struct {
    double threshold, rate, maximum;
    int squasher_count;
    char squashers[MAX_SQUASHERS][SETTING_TEXT_SIZE];
} Style;

typedef enum {
    FIGURE_NONE,
    FIGURE_BEETLE,
    FIGURE_ANT,
    FIGURE_SPIDER,
    FIGURE_MOTH,
    FIGURE_GRUB,
    FIGURE_SHIP,
    FIGURE_LEAF
} Figure;

typedef enum { COUPLING_ONE_WAY, COUPLING_TWO_WAY } Coupling;

typedef struct {
    char name[SETTING_NAME_SIZE];
    Shape shape;
    Figure figure; // a mesh that needs no file
    Coupling coupling;
    double radius, size[3], length; // of a sphere, a box and a mesh
    double density, restitution, friction;
    double position[3], rotation[3], velocity[3], spin[3];
    Drop drop;
    Path path;
    Keyframes sizes; // of a box on a path
    Softness softness;
    Style style;
    bool soft, cartoon, cruises;
    bool dropped, guided; // it has a drop; it has a path
    bool followed;        // by the grid, in an open pool
    char mesh[SETTING_PATH_SIZE];
} BodySettings;

extern const Setting body_settings[], path_settings[];
#define PATH_SETTINGS_WITHOUT_STEERING (path_settings + 1)

// The radius of a ball that makes waves of about the same length.
double body_breadth(const BodySettings *body);

// Names one of the body's keys in an error that is already described. False.
bool body_refuse(const BodySettings *body, const char *key, Error *error);
