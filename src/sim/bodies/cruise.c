#include "sim/bodies/cruise.h"

// As it turns, its farthest point moves at up to this share of its speed. Any faster, and it would
// swing back into the wall that it has just left.
static const double SWING = 0.7;
static const double EASING = 3; // it slows its turn once the sine of the way left is 1 over this

bool cruise_check(const BodySettings *own, Error *error) {
    const double *velocity = own->velocity;
    if (velocity[1] == 0 && (velocity[0] != 0 || velocity[2] != 0)) return true;
    error_describe(error, "",
                   "it cruises at the speed of its velocity, which must be level and not 0, such "
                   "as [0.5, 0, 0]");
    return body_refuse(own, "cruise", error);
}

void cruise_drive(Body *body, const BodySettings *own) {
    double speed = magnitude(vector_from(own->velocity));
    Vector *linear = &body->twist.linear;
    linear->y = 0;
    body->twist.angular = (Vector){0};
    if (!body->is_touched && dot(*linear, *linear) > 0) {
        Matrix axes = quaternion_matrix(body->pose.rotation);
        Vector way = direction_of(*linear), head = matrix_apply(&axes, vector(1, 0, 0));
        double sine = cross(head, way).y, turn = dot(head, way) > 0 ? clamped(EASING * sine, -1, 1)
                                                 : sine < 0         ? -1
                                                                    : 1;
        *linear = scaled(way, speed);
        body->twist.angular.y = turn * SWING * speed / form_of(body)->reach;
    }
    body->next = body->twist;
    body->inverse_inertia = (Matrix){0};
}

void cruise_part(Contacts *contacts, int first, const Body *bodies) {
    for (Contact *contact = contacts->items + first; contact < contacts->items + contacts->count;
         contact++) {
        Vector apart = minus(bodies[contact->bodies[0]].pose.position,
                             bodies[contact->bodies[1]].pose.position);
        apart.y = 0;
        if (dot(apart, apart) > 0) contact->normal = direction_of(apart);
    }
}
