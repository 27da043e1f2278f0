# Retrograde analysis: work back from the finished positions, one ply at a time.
#
# A position with a move to a lost one is won; one whose moves all lead to won ones is lost; what
# remains is a draw. cells has a word a position: while undecided, the number of its moves not yet
# known to lose; then LOST or WON, plus its plies. Plies are fewer than positions, and those are
# limited to 2^30, so they cannot overflow.
#
# A front is the positions that one ply decides alike. A small one is listed. A large one is found
# again in the cells, which costs little for each of its positions and keeps the lists small.

from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memset

from pygames._core.common.memory cimport allocate, allocate_zeros, prefetch

cdef extern from *:
    """
    #define LOST 0x80000000u
    #define WON 0xC0000000u
    """
    const uint32_t LOST, WON

cdef extern from "runs.h" nogil:
    uint32_t* decide_run(
        uint32_t* cells, int start, int end, bint children_won, uint32_t verdict, uint32_t* found
    )

cdef enum:
    PARENTS_AT_ONCE = 2048
    LOOK_AHEAD = 64
    PARENTS_BETWEEN_REPORTS = 1 << 22
    POSITIONS_A_LISTED_ONE = 64
    CELLS_A_BLOCK = 64


cdef struct Parents:   # each once for every move that it has to the child
    uint32_t* single
    uint32_t* runs     # the start and the end of each run of adjacent ones
    size_t singles, bounds, count   # how many entries those have, and how many parents in all


cdef struct Source:
    void* graph
    size_t size, most_parents
    void (*add_parents)(void* graph, uint32_t position, Parents* parents) noexcept nogil


cdef struct Front:
    uint32_t* positions   # all of them, unless size is past the room
    size_t size


cdef struct Propagation:
    Source source
    uint32_t* cells
    Parents parents
    size_t room
    Front lost, won, next_lost, next_won
    int64_t decided, unreported


cdef inline Front _new_front(size_t listed, list owner):
    return Front(<uint32_t*>allocate(owner, listed * sizeof(uint32_t)), 0)


cdef inline void finish(Propagation* work, uint32_t position, bint won) noexcept nogil:
    """Mark a position at which the game is over."""
    cdef Front* front = &work.won if won else &work.lost
    work.cells[position] = WON if won else LOST
    front.positions[min(front.size, work.room)] = position
    front.size += 1


cdef inline int _decide_parents(
    Propagation* work, const Front* children, bint children_won, uint32_t verdict, Front* decided,
    object on_progress,
) except -1 nogil:
    """Parents are gathered first and updated without branches, so that cache misses overlap."""
    cdef Source source = work.source
    cdef uint32_t* cells = work.cells
    cdef Parents gathered = work.parents
    cdef const uint32_t* parents = gathered.single
    cdef const uint32_t* run
    cdef uint32_t* first
    cdef uint32_t* found
    cdef uint32_t parent, cell, settled
    cdef size_t index, child = 0
    while child < children.size:
        gathered.singles = gathered.bounds = gathered.count = 0
        while child < children.size and gathered.count < PARENTS_AT_ONCE:
            source.add_parents(source.graph, children.positions[child], &gathered)
            child += 1
        found = first = decided.positions + min(decided.size, work.room)
        for index in range(gathered.bounds // 2):
            run = gathered.runs + 2 * index
            prefetch(cells + run[LOOK_AHEAD // 2])
            prefetch(cells + run[LOOK_AHEAD // 2 + 1])
            found = decide_run(cells, run[0], run[1], children_won, verdict, found)
        for index in range(gathered.singles):
            prefetch(cells + parents[index + LOOK_AHEAD])
            parent = parents[index]
            cell = cells[parent]
            if children_won:
                cell -= cell < LOST
                settled = cell == 0
            else:
                settled = cell < LOST
            cells[parent] = cell ^ ((cell ^ verdict) & -settled)
            found[0] = parent
            found += settled
        decided.size += found - first
        work.unreported += gathered.count + 8
        if work.unreported >= PARENTS_BETWEEN_REPORTS:
            work.unreported = 0
            with gil:
                on_progress(work.decided + child, None)
    work.decided += child
    return 0


cdef inline void _list_again(
    Front* front, const uint32_t* cells, size_t start, size_t stop, uint32_t member
) noexcept nogil:
    """Members come in runs, so most blocks of cells fail one quick test."""
    cdef size_t position, end, count = 0
    cdef uint32_t members
    while start < stop:
        end, members = min(start + CELLS_A_BLOCK, stop), 0
        for position in range(start, end):
            members += cells[position] == member
        if members:
            for position in range(start, end):
                front.positions[count] = position
                count += cells[position] == member
        start = end
    front.size = count


cdef inline int _step(
    Propagation* work, Front* children, bint children_won, uint32_t plies, Front* decided,
    object on_progress,
) except -1 nogil:
    """From the children, with `plies` to go, to the parents that they decide."""
    cdef uint32_t member = (WON if children_won else LOST) + plies
    cdef uint32_t verdict = (LOST if children_won else WON) + plies + 1
    cdef size_t part, size = work.source.size, room = work.room
    decided.size = 0
    if children.size <= room:
        return _decide_parents(work, children, children_won, verdict, decided, on_progress)
    for part in range((size + room - 1) // room):
        _list_again(children, work.cells, part * room, min((part + 1) * room, size), member)
        _decide_parents(work, children, children_won, verdict, decided, on_progress)
    return 0


cdef inline int propagate(
    Source source, uint32_t* cells, int (*begin)(void* graph, Propagation* work) except -1 nogil,
    object on_progress,
) except -1:
    """`begin` counts each position's moves into the cells, and calls `finish` on those over."""
    cdef Propagation work
    cdef uint32_t plies = 0
    cdef size_t batch = PARENTS_AT_ONCE + source.most_parents
    memory = []
    memset(&work, 0, sizeof(work))
    work.source, work.cells, work.room = source, cells, source.size // POSITIONS_A_LISTED_ONE + 1
    cdef size_t listed = work.room + batch  # a batch may overrun the room
    work.parents.single = <uint32_t*>allocate_zeros(memory, (batch + LOOK_AHEAD) * sizeof(uint32_t))
    work.parents.runs = <uint32_t*>allocate_zeros(memory, (batch + LOOK_AHEAD) * sizeof(uint32_t))
    work.lost, work.next_lost = _new_front(listed, memory), _new_front(listed, memory)
    work.won, work.next_won = _new_front(listed, memory), _new_front(listed, memory)
    with nogil:
        begin(source.graph, &work)
        while work.lost.size or work.won.size:
            _step(&work, &work.lost, False, plies, &work.next_won, on_progress)
            _step(&work, &work.won, True, plies, &work.next_lost, on_progress)
            work.lost, work.next_lost = work.next_lost, work.lost
            work.won, work.next_won = work.next_won, work.won
            plies += 1
    on_progress(work.decided, work.decided)
    return 0
