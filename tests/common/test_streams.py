from itertools import islice

from tests.common import twins


def test_generator_twins_give_the_published_outputs():
    assert list(islice(twins.xoshiro(1, 2, 3, 4), 5)) == [
        41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205
    ]  # fmt: skip
    assert list(islice(twins.split_mix(1234567), 3)) == [
        6457827717110365317, 3203168211198807973, 9817491932198370423
    ]  # fmt: skip
