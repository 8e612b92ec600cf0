/* Choosing an object's format. Small objects follow SuiteSparse's rules exactly, because programs
 * print and test the format. For large ones, nothing is counted just to make the choice. */
#include "object/object.h"

#include "base/thresholds.h"

/* Past this, SuiteSparse never turns to a bitmap of its own accord. */
#define BITMAP_MAX_AREA ((int64_t)1 << 40)

static bool wants_bitmap(const struct matrix *a, int64_t entries, struct format_policy policy)
{
    if (!(policy.allowed & (HYPERSPARSE | SPARSE)))
        return true;
    if (!(policy.allowed & BITMAP) || matrix_area(a) > BITMAP_MAX_AREA)
        return false;
    if (entries == UNKNOWN)
        return true;
    float limit = policy.bitmap_switch * (float)matrix_area(a);
    if (matrix_is_dense(a))
        return (float)entries > limit / 2;
    return (float)entries > limit;
}

static enum format sparse_format(struct job *job, const struct matrix *a,
                                 struct format_policy policy)
{
    if (a->height <= 1 || !(policy.allowed & HYPERSPARSE))
        return SPARSE;
    if (!(policy.allowed & SPARSE))
        return HYPERSPARSE;
    float limit = (a->format == HYPERSPARSE ? 2.0F : 1.0F) * policy.hyper_switch * (float)a->height;
    if ((float)matrix_filled_rows_at_least(a) > limit)
        return SPARSE;
    int64_t filled = smaller(a->row_count, a->entries);
    if ((float)filled > limit && a->row_count <= EXACT_FORMAT_MAX_SLOTS)
        filled = matrix_row_census(job, a).filled;
    return (float)filled > limit ? SPARSE : HYPERSPARSE;
}

struct matrix matrix_conform(struct job *job, const struct matrix *given,
                             struct format_policy policy)
{
    struct matrix a = *given;
    if (!job_ok(job))
        return a;
    if (a.entries == UNKNOWN && (a.slots <= EXACT_FORMAT_MAX_SLOTS || !(policy.allowed & BITMAP)))
        a.entries = matrix_count(job, &a);
    bool complete = a.entries == matrix_area(&a) && a.entries > 0;
    if (complete && policy.allowed & FULL)
        return matrix_as(job, &a, FULL);
    /* Asking for full alone means bitmap until every entry is there. */
    if (policy.allowed & FULL)
        policy.allowed |= BITMAP;
    if (wants_bitmap(&a, a.entries, policy))
        return matrix_as(job, &a, BITMAP);

    size_t scope = job_enter(job);
    a = matrix_as_sparse(job, &a);
    enum format format = sparse_format(job, &a, policy);
    bool exact = a.row_count > 0 && a.row_count <= EXACT_FORMAT_MAX_SLOTS;
    if (format != a.format ||
        (format == HYPERSPARSE && exact && matrix_row_census(job, &a).filled < a.row_count))
        a = matrix_as(job, &a, format);
    return matrix_leave(job, scope, a);
}

bool matrix_surely_conforms(const struct matrix *a, struct format_policy policy)
{
    bool is_complete = a->entries == matrix_area(a);
    if (!(policy.allowed & (int)a->format) || (is_complete && a->format != FULL))
        return false;
    if (policy.allowed & FULL)
        policy.allowed |= BITMAP;
    if (matrix_is_dense(a))
        return a->format == FULL || wants_bitmap(a, a->entries, policy);
    if (a->format != SPARSE || wants_bitmap(a, a->entries, policy))
        return false;
    int64_t filled = a->row_count > EXACT_FORMAT_MAX_SLOTS ? smaller(a->row_count, a->entries)
                                                           : matrix_filled_rows_at_least(a);
    return a->height <= 1 || (float)filled > policy.hyper_switch * (float)a->height;
}
