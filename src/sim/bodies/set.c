#include "sim/bodies/set.h"

#include "sim/bodies/coupling.h"
#include "sim/bodies/forces.h"
#include "sim/bodies/path.h"
#include "sim/bodies/placing.h"
#include "sim/bodies/simplify.h"
#include "sim/bodies/tick.h"
#include "sim/solver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EVENTS_A_RELEASE = 3, CONTACTS_A_BODY = 3 * MAX_CONTACTS_A_PAIR };

static const double WITHDRAWAL_SECONDS = 0.5;
// Steps of the solver in the time that a bobbing body takes to turn one radian.
static const double STEPS_A_RADIAN = 4;

// The head of the block, before the contacts and the forms.
typedef struct {
    int64_t tick;         // the first that is not planned
    double time, elapsed; // last advanced to; since the time before
    size_t contacts;
    Body bodies[];
} BodySet;

// `set` may be NULL. Returns the bytes.
static size_t lay_out(BodySet *set, const WorldSettings *settings) {
    int count = settings->body_count;
    size_t bytes = sizeof *set + count * sizeof(Body);
    size_t contacts =
        block_reserve(&bytes, 1, sizeof(Contacts) + count * sizeof(Contact[CONTACTS_A_BODY]));
    for (int i = 0; i < count; i++) {
        size_t form = block_reserve(&bytes, 1, form_bytes(settings->bodies[i].shape));
        if (set) set->bodies[i].form = (char *)block_at(set, form) - (char *)&set->bodies[i];
    }
    if (!set) return bytes;
    set->contacts = contacts;
    ((Contacts *)block_at(set, contacts))->capacity = count * CONTACTS_A_BODY;
    return bytes;
}

// What needs a mesh, a recording or the bed has to wait for the start.
static bool check_early(const WorldSettings *settings, const BodySettings *own, Error *error) {
    if (!placing_check_settings(own, error)) return false;
    if (own->shape == SHAPE_MESH || *own->path.recording) return true;
    struct {
        Body body;
        Form form;
    } trial;
    memset(&trial.form, 0, form_bytes(SHAPE_SPHERE));
    form_build(&trial.form, own, NULL);
    trial.body = (Body){.form = (char *)&trial.form - (char *)&trial.body};
    Basin basin = basin_of(settings);
    return placing_check(&trial.body, own, &(Surroundings){.settings = settings, .basin = &basin},
                         error);
}

bool body_set_plan(const WorldSettings *settings, BodySetPlan *plan, Error *error) {
    *plan = (BodySetPlan){.bytes = lay_out(NULL, settings),
                          .most_disturbances = settings->body_count * MAX_SPOTS};
    for (int i = 0; i < settings->body_count; i++) {
        const BodySettings *own = &settings->bodies[i];
        if (!check_early(settings, own, error)) return false;
        plan->skins += own->shape == SHAPE_MESH;
        bool repeats = own->dropped && !own->drop.once;
        plan->most_events +=
            EVENTS_A_RELEASE * (repeats ? (int)(1 / (settings->fps * own->drop.every)) + 3 : 1);
        if (rank_of(own) == RANK_TWO_WAY && solver_of(settings)->step)
            plan->least_rate = greater(
                plan->least_rate, STEPS_A_RADIAN * sqrt(settings->gravity / body_breadth(own)));
    }
    return true;
}

static double planned_until(const BodySet *set) {
    return (double)set->tick / TICKS_PER_SECOND;
}

static Pose pose_at(const BodySet *set, const Body *body, double time) {
    return time >= planned_until(set) || body_is_asleep(body) ? body->pose
                                                              : leg_pose(&body->leg, time);
}

static void show(Body *body, const Pose *pose, const Surroundings *around, double time) {
    Level level = coupling_level(body, around, time);
    body->shown = *pose;
    body->submerged = immersion_of(form_of(body), pose, &level).volume;
    body->impulse = (Vector){0};
}

static void place(BodySet *set, int index, const Surroundings *around, double time) {
    Body *body = &set->bodies[index];
    Pose pose = release_pose(body, &around->settings->bodies[index], around, body->releases);
    tick_place(set->bodies, index, &pose, around, time, planned_until(set));
    body->shown = pose;
    body->last_release = time;
    body->feeling = (Feeling){0};
    coupling_feel(body, around, time, 0);
    show(body, &pose, around, time);
}

static bool create_body(Body *body, const BodySettings *own, const Shell *mesh,
                        const Surroundings *around, Error *error) {
    Form *form = (Form *)((char *)body + body->form);
    if (own->shape == SHAPE_MESH && !mesh)
        return error_set(error, "the mesh of %s was not loaded", own->name);
    if (!form_build(form, own, mesh)) {
        error_describe(error, "",
                       "%s is too thin or too intricate for the liquid to press on; give it a "
                       "simpler, thicker form",
                       own->mesh);
        return body_refuse(own, "mesh", error);
    }
    body->rank = rank_of(own);
    body->mass = own->density * form->volume;
    body->radius = form_radius(form);
    body->restitution = own->restitution;
    body->friction = own->friction;
    body->next_release = release_time(own, 0);
    if (!placing_check(body, own, around, error)) return false;
    body->shown = release_pose(body, own, around, 0);
    return true;
}

bool body_set_start(void *state, const Surroundings *around, const WorldInputs *inputs,
                    Error *error) {
    const WorldSettings *settings = around->settings;
    BodySet *set = state;
    lay_out(set, settings);
    for (int i = 0; i < settings->body_count; i++) {
        if (!create_body(&set->bodies[i], &settings->bodies[i], inputs->meshes[i], around, error))
            return false;
        if (!settings->bodies[i].dropped) place(set, i, around, 0);
    }
    return true;
}

void body_set_dress(const WorldSettings *settings, const WorldInputs *inputs, Snapshot *snapshot,
                    size_t offset) {
    for (int i = 0; i < settings->body_count; i++) {
        if (settings->bodies[i].shape != SHAPE_MESH) continue;
        Skin *skin = block_at(snapshot, offset);
        snapshot->skin_offsets[i] = (uint32_t)offset;
        offset += sizeof *skin;
        // The body's form was made simpler still, so this cannot fail.
        Shell *shell = shell_simplify(inputs->meshes[i], MAX_SKIN_VERTICES, MAX_SKIN_FACES);
        skin->vertex_count = shell->vertex_count;
        skin->face_count = shell->face_count;
        for (int j = 0; j < shell->vertex_count; j++)
            vector_to_floats(shell->vertices[j], skin->vertices[j]);
        for (int j = 0; j < 3 * shell->face_count; j++)
            skin->faces[j / 3][j % 3] = (uint16_t)shell_faces(shell)[j / 3].corners[j % 3];
        free(shell);
    }
}

static void report(EventList *events, const char *kind, int body, double time, Vector position) {
    Event event = {.body = body, .time = time, .position = {position.x, position.y, position.z}};
    snprintf(event.kind, sizeof event.kind, "%s", kind);
    event_add(events, event);
}

static void report_due(BodySet *set, int count, double time, EventList *events) {
    for (int i = 0; i < 2 * count; i++) {
        Forecast *event = i % 2 ? &set->bodies[i / 2].landing : &set->bodies[i / 2].impact;
        if (!event->is_due || event->time > time) continue;
        event->is_due = false;
        report(events, i % 2 ? "landing" : "impact", i / 2, event->time, event->position);
    }
}

static double displacement_of(const Body *body, double time) {
    double withdrawn = smooth_step((time - body->last_release) / WITHDRAWAL_SECONDS);
    return body->submerged + body->lingering * (1 - withdrawn);
}

static void release(BodySet *set, int index, const Surroundings *around, EventList *events) {
    Body *body = &set->bodies[index];
    double time = body->next_release;
    if (body->is_present) {
        Pose last = pose_at(set, body, time);
        show(body, &last, around, time);
    }
    double displacement = displacement_of(body, time);
    place(set, index, around, time);
    report(events, "release", index, time, body->shown.position);
    body->lingering = displacement - body->submerged;
    body->next_release = release_time(&around->settings->bodies[index], ++body->releases);
}

static void run_until(BodySet *set, const Surroundings *around, double time, EventList *events) {
    int count = around->settings->body_count;
    for (;;) {
        int soonest = 0;
        bool is_asleep = true;
        for (int i = 0; i < count; i++) {
            if (set->bodies[i].next_release < set->bodies[soonest].next_release) soonest = i;
            is_asleep &= body_is_asleep(&set->bodies[i]);
        }
        double next_release = set->bodies[soonest].next_release, stop = lesser(next_release, time);
        report_due(set, count, lesser(stop, planned_until(set)), events);
        if (planned_until(set) >= stop) {
            if (next_release > time) return;
            release(set, soonest, around, events);
        } else if (is_asleep) {
            set->tick = (int64_t)greater(floor(stop * TICKS_PER_SECOND) - 1, (double)set->tick + 1);
        } else {
            tick_plan(set->bodies, block_at(set, set->contacts), around, set->tick++);
        }
    }
}

void body_set_advance(void *state, const Surroundings *around, double time, EventList *events,
                      DisturbanceList *disturbances) {
    BodySet *set = state;
    int count = around->settings->body_count;
    bool has_liquid = solver_of(around->settings)->step != NULL;
    if (count == 0) return;
    for (Body *body = set->bodies; has_liquid && body < set->bodies + count; body++)
        if (body->is_present && body->last_release < set->time)
            coupling_feel(body, around, set->time,
                          lesser(set->elapsed, set->time - body->last_release));
    run_until(set, around, time, events);
    set->elapsed = time - set->time;
    set->time = time;
    for (int i = 0; i < count; i++) {
        Body *body = &set->bodies[i];
        if (!body->is_present) continue;
        Pose pose = pose_at(set, body, time);
        if (has_liquid && set->elapsed > 0)
            coupling_disturb(body, i, &pose, around, time, set->elapsed, disturbances);
        show(body, &pose, around, time);
    }
}

double body_set_displacement(const void *state, const WorldSettings *settings, double time) {
    double volume = 0;
    for (int i = 0; i < settings->body_count; i++)
        volume += displacement_of(&((const BodySet *)state)->bodies[i], time);
    return volume;
}

BodyPose body_set_pose(const void *state, const WorldSettings *settings, int index) {
    const Body *body = &((const BodySet *)state)->bodies[index];
    const Form *form = form_of(body);
    BodyPose pose = {.shape = (int32_t)settings->bodies[index].shape, .present = body->is_present};
    vector_to_floats(plus(form->half, each_absolute(form->middle)), pose.half_size);
    vector_to_floats(body->shown.position, pose.position);
    vector_to_floats(body->shown.rotation.axis, pose.rotation);
    pose.rotation[3] = (float)body->shown.rotation.w;
    return pose;
}

bool body_set_uses_seed(const WorldSettings *settings) {
    for (int i = 0; i < settings->body_count; i++)
        if (settings->bodies[i].dropped && settings->bodies[i].drop.random) return true;
    return false;
}

static bool is_among(const char *key, const char *const *keys) {
    while (*keys && strcmp(key, *keys) != 0) keys++;
    return *keys != NULL;
}

static const char *why_unused_by_shape(const BodySettings *body, const char *key) {
    if (body->shape != SHAPE_SPHERE && !strcmp(key, "radius"))
        return "it is for \"shape\": \"sphere\"";
    if (body->shape != SHAPE_BOX && !strcmp(key, "size")) return "it is for \"shape\": \"box\"";
    if (body->shape != SHAPE_MESH && (!strcmp(key, "mesh") || !strcmp(key, "length")))
        return "it is for \"shape\": \"mesh\"";
    return NULL;
}

static const char *why_unused_on_path(const Path *path, const char *key) {
    static const char *const of_free_bodies[] = {"density",  "restitution", "friction", "coupling",
                                                 "velocity", "spin",        NULL};
    if (is_among(key, of_free_bodies)) return "the object's path moves it";
    return path_why_unused(path, key);
}

const char *body_set_why_unused(const WorldSettings *settings, int index, const char *key) {
    const BodySettings *body = &settings->bodies[index];
    const char *reason = why_unused_by_shape(body, key);
    if (reason || body->guided) return reason ? reason : why_unused_on_path(&body->path, key);
    if (body->dropped && !strcmp(key, "position")) return "the object's drop places it";
    if (solver_of(settings)->step) return NULL;
    if (!strcmp(key, "coupling")) return "without liquid, there are no waves to feel";
    if (settings->body_count == 1 && !strcmp(key, "density"))
        return "without liquid, all objects fall alike";
    return NULL;
}
