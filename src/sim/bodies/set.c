#include "sim/bodies/set.h"

#include "sim/bodies/coupling.h"
#include "sim/bodies/forces.h"
#include "sim/bodies/path.h"
#include "sim/bodies/placing.h"
#include "sim/bodies/simplify.h"
#include "sim/bodies/softness.h"
#include "sim/bodies/tick.h"
#include "sim/solver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EVENTS_A_RELEASE = 1 + FORECASTS, CONTACTS_A_BODY = 3 * MAX_CONTACTS_A_PAIR };

static const double WITHDRAWAL_SECONDS = 0.5;
// Steps of the solver in the time that a bobbing body takes to turn one radian.
static const double STEPS_A_RADIAN = 4;

// The head of the block, before the contacts, the forms and the flesh.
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
        size_t flesh = block_reserve(
            &bytes, 1, settings->bodies[i].soft ? flesh_bytes(&settings->bodies[i]) : 0);
        if (!set) continue;
        set->bodies[i].form = (char *)block_at(set, form) - (char *)&set->bodies[i];
        set->bodies[i].flesh = (char *)block_at(set, flesh) - (char *)&set->bodies[i];
    }
    if (!set) return bytes;
    set->contacts = contacts;
    ((Contacts *)block_at(set, contacts))->capacity = count * CONTACTS_A_BODY;
    return bytes;
}

// As placing_check, with the sphere or box of `shape` as the body's form.
static bool check_place(const BodySettings *own, const BodySettings *shape,
                        const Surroundings *around, Error *error) {
    struct {
        Body body;
        Form form;
    } trial;
    memset(&trial.form, 0, form_bytes(SHAPE_SPHERE));
    form_build(&trial.form, shape, NULL);
    trial.body = (Body){.form = (char *)&trial.form - (char *)&trial.body};
    return placing_check(&trial.body, own, around, error);
}

// What needs a mesh, a recording or the bed has to wait for the start.
static bool check_early(const WorldSettings *settings, const BodySettings *own, Error *error) {
    if (!placing_check_settings(own, error)) return false;
    if (own->shape == SHAPE_MESH || *own->path.recording) return true;
    Basin basin = basin_of(settings);
    return check_place(own, own, &(Surroundings){.settings = settings, .basin = &basin}, error);
}

static bool has_skin(const BodySettings *body) {
    return body->shape == SHAPE_MESH || body->soft;
}

bool body_set_plan(const WorldSettings *settings, BodySetPlan *plan, Error *error) {
    *plan = (BodySetPlan){.bytes = lay_out(NULL, settings),
                          .most_disturbances = settings->body_count * MAX_SPOTS};
    for (int i = 0; i < settings->body_count; i++) {
        const BodySettings *own = &settings->bodies[i];
        if (!check_early(settings, own, error) || !softness_plan(settings, own, plan, error))
            return false;
        block_reserve(&plan->skin_bytes, has_skin(own), sizeof(Skin));
        if (!own->guided) plan->most_events += 2 * ((int)(1 / (settings->fps * EVENT_SPACING)) + 2);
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
    return body_pose_at(body, time, planned_until(set));
}

static Instant instant_at(BodySet *set, const Surroundings *around, double time) {
    return (Instant){set->bodies, around, time, planned_until(set)};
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
    Instant now = instant_at(set, around, time);
    if (body->has_flesh) softness_release(&now, index);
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
    return !own->soft || softness_create(body, around->settings, own, mesh, error);
}

bool body_set_start(void *state, const Surroundings *around, const WorldInputs *inputs,
                    bool has_flesh, Error *error) {
    const WorldSettings *settings = around->settings;
    BodySet *set = state;
    lay_out(set, settings);
    for (int i = 0; i < settings->body_count; i++) {
        set->bodies[i].has_flesh = has_flesh && settings->bodies[i].soft;
        if (!create_body(&set->bodies[i], &settings->bodies[i], inputs->meshes[i], around, error))
            return false;
        if (!settings->bodies[i].dropped) place(set, i, around, 0);
    }
    return true;
}

// Surveying a mesh takes a while, and it surely has room if a plain solid around it has. A wall
// that juts out could pass between a box's corners, so there the solid is a ball.
static bool has_ample_room(const BodySettings *own, const Shell *mesh, const Surroundings *around) {
    if (around->basin->bed) return false;
    const Pool *pool = &around->settings->pool;
    bool juts = pool->obstacle_count || pool->outline.shape == OUTLINE_POLYGON;
    BodySettings solid = {.shape = juts ? SHAPE_SPHERE : SHAPE_BOX};
    for (const Vector *at = mesh->vertices; at < mesh->vertices + mesh->vertex_count; at++) {
        solid.radius = greater(solid.radius, magnitude(*at));
        for (int axis = 0; axis < 3; axis++)
            solid.size[axis] = greater(solid.size[axis], 2 * fabs(at->at[axis]));
    }
    return check_place(own, &solid, around, &(Error){0});
}

static bool can_simplify(const Shell *mesh) {
    Shell *simple = shell_simplify(mesh, MAX_FACETS, MAX_FACETS);
    bool can = simple != NULL;
    free(simple);
    return can;
}

bool body_set_check(void *state, const Surroundings *around, const WorldInputs *inputs,
                    Error *error) {
    const WorldSettings *settings = around->settings;
    BodySet *set = state;
    lay_out(set, settings);
    for (int i = 0; i < settings->body_count; i++) {
        const BodySettings *own = &settings->bodies[i];
        const Shell *mesh = inputs->meshes[i];
        bool is_sure = mesh && !own->softness.pinned && has_ample_room(own, mesh, around) &&
                       (own->figure || can_simplify(mesh));
        if (!is_sure && !create_body(&set->bodies[i], own, mesh, around, error)) return false;
    }
    return true;
}

void body_set_dress(void *state, const WorldSettings *settings, const WorldInputs *inputs,
                    Snapshot *snapshot, size_t offset) {
    for (int i = 0; i < settings->body_count; i++) {
        const BodySettings *own = &settings->bodies[i];
        if (!has_skin(own)) continue;
        snapshot->skin_offsets[i] = (uint32_t)block_reserve(&offset, 1, sizeof(Skin));
        Skin *skin = block_at(snapshot, snapshot->skin_offsets[i]);
        Body *body = body_set_at(state, i);
        if (own->soft) {
            if (body->has_flesh) flesh_dress(flesh_of(body), skin);
            skin->nodes_offset =
                (uint32_t)block_reserve(&offset, flesh_most_nodes(own), sizeof(float[3]));
            continue;
        }
        // The body's form was made simpler still, so this cannot fail.
        Shell *shell = shell_simplify(inputs->meshes[i], MAX_SKIN_VERTICES, MAX_SKIN_FACES);
        skin_from_shell(skin, shell);
        free(shell);
    }
}

void body_set_show(void *state, const Surroundings *around, Snapshot *snapshot) {
    BodySet *set = state;
    Instant now = instant_at(set, around, set->time);
    for (int i = 0; i < around->settings->body_count; i++)
        if (set->bodies[i].has_flesh)
            softness_show(&now, i, snapshot, block_at(snapshot, snapshot->skin_offsets[i]));
}

static void report(EventList *events, const char *kind, int body, const Forecast *what) {
    Vector at = what->position;
    Event event = {
        .body = body, .against = what->against, .time = what->time, .position = {at.x, at.y, at.z}};
    snprintf(event.kind, sizeof event.kind, "%s", kind);
    event_add(events, event);
}

static void report_due(BodySet *set, int count, double time, EventList *events) {
    static const char *const kinds[FORECASTS] = {"impact", "landing", "bounce", "apex"};
    for (int body = 0; body < count; body++)
        for (int kind = 0; kind < FORECASTS; kind++) {
            Forecast *event = &set->bodies[body].forecasts[kind];
            if (!event->is_due || event->time > time) continue;
            event->is_due = false;
            report(events, kinds[kind], body, event);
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
    report(events, "release", index, &(Forecast){.time = time, .position = body->shown.position});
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

// Stops wherever a soft body's flesh is due, the soonest first.
static void run_with_flesh(BodySet *set, const Surroundings *around, double time,
                           EventList *events) {
    const WorldSettings *settings = around->settings;
    for (;;) {
        int soonest = -1;
        double stop = INFINITY;
        for (int i = 0; i < settings->body_count; i++) {
            if (!set->bodies[i].has_flesh) continue;
            double due = softness_due(&set->bodies[i], settings, &settings->bodies[i]);
            if (due < stop) stop = due, soonest = i;
        }
        run_until(set, around, lesser(stop, time), events);
        if (stop > time) return;
        Instant now = instant_at(set, around, stop);
        softness_advance(&now, soonest);
    }
}

void body_set_advance(void *state, const Surroundings *around, double time, EventList *events,
                      DisturbanceList *disturbances) {
    BodySet *set = state;
    int count = around->settings->body_count;
    bool has_liquid = solver_of(around->settings)->sample != NULL;
    if (count == 0) return;
    for (Body *body = set->bodies; has_liquid && body < set->bodies + count; body++)
        if (body->is_present && body->last_release < set->time)
            coupling_feel(body, around, set->time,
                          lesser(set->elapsed, set->time - body->last_release));
    run_with_flesh(set, around, time, events);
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

Bather body_set_bather(const void *state, int index, double time) {
    const Body *body = &((const BodySet *)state)->bodies[index];
    Vector at = body->shown.position;
    return (Bather){
        {at.x, at.y, at.z}, form_of(body)->reach, displacement_of(body, time), body->submerged > 0};
}

BodyPose body_set_pose(const void *state, const WorldSettings *settings, int index) {
    const Body *body = &((const BodySet *)state)->bodies[index];
    const Form *form = form_of(body);
    const BodySettings *own = &settings->bodies[index];
    BodyPose pose = {.shape = (int32_t)(has_skin(own) ? SHAPE_MESH : own->shape),
                     .present = body->is_present};
    Vector position = body->shown.position;
    if (own->cartoon)
        position = plus(position, softness_dip(((const BodySet *)state)->bodies, settings, index));
    vector_to_floats(plus(form->half, each_absolute(form->middle)), pose.half_size);
    vector_to_floats(position, pose.position);
    vector_to_floats(body->shown.rotation.axis, pose.rotation);
    pose.rotation[3] = (float)body->shown.rotation.w;
    return pose;
}

Body *body_set_at(void *state, int index) {
    return &((BodySet *)state)->bodies[index];
}
