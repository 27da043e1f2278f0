"""The published random generators, in plain Python."""

import math
from itertools import count, islice

MASK = 2**64 - 1


def split_mix(seed):
    for index in count(1):
        mixed = (seed + index * 0x9E3779B97F4A7C15) & MASK
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & MASK
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & MASK
        yield mixed ^ mixed >> 31


def xoshiro(a, b, c, d):
    def rotate(word, bits):
        return (word << bits | word >> 64 - bits) & MASK

    while True:
        yield (rotate((a + d) & MASK, 23) + a) & MASK
        a, b, c, d = a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17 & MASK), rotate(b ^ d, 45)


def stream(seed, number):
    return xoshiro(*islice(split_mix(seed), 4 * number, 4 * number + 4))


def draw_below(words, bound):
    for word in words:
        draw, rest = divmod((word >> 32) * bound, 2**32)
        if rest >= 2**32 % bound:
            return draw
    raise AssertionError("a stream never ends")


def draw_fraction(words):
    return (next(words) >> 11) / 2**53


def _ziggurat(edge=3.442619855899, area=9.91256303526217e-3):
    widths = [area / math.exp(-(edge**2) / 2), edge]
    while len(widths) < 128:
        widths.append(
            math.sqrt(-2 * math.log(math.exp(-(widths[-1] ** 2) / 2) + area / widths[-1]))
        )
    return [*widths, 0]


WIDTHS = _ziggurat()


def draw_normal(words):
    while True:
        word = next(words)
        layer = word % 128
        draw = ((word - (word >> 63 << 64)) >> 11) / 2**52 * WIDTHS[layer]
        if abs(draw) < WIDTHS[layer + 1]:
            return draw
        while layer == 0:
            excess = -math.log(1 - draw_fraction(words)) / WIDTHS[1]
            if excess**2 < -2 * math.log(1 - draw_fraction(words)):
                return math.copysign(WIDTHS[1] + excess, draw)
        low, high = (math.exp(-(width**2) / 2) for width in WIDTHS[layer : layer + 2])
        if low + draw_fraction(words) * (high - low) < math.exp(-(draw**2) / 2):
            return draw
