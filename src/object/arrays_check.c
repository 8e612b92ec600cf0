/* The full check of arrays that are not trusted: after it, no kernel can be led astray by them. */
#include "object/arrays.h"

#include "common/structure/arrays.h"
#include "launch/launch.h"
#include "matrix/matrix.h"

struct checker {
    struct job *job;
    struct buffer *findings;
    struct check_arguments arguments;
    int64_t count;
    int64_t flaws[FLAW_KINDS];
};

static void run_check(struct checker *checker, const struct step *step, int64_t count)
{
    struct job *job = checker->job;
    checker->count = count;
    checker->arguments.flaws = job_write(job, checker->findings);
    LAUNCH(job, *step, &(struct kernel){0}, count, checker->arguments);
    job_fetch(job, checker->flaws, checker->findings, 0, sizeof checker->flaws);
}

static void refuse(const struct checker *checker, int flaw, GrB_Info code, const char *array,
                   const char *complaint)
{
    if (checker->flaws[flaw])
        job_fail(checker->job, code, "item %lld of the %s %s",
                 (long long)(checker->count - checker->flaws[flaw]), array, complaint);
}

static void check_sparse(struct checker *checker, const struct matrix *a,
                         const struct arrays *origin)
{
    struct check_arguments *k = &checker->arguments;
    k->starts = job_read(checker->job, a->starts);
    k->rows = job_read(checker->job, a->rows);
    k->columns = job_read(checker->job, a->columns);
    run_check(checker, &check_rows, a->row_count);
    refuse(checker, FLAW_FALLING_START, GrB_INVALID_OBJECT,
           part_name(PART_STARTS, origin->by_column), "is larger than the next");
    refuse(checker, FLAW_STRAY_ROW, GrB_INVALID_OBJECT, part_name(PART_ROWS, origin->by_column),
           "is outside the matrix, or not larger than the one before");
    run_check(checker, &check_columns, a->slots);
    const char *columns = part_name(PART_COLUMNS, origin->by_column);
    refuse(checker, FLAW_STRAY_COLUMN, GrB_INDEX_OUT_OF_BOUNDS, columns, "is outside the matrix");
    if (!origin->jumbled)
        refuse(checker, FLAW_DISORDER, GrB_INVALID_OBJECT, columns,
               "is not larger than the one before, though they are said to be sorted");
}

static void check_booleans(struct checker *checker, const struct matrix *a, enum part part)
{
    bool by_slot = part == PART_VALUES && !a->iso;
    checker->arguments.flags = job_read(checker->job, a->buffers[part]);
    checker->arguments.present = by_slot ? job_read(checker->job, a->present) : NULL;
    run_check(checker, &check_flags, part_length(a, part));
    refuse(checker, FLAW_BAD_FLAG, GrB_INVALID_OBJECT, part_name(part, false),
           "is neither 0 nor 1");
}

static void check_count(struct job *job, const struct matrix *a)
{
    struct matrix uncounted = *a;
    uncounted.entries = UNKNOWN;
    int64_t entries = matrix_count(job, &uncounted);
    if (entries != a->entries)
        job_fail(job, GrB_INVALID_OBJECT, "the bitmap holds %lld entries, but is said to hold %lld",
                 (long long)entries, (long long)a->entries);
}

bool matrix_check(struct job *job, const struct matrix *a, const struct arrays *origin,
                  struct buffer *narrowed)
{
    size_t scope = job_enter(job);
    struct checker checker = {.job = job,
                              .findings = job_filled(job, FLAW_KINDS, sizeof(int64_t), 0),
                              .arguments = {.narrowed = job_write(job, narrowed),
                                            .row_count = a->row_count,
                                            .height = a->height,
                                            .width = a->width,
                                            .wide = a->wide}};
    if (!matrix_is_dense(a))
        check_sparse(&checker, a, origin);
    if (a->format == BITMAP) {
        check_booleans(&checker, a, PART_PRESENT);
        check_count(job, a);
    }
    if (a->type->code == TYPE_BOOL)
        check_booleans(&checker, a, PART_VALUES);
    job_leave(job, scope, NULL, 0);
    return !checker.flaws[FLAW_DISORDER];
}
