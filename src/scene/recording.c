#include "scene/recording.h"

#include "base/memory.h"
#include "math/vector.h"
#include "media/number_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TIME, X, Y, Z, QX, QY, QZ, QW, YAW, PITCH, ROLL, FIELD_COUNT };
enum { FARTHEST = 1000 }; // metres, as for camera.position
// Past these, a column that names no unit is more likely in millimetres or milliseconds.
enum { FARTHEST_WITHOUT_UNIT = 20, LONGEST_STEP_WITHOUT_UNIT = 3, ROWS_TO_TELL_STEP = 10 };

static const char *const field_names[FIELD_COUNT] = {
    "time t timestamp seconds",
    "x px tx posx positionx headx",
    "y py ty posy positiony heady",
    "z pz tz posz positionz headz",
    "qx quatx quaternionx orientationx",
    "qy quaty quaterniony orientationy",
    "qz quatz quaternionz orientationz",
    "qw quatw quaternionw orientationw",
    "yaw",
    "pitch",
    "roll",
};

typedef struct {
    const char *name;
    int first_field, last_field;
    double size;
} Unit;

static const Unit units[] = {
    {"", TIME, QW, 1},
    {"s", TIME, TIME, 1},
    {"sec", TIME, TIME, 1},
    {"seconds", TIME, TIME, 1},
    {"ms", TIME, TIME, 1e-3},
    {"us", TIME, TIME, 1e-6},
    {"ns", TIME, TIME, 1e-9},
    {"m", X, Z, 1},
    {"cm", X, Z, 0.01},
    {"mm", X, Z, 0.001},
    {"", YAW, ROLL, M_PI / 180},
    {"deg", YAW, ROLL, M_PI / 180},
    {"degrees", YAW, ROLL, M_PI / 180},
    {"rad", YAW, ROLL, 1},
};

typedef struct {
    int columns[FIELD_COUNT]; // -1 if absent
    double sizes[FIELD_COUNT];
} Fields;

static int count_present(const Fields *fields, int first, int last) {
    int count = 0;
    for (int field = first; field <= last; field++) count += fields->columns[field] >= 0;
    return count;
}

static bool find_field(const NumberTable *table, int field, Fields *fields, Error *error) {
    int *column = &fields->columns[field];
    if (!number_table_find(table, field_names[field], column, error)) return false;
    if (*column < 0) return true;
    const TableColumn *found = &table->columns[*column];
    for (const Unit *unit = units; unit < units + COUNT_OF(units); unit++)
        if (field >= unit->first_field && field <= unit->last_field &&
            !strcmp(unit->name, found->unit))
            fields->sizes[field] = unit->size;
    return fields->sizes[field] > 0 || error_set(error, "%s: %s has the unknown unit \"%s\"",
                                                 table->path, found->name, found->unit);
}

// Other columns are left out, but not one that may turn it in some unknown way.
static bool check_no_other_turn(const NumberTable *table, Error *error) {
    static const char *const marks[] = {"rot",  "euler", "angle", "orient", "quat", "yaw", "pitch",
                                        "roll", "look",  "rx",    "ry",     "rz",   "q0",  "q1"};
    for (int i = 0; i < table->column_count; i++)
        for (int mark = 0; mark < COUNT_OF(marks); mark++)
            if (strstr(table->columns[i].name, marks[mark]))
                return error_set(error,
                                 "%s: cannot tell how the column %s gives a rotation; name the "
                                 "columns qx, qy, qz and qw, or yaw, pitch and roll",
                                 table->path, table->columns[i].name);
    return true;
}

static bool find_fields(const NumberTable *table, Fields *fields, Error *error) {
    for (int field = 0; field < FIELD_COUNT; field++)
        if (!find_field(table, field, fields, error)) return false;
    if (count_present(fields, TIME, Z) < 4)
        return error_set(error, "%s needs a row of names that has time, x, y and z", table->path);
    int parts = count_present(fields, QX, QW);
    if (parts % 4)
        return error_set(error, "%s needs all of qx, qy, qz and qw, or none", table->path);
    return parts || count_present(fields, YAW, ROLL) || check_no_other_turn(table, error);
}

// In radians: to the left, then up, then towards the left shoulder of one who looks along -z.
static void turn_by_angles(const double angles[3], double rotation[4]) {
    Quaternion all = no_rotation();
    for (int i = 0; i < 3; i++) {
        Vector degrees = {0};
        degrees.at[(int[]){1, 0, 2}[i]] = fmod(angles[i] * (180 / PI), 720);
        all = quaternion_product(all, quaternion_from_degrees(degrees));
    }
    for (int i = 0; i < 4; i++) rotation[i] = i < 3 ? all.axis.at[i] : all.w;
}

static bool read_sample(const NumberTable *table, const Fields *fields, int row, PoseSample *sample,
                        Error *error) {
    double values[FIELD_COUNT] = {0};
    for (int field = 0; field < FIELD_COUNT; field++) {
        int column = fields->columns[field];
        if (column >= 0 && !number_table_cell(table, row, column, &values[field], error))
            return false;
        values[field] *= fields->sizes[field];
    }
    if (fields->columns[QW] < 0) turn_by_angles(&values[YAW], &values[QX]);
    double length =
        sqrt(dot(vector_from(&values[QX]), vector_from(&values[QX])) + squared(values[QW]));
    if (!(fabs(length - 1) < 0.05))
        return error_set(error, "%s:%d: the rotation is not a unit quaternion; its length is %.3g",
                         table->path, table->lines[row], length);
    int farthest = *table->columns[fields->columns[X]].unit ? FARTHEST : FARTHEST_WITHOUT_UNIT;
    if (fmax(fmax(fabs(values[X]), fabs(values[Y])), fabs(values[Z])) > farthest)
        return error_set(error,
                         "%s:%d: the position is more than %d m away; give the unit in the name, "
                         "as in \"x (mm)\"",
                         table->path, table->lines[row], farthest);
    *sample = (PoseSample){.time = values[TIME], .position = {values[X], values[Y], values[Z]}};
    for (int i = 0; i < 4; i++) sample->rotation[i] = values[QX + i] / length;
    return true;
}

static bool read_samples(const NumberTable *table, const Fields *fields, Recording *path,
                         Error *error) {
    PoseSample *samples = path->samples;
    for (int row = 0; row < table->row_count; row++) {
        PoseSample *sample = &samples[path->count];
        if (!read_sample(table, fields, row, sample, error)) return false;
        if (row && sample->time < sample[-1].time)
            return error_set(error, "%s:%d: the time goes back; sort the rows by time", table->path,
                             table->lines[row]);
        // A tracker that is polled fast repeats its times, and the first row of each counts.
        path->count += !row || sample->time > sample[-1].time;
    }
    for (int i = path->count - 1; i >= 0; i--) samples[i].time -= samples[0].time;
    path->has_rotations = count_present(fields, QX, ROLL) > 0;
    int steps = path->count - 1;
    if (*table->columns[fields->columns[TIME]].unit || steps < ROWS_TO_TELL_STEP ||
        samples[steps].time / steps <= LONGEST_STEP_WITHOUT_UNIT)
        return true;
    return error_set(
        error,
        "%s: the rows are %.3g apart in time, which is slow for seconds; give the unit "
        "in the name, as in \"time (ms)\" or \"time (s)\"",
        table->path, samples[steps].time / steps);
}

Recording *recording_read(const char *file, Error *error) {
    NumberTable table;
    Fields fields = {0};
    Recording *recording = NULL;
    if (number_table_read(file, &table, error) && find_fields(&table, &fields, error))
        recording = memory_alloc(1, recording_bytes(table.row_count));
    if (recording && !read_samples(&table, &fields, recording, error)) {
        free(recording);
        recording = NULL;
    }
    number_table_release(&table);
    return recording;
}
