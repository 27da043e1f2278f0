/* Lane primitives over GCC/Clang vector types. A kernel written on them builds for AVX2
 * (4 lanes of 64 bits) and for any other processor (2), and gives the same bits on both. */
#ifndef PYGAMES_LANES_H
#define PYGAMES_LANES_H

#include <stdint.h>

#ifdef __AVX2__
#include <immintrin.h>
#define LANES 4
#define VECTOR_PATH "avx2"
#define X86(operation) _mm256_##operation
#else
#define LANES 2
#define VECTOR_PATH "portable"
#ifdef __SSE2__
#include <emmintrin.h>
#define X86(operation) _mm_##operation
#endif
#endif

#define VECTOR __attribute__((vector_size(8 * LANES), may_alias))
#define PRIMITIVE static inline __attribute__((always_inline))

typedef double reals VECTOR;
typedef uint64_t uints VECTOR; /* as a mask, all ones or all zeros in each lane */

#define lane(vector, index) ((vector)[index])
#define set_lane(vector, index, value) ((*(vector))[index] = (value))

PRIMITIVE reals splat(double value) { return value - (reals){0}; }
PRIMITIVE uints splat_uint(uint64_t value) { return value + (uints){0}; }

PRIMITIVE uints below(reals a, reals b) { return (uints)(a < b); }
PRIMITIVE uints at_least(reals a, reals b) { return (uints)(a >= b); }
PRIMITIVE reals keep(uints mask, reals value) { return (reals)(mask & (uints)value); }
PRIMITIVE reals choose(uints mask, reals yes, reals no) {
#ifdef __AVX2__
    return _mm256_blendv_pd(no, yes, (reals)mask);
#else
    return (reals)((mask & (uints)yes) | (~mask & (uints)no));
#endif
}
PRIMITIVE reals magnitude(reals value) { return keep(splat_uint(INT64_MAX), value); }

/* Adding 2^52 rounds a small number and leaves it in the low bits. */
PRIMITIVE reals nearest(reals value) { return (value + 0x1.8p52) - 0x1.8p52; }
PRIMITIVE uints to_uints(reals whole) { return (uints)(whole + 0x1p52) ^ (uints)splat(0x1p52); }
PRIMITIVE reals to_reals(uints whole) { return (reals)(whole | (uints)splat(0x1p52)) - 0x1p52; }

#ifdef X86
PRIMITIVE reals lesser(reals a, reals b) { return X86(min_pd)(a, b); }
PRIMITIVE reals greater(reals a, reals b) { return X86(max_pd)(a, b); }
PRIMITIVE int lane_bits(uints mask) { return X86(movemask_pd)((reals)mask); }
#else
PRIMITIVE reals lesser(reals a, reals b) { return choose(below(a, b), a, b); }
PRIMITIVE reals greater(reals a, reals b) { return choose(below(b, a), a, b); }
PRIMITIVE int lane_bits(uints mask) { return (mask[0] & 1) | (mask[1] & 2); }
#endif
PRIMITIVE int any_lane(uints mask) { return lane_bits(mask) != 0; }

/* 1, 2, 3, ... */
PRIMITIVE reals counting(void) {
    reals numbers = {0};
    for (int index = 0; index < LANES; index++) numbers[index] = index + 1;
    return numbers;
}

typedef uint32_t halves __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
PRIMITIVE void store_halves(uint32_t* place, uints value) {
    *(halves*)place = __builtin_convertvector(value, halves);
}

/* Cuts lanes into signed fields of `bits`, and adds 1 to those of `counts` where a > b. */
#define COUNT_GREATER(field) { \
    typedef field fields VECTOR; \
    return (uints)((fields)counts - (fields)((fields)a > (fields)b)); }
PRIMITIVE uints count_greater(uints counts, uints a, uints b, int bits) {
    if (bits == 8) COUNT_GREATER(int8_t)
    if (bits == 16) COUNT_GREATER(int16_t)
    if (bits == 32) COUNT_GREATER(int32_t)
    COUNT_GREATER(int64_t)
}

/* In each lane, the dot product of 2 * `pairs` numbers from that lane's own two pointers.
 * It sums the even and the odd places apart, whatever the vector width. */
typedef double real_pair __attribute__((vector_size(16), aligned(8), may_alias));
PRIMITIVE reals dots(const double** left, const double** right, int pairs) {
    real_pair sums[LANES];
    for (int index = 0; index < LANES; index++)
        sums[index] = *(const real_pair*)left[index] * *(const real_pair*)right[index];
    for (int pair = 1; pair < pairs; pair++)
        for (int index = 0; index < LANES; index++)
            sums[index] +=
                ((const real_pair*)left[index])[pair] * ((const real_pair*)right[index])[pair];
#ifdef __AVX2__
    return _mm256_hadd_pd(_mm256_set_m128d(sums[2], sums[0]), _mm256_set_m128d(sums[3], sums[1]));
#else
    return (reals){sums[0][0], sums[1][0]} + (reals){sums[0][1], sums[1][1]};
#endif
}

PRIMITIVE int any_positive(reals value) { return any_lane(below(splat(0), value)); }

#endif
