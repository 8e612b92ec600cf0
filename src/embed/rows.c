#include "embed/rows.h"

/* A column takes 256 bytes of a CPU's dense panel, whether or not any row uses it. */
enum { FREE_COLUMNS = 1 << 16, ENTRIES_PER_COLUMN = 64 };

/* Each searches every row for its own columns. So many leave few to any one, even where the columns
 * are in the order of their use. */
enum { DEVICE_STRIPS = 8192 };

struct rows rows_of_table(struct job *job, const struct matrix *table)
{
    struct rows rows = {table->height,
                        table->width,
                        table->slots,
                        job_read(job, table->starts),
                        job_read(job, table->columns),
                        table->wide,
                        reals_of(job, table)};
    return job_ok(job) ? rows : (struct rows){0};
}

/* A pattern of one row. */
static struct matrix used_columns(struct job *job, const struct matrix *table)
{
    struct tuples tuples = {NULL, table->columns, table->wide, matrix_everywhere(1, table->slots)};
    return matrix_build(job, matrix_shape(NULL, 1, table->width), &tuples, NULL);
}

static void renumber(struct job *job, struct matrix *table, const struct matrix *used)
{
    struct buffer *columns = job_new(job, table->slots, sizeof(uint32_t));
    struct renumbering_arguments k = {rows_of_table(job, table), job_write(job, columns)};
    LAUNCH(job, rank_columns, (&(struct kernel){.a = used, .work = 8 * table->slots}), table->slots,
           k);
    table->columns = columns;
    table->wide = false;
    table->width = larger(1, used->slots);
}

void drop_unused_columns(struct job *job, struct matrix *table, struct matrix *queries)
{
    int64_t total = table->slots + (queries ? queries->slots : 0);
    if (!job_ok(job) || table->format == FULL || (queries && queries->format == FULL) ||
        table->width <= FREE_COLUMNS || table->width <= total / ENTRIES_PER_COLUMN)
        return;
    struct matrix used = used_columns(job, table);
    if (queries) {
        struct matrix others = used_columns(job, queries);
        used = matrix_union(job, &used, &others, (struct turned_op){0}, NULL);
        renumber(job, queries, &used);
    }
    renumber(job, table, &used);
}

int64_t strips_for(const struct job *job, const struct rows *rows)
{
    return job->side == HOST ? 1 : larger(1, smaller(rows->width, DEVICE_STRIPS));
}

struct moments moments_to_write(struct job *job, struct column_moments buffers)
{
    return (struct moments){job_write(job, buffers.means), job_write(job, buffers.weights),
                            job_write(job, buffers.counts)};
}

struct column_moments measure_columns(struct job *job, const struct rows *table)
{
    struct column_moments found = {job_filled(job, table->width, sizeof(double), 0),
                                   job_filled(job, table->width, sizeof(double), 0),
                                   job_filled(job, table->width, sizeof(int64_t), 0)};
    int64_t strips = strips_for(job, table);
    struct moments_arguments k = {*table, divide_up(table->width, strips),
                                  moments_to_write(job, found),
                                  job_write(job, job_new(job, table->width, sizeof(double)))};
    struct kernel kernel = kernel_for(job, strips, table->slots / strips);
    LAUNCH(job, measure_strips, &kernel, strips, k);
    return found;
}
