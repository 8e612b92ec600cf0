#include "embed/band.h"

#include <string.h>

struct filling {
    const struct measured *table;
    const int32_t *rows;
    struct band_facts place;
    int strips;
    int64_t strip_width;
    double *facts;
    int64_t *starts;
    uint32_t *columns;
    struct real_array values;
};

static int64_t source_row(const struct filling *filling, int64_t row)
{
    return filling->rows ? filling->rows[filling->place.first + row] : filling->place.first + row;
}

/* The end of the slots of row i, from p on, that are in a strip. */
static int64_t end_of_strip(const struct filling *filling, int64_t i, int64_t p, int strip)
{
    const struct rows *rows = &filling->table->rows;
    int64_t end = first_of_row(rows, i + 1);
    if (strip + 1 == filling->strips)
        return end;
    while (p < end && column_of(rows, i, p) < (strip + 1) * filling->strip_width)
        p++;
    return p;
}

/* Puts the length of each part of a row in the place of the next one's start. */
static void count_row(const void *context, int64_t row)
{
    const struct filling *filling = context;
    const struct measured *table = filling->table;
    int64_t i = source_row(filling, row);
    int64_t p = first_of_row(&table->rows, i);
    int64_t left = table->facts[i].length;
    for (int strip = 0; strip < filling->strips; strip++) {
        bool is_last = strip + 1 == filling->strips;
        int64_t length = is_last ? left : 0;
        for (int64_t end = is_last ? p : end_of_strip(filling, i, p, strip); p < end; p++)
            length += factor_at(table->metric, &table->rows, i, p) != 0;
        left -= length;
        filling->starts[strip * filling->place.count + row + 1] = larger(1, length);
    }
}

static void put_factor(const struct filling *filling, int64_t q, int64_t column, double factor)
{
    filling->columns[q] = (uint32_t)column;
    PUT_REAL(filling->values, q, factor);
}

static void fill_row(const void *context, int64_t row)
{
    const struct filling *filling = context;
    const struct rows *rows = &filling->table->rows;
    int64_t i = source_row(filling, row);
    int64_t p = first_of_row(rows, i);
    const double *facts = filling->table->facts[i].of;
    for (int fact = 0; fact < ROW_FACTS; fact++)
        filling->facts[fact * filling->place.stride + row] = facts[fact];
    for (int strip = 0; strip < filling->strips; strip++) {
        int64_t q = filling->starts[strip * filling->place.count + row];
        put_factor(filling, q, 0, 0);
        for (int64_t end = end_of_strip(filling, i, p, strip); p < end; p++) {
            double factor = factor_at(filling->table->metric, rows, i, p);
            if (factor != 0)
                put_factor(filling, q++, column_of(rows, i, p), factor * facts[ROW_SCALE]);
        }
    }
}

struct band make_band(struct job *job, const struct measured *table, const int32_t *rows,
                      struct band_facts place, int strips, const struct type *type)
{
    struct buffer *facts = host_buffer(job, ROW_FACTS * place.stride, sizeof(double));
    struct band band = {matrix_shape(type, strips * place.count, table->rows.width), place, facts};
    struct matrix *a = &band.matrix;
    a->starts = host_buffer(job, a->height + 1, sizeof(int64_t));
    struct filling filling = {table,
                              rows,
                              place,
                              strips,
                              divide_up(a->width, strips),
                              job_read_at_home(job, facts),
                              .starts = job_read_at_home(job, a->starts)};
    for_each_at_home(job, place.count, strips > 1 ? mean_length(&table->rows) : 0, count_row,
                     &filling);
    if (!job_ok(job))
        return band;
    memset(filling.facts, 0, bytes_for(ROW_FACTS * place.stride, sizeof(double)));
    for (int64_t row = filling.starts[0] = 0; row < a->height; row++)
        filling.starts[row + 1] += filling.starts[row];
    a->format = SPARSE;
    a->wide = false;
    a->row_count = a->height;
    a->slots = a->entries = filling.starts[a->height];
    a->columns = host_buffer(job, a->slots, sizeof(uint32_t));
    a->values = host_buffer(job, a->slots, type->size);
    filling.columns = job_read_at_home(job, a->columns);
    filling.values = (struct real_array){type == DOUBLES, job_read_at_home(job, a->values)};
    for_each_at_home(job, place.count, mean_length(&table->rows), fill_row, &filling);
    band.facts.facts = job_read(job, facts);
    return band;
}

static struct buffer *copy_of(struct job *job, struct buffer *array, int64_t count, size_t size)
{
    struct buffer *copy = job_new(job, count, size);
    job_copy(job, copy, 0, array, 0, bytes_for(count, size));
    return copy;
}

struct band make_band_on_device(struct job *job, const struct measured *table,
                                struct band_facts place, const struct type *type)
{
    size_t scope = job_enter(job);
    struct band band = make_band(job, table, NULL, place, 1, type);
    struct matrix *a = &band.matrix;
    a->columns = copy_of(job, a->columns, a->slots, sizeof(uint32_t));
    a->values = copy_of(job, a->values, a->slots, type->size);
    struct buffer *kept[] = {a->starts, a->columns, a->values, band.facts_buffer};
    job_leave(job, scope, kept, LENGTH(kept));
    return band;
}
