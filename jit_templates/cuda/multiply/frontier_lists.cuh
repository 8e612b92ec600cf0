/* How the frontier loop lists vertices. A warp gathers them in a basket, and takes its places in a
 * list once for every 32, since all warps' atomics on the list's length queue up. */
#ifndef CUDA_MULTIPLY_FRONTIER_LISTS_CUH
#define CUDA_MULTIPLY_FRONTIER_LISTS_CUH

#include "cuda/block.cuh"

#include "common/multiply/frontier.h"

constexpr bool ACCUMULATES = GB_CONSTANT(FRONTIER_ACCUMULATES);
constexpr int NO_VERTEX = -1;
#define NO_SLOTS (::span{0, 0})

/* What every function of a phase needs. */
struct loop {
    const struct operands *on;
    const struct frontier_arguments *k;
    const struct frontier_progress *now;
    struct frontier_tally *tally;
};

/* Neighbouring warps are in different blocks, so that a short list is spread over them all. */
GB_INLINE int64_t warp_number()
{
    return (int64_t)GB_WARP * gridDim.x + blockIdx.x;
}

GB_INLINE int64_t warp_count()
{
    return (int64_t)gridDim.x * (FRONTIER_THREADS / GB_LANES);
}

/* Items 0 .. count - 1. All of a warp's lanes go round together, so some may be past the end. */
#define EACH_IN_GRID(item, count)                                                     \
    for (int64_t item = warp_number() * GB_LANES + GB_LANE; item - GB_LANE < (count); \
         item += warp_count() * GB_LANES)

GB_INLINE int64_t pieces_in(uint64_t counts)
{
    return (int64_t)(counts >> ARRIVAL_BITS) % (1 << PIECE_COUNT_BITS);
}

/* Adds `amount`, which is the first lane's, and gives every lane the counter from before. */
GB_INLINE uint64_t take_places(uint64_t *counter, uint64_t amount)
{
    int64_t before = GB_LANE == 0 ? atomic_increase((int64_t *)counter, (int64_t)amount) : 0;
    return (uint64_t)__shfl_sync(GB_ALL_LANES, before, 0);
}

GB_INLINE void write_piece(struct loop loop, int64_t place, int row, struct span span, int piece)
{
    int64_t most = PIECE_ROUNDS << loop.k->team_bits;
    int64_t begin = span.begin + piece * most;
    loop.k->lists[!loop.now->list][place + piece] = {begin, (int)least_of(most, span.end - begin),
                                                     row};
    if (ACCUMULATES) /* the value may change again before it is offered */
        GB_COPY(GB_AT(z, loop.k->piece_values, place + piece), GB_AT(z, loop.on->c.values, row));
}

/* Puts each lane's row, if it has one, in the next frontier. The whole warp writes out a long one.
 */
GB_INLINE void list_rows(struct loop loop, int row)
{
    struct span span = row == NO_VERTEX ? NO_SLOTS : stored_row(&loop.on->b, row);
    uint32_t length = (uint32_t)(span.end - span.begin);
    int pieces = length ? (int)((length - 1) / PIECE_ROUNDS >> loop.k->team_bits) + 1 : 0;
    if (pieces && loop.now->is_narrow)
        GB_PREFETCH((const uint32_t *)loop.on->b.columns + span.begin);
    int through = warp_scan(pieces);
    uint64_t lots = (uint64_t)(lanes_total(length) + LOT_ENTRIES - 1) / LOT_ENTRIES;
    uint64_t counts =
        lots << PIECE_COUNT_BITS | (uint32_t)__shfl_sync(GB_ALL_LANES, through, GB_LANES - 1);
    int64_t place =
        pieces_in(take_places(&loop.tally->counts, counts << ARRIVAL_BITS)) + through - pieces;
    bool is_long = pieces > 4;
    for (int piece = 0; piece < pieces && !is_long; piece++)
        write_piece(loop, place, row, span, piece);
    for (uint32_t rest = __ballot_sync(GB_ALL_LANES, is_long); rest; rest &= rest - 1) {
        struct {
            int64_t place;
            struct span span;
            int row;
            int pieces;
        } own = {place, span, row, pieces}, theirs;
        GB_SHUFFLE(&theirs, &own, lowest_bit(rest));
        for (int piece = GB_LANE; piece < theirs.pieces; piece += GB_LANES)
            write_piece(loop, theirs.place, theirs.row, theirs.span, piece);
    }
}

/* A choice makes a new pile, and every other phase adds to the one that there is. */
GB_INLINE void pile_vertices(struct loop loop, int vertex)
{
    const struct frontier_progress *now = loop.now;
    int32_t *pile = now->phase == PHASE_CHOOSE ? loop.k->piles[!now->pile]
                                               : loop.k->piles[now->pile] + now->waiting;
    uint32_t holders = __ballot_sync(GB_ALL_LANES, vertex != NO_VERTEX);
    uint64_t first = take_places(&loop.tally->piled, (uint64_t)count_bits(holders));
    if (vertex != NO_VERTEX)
        pile[first + GB_LANE] = vertex;
}

/* All of a warp's lanes call its functions together. */
template <bool FOR_PILE> struct basket {
    int count = 0;

    static __device__ int *vertices()
    {
        __shared__ int of_warps[MOST_WARPS][2 * GB_LANES];
        return of_warps[GB_WARP];
    }

    __device__ void empty(struct loop loop)
    {
        int taken = min(count, GB_LANES);
        if (taken == 0)
            return;
        count -= taken;
        __syncwarp();
        int vertex = GB_LANE < taken ? vertices()[count + GB_LANE] : NO_VERTEX;
        __syncwarp();
        FOR_PILE ? pile_vertices(loop, vertex) : list_rows(loop, vertex);
    }

    __device__ void put(struct loop loop, int64_t vertex, bool is_wanted)
    {
        uint32_t holders = __ballot_sync(GB_ALL_LANES, is_wanted);
        if (is_wanted)
            vertices()[count + count_bits(holders & ((1U << GB_LANE) - 1))] = (int)vertex;
        count += count_bits(holders);
        if (count >= GB_LANES)
            empty(loop);
    }
};

#endif
