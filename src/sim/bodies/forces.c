#include "sim/bodies/forces.h"

// Of the displaced mass, for a sphere.
static const double ADDED_MASS = 0.5, MAGNUS_LIFT = 0.2;
// Drag from the waves that a floating body makes, as a share of rho A sqrt(g R).
static const double WAVE_DRAG = 0.2;
// Pressure on a facet that meets the flow and on one that leaves it, as shares of rho u^2 / 2.
static const double WINDWARD = 0.8, LEEWARD = 0.3;

enum { FEW_FACETS = 64 }; // up to this, they are large, and drag is sampled thrice on each

// In the body's frame.
typedef struct {
    Vector force, torque;
    Vector drag; // the share of the force that the liquid gets back
    // Force for each m/s and torque for each rad/s, or more, along each axis.
    Vector resistance, turning_resistance;
    Vector added_mass, added_inertia;
} Loads;

// A level in the body's frame: a point lies `depth - up . point` under it.
typedef struct {
    Vector up;
    double depth;
} Waterline;

typedef struct {
    Waterline waterline;
    Twist twist; // against the liquid
    double density, skin, lift, waves;
    Vector carried; // the depth of liquid that moves with a side, for each axis
} Bath;

static Waterline waterline_of(const Matrix *axes, Vector position, const Level *level) {
    return (Waterline){matrix_undo(axes, vector(-level->slope[0], 1, -level->slope[1])),
                       level_height(level, position) - position.y};
}

static double cap_volume(double radius, double cap_height) {
    return PI * squared(cap_height) * (radius - cap_height / 3);
}

static double cap_base_area(double radius, double cap_height) {
    return PI * cap_height * (2 * radius - cap_height);
}

static double sphere_draught(double radius, const Waterline *waterline) {
    return clamped(radius + waterline->depth / magnitude(waterline->up), 0, 2 * radius);
}

// Returns how many corners the part under the waterline has: 0, 3 or 4.
static int clip_facet(const Form *form, const Facet *facet, const Waterline *waterline,
                      Vector wet[4]) {
    int count = 0;
    Vector from = form->vertices[facet->corners[2]];
    double from_depth = waterline->depth - dot(waterline->up, from);
    for (int i = 0; i < 3; i++) {
        Vector to = form->vertices[facet->corners[i]];
        double to_depth = waterline->depth - dot(waterline->up, to);
        if ((from_depth > 0) != (to_depth > 0))
            wet[count++] = between(from, to, from_depth / (from_depth - to_depth));
        if (to_depth > 0) wet[count++] = to;
        from = to, from_depth = to_depth;
    }
    return count;
}

// With the apex on the waterline, the lid that would close the wet part adds nothing.
static void add_pyramid(Immersion *sum, const Waterline *waterline, const Vector base[3],
                        Vector area) {
    Vector apex = scaled(waterline->up, waterline->depth / dot(waterline->up, waterline->up));
    double volume = dot(minus(base[0], apex), area) / 3;
    sum->volume += volume;
    sum->moment =
        plus_scaled(sum->moment, plus(plus(base[0], base[1]), plus(base[2], apex)), volume / 4);
}

// No deeper than covers the body, which keeps the apex near.
static Waterline within_reach(const Form *form, Waterline waterline) {
    waterline.depth = lesser(waterline.depth, 2 * form->reach * magnitude(waterline.up));
    return waterline;
}

static bool is_dry(const Form *form, const Waterline *waterline) {
    return waterline->depth < 0 &&
           squared(waterline->depth) >= squared(form->reach) * dot(waterline->up, waterline->up);
}

Immersion immersion_of(const Form *form, const Pose *pose, const Level *level) {
    Matrix axes = axes_of(form, pose->rotation);
    Waterline waterline = within_reach(form, waterline_of(&axes, pose->position, level));
    Immersion sum = {0};
    if (form->shape == SHAPE_SPHERE)
        sum.volume = cap_volume(form->reach, sphere_draught(form->reach, &waterline));
    for (int i = 0; i < form->facet_count && !is_dry(form, &waterline); i++) {
        Vector wet[4];
        for (int last = clip_facet(form, &form->facets[i], &waterline, wet) - 1; last >= 2; last--)
            add_pyramid(&sum, &waterline, (Vector[]){wet[0], wet[last - 1], wet[last]},
                        triangle_area(wet[0], wet[last - 1], wet[last]));
    }
    sum.moment = matrix_apply(&axes, sum.moment);
    return sum;
}

// A sphere's drag, as a force for each m/s and each m^2 of its section, comes in two parts. They
// are a fit to the standard drag curve with no power but square roots, which are portable:
//     24 / Re + 2.456 / (1 - 0.6845 Re^(1/4) + 0.5443 Re^(1/2)) + 0.5065 (Re + 7551) / (Re + 14980)
static double viscous_resistance(const Liquid *liquid, double radius, double speed) {
    double flux = liquid->density * speed, viscosity = liquid->viscosity;
    if (viscosity == 0) return 0;
    double root = sqrt(2 * flux * radius / viscosity);
    return 6 * viscosity / radius + flux / 2 * 2.456 / (1 - 0.6845 * sqrt(root) + 0.5443 * root);
}

static double pressure_resistance(const Liquid *liquid, double radius, double speed) {
    double flux = liquid->density * speed, viscosity = liquid->viscosity / (2 * radius);
    return flux > 0 ? flux / 2 * 0.5065 * (flux + 7551 * viscosity) / (flux + 14980 * viscosity)
                    : 0;
}

static double wave_resistance(const Medium *medium, double radius) {
    return WAVE_DRAG * medium->liquid->density * sqrt(fabs(medium->gravity.y) * radius);
}

static Loads sphere_loads(const Body *body, const Medium *medium, const Waterline *waterline,
                          Twist twist) {
    const Liquid *liquid = medium->liquid;
    double radius = form_of(body)->reach, depth = sphere_draught(radius, waterline);
    double displaced = liquid->density * cap_volume(radius, depth);
    double wet = cap_volume(radius, depth) / form_of(body)->volume, speed = magnitude(twist.linear);
    double form =
        viscous_resistance(liquid, radius, speed) + pressure_resistance(liquid, radius, speed);
    // On the way in, the added mass grows and has to be brought up to speed.
    double slamming = ADDED_MASS * liquid->density * greater(-twist.linear.y, 0);
    double upright = form * cap_base_area(radius, lesser(depth, radius)) +
                     (slamming + wave_resistance(medium, radius)) * cap_base_area(radius, depth);
    double sideways = form * PI * squared(radius) * wet;
    // Stokes's torque, and that of a boundary layer.
    double layer = sqrt(liquid->viscosity * liquid->density * magnitude(twist.angular));
    double turning = wet * cubed(radius) * (8 * PI * liquid->viscosity + 3.2 * radius * layer);

    Loads loads = {.torque = scaled(twist.angular, -turning),
                   .resistance = vector(sideways, upright, sideways),
                   .turning_resistance = vector(turning, turning, turning),
                   .added_mass = scaled(vector(1, 1, 1), ADDED_MASS * displaced)};
    loads.drag = minus(scaled(cross(twist.angular, twist.linear), MAGNUS_LIFT * displaced),
                       each_times(loads.resistance, twist.linear));
    loads.force = plus_scaled(loads.drag, waterline->up, -medium->gravity.y * displaced);
    return loads;
}

static void add_drag(Loads *loads, Vector arm, Vector force, double resistance) {
    Vector squares = each_times(arm, arm);
    loads->drag = plus(loads->drag, force);
    loads->torque = plus(loads->torque, cross(arm, force));
    // Twice over, since the axes are solved one by one although each moves the others.
    loads->resistance = plus_scaled(loads->resistance, vector(1, 1, 1), 2 * resistance);
    loads->turning_resistance =
        plus_scaled(loads->turning_resistance,
                    vector(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y),
                    2 * resistance);
}

// Pressure acts along the normal, so a slanted facet lifts. `bobbing` gathers the drag of waves.
static void add_patch(Loads *loads, Loads *bobbing, const Bath *bath, Vector arm, Vector normal,
                      double area) {
    Vector velocity = plus(bath->twist.linear, cross(bath->twist.angular, arm));
    double into = dot(velocity, normal),
           along = sqrt(greater(dot(velocity, velocity) - squared(into), 0));
    double pressure =
        bath->density / 2 * (into > 0 ? WINDWARD : LEEWARD) * (fabs(into) + bath->lift * along);
    Vector traction = plus_scaled(scaled(velocity, bath->skin), normal, pressure * into);
    add_drag(loads, arm, scaled(traction, -area), area * (pressure + bath->skin));

    Vector up = bath->waterline.up;
    double waves = bath->waves * area * squared(dot(normal, up));
    add_drag(bobbing, arm, scaled(up, -waves * dot(velocity, up)), waves);

    Vector squares = each_times(normal, normal), lever = cross(arm, normal);
    double mass = bath->density * area / 2;
    loads->added_mass = plus_scaled(loads->added_mass, each_times(squares, bath->carried), mass);
    loads->added_inertia = plus_scaled(loads->added_inertia, each_times(lever, lever),
                                       mass * dot(squares, bath->carried) / 2);
}

static Bath bath_of(const Body *body, const Medium *medium, const Waterline *waterline,
                    Twist twist) {
    Vector half = form_of(body)->half;
    double speed = magnitude(twist.linear) + magnitude(twist.angular) * body->radius;
    double least = lesser(lesser(half.x, half.y), half.z);
    double middle = half.x + half.y + half.z - least - largest_part(half);
    Bath bath = {within_reach(form_of(body), *waterline),
                 twist,
                 medium->liquid->density,
                 .skin = viscous_resistance(medium->liquid, body->radius, speed) / 4,
                 .lift = 2 * (1 - least / middle), // the flatter, the more like a wing
                 .waves = wave_resistance(medium, body->radius)};
    for (int axis = 0; axis < 3; axis++) {
        double a = half.at[(axis + 1) % 3], b = half.at[(axis + 2) % 3];
        bath.carried.at[axis] = 1.7 * a * b / sqrt(a * a + b * b);
    }
    return bath;
}

static void add_share(Loads *loads, const Loads *part, double share) {
    loads->drag = plus_scaled(loads->drag, part->drag, share);
    loads->torque = plus_scaled(loads->torque, part->torque, share);
    loads->resistance = plus_scaled(loads->resistance, part->resistance, share);
    loads->turning_resistance =
        plus_scaled(loads->turning_resistance, part->turning_resistance, share);
}

// The liquid that moves with the body has to be brought up to speed as it grows. Since more moves
// along one axis than along another, it also turns the body broadside on (Kirchhoff's equations).
static void add_carried_liquid(Loads *loads, Vector earlier_mass, Twist twist) {
    Vector gain =
        scaled(each_greater(minus(loads->added_mass, earlier_mass), (Vector){0}), 1 / TICK);
    loads->resistance = plus(loads->resistance, gain);
    loads->drag = minus(loads->drag, each_times(gain, twist.linear));
    Vector momentum = each_times(loads->added_mass, twist.linear);
    Vector swerve = minus(each_times(loads->added_mass, cross(twist.angular, twist.linear)),
                          cross(twist.angular, momentum));
    loads->force = plus(loads->drag, swerve);
    loads->torque = minus(loads->torque, cross(twist.linear, momentum));
}

static Loads facet_loads(const Body *body, const Medium *medium, const Waterline *waterline,
                         Twist twist) {
    const Form *form = form_of(body);
    Bath bath = bath_of(body, medium, waterline, twist);
    Loads loads = {0}, bobbing = {0};
    Immersion immersion = {0};
    double waterplane = 0; // its area
    int samples = form->facet_count <= FEW_FACETS ? 3 : 1;
    for (const Facet *facet = form->facets; facet < form->facets + form->facet_count; facet++) {
        Vector wet[4];
        for (int last = clip_facet(form, facet, &bath.waterline, wet) - 1; last >= 2; last--) {
            Vector corners[3] = {wet[0], wet[last - 1], wet[last]};
            Vector area = triangle_area(corners[0], corners[1], corners[2]);
            Vector middle = scaled(plus(plus(corners[0], corners[1]), corners[2]), 1.0 / 3);
            add_pyramid(&immersion, &bath.waterline, corners, area);
            waterplane -= dot(area, waterline->up);
            for (int i = 0; i < samples; i++)
                add_patch(&loads, &bobbing, &bath,
                          samples > 1 ? between(middle, corners[i], 0.5) : middle, facet->normal,
                          dot(area, facet->normal) / samples);
        }
    }
    if (waterplane > 0 && bobbing.resistance.x > 0)
        add_share(&loads, &bobbing, 2 * bath.waves * waterplane / bobbing.resistance.x);
    add_carried_liquid(&loads, body->added_mass, twist);
    Vector lifting = scaled(waterline->up, -medium->gravity.y * bath.density);
    loads.force = plus_scaled(loads.force, lifting, immersion.volume);
    loads.torque = plus(loads.torque, cross(immersion.moment, lifting));
    return loads;
}

// Where the body will be in the middle of the tick.
static Waterline waterline_ahead(const Body *body, const Level *level, Vector spin) {
    Vector position = plus_scaled(body->pose.position, body->twist.linear, TICK / 2);
    Waterline waterline = waterline_of(&body->axes, position, level);
    if (form_of(body)->shape != SHAPE_SPHERE)
        waterline.up = plus_scaled(waterline.up, cross(waterline.up, spin), TICK / 2);
    return waterline;
}

// Euler's equations by the midpoint rule, which keeps the energy of a tumbling body.
static Vector spin_change(const Matrix *inertia, const Matrix *inverse, Vector spin,
                          Vector torque) {
    Vector change = {0};
    for (int round = 0; round < 3; round++) {
        Vector middle = plus_scaled(spin, change, 0.5);
        Vector wobble = cross(middle, matrix_apply(inertia, middle));
        change = scaled(matrix_apply(inverse, minus(torque, wobble)), TICK);
    }
    return change;
}

static Vector turn(Body *body, const Loads *loads, Vector spin) {
    const Form *form = form_of(body);
    double density = body->mass / form->volume;
    if (form->shape == SHAPE_SPHERE) {
        double inverse =
            1 / (density * form->inertia.rows[0].x + loads->turning_resistance.x * TICK);
        for (int axis = 0; axis < 3; axis++) body->inverse_inertia.rows[axis].at[axis] = inverse;
        return scaled(loads->torque, inverse * TICK);
    }
    Matrix inertia, resisted;
    for (int axis = 0; axis < 3; axis++) {
        inertia.rows[axis] = scaled(form->inertia.rows[axis], density);
        inertia.rows[axis].at[axis] += loads->added_inertia.at[axis];
        resisted.rows[axis] = inertia.rows[axis];
        resisted.rows[axis].at[axis] += loads->turning_resistance.at[axis] * TICK;
    }
    body->inverse_inertia = symmetric_inverse(&resisted);
    return spin_change(&inertia, &body->inverse_inertia, spin, loads->torque);
}

void forces_apply(Body *body, const Medium *medium) {
    const Form *form = form_of(body);
    Twist own = {matrix_undo(&body->axes, minus(body->twist.linear, medium->flow)),
                 matrix_undo(&body->axes, body->twist.angular)};
    Waterline waterline = waterline_ahead(body, &medium->level, own.angular);
    Loads loads = {0};
    if (!medium->liquid) loads.torque = matrix_undo(&body->axes, medium->torque);
    Vector acceleration = medium->gravity;
    bool is_wet = medium->liquid && !is_dry(form, &waterline);
    if (is_wet)
        loads = form->shape == SHAPE_SPHERE ? sphere_loads(body, medium, &waterline, own)
                                            : facet_loads(body, medium, &waterline, own);
    Vector mass = plus_scaled(plus_scaled(loads.added_mass, loads.resistance, TICK),
                              vector(1, 1, 1), body->mass);
    body->inverse_mass = each_over(vector(1, 1, 1), mass);
    body->added_mass = loads.added_mass;
    if (is_wet) {
        Vector force =
            plus_scaled(loads.force, matrix_undo(&body->axes, medium->gravity), body->mass);
        acceleration = matrix_apply(&body->axes, each_times(force, body->inverse_mass));
        body->impulse = plus_scaled(body->impulse, matrix_apply(&body->axes, loads.drag), -TICK);
    }
    body->next.linear = plus_scaled(body->twist.linear, acceleration, TICK);
    Vector change = turn(body, &loads, own.angular);
    // The frame in which it changes has turned by the middle of the tick.
    if (form->shape != SHAPE_SPHERE)
        change = plus_scaled(change, cross(own.angular, change), TICK / 2);
    body->next.angular = plus(body->twist.angular, matrix_apply(&body->axes, change));
}
