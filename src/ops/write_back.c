/* The last step of every operation: C<M, replace> = accum(C, T). */
#include "base/thresholds.h"
#include "common/elementwise/update.h"
#include "launch/launch.h"
#include "matrix/matrix.h"
#include "ops/ops.h"
#include "ops/parts.h"
#include "ops/small_updates.h"

enum {
    EARNED_BITMAP_GROWTH = 2, /* times the bytes, for an object that small updates make a bitmap */
    EARNED_VECTOR_GROWTH = 256,     /* and for a vector, or a few, as a search fills them */
    EARNED_VECTOR_BYTES = 64 << 20, /* up to this size */
};

static struct mask opposite(const struct mask *mask)
{
    return (struct mask){mask->matrix, !mask->complemented};
}

/* Under a mask with few entries, those are looked up, and the rest of T is never visited. */
static struct matrix allowed_part(struct job *job, const struct matrix *t, const struct mask *mask)
{
    if (!mask_is_narrower(mask, t->slots) || (t->format == FULL && t->iso))
        return matrix_masked(job, t, mask);
    struct region all = region_all(t);
    struct matrix where = matrix_pattern(&mask->matrix);
    if (mask->matrix.type)
        where = matrix_masked(job, &where, mask);
    return matrix_extract_at(job, t, &all, &where);
}

/* The result is the union of what stays of C with what the mask lets through of T. */
struct matrix matrix_written(struct job *job, const struct matrix *c, const struct matrix *t,
                             struct write write)
{
    size_t scope = job_enter(job);
    struct matrix arriving =
        write.mask && !write.mask_applied ? allowed_part(job, t, write.mask) : *t;
    if (!write.accum.op && (!write.mask || write.replace))
        return matrix_leave(job, scope, matrix_cast(job, &arriving, c->type));
    struct matrix staying = *c;
    if (write.mask && !write.accum.op) {
        struct mask outside = opposite(write.mask);
        staying = matrix_masked(job, c, &outside);
    } else if (write.mask && write.replace) {
        staying = matrix_masked(job, c, write.mask);
    }
    return matrix_leave(job, scope, matrix_union(job, &staying, &arriving, write.accum, c->type));
}

static bool shares_dense_buffers(const struct matrix *c, const struct matrix *other)
{
    return (c->present && other->present == c->present) || other->values == c->values;
}

/* A position's new value depends only on that position, so T and the mask may even be C itself.
 * They may not be other arrangements of its buffers. */
static bool can_update_in_place(const struct matrix *c, const struct matrix *t, struct write write)
{
    if (!matrix_is_dense(c) || c->slots == INT64_MAX || !(write.accum.op || write.mask))
        return false;
    if ((!write.accum.op && write.replace) ||
        (c->iso && c->format == FULL && t->iso && !write.mask))
        return false;
    const struct matrix *mask = write.mask ? &write.mask->matrix : t;
    return (matrix_is_dense(t) || !shares_dense_buffers(c, t)) &&
           (matrix_is_dense(mask) || !shares_dense_buffers(c, mask));
}

/* C with buffers that this job alone may write, and able to hold whatever the write can leave. */
static struct matrix writable(struct job *job, const struct matrix *given, const struct matrix *t,
                              struct write write)
{
    bool keeps_value = !write.accum.op && matrix_same_iso(given, t);
    bool erases = (write.mask && write.replace) || (!write.accum.op && t->format != FULL);
    struct matrix c = keeps_value ? *given : matrix_expand_iso(job, given);
    if (erases)
        c = matrix_as(job, &c, BITMAP);
    c.present = job_unshared(job, c.present);
    if (!c.iso)
        c.values = job_unshared(job, c.values);
    return c;
}

static void update_in_place(struct job *job, struct object *output, const struct matrix *given,
                            struct write write)
{
    struct matrix t =
        given->iso ? matrix_cast(job, given, write.accum.op ? given->type : output->stored.type)
                   : *given;
    struct matrix c = writable(job, &output->stored, &t, write);
    struct matrix target = c.iso ? matrix_pattern(&c) : c;
    struct matrix source = c.iso ? matrix_pattern(&t) : t;
    struct kernel kernel = {.a = &target,
                            .b = &source,
                            .c = &target,
                            .mask = write.mask,
                            .op = write.accum,
                            .casts = !c.iso,
                            .is_in_place = true};
    struct update_arguments k = {true, write.accum.op != NULL, write.mask && write.replace};
    const struct matrix *mask = write.mask ? &write.mask->matrix : NULL;
    bool by_entries = k.keep_alone && !k.replace && !matrix_is_dense(&t);
    bool by_mask = mask && !k.replace && !write.mask->complemented && !matrix_is_dense(mask);
    bool allows_every_gap = !mask || (write.masks_itself && write.mask->complemented &&
                                      !k.replace && mask->present == output->stored.present);
    job_write(job, c.present);
    job_write(job, target.values);
    if (by_entries && (!by_mask || t.slots <= mask->slots))
        LAUNCH(job, update_at_entries, &kernel, t.slots, k);
    else if (by_mask)
        LAUNCH(job, update_at_mask, &kernel, mask->slots, k);
    else
        LAUNCH(job, update_everywhere, &kernel, c.slots, k);
    if (!job_ok(job))
        return;

    if (c.format == BITMAP)
        c.entries = t.format == FULL && allows_every_gap ? c.slots : UNKNOWN;
    object_commit(job, output, &c);
    /* The call has taken effect, so failing to reach a better format is no failure, unless the GPU
     * took the effect with it. */
    if (!job_ok(job) && !matrix_is_lost(&c)) {
        job->status = GrB_SUCCESS;
        object_adopt(job, output, &c);
    }
}

/* On the GPU a union takes no longer than finding the slots. */
bool overwrite_in_place(struct job *job, struct object *output, const struct matrix *t,
                        struct turned_op accum)
{
    const struct matrix *stored = &output->stored;
    if (job->side == DEVICE || matrix_is_dense(stored) || matrix_is_dense(t) || stored->iso ||
        output->loan || t->slots > stored->slots || stored->slots <= EXACT_FORMAT_MAX_SLOTS ||
        (accum.op && accum.op->positional))
        return false;
    struct matrix patterns[] = {matrix_pattern(stored), matrix_pattern(t)};
    uint8_t is_missing = false;
    struct overwrite_slots k = {host_array(job, t->slots, sizeof *k.slots), &is_missing};
    LAUNCH(job, find_slots, (&(struct kernel){.a = &patterns[0], .b = &patterns[1]}), t->slots, k);
    if (is_missing)
        return false;
    struct matrix c = *stored;
    c.values = job_unshared(job, c.values);
    struct matrix lists[] = {matrix_value_list(&c), matrix_value_list(t)};
    struct kernel kernel = {.a = &lists[0],
                            .b = &lists[1],
                            .c = &lists[0],
                            .op = accum,
                            .casts = true,
                            .is_in_place = true};
    job_write(job, c.values);
    LAUNCH(job, update_slots, &kernel, t->slots, k);
    object_adopt(job, output, &c);
    return true;
}

static bool can_afford_bitmap(const struct matrix *c)
{
    int64_t size = (int64_t)c->type->size;
    int64_t bitmap_bytes = saturating_product(matrix_area(c), 1 + size);
    int64_t sparse_bytes = c->slots * ((int64_t)sizeof(uint32_t) + size);
    bool is_vector =
        smaller(c->height, c->width) <= FEW_ROWS && bitmap_bytes <= EARNED_VECTOR_BYTES;
    return bitmap_bytes / (is_vector ? EARNED_VECTOR_GROWTH : EARNED_BITMAP_GROWTH) <= sparse_bytes;
}

/* A switch of 1 is how a program says never. */
bool will_earn_bitmap(const struct object *output)
{
    return output->policy.allowed & BITMAP && output->policy.bitmap_switch < 1 &&
           matrix_area(&output->stored) > EXACT_FORMAT_MAX_SLOTS &&
           can_afford_bitmap(&output->stored);
}

/* Commits `c`, which is the sparse output with `arriving` entries merged in. If such updates keep
 * rewriting many entries for the sake of few, the output becomes a bitmap, which takes them in
 * place. */
static void commit_update(struct job *job, struct object *output, const struct matrix *c,
                          int64_t arriving)
{
    int64_t kept = output->stored.slots;
    bool is_small = !matrix_is_dense(&output->stored) && arriving < kept / ENTRIES_PER_SEARCH;
    int64_t rewritten = output->entries_rewritten + (is_small ? kept : 0);
    object_commit(job, output, c);
    if (!job_ok(job))
        return;
    bool turns = is_small && !matrix_is_dense(&output->stored) && rewritten >= matrix_area(c) &&
                 will_earn_bitmap(output);
    output->entries_rewritten = turns ? 0 : rewritten;
    if (!turns)
        return;
    /* Uncounted, it keeps that format. The call has taken effect, so a failure here is none. */
    struct matrix bitmap = matrix_as(job, &output->stored, BITMAP);
    bitmap.entries = UNKNOWN;
    object_adopt(job, output, &bitmap);
    job->status = GrB_SUCCESS;
}

void merge_into_sparse(struct job *job, struct object *output, const struct matrix *t,
                       struct turned_op accum)
{
    if (overwrite_in_place(job, output, t, accum))
        return;
    struct matrix c = matrix_union(job, &output->stored, t, accum, output->stored.type);
    commit_update(job, output, &c, t->slots);
}

/* With no accumulator, all that the mask allows is erased first. */
static void write_small_update(struct job *job, struct object *output, const struct matrix *t,
                               struct write write)
{
    struct matrix arriving =
        write.mask && !write.mask_applied ? allowed_part(job, t, write.mask) : *t;
    struct matrix erased = {0};
    arriving = matrix_as_sparse(job, &arriving);
    if (!write.accum.op && write.mask) {
        erased = matrix_pattern(&write.mask->matrix);
        erased = matrix_masked(job, &erased, write.mask);
    }
    write_to_delta(job, output, &erased, &arriving, write.accum);
}

void write_back(struct job *job, struct object *output, const struct matrix *t, struct write write)
{
    if (!job_ok(job))
        return;
    if (write.is_small_update) {
        write_small_update(job, output, t, write);
        return;
    }
    if (can_update_in_place(&output->stored, t, write)) {
        update_in_place(job, output, t, write);
        return;
    }
    /* Nothing is erased where there is an accumulator, or T has all that the mask could allow. */
    struct matrix arriving = *t;
    if (!write.replace && (write.accum.op || (write.mask && t->format == FULL)) &&
        !matrix_is_dense(&output->stored) && (write.mask || !matrix_is_dense(t))) {
        if (write.mask && !write.mask_applied)
            arriving = allowed_part(job, t, write.mask);
        merge_into_sparse(job, output, &arriving, write.accum);
        return;
    }
    struct matrix c = matrix_written(job, &output->stored, t, write);
    if (!write.replace && (write.accum.op || write.mask))
        commit_update(job, output, &c,
                      write.mask ? smaller(t->slots, write.mask->matrix.slots) : t->slots);
    else
        object_commit(job, output, &c);
}
