#include "embed/rows.h"

#include "base/thresholds.h"
#include "runtime/cpu/threads.h"
#include "runtime/interrupt.h"

#include <math.h>

/* A column takes 256 bytes of a CPU's dense panel, whether or not any row uses it. */
enum { FREE_COLUMNS = 1 << 16, ENTRIES_PER_COLUMN = 64 };

struct rows rows_at_home(struct job *job, const struct matrix *table)
{
    struct rows rows = {table->height,
                        table->width,
                        job_read_at_home(job, table->starts),
                        job_read_at_home(job, table->columns),
                        table->wide,
                        {table->type == DOUBLES, job_read_at_home(job, table->values)}};
    return job_ok(job) ? rows : (struct rows){0};
}

struct visits {
    void (*visit)(const void *context, int64_t item);
    const void *context;
    int64_t count;
    int64_t task_length;
};

static void visit_some(const void *context, int64_t task, int worker)
{
    const struct visits *visits = context;
    int64_t end = smaller(visits->count, (task + 1) * visits->task_length);
    (void)worker;
    for (int64_t item = task * visits->task_length; item < end; item++)
        visits->visit(visits->context, item);
}

void for_each_at_home(struct job *job, int64_t count, int64_t work_per_item,
                      void (*visit)(const void *context, int64_t item), const void *context)
{
    struct visits visits = {visit, context, count, divide_up(HOST_SLICE, work_per_item + 1)};
    if (job_ok(job))
        run_tasks_until_interrupt(job, visit_some, &visits, divide_up(count, visits.task_length),
                                  threads_for(saturating_product(count, work_per_item + 1)));
}

struct numbering {
    const struct rows *rows;
    uint32_t *columns;
    const uint32_t *used; /* in order; or NULL, to copy the columns as they are */
    int64_t used_count;
};

static void renumber_row(const void *context, int64_t i)
{
    const struct numbering *numbering = context;
    const struct rows *rows = numbering->rows;
    for (int64_t p = rows->starts[i]; p < rows->starts[i + 1]; p++) {
        uint32_t column = (uint32_t)column_of(rows, i, p);
        int64_t place = 0;
        for (int64_t length = numbering->used_count; length > 1; length -= length / 2)
            place += numbering->used[place + length / 2] <= column ? length / 2 : 0;
        numbering->columns[p] = numbering->used ? (uint32_t)place : column;
    }
}

static void renumber(struct job *job, const struct numbering *numbering)
{
    const struct rows *rows = numbering->rows;
    for_each_at_home(job, rows->height, 8 * mean_length(rows), renumber_row, numbering);
}

void drop_unused_columns(struct job *job, struct rows *table, struct rows *queries)
{
    struct rows *both[] = {table, queries};
    int64_t counts[] = {first_of_row(table, table->height),
                        queries ? first_of_row(queries, queries->height) : 0};
    int64_t total = counts[0] + counts[1];
    if (!table->starts || (queries && !queries->starts) || table->width <= FREE_COLUMNS ||
        table->width <= total / ENTRIES_PER_COLUMN)
        return;
    uint32_t *columns = host_array(job, total, sizeof *columns);
    size_t scope = job_enter(job);
    struct sortable all = {host_buffer(job, total, sizeof *columns), NULL, total, sizeof *columns,
                           0};
    uint32_t *listed = job_read_at_home(job, all.keys);
    for (int k = 0; k < 2 && both[k] && job_ok(job); k++)
        renumber(job, &(struct numbering){.rows = both[k], .columns = listed + k * counts[0]});
    job_sort(job, &all, 0, index_bits(table->width));
    uint32_t *used = job_read_at_home(job, all.keys);
    int64_t width = 0;
    for (int64_t p = 0; p < total && used; p++)
        if (width == 0 || used[p] != used[width - 1])
            used[width++] = used[p];
    for (int k = 0; k < 2 && both[k] && job_ok(job); k++) {
        renumber(job, &(struct numbering){both[k], columns + k * counts[0], used, width});
        both[k]->columns = columns + k * counts[0];
        both[k]->wide = false;
        both[k]->width = larger(1, width);
    }
    job_leave(job, scope, NULL, 0);
}

/* Welford's sums, in units of each column's greatest magnitude so that no square overflows. The
 * zeros join them at the end, all at once. */
void measure_columns(struct job *job, const struct rows *table, struct moments moments)
{
    double *units = host_array(job, table->width, sizeof *units);
    double *means = moments.means;
    double *squares = moments.weights;
    if (!job_ok(job))
        return;
    for (int64_t c = 0; c < table->width; c++) {
        units[c] = means[c] = squares[c] = 0;
        moments.counts[c] = 0;
    }
    for (int64_t i = 0, p = 0; i < table->height; i++) {
        for (; p < first_of_row(table, i + 1); p++) {
            int64_t c = column_of(table, i, p);
            units[c] = fmax(units[c], fabs(REAL_AT(table->values, p)));
        }
    }
    for (int64_t c = 0; c < table->width; c++)
        units[c] = scale_for(units[c]);
    for (int64_t i = 0, p = 0; i < table->height; i++) {
        for (; p < first_of_row(table, i + 1); p++) {
            int64_t c = column_of(table, i, p);
            double value = units[c] * REAL_AT(table->values, p);
            double offset = value - means[c];
            means[c] += offset / (double)++moments.counts[c];
            squares[c] += offset * (value - means[c]);
        }
    }
    double height = (double)table->height;
    for (int64_t c = 0; c < table->width; c++) {
        double filled = (double)moments.counts[c] / height;
        squares[c] += means[c] * means[c] * filled * (height - (double)moments.counts[c]);
        means[c] = means[c] * filled / units[c];
        moments.weights[c] = squares[c] > 0 ? units[c] / sqrt(squares[c] / height) : 0;
    }
}
