from pygames import sicherman


def test_a_die_that_repeats_every_face_can_lose_sides():
    assert sicherman.relabel([[1, 1, 2, 2]], sides=[2]) == [((1, 2),)]
