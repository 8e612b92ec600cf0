/* Copies and conversions. A program may address a result's values by their places, so its entries
 * must lie in the order in which MKL leaves them:
 *
 *   - A copy has each entry at the place where it was.
 *   - Coordinates are listed in the order of the source's arrays.
 *   - Lines that are made from lines keep their entries in the order in which they are met, repeats
 *     included. So rows stay as they were, and a transpose comes out sorted.
 *   - The rest, which are made from coordinates or into blocks, are sorted, with repeats summed.
 *
 * Wherever that order is the sorted one, the result is the engine's matrix. */
#include "blas/sparse.h"

#include <string.h>

struct converting {
    const struct sparse *from;
    struct sparse model; /* the result's field, shape and scheme */
    bool turned;         /* an entry's index in the source says which line of the result it is in */
    bool conjugated;
    int64_t entries;
    struct sparse **made;
};

static size_t index_size(struct scheme scheme)
{
    return scheme.wide ? sizeof(int64_t) : sizeof(int32_t);
}

/* Makes the result's arrays, all zeros. Its ends start `ends_offset` places after its starts. */
static struct arrays_given new_arrays(struct job *job, struct buffer *buffers[3],
                                      const struct sparse *model, int64_t starts,
                                      int64_t ends_offset, int64_t places)
{
    struct scheme scheme = model->scheme;
    check_index_width(job, scheme, larger(places, larger(model->height, model->width)));
    buffers[0] = job_filled(job, starts, index_size(scheme), 0);
    buffers[1] = job_filled(job, places, index_size(scheme), 0);
    buffers[2] = job_filled(job, saturating_product(places, scheme.block * scheme.block),
                            model->field.type->size, 0);
    char *first = job_write(job, buffers[0]);
    return (struct arrays_given){first,
                                 first ? first + bytes_for(ends_offset, index_size(scheme)) : NULL,
                                 job_write(job, buffers[1]), job_write(job, buffers[2]), places};
}

/* Lines keep their places even if there are gaps between them. Where there are none, the last start
 * is followed by the last end, as programs expect. */
static void copy_lines(struct job *job, void *context)
{
    const struct converting *converting = context;
    const struct sparse *from = converting->from;
    struct scheme scheme = converting->model.scheme;
    struct lines lines = lines_of_whole_blocks(from);
    unsigned traits = from->line_traits & ~(unsigned)LINES_OF_BLOCKS;
    int64_t extent = 0;
    bool abutting = true;
    for (int64_t number = 0; number < lines.count; number++) {
        struct line line = line_at(traits, &lines, number);
        abutting = abutting && (number == 0 || line.first == extent);
        extent = larger(extent, line.end);
    }
    struct buffer *buffers[3];
    int64_t ends_offset = abutting ? 1 : lines.count;
    struct arrays_given to = new_arrays(job, buffers, &converting->model, lines.count + ends_offset,
                                        ends_offset, extent);
    size_t size = bytes_for(scheme.block * scheme.block, from->field.type->size);
    for (int64_t number = 0; job_ok(job) && number < lines.count; number++) {
        struct line line = line_at(traits, &lines, number);
        put_index(scheme, to.starts, number, line.first);
        put_index(scheme, to.ends, number, line.end);
        for (int64_t p = line.first; p < line.end; p++)
            put_index(scheme, to.indices, p, entry_at(traits, &lines, line, p, 0).j);
        if (line.first < line.end)
            memcpy((char *)to.values + bytes_for(line.first, size),
                   (char *)lines.values + bytes_for(line.first, size),
                   bytes_for(line.end - line.first, size));
    }
    sparse_own(job, converting->made, &converting->model, buffers, &to);
}

static void put_entry(const struct converting *converting, const struct arrays_given *to,
                      int64_t place, struct line line, struct stored_entry entry)
{
    unsigned numbers = converting->from->field.traits;
    struct number value = load_number(numbers, converting->from->lines.values, entry.slot);
    put_index(converting->model.scheme, to->indices, place, converting->turned ? line.i : entry.j);
    store_number(numbers, to->values, place, conjugate_if(converting->conjugated, value));
}

static void list_coordinates(struct job *job, void *context)
{
    const struct converting *converting = context;
    const struct lines *lines = &converting->from->lines;
    unsigned traits = converting->from->line_traits;
    int64_t area = lines->block * lines->block;
    int64_t count = converting->entries;
    struct buffer *buffers[3];
    struct arrays_given to = new_arrays(job, buffers, &converting->model, count, 0, count);
    for (int64_t number = 0, listed = 0; job_ok(job) && number < lines->count; number++) {
        struct line line = line_at(traits, lines, number);
        EACH_STORED(entry, traits, lines, line) {
            int64_t place = listed + entry.slot - line.first * area;
            put_index(converting->model.scheme, to.starts, place,
                      converting->turned ? entry.j : line.i);
            put_entry(converting, &to, place, line, entry);
        }
        if ((number + 1) % lines->block == 0)
            listed += (line.end - line.first) * area;
    }
    sparse_own(job, converting->made, &converting->model, buffers, &to);
}

/* A counting sort by the result's line, which keeps the order within each. */
static void regroup_lines(struct job *job, void *context)
{
    const struct converting *converting = context;
    const struct lines *lines = &converting->from->lines;
    unsigned traits = converting->from->line_traits;
    int64_t count = converting->turned ? lines->width : lines->height;
    struct buffer *buffers[3];
    struct arrays_given to =
        new_arrays(job, buffers, &converting->model, count + 1, 1, converting->entries);
    struct buffer *cursors = job_filled(job, count + 1, sizeof(int64_t), 0);
    int64_t *next = job_write(job, cursors);
    for (int64_t number = 0; job_ok(job) && number < lines->count; number++) {
        struct line line = line_at(traits, lines, number);
        EACH_STORED(entry, traits, lines, line)
            next[converting->turned ? entry.j : line.i]++;
    }
    job_scan(job, cursors, count);
    for (int64_t number = 0; job_ok(job) && number <= count; number++)
        put_index(converting->model.scheme, to.starts, number, next[number]);
    for (int64_t number = 0; job_ok(job) && number < lines->count; number++) {
        struct line line = line_at(traits, lines, number);
        EACH_STORED(entry, traits, lines, line)
            put_entry(converting, &to, next[converting->turned ? entry.j : line.i]++, line, entry);
    }
    sparse_own(job, converting->made, &converting->model, buffers, &to);
}

static GrB_Info convert_sorted(struct sparse **made, struct term a, struct scheme scheme)
{
    return combine_into_sparse(made, &(struct combination){.kind = JUST_A, .a = a}, scheme);
}

/* Of a matrix that has arrays. */
static GrB_Info convert_arrays(struct sparse **made, struct term a, struct scheme scheme,
                               bool is_copy)
{
    struct survey survey;
    const struct sparse *from = a.matrix;
    enum storage source = from->scheme.storage;
    CHECK(lines_survey(&survey, from));
    bool transposed = a.reading & READ_TRANSPOSED;
    struct converting converting = {from,
                                    {from->field, term_height(a), term_width(a), .scheme = scheme},
                                    .turned = transposed ^ (source == STORAGE_CSC) ^
                                              (scheme.storage == STORAGE_CSC),
                                    .conjugated = a.reading & READ_CONJUGATED,
                                    .entries = survey.entries,
                                    .made = made};
    if (scheme.storage == STORAGE_COO)
        return run_on(HOST, blas_call_name(), list_coordinates, &converting);
    if (is_copy && !(survey.in_order && survey.gapless))
        return run_on(HOST, blas_call_name(), copy_lines, &converting);
    bool into_blocks = scheme.storage == STORAGE_BSR && (scheme.block > 1 || source == STORAGE_BSR);
    if (survey.in_order || source == STORAGE_COO || into_blocks)
        return convert_sorted(made, a, scheme);
    return run_on(HOST, blas_call_name(), regroup_lines, &converting);
}

GrB_Info sparse_convert(struct sparse **made, struct term a, struct scheme scheme, bool is_copy)
{
    if (a.matrix->has_arrays) {
        struct sparse arrays = sparse_arrays_alone(a.matrix);
        return convert_arrays(made, (struct term){&arrays, a.reading}, scheme, is_copy);
    }
    if (is_copy || scheme.storage != STORAGE_COO)
        return convert_sorted(made, a, scheme);

    /* Coordinates follow the arrays that the source would have. */
    GrB_Info info;
    struct sparse *written = NULL;
    TRY(convert_sorted(&written, (struct term){a.matrix, READ_ALL}, a.matrix->scheme));
    TRY(sparse_write_arrays(written));
    TRY(convert_arrays(made, (struct term){written, a.reading}, scheme, false));
done:
    sparse_free(written);
    return info;
}
