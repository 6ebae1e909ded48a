// Vectors, rotations and matrices in double precision, with the same bits on every machine.
#pragma once

#include "math/portable.h"

#include <math.h>

typedef union {
    struct {
        double x, y, z;
    };
    double at[3];
} Vector;

typedef struct {
    Vector rows[3];
} Matrix;

// Of length 1, it is a rotation.
typedef struct {
    Vector axis;
    double w;
} Quaternion;

static inline Vector vector(double x, double y, double z) {
    return (Vector){{x, y, z}};
}

static inline Vector vector_from(const double numbers[3]) {
    return vector(numbers[0], numbers[1], numbers[2]);
}

static inline Vector vector_from_floats(const float numbers[3]) {
    return vector(numbers[0], numbers[1], numbers[2]);
}

static inline void vector_to_floats(Vector a, float numbers[3]) {
    for (int axis = 0; axis < 3; axis++) numbers[axis] = (float)a.at[axis];
}

static inline Vector plus(Vector a, Vector b) {
    return vector(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vector minus(Vector a, Vector b) {
    return vector(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vector scaled(Vector a, double factor) {
    return vector(a.x * factor, a.y * factor, a.z * factor);
}

static inline Vector plus_scaled(Vector a, Vector b, double factor) {
    return plus(a, scaled(b, factor));
}

static inline Vector between(Vector a, Vector b, double share) {
    return plus_scaled(a, minus(b, a), share);
}

static inline Vector each_times(Vector a, Vector b) {
    return vector(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline Vector each_over(Vector a, Vector b) {
    return vector(a.x / b.x, a.y / b.y, a.z / b.z);
}

static inline Vector each_lesser(Vector a, Vector b) {
    return vector(lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z));
}

static inline Vector each_greater(Vector a, Vector b) {
    return vector(greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z));
}

static inline Vector each_absolute(Vector a) {
    return vector(fabs(a.x), fabs(a.y), fabs(a.z));
}

static inline double largest_part(Vector a) {
    return greater(greater(a.x, a.y), a.z);
}

static inline double least_part(Vector a) {
    return lesser(lesser(a.x, a.y), a.z);
}

static inline double dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector cross(Vector a, Vector b) {
    return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double magnitude(Vector a) {
    return sqrt(dot(a, a));
}

// Up, if it has no direction.
static inline Vector direction_of(Vector a) {
    double length = magnitude(a);
    return length > 0 ? scaled(a, 1 / length) : vector(0, 1, 0);
}

// Its length is the area, and it points to the side from which the corners run anticlockwise.
static inline Vector triangle_area(Vector a, Vector b, Vector c) {
    return scaled(cross(minus(b, a), minus(c, a)), 0.5);
}

static inline Vector matrix_apply(const Matrix *m, Vector a) {
    return vector(dot(m->rows[0], a), dot(m->rows[1], a), dot(m->rows[2], a));
}

// By the transpose, which undoes a rotation.
static inline Vector matrix_undo(const Matrix *m, Vector a) {
    return plus_scaled(plus_scaled(scaled(m->rows[0], a.x), m->rows[1], a.y), m->rows[2], a.z);
}

static inline Vector matrix_column(const Matrix *m, int column) {
    return vector(m->rows[0].at[column], m->rows[1].at[column], m->rows[2].at[column]);
}

// Adds weight times a a^T.
static inline void matrix_add_square(Matrix *m, Vector a, double weight) {
    for (int row = 0; row < 3; row++)
        m->rows[row] = plus_scaled(m->rows[row], a, weight * a.at[row]);
}

static inline Matrix unit_matrix(void) {
    return (Matrix){{vector(1, 0, 0), vector(0, 1, 0), vector(0, 0, 1)}};
}

static inline Matrix matrix_transposed(const Matrix *m) {
    return (Matrix){{matrix_column(m, 0), matrix_column(m, 1), matrix_column(m, 2)}};
}

// b, then a.
static inline Matrix matrix_product(const Matrix *a, const Matrix *b) {
    return (Matrix){
        {matrix_undo(b, a->rows[0]), matrix_undo(b, a->rows[1]), matrix_undo(b, a->rows[2])}};
}

static inline double matrix_determinant(const Matrix *m) {
    return dot(m->rows[0], cross(m->rows[1], m->rows[2]));
}

// A body's inertia, from the sum of its masses times their places' squares.
static inline Matrix inertia_from_spread(const Matrix *spread) {
    Matrix inertia;
    for (int axis = 0; axis < 3; axis++) {
        inertia.rows[axis] = scaled(spread->rows[axis], -1);
        inertia.rows[axis].at[axis] += spread->rows[0].x + spread->rows[1].y + spread->rows[2].z;
    }
    return inertia;
}

// The transpose of the inverse.
static inline Matrix matrix_dual(const Matrix *m) {
    Matrix inverse;
    double scale = 1 / matrix_determinant(m);
    for (int row = 0; row < 3; row++)
        inverse.rows[row] = scaled(cross(m->rows[(row + 1) % 3], m->rows[(row + 2) % 3]), scale);
    return inverse;
}

static inline Matrix symmetric_inverse(const Matrix *m) {
    return matrix_dual(m);
}

static inline Quaternion no_rotation(void) {
    return (Quaternion){.w = 1};
}

// b, then a.
static inline Quaternion quaternion_product(Quaternion a, Quaternion b) {
    Vector axis = plus_scaled(plus_scaled(cross(a.axis, b.axis), b.axis, a.w), a.axis, b.w);
    return (Quaternion){axis, a.w * b.w - dot(a.axis, b.axis)};
}

// The turn that takes one rotation to another.
static inline Quaternion turn_between(Quaternion from, Quaternion to) {
    return quaternion_product(to, (Quaternion){scaled(from.axis, -1), from.w});
}

// In radians a second, if that turn is small.
static inline Vector spin_between(Quaternion from, Quaternion to, double seconds) {
    Quaternion turn = turn_between(from, to);
    return scaled(turn.axis, (turn.w < 0 ? -2 : 2) / seconds);
}

static inline Quaternion quaternion_normalized(Quaternion q) {
    double scale = 1 / sqrt(dot(q.axis, q.axis) + q.w * q.w);
    return (Quaternion){scaled(q.axis, scale), q.w * scale};
}

// Turned further about `angle` by its length in radians, which is small: the error is of 5th order.
static inline Quaternion quaternion_turned(Quaternion q, Vector angle) {
    double square = dot(angle, angle);
    if (square == 0) return q;
    Quaternion turn = {scaled(angle, 0.5 + square / 24), 1};
    return quaternion_normalized(quaternion_product(turn, q));
}

// About the fixed x axis, then y, then z.
static inline Quaternion quaternion_from_degrees(Vector degrees) {
    Quaternion whole = no_rotation();
    for (int axis = 0; axis < 3; axis++) {
        if (degrees.at[axis] == 0) continue;
        Quaternion turn = {.w = portable_cos(degrees.at[axis] * PI / 360)};
        turn.axis.at[axis] = portable_sin(degrees.at[axis] * PI / 360);
        whole = quaternion_product(turn, whole);
    }
    return whole;
}

static inline Matrix quaternion_matrix(Quaternion q) {
    double x = q.axis.x, y = q.axis.y, z = q.axis.z, w = q.w;
    return (Matrix){{vector(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
                     vector(2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
                     vector(2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y))}};
}
