/* In a mesh, or any matrix with a narrow band, neighbouring rows of A name neighbouring rows of B.
 * So B can pass through the device once, in windows that overlap a little. */
#include "ops/streaming/streaming.h"

#include "runtime/cpu/threads.h"

#include "cpu/dialect.h"

#include "common/view.h"

enum { BLOCK_ROWS = 64 };

struct survey {
    struct view a;
    struct span *reaches; /* by block: from its least column to past its greatest */
};

static const struct span nowhere = {INT64_MAX, 0};

static struct span hull(struct span x, struct span y)
{
    return (struct span){smaller(x.begin, y.begin), larger(x.end, y.end)};
}

static void survey_block(const void *context, int64_t block, int worker)
{
    (void)worker;
    const struct survey *survey = context;
    const struct view *a = &survey->a;
    struct span reach = nowhere;
    for (int64_t i = block * BLOCK_ROWS; i < smaller(a->row_count, (block + 1) * BLOCK_ROWS); i++) {
        struct span row = stored_row(a, i);
        if (row.begin < row.end)
            reach = hull(reach, (struct span){sparse_column(a, row.begin),
                                              sparse_column(a, row.end - 1) + 1});
    }
    survey->reaches[block] = reach;
}

static int64_t bytes_in_rows(const struct matrix *b, const int64_t *starts, struct span rows)
{
    if (rows.begin >= rows.end)
        return 0;
    int64_t count = rows.end - rows.begin;
    int64_t value_size = b->type && !b->iso ? (int64_t)b->type->size : 0;
    if (!starts)
        return count * b->width * (value_size + (b->format == BITMAP));
    return (starts[rows.end] - starts[rows.begin]) * (value_size + (int64_t)matrix_column_size(b)) +
           count * (int64_t)sizeof *starts;
}

struct windows windows_for(struct job *job, const struct matrix *a, const struct matrix *b,
                           int64_t budget)
{
    int64_t blocks = divide_up(a->height, BLOCK_ROWS);
    struct matrix pattern = matrix_pattern(a);
    struct survey survey = {matrix_view(job, &pattern),
                            host_array(job, blocks, sizeof(struct span))};
    struct windows windows = {.list = host_array(job, blocks, sizeof *windows.list)};
    const int64_t *starts = job_read(job, b->starts);
    if (!job_ok(job))
        return (struct windows){0};
    run_tasks(survey_block, &survey, blocks, threads_for(a->height));
    for (int64_t first = 0, end = 0; first < blocks; first = end) {
        struct span reach = nowhere;
        while (end < blocks && bytes_in_rows(b, starts, hull(reach, survey.reaches[end])) <= budget)
            reach = hull(reach, survey.reaches[end++]);
        if (end == first)
            return (struct windows){0};
        if (reach.begin >= reach.end)
            reach = (struct span){0, 1};
        struct window *window = &windows.list[windows.count++];
        *window = (struct window){
            {first * BLOCK_ROWS, smaller(a->height, end * BLOCK_ROWS) - first * BLOCK_ROWS},
            {reach.begin, reach.end - reach.begin},
            bytes_in_rows(b, starts, reach)};
        windows.bytes = saturating_sum(windows.bytes, window->bytes);
    }
    return windows;
}
