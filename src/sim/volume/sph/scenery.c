#include "sim/volume/sph/scenery.h"

static const double SHRINKING_SECONDS = 0.5;

void scenery_bound(FluidModel *model, const WorldSettings *settings, double top) {
    const Pool *pool = &settings->pool;
    model->low = vector(-pool->size[0] / 2, -pool->depth, -pool->size[1] / 2);
    model->high = vector(pool->size[0] / 2, top, pool->size[1] / 2);
    for (int side = 0; side < 2; side++)
        model->walls[side][0] = model->walls[side][2] = pool->outline.shape == OUTLINE_RECTANGLE;
    model->walls[0][1] = true;
    for (int i = 0; i < settings->body_count; i++)
        model->has_free_solids |= rank_of(&settings->bodies[i]) == RANK_TWO_WAY;
}

static SolidGap gap_to_walls(const void *shape, Vector point) {
    const Pool *pool = shape;
    Wall wall = outline_wall(&pool->outline, pool->size, (double[]){point.x, point.z});
    return (SolidGap){wall.distance, vector(wall.normal[0], 0, wall.normal[1])};
}

static SolidGap gap_to_obstacle(const void *shape, Vector point) {
    const Obstacle *obstacle = shape;
    double at[2] = {point.x - obstacle->at[0], point.z - obstacle->at[1]};
    Wall wall = outline_wall(&obstacle->outline, obstacle->size, at);
    return (SolidGap){-wall.distance, vector(-wall.normal[0], 0, -wall.normal[1])};
}

static SolidGap gap_to_hollow(const void *shape, Vector point) {
    const PlacedHollow *placed = shape;
    ContainerWall wall = container_wall_scalar(placed->hollow, &placed->motion, point);
    return (SolidGap){wall.distance, wall.normal};
}

static SolidGap gap_to_form(const void *shape, Vector point) {
    const PlacedForm *placed = shape;
    Clearance own =
        form_clearance(placed->form, matrix_undo(&placed->axes, minus(point, placed->position)));
    return (SolidGap){own.distance + placed->shrunk, matrix_apply(&placed->axes, own.normal)};
}

static FluidSolid *add(Scenery *scenery, FluidSolid solid, Vector middle, Vector half) {
    solid.low = minus(middle, half);
    solid.high = plus(middle, half);
    scenery->solids[scenery->count] = solid;
    return &scenery->solids[scenery->count++];
}

static void add_pool(Scenery *scenery, const Pool *pool) {
    if (pool->outline.shape != OUTLINE_RECTANGLE)
        add(scenery, (FluidSolid){.gap = gap_to_walls, .shape = pool}, (Vector){0},
            vector(INFINITY, INFINITY, INFINITY));
    for (const Obstacle *obstacle = pool->obstacles;
         obstacle < pool->obstacles + pool->obstacle_count; obstacle++) {
        const Outline *outline = &obstacle->outline;
        bool is_polygon = outline->shape == OUTLINE_POLYGON;
        Vector half = vector(obstacle->size[0] / 2, INFINITY, obstacle->size[1] / 2);
        for (int i = 0; is_polygon && i < outline->corner_count; i++)
            half = each_greater(
                half, each_absolute(vector(outline->corners[i][0], 0, outline->corners[i][1])));
        add(scenery,
            (FluidSolid){.gap = gap_to_obstacle, .shape = obstacle, .is_convex = !is_polygon},
            vector(obstacle->at[0], 0, obstacle->at[1]), half);
    }
}

// Its speed is the mean over the step, so that a jerk in its path cannot leave particles behind.
static void add_container(Scenery *scenery, PlacedHollow *placed, const Container *container,
                          const SceneryMoment *moment) {
    const Hollow *hollow = &container->hollow;
    *placed = (PlacedHollow){hollow, container_pose(container, moment->time)};
    ContainerMotion now = placed->motion,
                    next = container_pose(container, moment->time + moment->timestep);
    Vector middle = container_point(&now, hollow->middle);
    double reach = hollow->reach;
    for (int end = 0; end < 2 && hollow->form.handle_radius > 0; end++)
        reach = greater(
            reach, magnitude(minus(vector_from_floats(hollow->form.handle[end]), hollow->middle)) +
                       hollow->form.handle_radius);
    FluidSolid solid = {.gap = gap_to_hollow,
                        .shape = placed,
                        .centre = middle,
                        .velocity = scaled(minus(container_point(&next, hollow->middle), middle),
                                           1 / moment->timestep),
                        .spin = spin_between(now.rotation, next.rotation, moment->timestep)};
    add(scenery, solid, middle, vector(reach, reach, reach));
}

static FluidSolid *add_form(Scenery *scenery, PlacedForm *placed, const Form *form, Pose pose,
                            double shrunk) {
    *placed = (PlacedForm){form, pose.position, axes_of(form, pose.rotation), shrunk};
    Vector half;
    for (int axis = 0; axis < 3; axis++)
        half.at[axis] = dot(each_absolute(placed->axes.rows[axis]), form->half);
    FluidSolid solid = {.gap = gap_to_form,
                        .shape = placed,
                        .is_convex = form->shape != SHAPE_MESH,
                        .centre = pose.position};
    return add(scenery, solid, plus(pose.position, matrix_apply(&placed->axes, form->middle)),
               half);
}

static void add_body(Scenery *scenery, PlacedForm *placed, Body *body, Vector gravity) {
    const Form *form = form_of(body);
    scenery->owners[scenery->count] = body;
    FluidSolid *solid = add_form(scenery, placed, form, body->shown, 0);
    solid->velocity = body->twist.linear;
    solid->spin = body->twist.angular;
    if (body->rank != RANK_TWO_WAY) return;
    solid->mass = body->mass;
    for (int row = 0; row < 3; row++) {
        Vector own = matrix_apply(&form->inertia, placed->axes.rows[row]);
        solid->inertia.rows[row] =
            scaled(matrix_apply(&placed->axes, own), body->mass / form->volume);
    }
    // Whatever it rests on takes up the rest of its weight.
    solid->acceleration = body->is_touched ? scaled(body->pressed, -1 / body->mass) : gravity;
}

static void add_trail(Scenery *scenery, PlacedForm *placed, const Body *body, Trail *trail,
                      double time) {
    if (trail->releases != body->releases) {
        trail->left = trail->last;
        trail->has_left = trail->was_present;
    }
    trail->last = body->shown;
    trail->was_present = body->is_present;
    trail->releases = body->releases;
    double share = (time - body->last_release) / SHRINKING_SECONDS;
    if (trail->has_left && share < 1)
        add_form(scenery, placed, form_of(body), trail->left,
                 smooth_step(share) * 2 * body->radius);
}

void scenery_gather(Scenery *scenery, const SceneryMoment *moment) {
    scenery->count = 0;
    // The last solid has the last word where a particle is squeezed, so walls come after objects.
    for (int i = 0; i < moment->body_count; i++) {
        Body *body = body_set_at(moment->bodies, i);
        add_trail(scenery, &scenery->forms[MAX_BODIES + i], body, &moment->trails[i], moment->time);
        if (body->is_present) add_body(scenery, &scenery->forms[i], body, moment->gravity);
    }
    for (int i = 0; i < moment->containers->count; i++)
        add_container(scenery, &scenery->hollows[i], &moment->containers->items[i], moment);
    add_pool(scenery, moment->pool);
}

void scenery_load_bodies(const Scenery *scenery, double timestep) {
    for (int i = 0; i < scenery->count; i++) {
        const FluidSolid *solid = &scenery->solids[i];
        if (solid->mass == 0) continue;
        scenery->owners[i]->pressed = scaled(solid->impulse, 1 / timestep);
        scenery->owners[i]->twisted = scaled(solid->angular_impulse, 1 / timestep);
    }
}

double scenery_distance(const Scenery *scenery, Vector place) {
    double least = INFINITY;
    for (const FluidSolid *solid = scenery->solids; solid < scenery->solids + scenery->count;
         solid++)
        least = lesser(least, solid->gap(solid->shape, place).distance);
    return least;
}
