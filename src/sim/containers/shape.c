#include "sim/containers/shape.h"

#include "math/vector.h"

enum { CURVE_POINTS = 13 };

// By ContainerShape.
static const struct {
    double size[3], base;
} usual[] = {{{0.07, 0.1, 0.07}, 1},
             {{0.16, 0.08, 0.12}, 1},
             {{0.18, 0.07, 0.18}, 0.45},
             {{0.06, 0.014, 0.042}, 0}};

static const double HANDLE_RADIUS = 0.07; // as a share of the spoon's width
static const double WIDEST_CURVED_BASE = 0.95;

static void add_point(ContainerForm *form, double radius, double height) {
    form->profile[form->point_count][0] = (float)radius;
    form->profile[form->point_count++][1] = (float)(form->wall + height);
}

// Equal steps in tan(angle / 2) walk along an ellipse without trigonometry.
static void add_curve(ContainerForm *form, double radius, double height, double base) {
    double sunk = sqrt(1 - squared(base)), farthest = sunk / (1 + base);
    for (int i = CURVE_POINTS - 1; i >= 0; i--) {
        double t = farthest * i / (CURVE_POINTS - 1), sum = 1 + t * t;
        add_point(form, radius * greater(1 - t * t, 0) / sum, height * (1 - 2 * t / sum / sunk));
    }
}

static bool shape_usual(ContainerForm *form, const ContainerSettings *own, Error *error) {
    const double *size = own->auto_size ? usual[own->shape].size : own->size;
    double base =
        own->auto_base || own->shape == CONTAINER_BOX ? usual[own->shape].base : own->base;
    form->stretch = (float)(size[2] / size[0]);
    if (own->shape == CONTAINER_CUP || own->shape == CONTAINER_BOX) {
        add_point(form, base * size[0] / 2, 0);
        add_point(form, size[0] / 2, size[1]);
        return true;
    }
    if (base > WIDEST_CURVED_BASE) {
        error_describe(error, "", "a curved side needs a base of %g or less; a cup's may be wider",
                       WIDEST_CURVED_BASE);
        return container_refuse(own, "base", error);
    }
    add_curve(form, size[0] / 2, size[1], base);
    if (own->shape != CONTAINER_SPOON || magnitude(vector_from(own->handle)) == 0) return true;
    double radius = HANDLE_RADIUS * lesser(size[0], size[2]);
    Vector root = vector(size[0] / 2 + radius, own->wall + size[1] - radius / 2, 0);
    form->handle_radius = (float)radius;
    vector_to_floats(root, form->handle[0]);
    vector_to_floats(plus(root, vector_from(own->handle)), form->handle[1]);
    return true;
}

static bool shape_profile(ContainerForm *form, const ContainerSettings *own, Error *error) {
    const double(*rows)[2] = own->profile;
    int first = 0; // the floor may be typed from the axis outwards
    while (first + 1 < own->point_count && rows[first + 1][1] == rows[0][1]) first++;
    form->stretch = 1;
    for (int i = first; i < own->point_count; i++) {
        add_point(form, rows[i][0], rows[i][1] - rows[0][1]);
        if (i > first && !(rows[i][1] - rows[i - 1][1] >= 1e-5 && rows[i][0] >= 1e-4)) {
            error_describe(error, "",
                           "row %d must be higher than row %d and off the axis; a row is [radius, "
                           "height], and they run from the floor up to the rim",
                           i + 1, i);
            return container_refuse(own, "profile", error);
        }
    }
    if (form->point_count >= 2) return true;
    error_describe(error, "",
                   "a profile needs two or more heights, such as \"profile\": [[0.02, 0], [0.04, "
                   "0.03], [0.03, 0.1]]");
    return container_refuse(own, own->point_count ? "profile" : "shape", error);
}

bool container_shape(ContainerForm *form, const ContainerSettings *own, Error *error) {
    *form = (ContainerForm){.shape = (int32_t)own->shape, .wall = (float)own->wall};
    return (own->shape == CONTAINER_PROFILE ? shape_profile : shape_usual)(form, own, error);
}
