#include "sim/bodies/path.h"

#include <string.h>

static const double FASTEST_STEERING = 4 * PI; // radians a second
static const double FASTEST_PATH = 100;        // m/s, or turns a second

// Keyframes or a recording: rows of `size` bytes that start with a time, then x, y and z.
typedef struct {
    const void *rows;
    int count;
    size_t size;
} Track;

static Track keyframe_track(const Keyframes *keyframes) {
    return (Track){keyframes->rows, keyframes->count, sizeof *keyframes->rows};
}

static Track place_track(const Guide *guide) {
    if (!guide->recording) return keyframe_track(&guide->path->points);
    return (Track){guide->recording->samples, guide->recording->count, sizeof(PoseSample)};
}

static const double *row_of(Track track, int row) {
    return block_view(track.rows, row * track.size);
}

static double secant(Track track, int span, int column) {
    const double *from = row_of(track, span), *to = row_of(track, span + 1);
    return (to[column] - from[column]) / (to[0] - from[0]);
}

// The harmonic mean of the slopes on either side, with which a cubic does not overshoot.
static double tangent(Track track, const Path *path, int row, int column) {
    int spans = track.count - 1;
    int before = row > 0 ? row - 1 : path->loop ? spans - 1 : 0;
    int after = row < spans ? row : path->loop ? 0 : spans - 1;
    double a = secant(track, before, column), b = secant(track, after, column);
    return a * b > 0 ? 2 * a * b / (a + b) : 0;
}

// The last row at or before the time, and how long after it that is. Before the first row and
// after the last it holds still, unless it loops.
static int locate(Track track, const Path *path, double time, double *elapsed) {
    int low = 0, high = track.count - 1;
    double start = row_of(track, 0)[0], period = row_of(track, high)[0] - start;
    *elapsed = 0;
    if (high == 0 || time <= start) return 0;
    if (path->loop) time -= period * floor((time - start) / period);
    if (time >= start + period) return high;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(row_of(track, middle)[0] <= time ? &low : &high) = middle;
    }
    *elapsed = time - row_of(track, low)[0];
    return low;
}

static Vector track_at(Track track, const Path *path, double time) {
    if (track.count == 0) return (Vector){0};
    double elapsed;
    int span = locate(track, path, time, &elapsed);
    const double *from = row_of(track, span);
    if (elapsed == 0) return vector_from(from + 1);
    double share = elapsed / (row_of(track, span + 1)[0] - from[0]);
    Vector value;
    for (int column = 1; column <= 3; column++) {
        double slope = secant(track, span, column), bend = 0;
        if (path->smooth)
            bend = (tangent(track, path, span, column) - slope) * (1 - share) -
                   (tangent(track, path, span + 1, column) - slope) * share;
        value.at[column - 1] = from[column] + elapsed * (slope + bend * (1 - share));
    }
    return value;
}

static Quaternion rotation_of(const PoseSample *sample) {
    return (Quaternion){vector_from(sample->rotation), sample->rotation[3]};
}

// The cosine of half the turn between them, negative if they are on opposite sides of the sphere.
static double likeness(Quaternion a, Quaternion b) {
    return dot(a.axis, b.axis) + a.w * b.w;
}

static Quaternion recorded_rotation(const Guide *guide, double time) {
    double elapsed;
    const PoseSample *from =
        &guide->recording->samples[locate(place_track(guide), guide->path, time, &elapsed)];
    if (elapsed == 0) return rotation_of(from);
    Quaternion a = rotation_of(from), b = rotation_of(from + 1);
    double share = elapsed / (from[1].time - from->time), rest = 1 - share;
    if (likeness(a, b) < 0) share = -share;
    return quaternion_normalized(
        (Quaternion){plus_scaled(scaled(a.axis, rest), b.axis, share), a.w * rest + b.w * share});
}

Guide body_guide(const BodySettings *own, const Surroundings *around) {
    int index = (int)(own - around->settings->bodies);
    const Recording *recording =
        *own->path.recording ? recording_in(around->recordings, index) : NULL;
    return (Guide){&own->path, recording, own->position, own->rotation};
}

Vector path_position(const Guide *guide, double time) {
    Track track = place_track(guide);
    return track.count ? track_at(track, guide->path, time) : vector_from(guide->position);
}

Quaternion path_rotation(const Guide *guide, Quaternion heading, double time) {
    if (guide->recording) heading = quaternion_product(heading, recorded_rotation(guide, time));
    Vector degrees = track_at(keyframe_track(&guide->path->rotations), guide->path, time);
    Quaternion turned = quaternion_product(heading, quaternion_from_degrees(degrees));
    return quaternion_product(turned, quaternion_from_degrees(vector_from(guide->rotation)));
}

int path_row_count(const Guide *guide) {
    return place_track(guide).count;
}

double path_row_time(const Guide *guide, int row) {
    return row_of(place_track(guide), row)[0];
}

static bool moves_sideways(Vector motion) {
    return squared(motion.x) + squared(motion.z) > 1e-26;
}

Quaternion path_heading(Vector motion) {
    if (!moves_sideways(motion)) return no_rotation();
    Vector ahead = direction_of(vector(motion.x, 0, motion.z));
    if (ahead.x < 0)
        return quaternion_normalized((Quaternion){vector(0, 1 - ahead.x, 0), -ahead.z});
    return quaternion_normalized((Quaternion){vector(0, -ahead.z, 0), 1 + ahead.x});
}

Quaternion path_first_heading(const Guide *guide) {
    Track points = place_track(guide);
    for (int i = 0; guide->path->steer && i < points.count - 1; i++) {
        const double *row = row_of(points, i);
        Vector motion = minus(track_at(points, guide->path, row[0] + TICK), vector_from(row + 1));
        if (moves_sideways(motion)) return path_heading(motion);
    }
    return no_rotation();
}

Quaternion path_steer(Quaternion heading, Vector motion) {
    if (!moves_sideways(motion)) return heading;
    Quaternion goal = path_heading(motion);
    double sine = goal.axis.y * heading.w - goal.w * heading.axis.y; // of half the way there
    if (goal.w * heading.w + goal.axis.y * heading.axis.y < 0) sine = -sine;
    double most = FASTEST_STEERING * TICK;
    return quaternion_turned(heading, vector(0, clamped(2 * sine, -most, most), 0));
}

// With a `period`, values that differ by whole periods are the same.
static bool check_track(Track track, bool loops, double period, Error *error) {
    for (int i = 1; i < track.count; i++) {
        double duration = row_of(track, i)[0] - row_of(track, i - 1)[0];
        if (!(duration > 0))
            return error_set(error,
                             "times must rise, but row %d is at %g s and row %d at %g s; a row is "
                             "[time, x, y, z]",
                             i, row_of(track, i - 1)[0], i + 1, row_of(track, i)[0]);
        double change = magnitude(
            minus(vector_from(row_of(track, i) + 1), vector_from(row_of(track, i - 1) + 1)));
        double most = period > 0 ? FASTEST_PATH * period : FASTEST_PATH;
        if (change > most * duration)
            return error_set(error, "it would reach row %d at %g %s/s, and the limit is %g", i + 1,
                             change / duration, period > 0 ? "degrees" : "m", most);
    }
    for (int column = 1; loops && track.count > 0 && column <= 3; column++) {
        double step = row_of(track, track.count - 1)[column] - row_of(track, 0)[column];
        if (fabs(period > 0 ? step - period * floor(step / period + 0.5) : step) > 1e-9)
            return error_set(
                error,
                "a path that loops must end as it begins; repeat the first row at a later time");
    }
    return true;
}

static bool check_recording(const Guide *guide, Error *error) {
    const PoseSample *first = guide->recording->samples,
                     *last = first + guide->recording->count - 1;
    if (guide->path->loop && fabs(likeness(rotation_of(first), rotation_of(last))) < 1 - 1e-9)
        return error_set(error, "a recording that loops must end turned as it begins");
    return check_track(place_track(guide), guide->path->loop, 0, error);
}

bool path_check(const Guide *guide, const char **key, Error *error) {
    const Path *path = guide->path;
    *key = path_place_key(path);
    if (*path->recording && path->points.count)
        return error_set(error, "give either this or path.points");
    if (guide->recording ? !check_recording(guide, error)
                         : !check_track(place_track(guide), path->loop, 0, error))
        return false;
    *key = "path.rotations";
    return check_track(keyframe_track(&path->rotations), path->loop, 360, error);
}

bool path_check_keyframes(const Path *path, const Keyframes *keyframes, Error *error) {
    return check_track(keyframe_track(keyframes), path->loop, 0, error);
}

Vector path_keyframes_at(const Path *path, const Keyframes *keyframes, double time) {
    return track_at(keyframe_track(keyframes), path, time);
}

const char *path_why_unused(const Path *path, const char *key) {
    if (path_places(path) && !strcmp(key, "position")) return "its path places it";
    if (*path->recording) return NULL;
    int most =
        path->points.count > path->rotations.count ? path->points.count : path->rotations.count;
    bool lacks_keyframes = (!strcmp(key, "path.steer") && path->points.count < 2) ||
                           (!strcmp(key, "path.loop") && most < 2) ||
                           (!strcmp(key, "path.smooth") && most < 3);
    return lacks_keyframes ? "the path has too few keyframes for it to matter" : NULL;
}
