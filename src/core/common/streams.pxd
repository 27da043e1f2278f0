# Random streams: xoshiro256++ (Blackman and Vigna), seeded by SplitMix64.
# A call's 64-bit seed and a stream number fix a stream, whichever thread draws from it.

from libc.stdint cimport uint32_t, uint64_t


cdef struct Stream:
    uint64_t a, b, c, d


cdef inline uint64_t split_mix(uint64_t seed, uint64_t index) noexcept nogil:
    """Output number `index`, from 0, of SplitMix64 seeded with `seed`."""
    cdef uint64_t mixed = seed + (index + 1) * 0x9E3779B97F4A7C15ULL
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9ULL
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBULL
    return mixed ^ (mixed >> 31)


cdef inline void open_stream(Stream* stream, uint64_t seed, uint64_t number) noexcept nogil:
    stream.a = split_mix(seed, 4 * number)
    stream.b = split_mix(seed, 4 * number + 1)
    stream.c = split_mix(seed, 4 * number + 2)
    stream.d = split_mix(seed, 4 * number + 3)


cdef extern from *:
    """
    /* One step, as a macro so that it serves a single stream and lanes of streams alike. */
    #define ROTATE(word, bits) ((word) << (bits) | (word) >> (64 - (bits)))
    #define XOSHIRO_NEXT(s) ({ \
        __typeof__((s)->a) drawn = ROTATE((s)->a + (s)->d, 23) + (s)->a, shifted = (s)->b << 17; \
        (s)->c ^= (s)->a; (s)->d ^= (s)->b; (s)->b ^= (s)->c; (s)->a ^= (s)->d; \
        (s)->c ^= shifted; (s)->d = ROTATE((s)->d, 45); \
        drawn; })
    """
    uint64_t next_word "XOSHIRO_NEXT" (Stream* stream) nogil


cdef inline uint32_t draw_below(Stream* stream, uint32_t bound) noexcept nogil:
    """An unbiased draw from 0 to bound - 1, by Lemire's multiply and reject."""
    cdef uint64_t product
    while True:
        product = (next_word(stream) >> 32) * bound
        if <uint32_t>product >= bound or <uint32_t>product >= (-bound) % bound:
            return product >> 32


cdef inline double draw_fraction(Stream* stream) noexcept nogil:
    """Uniform in [0, 1), in steps of 2^-53."""
    return <double>(next_word(stream) >> 11) / <double>(1ULL << 53)
