// The wide-float type, for *.wide.c files only. The Makefile builds each of those once for every
// instruction set, and C's operators work on the types lane by lane.
//
// Every build gives the same bits if a result never depends on WIDE_LANES: sum across lanes only in
// groups of WIDE_MAX_LANES, in a fixed order.
#pragma once

#include "math/isa.h"

#include <stdint.h>
#include <string.h>

// gcc takes longer to read immintrin.h than to compile most kernels, so it gets its own built-ins.
#if WIDE_LANES > 1 && defined(__aarch64__)
#include <arm_neon.h>
#elif WIDE_LANES == 4
#include <xmmintrin.h>
#define WIDE_X86(name, ...) _mm_##name##_ps(__VA_ARGS__)
#define WIDE_SIGNS(mask) _mm_movemask_ps((Wide)(mask))
#elif WIDE_LANES == 8 && defined(__clang__)
#include <immintrin.h>
#define WIDE_X86(name, ...) _mm256_##name##_ps(__VA_ARGS__)
#define WIDE_SIGNS(mask) _mm256_movemask_ps((Wide)(mask))
#elif WIDE_LANES == 16 && defined(__clang__)
#include <immintrin.h>
#define WIDE_X86(name, ...) _mm512_##name##_ps(__VA_ARGS__)
#define WIDE_SIGNS(mask) _mm512_movepi32_mask((__m512i)(mask))
#elif WIDE_LANES == 8
#define WIDE_X86(name, ...) __builtin_ia32_##name##ps256(__VA_ARGS__)
#define WIDE_SIGNS(mask) __builtin_ia32_movmskps256((Wide)(mask))
#elif WIDE_LANES == 16
// In every lane, with the current rounding.
#define WIDE_X86(name, ...) __builtin_ia32_##name##ps512_mask(__VA_ARGS__, (Wide){0}, -1, 4)
#define WIDE_SIGNS(mask) __builtin_ia32_cvtd2mask512(mask)
#endif

#define WIDE_JOIN(name, isa) name##_##isa
#define WIDE_EXPAND(name, isa) WIDE_JOIN(name, isa)
#define WIDE(name) WIDE_EXPAND(name, WIDE_ISA)

typedef float Wide __attribute__((vector_size(4 * WIDE_LANES)));
typedef int32_t WideInt __attribute__((vector_size(4 * WIDE_LANES))); // comparisons give 0 or -1

static inline Wide wide_splat(float value) {
    return value - (Wide){0};
}

// Neither needs alignment.
static inline Wide wide_load(const float *from) {
    Wide value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void wide_store(float *to, Wide value) {
    memcpy(to, &value, sizeof value);
}

static inline Wide wide_select(WideInt mask, Wide yes, Wide no) {
    return (Wide)((mask & (WideInt)yes) | (~mask & (WideInt)no));
}

// x86 has instructions for exactly these choices, signed zeros and all, which gcc does not find.
static inline Wide wide_min(Wide a, Wide b) {
#if WIDE_LANES == 1
    return (Wide){a[0] < b[0] ? a[0] : b[0]};
#elif defined(WIDE_X86)
    return WIDE_X86(min, a, b);
#else
    return wide_select(a < b, a, b);
#endif
}

static inline Wide wide_max(Wide a, Wide b) {
#if WIDE_LANES == 1
    return (Wide){a[0] > b[0] ? a[0] : b[0]};
#elif defined(WIDE_X86)
    return WIDE_X86(max, a, b);
#else
    return wide_select(a > b, a, b);
#endif
}

static inline Wide wide_abs(Wide value) {
    return (Wide)((WideInt)value & INT32_MAX);
}

// Towards zero. The value must fit, since processors disagree about those that do not.
static inline WideInt wide_truncate(Wide value) {
    return __builtin_convertvector(value, WideInt);
}

static inline Wide wide_from_int(WideInt value) {
    return __builtin_convertvector(value, Wide);
}

static inline Wide wide_sqrt(Wide value) {
#if WIDE_LANES == 1
    return (Wide){__builtin_sqrtf(value[0])};
#elif defined(__aarch64__)
    return (Wide)vsqrtq_f32((float32x4_t)value);
#else
    return WIDE_X86(sqrt, value);
#endif
}

// Each lane's own number.
static inline Wide wide_lanes(void) {
    return wide_load(
        (const float[WIDE_MAX_LANES]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
}

// A bit for each lane of a comparison, the first lowest.
static inline unsigned wide_bits(WideInt mask) {
#if defined(WIDE_X86)
    return WIDE_SIGNS(mask);
#elif WIDE_LANES == 4
    return vaddvq_s32((int32x4_t)(mask & (WideInt){1, 2, 4, 8}));
#else
    return mask[0] & 1;
#endif
}

// Rounds to a multiple of about 1e-19, so that a fading value never turns denormal, which is slow.
// Processors' flush-to-zero modes would not agree with each other.
static inline Wide wide_flush(Wide value) {
    return (value + 0x1p-40f) - 0x1p-40f;
}

// Lanes from `first` on of one vector, alternating with the same lanes of another.
#define WIDE_ZIP_2(first) (first), (first) + WIDE_LANES
#define WIDE_ZIP_4(first) WIDE_ZIP_2(first), WIDE_ZIP_2((first) + 1)
#define WIDE_ZIP_8(first) WIDE_ZIP_4(first), WIDE_ZIP_4((first) + 2)
#define WIDE_ZIP_16(first) WIDE_ZIP_8(first), WIDE_ZIP_8((first) + 4)
#define WIDE_ZIP_1(first) (first)
#define WIDE_ZIP(a, b, first)                                                                      \
    __builtin_shufflevector(a, b, WIDE_EXPAND(WIDE_ZIP, WIDE_LANES)(first))

// A vector's worth of lanes from `first` on, of two vectors side by side.
#define WIDE_RUN_1(first) (first)
#define WIDE_RUN_4(first) (first), (first) + 1, (first) + 2, (first) + 3
#define WIDE_RUN_8(first) WIDE_RUN_4(first), WIDE_RUN_4((first) + 4)
#define WIDE_RUN_16(first) WIDE_RUN_8(first), WIDE_RUN_8((first) + 8)
#define WIDE_RUN(a, b, first)                                                                      \
    __builtin_shufflevector(a, b, WIDE_EXPAND(WIDE_RUN, WIDE_LANES)(first))

// For loops with a constant count, whose arrays then live in registers.
#if defined(__SANITIZE_ADDRESS__)
#define WIDE_UNROLL // with every access checked, unrolled loops take many seconds to compile
#elif defined(__clang__)
#define WIDE_UNROLL _Pragma("clang loop unroll(full)")
#else
#define WIDE_UNROLL _Pragma("GCC unroll 32")
#endif
#define WIDE_INLINE static inline __attribute__((always_inline))

// Deals the values of `count` vectors in turn to `count` vectors. That is a power of two.
WIDE_INLINE void wide_deal(Wide *rows, int count) {
    enum { ROUNDS = __builtin_ctz(WIDE_LANES) };
    WIDE_UNROLL
    for (int round = 0; round < ROUNDS; round++) {
        Wide zipped[WIDE_MAX_LANES];
        WIDE_UNROLL
        for (int i = 0; i < count; i++) {
            Wide a = rows[i / 2], b = rows[i / 2 + count / 2];
            zipped[i] = i % 2 ? WIDE_ZIP(a, b, WIDE_LANES / 2) : WIDE_ZIP(a, b, 0);
        }
        WIDE_UNROLL
        for (int i = 0; i < count; i++) rows[i] = zipped[i];
    }
}

WIDE_INLINE void wide_transpose(Wide rows[WIDE_LANES]) {
    wide_deal(rows, WIDE_LANES);
}
