/* Which phase of the frontier loop comes next. One thread of each block works that out, from the
 * tally of the phase that has just ended. */
#ifndef CUDA_MULTIPLY_FRONTIER_PLAN_CUH
#define CUDA_MULTIPLY_FRONTIER_PLAN_CUH

#include "cuda/multiply/frontier_lists.cuh"

/* A step pulls once the frontier has over a fourteenth of the entries not yet seen (Beamer,
 * Asanovic and Patterson, 2012), and enough more to pay for a look at every vertex. */
enum { PULL_GAIN = 14, VERTICES_PER_PUSHED_ENTRY = 4 };

/* Entries and waiting vertices: a few blocks take over after some small steps, and hand back a
 * large one. */
enum { SMALL_STEP = 1 << 15, LARGE_STEP = 1 << 17, SMALL_STEPS_IN_A_ROW = 16 };

template <typename To, typename From> GB_INLINE void copy_bits(To *to, const From *from)
{
    uint64_t bits = 0;
    memcpy(&bits, from, min(sizeof bits, sizeof *from));
    memcpy(to, &bits, min(sizeof bits, sizeof *to));
}

/* These take values of the monoid's type in the low bytes of a word. */
GB_INLINE uint64_t identity_word(const struct operands *on)
{
    uint64_t word;
    GB_DECLARE(z, identity);
    GB_IDENTITY(identity);
    copy_bits(&word, identity);
    return word;
}

GB_INLINE uint64_t added_words(const struct operands *on, uint64_t left, uint64_t right)
{
    GB_DECLARE_MANY(z, terms, 3);
    copy_bits(&terms[0], &left);
    copy_bits(&terms[1], &right);
    GB_ADD_INTO(&terms[2], &terms[0], &terms[1]);
    copy_bits(&left, &terms[2]);
    return left;
}

GB_INLINE uint64_t multiplied_words(const struct operands *on, uint64_t left, uint64_t right)
{
    GB_DECLARE(x, x);
    GB_DECLARE(y, y);
    GB_DECLARE(z, z);
    copy_bits(x, &left);
    copy_bits(y, &right);
    GB_MULT(z, x, y, 0, 0, 0);
    copy_bits(&left, z);
    return left;
}

GB_INLINE void open_bucket(const struct operands *on, const struct frontier_arguments *k,
                           struct frontier_progress *now, uint64_t best)
{
    uint64_t stride = k->stride;
    now->bucket = next_bucket(now->bucket, now->waiting);
    for (int n = 0; n < now->bucket.doublings; n++)
        stride = multiplied_words(on, stride, stride);
    now->horizon = multiplied_words(on, best, stride);
    if (k->has_limit)
        now->horizon = added_words(on, now->horizon, k->limit);
    now->has_horizon = now->is_bucket_open = true;
}

GB_INLINE void take_list(struct frontier_progress *now, struct frontier_tally tally)
{
    now->list = !now->list;
    now->pieces = pieces_in(tally.counts);
    now->entries = (int64_t)(tally.counts >> (ARRIVAL_BITS + PIECE_COUNT_BITS)) * LOT_ENTRIES;
    now->unseen_entries = most_of(0, now->unseen_entries - now->entries);
}

GB_INLINE int after_masked_phase(const struct operands *on, const struct frontier_arguments *k,
                                 struct frontier_progress *now, struct frontier_tally tally)
{
    take_list(now, tally);
    if (now->entries == 0 || now->step == k->most_steps)
        return PHASE_FINISH;
    int64_t pull_cost = now->unseen_entries / PULL_GAIN + on->c.slots / VERTICES_PER_PUSHED_ENTRY;
    return k->pulled_starts && now->entries > pull_cost ? PHASE_PULL : PHASE_PUSH;
}

/* A choice that takes nothing ends its bucket. If that was new, nothing is within the limit. */
GB_INLINE int after_accumulating_phase(const struct operands *on,
                                       const struct frontier_arguments *k,
                                       struct frontier_progress *now, struct frontier_tally tally)
{
    if (now->phase != PHASE_CHOOSE) {
        now->waiting += (int64_t)tally.piled;
        return now->waiting == 0 || now->step == k->most_steps ? PHASE_FINISH : PHASE_CHOOSE;
    }
    bool took_any = (int64_t)tally.piled < now->waiting;
    take_list(now, tally);
    now->pile = !now->pile;
    now->waiting = (int64_t)tally.piled;
    if (took_any) {
        now->bucket.steps++;
        now->bucket.offers += now->entries;
        return PHASE_PUSH;
    }
    if (!k->has_stride || (now->is_bucket_open && now->bucket.steps == 0))
        return PHASE_FINISH;
    open_bucket(on, k, now, tally.best);
    return PHASE_CHOOSE;
}

GB_INLINE void advance(const struct operands *on, const struct frontier_arguments *k,
                       struct frontier_progress *now, struct frontier_tally tally)
{
    bool was_a_step = now->phase == PHASE_PUSH || now->phase == PHASE_PULL;
    now->step += was_a_step;
    if (now->phase < PHASE_SEED)
        now->phase++;
    else
        now->phase = ACCUMULATES ? after_accumulating_phase(on, k, now, tally)
                                 : after_masked_phase(on, k, now, tally);
    int64_t work = now->entries + now->waiting;
    now->small_steps = work < SMALL_STEP ? now->small_steps + was_a_step : 0;
    if (work > LARGE_STEP || now->phase >= PHASE_PULL)
        now->is_narrow = false;
    else if (now->small_steps >= SMALL_STEPS_IN_A_ROW)
        now->is_narrow = true;
}

#endif
