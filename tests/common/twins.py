"""The published random generators, in plain Python."""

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
