// Plain linear tetrahedra lock: they are far too stiff in bending, and when they keep their volume.
// So each one's deformation is drawn towards the mean of its cell, and the cell has one pressure.
// A uniform strain is left exactly as it is.
#include "math/wide.h"
#include "sim/soft/tissue.h"

static const float SLACK = 0.01f; // a strain that is not yet taut

// The first only guides an element that is crushed to nothing. The second overrules its shape.
static const float LEANING = 1e-4f, UNFOLDING = 100;

enum { SQUARINGS = 5 };

typedef struct {
    Wide at[3][3];
} Tensor;

// At each corner of a batch's cells.
typedef float Corners[CELL_CORNERS][3][BATCH];

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the index
#define EACH(index, count) WIDE_UNROLL for (int index = 0; index < (count); index++)

WIDE_INLINE Tensor load_tensor(const float *from) {
    Tensor tensor;
    EACH(i, 9) tensor.at[i / 3][i % 3] = wide_load(from + i * BATCH);
    return tensor;
}

WIDE_INLINE void store_tensor(float *to, Tensor tensor) {
    EACH(i, 9) wide_store(to + i * BATCH, tensor.at[i / 3][i % 3]);
}

WIDE_INLINE Tensor transposed(Tensor a) {
    Tensor result;
    EACH(i, 9) result.at[i / 3][i % 3] = a.at[i % 3][i / 3];
    return result;
}

WIDE_INLINE Tensor times(Tensor a, Tensor b) {
    Tensor result;
    EACH(i, 3)
    EACH(j, 3)
    result.at[i][j] = a.at[i][0] * b.at[0][j] + a.at[i][1] * b.at[1][j] + a.at[i][2] * b.at[2][j];
    return result;
}

WIDE_INLINE Tensor plus_share(Tensor a, Tensor b, Wide share) {
    EACH(i, 3) EACH(j, 3) a.at[i][j] += share * b.at[i][j];
    return a;
}

// Horn's matrix, whose leading eigenvector is the quaternion of the nearest rotation. It is shifted
// so that this eigenvalue is also the largest in size.
WIDE_INLINE void horn_matrix(Tensor f, Wide horn[4][4]) {
    Wide shift = wide_splat(1e-12f), trace = f.at[0][0] + f.at[1][1] + f.at[2][2];
    EACH(i, 3) EACH(j, 3) shift += f.at[i][j] * f.at[i][j];
    shift = 0.75f * wide_sqrt(shift);
    horn[3][3] = shift + trace;
    EACH(i, 3) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        horn[i][i] = shift - trace + 2 * f.at[i][i];
        horn[j][k] = horn[k][j] = f.at[j][k] + f.at[k][j];
        horn[i][3] = horn[3][i] = f.at[k][j] - f.at[j][k];
    }
}

WIDE_INLINE void square(Wide m[4][4]) {
    Wide scale = 1 / (m[0][0] + m[1][1] + m[2][2] + m[3][3]), unit[4][4];
    EACH(i, 4) EACH(j, i + 1) unit[i][j] = unit[j][i] = wide_flush(scale * m[i][j]);
    EACH(i, 4)
    EACH(j, i + 1)
    m[i][j] = m[j][i] = unit[i][0] * unit[j][0] + unit[i][1] * unit[j][1] +
                        unit[i][2] * unit[j][2] + unit[i][3] * unit[j][3];
}

// Always a proper rotation, so an element that is inside out is pushed back through its thinnest
// direction. It needs no first guess. It leans towards no rotation at all.
static void find_rotation(Tensor deformation, float leaning, float *rotation) {
    Wide horn[4][4], q[4];
    EACH(i, 3) deformation.at[i][i] += leaning;
    horn_matrix(deformation, horn);
    for (int round = 0; round < SQUARINGS; round++) square(horn);
    Wide best = horn[3][3];
    EACH(i, 4) q[i] = horn[3][i];
    EACH(row, 3) {
        EACH(i, 4) q[i] = wide_select(horn[row][row] > best, horn[row][i], q[i]);
        best = wide_max(horn[row][row], best);
    }
    EACH(i, 4) q[i] = wide_flush(q[i]);
    Wide scale = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    Tensor turn;
    EACH(i, 3) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        turn.at[i][i] = 1 - scale * (q[j] * q[j] + q[k] * q[k]);
        turn.at[j][k] = wide_flush(scale * (q[j] * q[k] - q[i] * q[3]));
        turn.at[k][j] = wide_flush(scale * (q[j] * q[k] + q[i] * q[3]));
    }
    store_tensor(rotation, turn);
}

// The gradient of a field in each tetrahedron. Returns their mean.
WIDE_INLINE Tensor differentiate(const Batch *batch, int lane, Corners values, Tensor *tensors) {
    Tensor mean = {0};
    for (int t = 0; t < CELL_TETRAHEDRA; t++) {
        const int path[4] = {0, tetrahedron_paths[t][0], tetrahedron_paths[t][1], 7};
        Tensor edges;
        EACH(axis, 3)
        EACH(edge, 3)
        edges.at[axis][edge] = wide_load(&values[path[edge + 1]][axis][lane]) -
                               wide_load(&values[path[edge]][axis][lane]);
        tensors[t] = times(edges, load_tensor(&batch->gradients[t][0][0][lane]));
        mean = plus_share(mean, tensors[t], wide_load(&batch->shares[t][lane]));
    }
    return mean;
}

// Turns gradients into strains in the elements' own frames. With `unstrain` they are whole
// deformations, which set the rotations. Returns the cell's dilation.
WIDE_INLINE Wide strain(const Flesh *flesh, Batch *batch, int lane, Tensor mean,
                        const Tensor *unstrain, Tensor *tensors) {
    float own_share = flesh->own_share, leaning = flesh->is_unfolding ? UNFOLDING : LEANING;
    Wide dilation = {0};
    Tensor common = plus_share(unstrain ? *unstrain : (Tensor){0}, mean, wide_splat(1 - own_share));
    for (int t = 0; t < CELL_TETRAHEDRA; t++) {
        Tensor gradient = plus_share(common, tensors[t], wide_splat(own_share));
        float *rotation = &batch->rotations[t][0][0][lane];
        if (unstrain) find_rotation(gradient, leaning, rotation);
        Tensor own = times(transposed(load_tensor(rotation)), gradient);
        EACH(i, 3) {
            int j = (i + 1) % 3;
            if (unstrain) own.at[i][i] -= 1;
            Wide shear = 0.5f * (own.at[i][j] + own.at[j][i]);
            Wide turn = unstrain ? (Wide){0}
                                 : wide_load(&batch->tautness[t][lane]) * (own.at[i][j] - shear);
            own.at[i][j] = shear + turn;
            own.at[j][i] = shear - turn;
        }
        tensors[t] = own;
        dilation +=
            wide_load(&batch->shares[t][lane]) * (own.at[0][0] + own.at[1][1] + own.at[2][2]);
    }
    return dilation;
}

// A taut element resists turning. Left out of the matrix, that would make a hard blow unstable.
// Returns the mean square of the strains.
static Wide find_tautness(Batch *batch, int lane, Wide pressure, const Tensor *strains) {
    Wide mean = {0};
    for (int t = 0; t < CELL_TETRAHEDRA; t++) {
        Wide squares = {0};
        EACH(i, 3) EACH(j, 3) squares += strains[t].at[i][j] * strains[t].at[i][j];
        mean += wide_load(&batch->shares[t][lane]) * squares;
        Wide size = wide_sqrt(squares);
        wide_store(&batch->tautness[t][lane],
                   wide_max((size + wide_abs(pressure) - SLACK) / (1 + size / 2), (Wide){0}));
    }
    return mean;
}

// Whether any is inside out.
static bool has_inverted(const Tensor *strains) {
    WideInt inverted = {0};
    for (int t = 0; t < CELL_TETRAHEDRA; t++) {
        Tensor a = strains[t];
        Wide volume = {0};
        EACH(i, 3) a.at[i][i] += 1;
        EACH(i, 3) {
            int j = (i + 1) % 3, k = (i + 2) % 3;
            volume += a.at[0][i] * (a.at[1][j] * a.at[2][k] - a.at[1][k] * a.at[2][j]);
        }
        inverted |= volume < 0;
    }
    return wide_bits(inverted);
}

// Turns strains into stresses over twice the shear modulus. Returns their mean.
WIDE_INLINE Tensor stress(const Batch *batch, int lane, Wide pressure, Tensor *tensors) {
    Tensor mean = {0};
    for (int t = 0; t < CELL_TETRAHEDRA; t++) {
        Tensor own = tensors[t];
        EACH(i, 3) own.at[i][i] += pressure;
        tensors[t] = times(load_tensor(&batch->rotations[t][0][0][lane]), own);
        mean = plus_share(mean, tensors[t], wide_load(&batch->shares[t][lane]));
    }
    return mean;
}

// The transpose of all that led to the strains.
WIDE_INLINE void integrate(const Batch *batch, int lane, Tensor mean, const Tensor *tensors,
                           float modulus, float own_share, Corners forces) {
    Wide sums[CELL_CORNERS][3] = {0},
         scale = modulus * own_share * wide_load(&batch->volumes[lane]);
    Tensor common = plus_share((Tensor){0}, mean, wide_splat(1 / own_share - 1));
    for (int t = 0; t < CELL_TETRAHEDRA; t++) {
        const int *path = tetrahedron_paths[t];
        Tensor pulls = times(plus_share(common, tensors[t], wide_splat(1)),
                             transposed(load_tensor(&batch->gradients[t][0][0][lane])));
        Wide share = wide_load(&batch->shares[t][lane]);
        EACH(axis, 3) {
            Wide first = share * pulls.at[axis][0], second = share * pulls.at[axis][1],
                 third = share * pulls.at[axis][2];
            sums[0][axis] -= first;
            sums[path[0]][axis] += first - second;
            sums[path[1]][axis] += second - third;
            sums[7][axis] += third;
        }
    }
    for (int corner = 0; corner < CELL_CORNERS; corner++)
        EACH(axis, 3) wide_store(&forces[corner][axis][lane], scale * sums[corner][axis]);
}

// With `unstrain`, returns the elastic energy.
WIDE_INLINE double sweep(const Tissue *tissue, const float *field, const Tensor *unstrain,
                         float share, float *sum) {
    const Flesh *flesh = tissue->flesh;
    size_t stride = flesh->stride;
    float energies[BATCH] = {0};
    float modulus = 2 * share * flesh->shear, bulk = flesh->lame / (2 * flesh->shear);
    for (Batch *batch = tissue->batches;
         batch < tissue->batches + padded(flesh->counts.cells) / BATCH; batch++) {
        _Alignas(64) Corners values;
        for (int corner = 0; corner < CELL_CORNERS; corner++) EACH(lane, BATCH) {
                const float *from = field + batch->corners[corner][lane];
                EACH(axis, 3) values[corner][axis][lane] = from[axis * stride];
            }
        for (int lane = 0; lane < BATCH; lane += WIDE_LANES) {
            Tensor tensors[CELL_TETRAHEDRA];
            for (int t = 0; unstrain && t < CELL_TETRAHEDRA; t++)
                store_tensor(&batch->gradients[t][0][0][lane],
                             times(load_tensor(&batch->rest_gradients[t][0][0][lane]), *unstrain));
            Tensor mean = differentiate(batch, lane, values, tensors);
            Wide dilation = strain(flesh, batch, lane, mean, unstrain, tensors);
            if (unstrain) {
                tissue->flesh->has_inverted |= has_inverted(tensors);
                Wide squares = find_tautness(batch, lane, bulk * dilation, tensors) +
                               bulk * dilation * dilation;
                wide_store(energies + lane,
                           wide_load(energies + lane) + wide_load(&batch->volumes[lane]) * squares);
            }
            mean = stress(batch, lane, bulk * dilation, tensors);
            integrate(batch, lane, mean, tensors, modulus, flesh->own_share, values);
        }
        for (int corner = 0; corner < CELL_CORNERS; corner++) EACH(lane, BATCH) {
                float *to = sum + batch->corners[corner][lane];
                EACH(axis, 3) to[axis * stride] += values[corner][axis][lane];
            }
    }
    double energy = 0;
    for (int lane = 0; lane < BATCH; lane++) energy += flesh->shear * energies[lane];
    return energy;
}

double WIDE(elements_pull)(const Tissue *tissue, const float *displacement) {
    Matrix dual = matrix_dual(&tissue->flesh->target);
    tissue->flesh->has_inverted = false;
    Tensor unstrain;
    EACH(i, 3) EACH(j, 3) unstrain.at[i][j] = wide_splat((float)dual.rows[j].at[i]);
    return sweep(tissue, displacement, &unstrain, -1, tissue->load);
}

void WIDE(elements_resist)(const Tissue *tissue, const float *field, float share, float *product) {
    sweep(tissue, field, NULL, share, product);
}
