/* Keeping some of a matrix's entries. */
#include "common/structure/filter.h"

#include "launch/launch.h"
#include "matrix/matrix.h"

static int64_t words_for(int64_t count)
{
    return count / 32 + 1;
}

struct marking marking_new(struct job *job, int64_t count)
{
    int64_t words = words_for(count);
    struct marking marking = {.count = count};
    /* No kernel runs over an empty list. */
    marking.words =
        count ? job_new(job, words, sizeof(uint32_t)) : job_filled(job, words, sizeof(uint32_t), 0);
    marking.ranks = count ? job_new(job, words + 1, sizeof(int64_t))
                          : job_filled(job, words + 1, sizeof(int64_t), 0);
    marking.marks = (struct marks){job_write(job, marking.words), job_write(job, marking.ranks)};
    return marking;
}

void marking_rank(struct job *job, const struct marking *marking)
{
    job_scan(job, marking->ranks, words_for(marking->count));
}

int64_t marking_total(struct job *job, const struct marking *marking)
{
    return marking->count ? job_scan_total(job, marking->ranks, words_for(marking->count)) : 0;
}

struct matrix matrix_compact(struct job *job, const struct matrix *a, const struct marking *kept)
{
    int64_t entries = marking_total(job, kept);
    bool all = entries == a->slots;
    if (all && !matrix_is_dense(a)) {
        struct matrix same = *a;
        same.entries = entries;
        return same;
    }
    struct matrix c = matrix_new_sparse(job, *a, a);
    matrix_allocate_entries(job, &c, entries);
    struct kernel kernel = {.a = a, .c = &c, .work = a->slots};
    LAUNCH(job, compact_starts, &kernel, a->row_count + 1, kept->marks);
    LAUNCH(job, compact_entries, &kernel, entries ? a->slots : 0, kept->marks);
    return c;
}

/* Under a sparse mask, a full iso matrix is the mask's pattern: no need to visit all its slots. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static struct matrix iso_under_mask(struct job *job, const struct matrix *a,
                                    const struct mask *mask)
{
    struct matrix pattern = matrix_pattern(&mask->matrix);
    if (mask->matrix.type)
        pattern = matrix_masked(job, &pattern, mask);
    return a->type ? matrix_with_value(&pattern, a) : pattern;
}

/* NOLINTNEXTLINE(misc-no-recursion): once, for a sparse pattern */
struct matrix matrix_masked(struct job *job, const struct matrix *a, const struct mask *mask)
{
    if (!matrix_is_dense(a) && (!mask || a->slots == 0))
        return *a;
    if (a->slots == 0)
        return matrix_empty(job, *a);
    size_t scope = job_enter(job);
    if (a->format == FULL && (a->iso || !a->type) && mask && !mask->complemented &&
        !matrix_is_dense(&mask->matrix))
        return matrix_leave(job, scope, iso_under_mask(job, a, mask));
    struct matrix pattern = matrix_pattern(a);
    struct marking kept = marking_new(job, a->slots);
    LAUNCH(job, mark_entries, (&(struct kernel){.a = &pattern, .mask = mask}), a->slots,
           kept.marks);
    return matrix_leave(job, scope, matrix_compact(job, a, &kept));
}

struct matrix matrix_select(struct job *job, const struct matrix *a, struct turned_op op,
                            const struct matrix *scalar)
{
    if (a->slots == 0)
        return matrix_empty(job, *a);
    size_t scope = job_enter(job);
    struct matrix input = matrix_as_input(job, a, op.op->x, op.op->reads_x);
    struct matrix second = matrix_as_input(job, scalar, op.op->y, op.op->reads_y);
    struct matrix verdicts = matrix_shape(&built_in_types[TYPE_BOOL], 0, 0);
    struct marking kept = marking_new(job, a->slots);
    struct kernel kernel = {.a = &input, .b = &second, .c = &verdicts, .op = op};
    LAUNCH(job, mark_selected, &kernel, a->slots, kept.marks);
    return matrix_leave(job, scope, matrix_compact(job, a, &kept));
}

struct matrix matrix_select_as_bitmap(struct job *job, const struct matrix *a, struct turned_op op,
                                      const struct matrix *scalar)
{
    struct matrix input = matrix_as_input(job, a, op.op->x, op.op->reads_x);
    struct matrix second = matrix_as_input(job, scalar, op.op->y, op.op->reads_y);
    struct matrix verdicts = matrix_shape(&built_in_types[TYPE_BOOL], 0, 0);
    struct matrix c = *a;
    c.format = BITMAP;
    c.entries = UNKNOWN;
    c.present = verdicts.present = job_new(job, a->slots, 1);
    struct kernel kernel = {.a = &input, .b = &second, .c = &verdicts, .op = op};
    LAUNCH_PLAIN(job, flag_selected, &kernel, a->slots);
    return c;
}
