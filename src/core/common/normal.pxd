# Normal draws, and the logarithm that they need. C's own logarithm rounds differently from one
# platform to the next, and what a seed draws must not.
#
# The method is the ziggurat of Marsaglia and Tsang (2000): LAYERS boxes of equal area cover the
# half of the bell curve, and a point in one of them is nearly always under it.

from libc.math cimport fabs, frexp, sqrt
from libc.stdint cimport int64_t, uint64_t

from pygames._core.common.streams cimport Stream, draw_fraction, next_word

cdef enum:
    LAYERS = 128


cdef struct Ziggurat:
    double widths[LAYERS + 1]    # of each box, from the base up; the base's includes the tail
    double heights[LAYERS + 1]   # exp(-width^2 / 2)


cdef inline double logarithm(double number) noexcept nogil:
    """Of a positive number: 2 atanh((m - 1) / (m + 1)) for its mantissa m, as a series."""
    cdef int power, term
    cdef double mantissa = frexp(number, &power), series = 0
    if mantissa < 0.75:
        mantissa, power = 2 * mantissa, power - 1
    cdef double ratio = (mantissa - 1) / (mantissa + 1)
    for term in range(23, 0, -2):  # the ratio is at most 1/5, and 5^-24 is below rounding
        series = series * (ratio * ratio) + 1.0 / term
    return 2 * ratio * series + power * 0.6931471805599453


cdef inline void build_ziggurat(Ziggurat* boxes) noexcept nogil:
    cdef double area = 9.91256303526217e-3   # the paper's figures for 128 layers
    cdef int layer
    boxes.widths[1], boxes.heights[1] = 3.442619855899, 0.002669629083880923
    boxes.widths[0], boxes.heights[0] = area / boxes.heights[1], 0
    for layer in range(2, LAYERS):
        boxes.heights[layer] = boxes.heights[layer - 1] + area / boxes.widths[layer - 1]
        boxes.widths[layer] = sqrt(-2 * logarithm(boxes.heights[layer]))
    boxes.widths[LAYERS], boxes.heights[LAYERS] = 0, 1


cdef inline double _beyond(double edge, Stream* stream) noexcept nogil:
    cdef double excess
    while True:
        excess = -logarithm(1 - draw_fraction(stream)) / edge
        if excess * excess < -2 * logarithm(1 - draw_fraction(stream)):
            return edge + excess


cdef inline double draw_normal(const Ziggurat* boxes, Stream* stream) noexcept nogil:
    cdef uint64_t word
    cdef double draw, rise
    cdef size_t layer
    while True:
        word = next_word(stream)
        layer = word % LAYERS
        draw = <double>(<int64_t>word >> 11) * (1 / <double>(1LL << 52)) * boxes.widths[layer]
        if fabs(draw) < boxes.widths[layer + 1]:
            return draw
        if layer == 0:
            return _beyond(boxes.widths[1], stream) * (1 if draw > 0 else -1)
        rise = draw_fraction(stream) * (boxes.heights[layer + 1] - boxes.heights[layer])
        if draw * draw < -2 * logarithm(boxes.heights[layer] + rise):
            return draw
