/* Reading a user's arrays: checking them, and making the engine's matrix of them. */
#include "blas/sparse.h"

#include "base/thresholds.h"
#include "runtime/cpu/threads.h"

#include <string.h>

struct surveying {
    const struct lines *lines; /* with blocks taken as entries */
    unsigned traits;
    _Atomic int64_t places;
    _Atomic int64_t first_unsound; /* a line, or the count of them */
    _Atomic bool disordered;
    _Atomic bool has_gaps;
};

/* Indices that rise need checking only at the ends. */
GB_INLINE bool indices_rise(const void *indices, bool wide, struct line line)
{
    int falls = 0;
#pragma omp simd reduction(| : falls)
    for (int64_t p = line.first + 1; p < line.end; p++)
        falls |= wide ? ((const int64_t *)indices)[p] <= ((const int64_t *)indices)[p - 1]
                      : ((const int32_t *)indices)[p] <= ((const int32_t *)indices)[p - 1];
    return !falls;
}

/* The place of the line's first index that is out of range, or its end. */
static int64_t find_stray(unsigned traits, const struct lines *lines, struct line line,
                          int64_t step)
{
    int64_t p = line.first;
    while (p < line.end && is_below(entry_at(traits, lines, line, p, 0).j, lines->width))
        p += step;
    return smaller(p, line.end);
}

static void note_unsound(struct surveying *surveying, int64_t number)
{
    int64_t seen = surveying->first_unsound;
    while (number < seen && !atomic_compare_exchange_weak(&surveying->first_unsound, &seen, number))
        continue;
}

/* The usual case, in passes that a compiler can vectorise: lines that abut, with indices that are
 * in range and fall only where a line begins. */
GB_INLINE bool are_tidy(const struct lines *lines, bool wide, int64_t first, int64_t end)
{
    const struct lines at = *lines;
    int flaws = 0;
#pragma omp simd reduction(| : flaws)
    for (int64_t n = first; n < end; n++) {
        flaws |= signed_at(at.ends, wide, n) < signed_at(at.starts, wide, n);
        flaws |= signed_at(at.starts, wide, n) != signed_at(at.ends, wide, n - 1);
    }
    int64_t begin = signed_at(at.starts, wide, first) - at.base;
    int64_t stop = signed_at(at.ends, wide, end - 1) - at.base;
    if (flaws || begin < 1 || stop - begin > INT32_MAX || at.width >= INT32_MAX || !at.indices)
        return false;
    int falls = 0;
#pragma omp simd reduction(| : flaws) reduction(+ : falls)
    for (int64_t p = begin; p < stop; p++) {
        falls += wide ? ((int64_t *)at.indices)[p] <= ((int64_t *)at.indices)[p - 1]
                      : ((int32_t *)at.indices)[p] <= ((int32_t *)at.indices)[p - 1];
        flaws |= wide ? !is_below(((int64_t *)at.indices)[p] - at.base, at.width)
                      : ((uint32_t *)at.indices)[p] - (uint32_t)at.base >= (uint32_t)at.width;
    }
    for (int64_t n = first; n < end; n++) {
        int64_t p = signed_at(at.starts, wide, n) - at.base;
        if (p < signed_at(at.ends, wide, n) - at.base)
            falls -= signed_at(at.indices, wide, p) <= signed_at(at.indices, wide, p - 1);
    }
    return !flaws && !falls;
}

static void survey_lines(const void *context, int64_t task, int worker)
{
    (void)worker;
    struct surveying *surveying = (struct surveying *)context;
    const struct lines *lines = surveying->lines;
    unsigned traits = surveying->traits;
    int64_t first = task * LINES_PER_TASK;
    int64_t last_end = first ? line_at(traits, lines, first - 1).end : 0;
    int64_t places = 0;
    bool in_order = true;
    bool gapless = true;
    int64_t end = smaller(lines->count, first + LINES_PER_TASK);
    for (int64_t number = first; number < end; number++) {
        /* The rest of the lines may look back at the first. */
        if (number == first + 1 && !(traits & LINES_OF_COORDINATES) &&
            (traits & LINES_WIDE ? are_tidy(lines, true, number, end)
                                 : are_tidy(lines, false, number, end))) {
            places += line_at(traits, lines, end - 1).end - last_end;
            break;
        }
        struct line line = line_at(traits, lines, number);
        bool has_arrays = line.first == line.end || lines->indices;
        if (!line_is_sound(traits, lines, line) || !has_arrays) {
            note_unsound(surveying, number);
            return;
        }
        bool rises = traits & LINES_WIDE ? indices_rise(lines->indices, true, line)
                                         : indices_rise(lines->indices, false, line);
        int64_t step = rises ? larger(1, line.end - line.first - 1) : 1;
        if (find_stray(traits, lines, line, step) < line.end)
            note_unsound(surveying, number);
        in_order = in_order && rises;
        gapless = gapless && line.first == last_end;
        places += line.end - line.first;
        last_end = line.end;
    }
    surveying->places += places;
    if (!in_order)
        surveying->disordered = true;
    if (!gapless)
        surveying->has_gaps = true;
}

static GrB_Info refuse_line(unsigned traits, const struct lines *lines, int64_t number)
{
    struct line line = line_at(traits, lines, number);
    long long base = lines->base;
    if (!is_below(line.i, lines->height))
        return fail(GrB_INDEX_OUT_OF_BOUNDS, "entry %lld is in row %lld, outside %lld .. %lld",
                    number + base, line.i + base, base, lines->height - 1 + base);
    if (!line_is_sound(traits, lines, line))
        return fail(GrB_INVALID_VALUE, "line %lld of the arrays starts at %lld and ends at %lld",
                    number + base, line.first + base, line.end + base);
    if (!lines->indices)
        return fail(GrB_NULL_POINTER, "the indices are NULL");
    int64_t p = find_stray(traits, lines, line, 1);
    return fail(GrB_INDEX_OUT_OF_BOUNDS, "the index at place %lld is %lld, outside %lld .. %lld",
                p + base, entry_at(traits, lines, line, p, 0).j + base, base,
                lines->width - 1 + base);
}

struct lines lines_of_whole_blocks(const struct sparse *a)
{
    struct lines lines = a->lines;
    lines.count /= lines.block;
    lines.height /= lines.block;
    lines.width /= lines.block;
    return lines;
}

GrB_Info lines_survey(struct survey *survey, const struct sparse *a)
{
    struct lines lines = lines_of_whole_blocks(a);
    struct surveying surveying = {.lines = &lines,
                                  .traits = a->line_traits & ~(unsigned)LINES_OF_BLOCKS,
                                  .first_unsound = lines.count};
    bool listed = a->line_traits & LINES_OF_COORDINATES;
    if (lines.count && (!lines.starts || (!listed && !lines.ends)))
        return fail(GrB_NULL_POINTER, "an array of row or column positions is NULL");
    run_tasks(survey_lines, &surveying, divide_up(lines.count, LINES_PER_TASK),
              threads_for(saturating_sum(a->entries / 4, lines.count)));
    if (surveying.first_unsound < lines.count)
        return refuse_line(surveying.traits, &lines, surveying.first_unsound);
    *survey = (struct survey){saturating_product(surveying.places, lines.block * lines.block),
                              !surveying.disordered && !listed, !surveying.has_gaps};
    return GrB_SUCCESS;
}

void check_lines(struct job *job, const struct sparse *a, uint8_t faulty)
{
    struct survey survey;
    if (faulty && job_ok(job) && job_check(job, lines_survey(&survey, a)))
        job_fail(job, GrB_INVALID_VALUE, "the matrix's arrays changed during the call");
}

/* Each array is NULL unless it is to be filled. */
struct copying {
    const struct sparse *from;
    struct view to;
    int64_t *rows;
    bool keeps_places; /* of the entries, so the starts need no sums */
};

static void measure_lines(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct copying *copying = context;
    const struct lines lines = copying->from->lines;
    unsigned traits = copying->from->line_traits;
    int64_t *starts = copying->to.starts;
    bool keeps_places = copying->keeps_places;
    int64_t end = smaller(lines.count, (task + 1) * HOST_SLICE);
    for (int64_t number = task * HOST_SLICE; number < end; number++) {
        struct line line = line_at(traits, &lines, number);
        starts[number] = keeps_places ? line.first : (line.end - line.first) * lines.block;
    }
}

static void copy_lines(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct copying *copying = context;
    const struct lines lines = copying->from->lines;
    const struct view to = copying->to;
    unsigned traits = copying->from->line_traits | copying->from->field.traits;
    int64_t end = smaller(lines.count, (task + 1) * LINES_PER_TASK);
    for (int64_t number = task * LINES_PER_TASK; number < end; number++) {
        struct line line = line_at(traits, &lines, number);
        int64_t q = to.starts[number];
        EACH_STORED(entry, traits, &lines, line) {
            if (copying->rows)
                copying->rows[q] = line.i;
            set_column(&to, q, entry.j);
            if (to.values)
                store_number(traits, to.values, q, load_number(traits, lines.values, entry.slot));
            q++;
        }
    }
}

struct matrix lines_matrix(struct job *job, const struct sparse *a)
{
    const struct lines *lines = &a->lines;
    struct survey survey = {0};
    if (job_check(job, lines_survey(&survey, a)) && survey.entries && !lines->values)
        job_fail(job, GrB_NULL_POINTER, "the values are NULL");
    struct matrix shape = matrix_shape(a->field.type, lines->height, lines->width);
    struct matrix c = matrix_new_sparse(
        job, shape, &(struct matrix){.format = SPARSE, .row_count = lines->count});
    c.slots = c.entries = survey.entries;
    c.wide = c.wide || !survey.in_order;

    size_t size = a->field.type->size;
    size_t index_size = matrix_column_size(&c);
    bool keeps_values = survey.gapless && lines->block == 1;
    bool keeps_indices =
        keeps_values && survey.in_order && lines->base == 0 && c.wide == a->scheme.wide;
    c.values = keeps_values ? job_borrow(job, lines->values, bytes_for(c.slots, size))
                            : job_new(job, c.slots, size);
    c.columns = keeps_indices ? job_borrow(job, lines->indices, bytes_for(c.slots, index_size))
                              : job_new(job, c.slots, index_size);
    struct buffer *rows = survey.in_order ? NULL : job_new(job, c.slots, sizeof(int64_t));
    struct copying copying = {a, matrix_view(job, &c), job_write(job, rows), keeps_values};
    if (keeps_values)
        copying.to.values = NULL;
    if (!job_ok(job))
        return shape;

    run_tasks(measure_lines, &copying, divide_up(lines->count, HOST_SLICE),
              threads_for(lines->count));
    if (keeps_values)
        copying.to.starts[lines->count] = c.slots;
    else
        job_scan(job, c.starts, lines->count);
    if (!keeps_indices)
        run_tasks(copy_lines, &copying, divide_up(lines->count, LINES_PER_TASK),
                  threads_for(c.slots));
    if (survey.in_order)
        return c;
    struct tuples tuples = {rows, c.columns, true, matrix_of_list(c.type, c.values, c.slots)};
    return matrix_build(job, shape, &tuples, a->field.plus);
}
