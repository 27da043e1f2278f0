"""A user's game of chance, as plain Python or compiled. `expand` returns the number of moves."""

from libc.stdint cimport int64_t, uint8_t, uintptr_t

from pygames._core.common.memory cimport allocate

from pygames._checks import is_number, shown
from pygames.errors import BadTypeError, BadValueError

cdef double LARGEST = 1e30   # as in user_chance.py

ctypedef int64_t (*Expand)(
    int64_t position, int64_t* children, uint8_t* flags, double* points, double* weights
) noexcept nogil


cdef class Rules:
    def __init__(self, bint has_points):
        self.has_points, self.memory = has_points, []
        self.children = <int64_t*>allocate(self.memory, MAX_MOVES * sizeof(int64_t))
        self.flags = <uint8_t*>allocate(self.memory, MAX_MOVES)
        self.points = <double*>allocate(self.memory, MAX_MOVES * sizeof(double))
        self.weights = <double*>allocate(self.memory, (MAX_MOVES + 1) * sizeof(double))

    cdef int64_t expand(self, int64_t position) except -1 nogil:
        with gil:
            raise TypeError("only a subclass has rules")


cdef class CompiledRules(Rules):
    """The function at `address` returns -1 for any fault, which `explain(position)` then raises."""

    cdef Expand function
    cdef object explain

    def __init__(self, uintptr_t address, bint has_points, explain):
        super().__init__(has_points)
        self.function, self.explain = <Expand>address, explain

    cdef int64_t expand(self, int64_t position) except -1 nogil:
        cdef int64_t count = self.function(
            position, self.children, self.flags, self.points, self.weights
        )
        if count < 0:
            with gil:
                self.explain(position)
                raise BadValueError(f"the rules gave two answers for position {position}")
        return count


cdef inline bint is_within(object number, double least, double most) except -1:
    if type(number) is float:
        return least <= <double>number <= most
    return (type(number) is int or is_number(number)) and least <= number <= most


cdef object pairs(object given, str function, object position):
    try:
        return iter(given)
    except TypeError:
        raise BadTypeError(
            f"{function} must yield tuples, but at {shown(position)} it returns {shown(given)}"
        ) from None


cdef class PlainRules(Rules):
    """Its positions are any hashable objects, which the kernel knows by their numbers."""

    cdef readonly list positions
    cdef readonly dict numbers
    cdef object rolls, moves, outcome

    def __init__(self, start, rolls, moves, outcome):
        super().__init__(True)
        self.positions, self.numbers = [start], {start: 0}
        self.rolls, self.moves, self.outcome = rolls, moves, outcome

    cdef int64_t expand(self, int64_t number) except -1 nogil:
        with gil:
            return self.list_moves(self.positions[number])

    cpdef int64_t list_moves(self, position) except -1:
        try:
            payoff = self.outcome(position)
            if payoff is None:
                return self.list_rolls(position)
        except (BadTypeError, BadValueError):
            raise
        except Exception as error:
            error.add_note(f"The game's rules raised this at position {shown(position)}.")
            raise
        if not is_within(payoff, -LARGEST, LARGEST):
            raise BadValueError(
                f"outcome({shown(position)}) must return None or a number within 1e30 of 0, "
                f"not {shown(payoff)}"
            )
        self.weights[0] = payoff
        return 0

    cdef int64_t list_rolls(self, position) except -1:
        cdef int64_t count = 0, before, rolls = 0, tried = 0
        for pair in pairs(self.rolls(position), "rolls", position):
            if not isinstance(pair, (tuple, list)) or len(pair) != 2:
                raise BadTypeError(
                    f"rolls({shown(position)}) must yield (roll, weight), not {shown(pair)}"
                )
            roll, weight = pair
            if not is_within(weight, 0, 1e300):
                raise BadValueError(
                    f"rolls({shown(position)}) gives the roll {shown(roll)} a weight of "
                    f"{shown(weight)}: it must be a number from 0 to 1e300"
                )
            tried += 1
            if tried > MAX_MOVES:
                raise BadValueError(
                    f"rolls({shown(position)}) yields more than the limit of {MAX_MOVES:,} rolls"
                )
            self.weights[rolls], before = weight, count
            if self.weights[rolls]:
                for move in pairs(self.moves(position, roll), "moves", position):
                    self.list_move(position, roll, move, count)
                    count += 1
                if count == before:
                    raise BadValueError(
                        f"moves({shown(position)}, {shown(roll)}) yields no move: a pass is a move"
                    )
                self.flags[count - 1] |= ENDS_ROLL
                rolls += 1
        if not rolls:
            raise BadValueError(f"rolls({shown(position)}) yields no roll with a weight above 0")
        return count

    cdef int list_move(self, position, roll, move, int64_t place) except -1:
        if place == MAX_MOVES:
            raise BadValueError(
                f"position {shown(position)} has more than the limit of {MAX_MOVES:,} moves"
            )
        cdef Py_ssize_t size = len(move) if isinstance(move, (tuple, list)) else 0
        same_player = move[1] if 2 <= size <= 3 else None
        if same_player is not True and same_player is not False and same_player not in (0, 1):
            raise BadTypeError(
                f"moves({shown(position)}, {shown(roll)}) must yield (next position, same_player) "
                f"or (next position, same_player, points), with True or False in second place, "
                f"not {shown(move)}"
            )
        if size == 3 and not is_within(move[2], -LARGEST, LARGEST):
            raise BadValueError(
                f"moves({shown(position)}, {shown(roll)}) gives {shown(move[2])} points: "
                "they must be a number within 1e30 of 0"
            )
        child = move[0]
        try:
            number = self.numbers.get(child)
        except TypeError:
            raise BadTypeError(
                f"moves({shown(position)}, {shown(roll)}) yields the position {shown(child)}, "
                "which cannot be hashed: use tuples for lists, and frozensets for sets"
            ) from None
        if number is None:
            number = self.numbers[child] = len(self.positions)
            self.positions.append(child)
        self.children[place], self.points[place] = number, move[2] if size == 3 else 0
        self.flags[place] = 0 if same_player else PASSES_TURN
        return 0
