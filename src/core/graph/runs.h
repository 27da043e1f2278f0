/* One step of retrograde.pxd for a run of adjacent parents, a vector of cells at a time. */
#include "lanes.h"

#define CELLS (2 * LANES)
typedef int32_t cell_block __attribute__((vector_size(4 * CELLS), aligned(4), may_alias));

/* Lists at `found` those that it decides, and returns the list's new end. It rewrites whole blocks,
 * so the cells must be followed by a spare one. As signed numbers, decided cells are negative. */
PRIMITIVE uint32_t* decide_run(
    uint32_t* cells, int32_t start, int32_t end, int children_won, int32_t verdict, uint32_t* found
) {
    cell_block places;
    for (int index = 0; index < CELLS; index++) places[index] = index;
    for (int32_t first = start & -CELLS; first < end; first += CELLS) {
        cell_block block = *(cell_block*)(cells + first), at = places + first;
        cell_block settled = (block > -1) & (at > start - 1) & (at < end);
        if (children_won) {
            block += settled;
            settled &= block == 0;
        }
        *(cell_block*)(cells + first) = (block & ~settled) | (verdict & settled);
#ifdef X86
        int bits = X86(movemask_ps)(X86(castpd_ps)((reals)settled));
#elif defined(NEON)
        int bits = vaddvq_s32(settled & (cell_block){1, 2, 4, 8});
#else
        int bits = 0;
        for (int index = 0; index < CELLS; index++) bits |= settled[index] & 1 << index;
#endif
        for (; bits; bits &= bits - 1) *found++ = first + __builtin_ctz(bits);
    }
    return found;
}
