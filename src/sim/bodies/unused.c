// Which of the objects' settings a scene leaves out.
#include "sim/bodies/path.h"
#include "sim/solver.h"

#include <string.h>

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
    if (body->shape == SHAPE_BOX && body->sizes.count && !strcmp(key, "size"))
        return "sizes takes its place";
    if (body->shape != SHAPE_BOX && (!strcmp(key, "size") || !strcmp(key, "sizes")))
        return "it is for \"shape\": \"box\"";
    if (body->shape != SHAPE_MESH &&
        (!strcmp(key, "mesh") || !strcmp(key, "figure") || !strcmp(key, "length")))
        return "it is for \"shape\": \"mesh\"";
    return NULL;
}

static const char *const of_free_bodies[] = {"density",  "restitution", "friction", "coupling",
                                             "velocity", "spin",        "cruise",   NULL};

static const char *why_unused_on_path(const Path *path, const char *key) {
    if (is_among(key, of_free_bodies)) return "the object's path moves it";
    return path_why_unused(path, key);
}

const char *body_set_why_unused(const WorldSettings *settings, int index, const char *key) {
    const BodySettings *body = &settings->bodies[index];
    const char *reason = why_unused_by_shape(body, key);
    if (!body->cartoon && !strncmp(key, "style.", strlen("style.")))
        return "it is for \"cartoon\": true";
    if (body->soft && !strcmp(key, "density")) return NULL;
    if (body_is_pinned(body) && is_among(key, of_free_bodies)) return "the object's pin holds it";
    if (body->guided && body->sizes.count > 1 &&
        (!strcmp(key, "path.smooth") || !strcmp(key, "path.loop")))
        return NULL;
    if (reason || body->guided) return reason ? reason : why_unused_on_path(&body->path, key);
    if (!body->drop.random && !strcmp(key, "drop.spread")) return "drop.at is not random";
    if (body->cruises && !strcmp(key, "spin")) return "it turns as it cruises";
    if (body->dropped && !strcmp(key, "position")) return "the object's drop places it";
    if (solver_of(settings)->step) return NULL;
    if (!strcmp(key, "coupling")) return "without liquid, there are no waves to feel";
    if (settings->body_count == 1 && !strcmp(key, "density"))
        return "without liquid, all objects fall alike";
    return NULL;
}
