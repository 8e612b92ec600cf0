/* The full check of arrays that are not trusted: after it, no kernel can be led astray by them. */
#include "object/arrays.h"

#include "base/thresholds.h"
#include "common/structure/arrays.h"
#include "common/structure/format.h"
#include "launch/launch.h"
#include "matrix/matrix.h"

/* A warp searches the starts once for each slice of the columns, and meanwhile reads none. */
enum { DEVICE_LONGEST_SLICE = 2048 };

struct findings {
    int64_t flaws[FLAW_KINDS];
    int64_t census[CENSUS_TOTALS];
};

struct checker {
    struct job *job;
    struct buffer *buffer;
    struct check_arguments arguments;
    struct findings found;
};

static void fetch_findings(struct checker *checker)
{
    job_fetch(checker->job, &checker->found, checker->buffer, 0, sizeof checker->found);
}

static void refuse(const struct checker *checker, int flaw, int64_t count, GrB_Info code,
                   const char *array, const char *complaint)
{
    if (checker->found.flaws[flaw])
        job_fail(checker->job, code, "item %lld of the %s %s",
                 (long long)(count - checker->found.flaws[flaw]), array, complaint);
}

/* The GPU takes the census of the rows too, which nearly every call would wait for next. */
static void survey_sparse(struct checker *checker, const struct matrix *a)
{
    struct job *job = checker->job;
    struct check_arguments *k = &checker->arguments;
    struct kernel kernel = {0};
    k->starts = job_read(job, a->starts);
    k->rows = job_read(job, a->rows);
    k->columns = job_read(job, a->columns);
    LAUNCH(job, check_rows, &kernel, a->row_count, *k);
    if (job->side == DEVICE && job_ok(job)) {
        launch_census(job, &measure_rows, a, a->row_count, ((struct findings *)k->flaws)->census);
        kernel.slice_length =
            smaller(DEVICE_LONGEST_SLICE,
                    larger(WARP, power_of_two_above(a->slots / DEVICE_SLICES_WANTED)));
    }
    LAUNCH(job, check_columns, &kernel, a->slots, *k);
    fetch_findings(checker);
}

static void check_sparse(struct checker *checker, const struct matrix *a,
                         const struct arrays *origin)
{
    survey_sparse(checker, a);
    refuse(checker, FLAW_FALLING_START, a->row_count, GrB_INVALID_OBJECT,
           part_name(PART_STARTS, origin->by_column), "is larger than the next");
    refuse(checker, FLAW_STRAY_ROW, a->row_count, GrB_INVALID_OBJECT,
           part_name(PART_ROWS, origin->by_column),
           "is outside the matrix, or not larger than the one before");
    const char *columns = part_name(PART_COLUMNS, origin->by_column);
    refuse(checker, FLAW_STRAY_COLUMN, a->slots, GrB_INDEX_OUT_OF_BOUNDS, columns,
           "is outside the matrix");
    if (!origin->jumbled)
        refuse(checker, FLAW_DISORDER, a->slots, GrB_INVALID_OBJECT, columns,
               "is not larger than the one before, though they are said to be sorted");
    if (checker->job->side == DEVICE && job_ok(checker->job))
        note_census(a, checker->found.census);
}

static void check_booleans(struct checker *checker, const struct matrix *a, enum part part)
{
    bool by_slot = part == PART_VALUES && !a->iso;
    checker->arguments.flags = job_read(checker->job, a->buffers[part]);
    checker->arguments.present = by_slot ? job_read(checker->job, a->present) : NULL;
    LAUNCH(checker->job, check_flags, &(struct kernel){0}, part_length(a, part),
           checker->arguments);
    fetch_findings(checker);
    refuse(checker, FLAW_BAD_FLAG, part_length(a, part), GrB_INVALID_OBJECT, part_name(part, false),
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
    struct buffer *findings = job_filled(job, 1, sizeof(struct findings), 0);
    struct checker checker = {.job = job,
                              .buffer = findings,
                              .arguments = {.narrowed = job_write(job, narrowed),
                                            .flaws = job_write(job, findings),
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
    return !checker.found.flaws[FLAW_DISORDER];
}
