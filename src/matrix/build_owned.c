/* The build on the host, for matrices of the usual shapes and values of eight bytes or none. It
 * works in the tuples' own arrays, and takes 8 more bytes for each. Readers give their arrays up to
 * it, and matrix_build gives it a copy.
 *
 * Tuples in order already are a sparse matrix but for the row starts, so their arrays are handed
 * over. So are those whose rows each run backwards, as in 10x Genomics' files, once they are
 * turned. Others are sorted first. The values, and then the positions as keys, are dealt into
 * buckets that fit a core's cache, the keys into the array that the values have left. Each bucket
 * is then sorted by one thread, and written back with its repeats joined. */
#include "matrix/matrix.h"

#include "GraphBLAS/algebra.h"
#include "base/memory.h"
#include "base/thresholds.h"
#include "runtime/cpu/primitives.h"
#include "runtime/cpu/threads.h"

#include <string.h>

enum {
    BUCKET_ENTRIES = 1 << 12,       /* enough to repay a bucket's histograms */
    LEAST_COPIED = 1 << 14,         /* with fewer tuples, the kernels are as fast */
    LEAST_COPIED_PATTERN = 1 << 20, /* 2^16 tuples, 16 threads: 0.72 ms, and 0.49 by kernels */
    BUCKET_BITS = 10, /* 100 M entries, two threads: 2.0 s from 9 to 11, and 2.3 with 12 */
};

/* Tuples in order */

struct ordering {
    const struct owned_tuples *tuples;
    int axis;
    bool falls; /* within a row */
    atomic_bool is_broken;
    int64_t *starts;
};

static void check_slice(const void *context, int64_t slice, int worker)
{
    (void)worker;
    struct ordering *ordering = (struct ordering *)context;
    const uint32_t *major = ordering->tuples->indices[ordering->axis];
    const uint32_t *minor = ordering->tuples->indices[!ordering->axis];
    int64_t end =
        ordering->is_broken ? 0 : smaller(ordering->tuples->count, (slice + 1) * HOST_SLICE);
    uint32_t flip = ordering->falls ? UINT32_MAX : 0;
    int broken = 0;
#pragma omp simd reduction(| : broken)
    for (int64_t k = larger(1, slice * HOST_SLICE); k < end; k++)
        broken |= (major[k] < major[k - 1]) |
                  ((major[k] == major[k - 1]) & ((minor[k] ^ flip) <= (minor[k - 1] ^ flip)));
    if (broken)
        ordering->is_broken = true;
}

static void reverse_items(char *array, size_t size, int64_t first, int64_t last)
{
    for (built_in_value held; first < last; first++, last--) {
        memcpy(&held, array + (size_t)first * size, size);
        memcpy(array + (size_t)first * size, array + (size_t)last * size, size);
        memcpy(array + (size_t)last * size, &held, size);
    }
}

/* Those that begin in the slice. */
static void turn_rows(const void *context, int64_t slice, int worker)
{
    (void)worker;
    const struct ordering *ordering = context;
    const struct owned_tuples *tuples = ordering->tuples;
    const uint32_t *major = tuples->indices[ordering->axis];
    for (int64_t k = slice * HOST_SLICE; k < smaller(tuples->count, (slice + 1) * HOST_SLICE);
         k++) {
        if (k > 0 && major[k] == major[k - 1])
            continue;
        int64_t last = k;
        while (last + 1 < tuples->count && major[last + 1] == major[k])
            last++;
        reverse_items(tuples->indices[!ordering->axis], sizeof(uint32_t), k, last);
        if (tuples->values)
            reverse_items(tuples->values, tuples->type->size, k, last);
    }
}

/* Or else the matrix is so large or thin that it is better left to matrix_build. */
static bool suit_row_starts(const struct owned_tuples *tuples)
{
    int64_t side = larger(tuples->height, tuples->width);
    return !tuples->wide && !needs_wide_columns(side) &&
           side / SPARSE_ROWS_PER_ENTRY <= tuples->count;
}

int tuples_axis_in_order(const struct owned_tuples *tuples)
{
    int64_t slices = divide_up(tuples->count, HOST_SLICE);
    for (int way = 0; way < 4 && suit_row_starts(tuples); way++) {
        struct ordering ordering = {.tuples = tuples, .axis = way % 2, .falls = way >= 2};
        run_tasks(check_slice, &ordering, slices, threads_for(tuples->count));
        if (ordering.is_broken)
            continue;
        if (ordering.falls)
            run_tasks(turn_rows, &ordering, slices, threads_for(tuples->count));
        return ordering.axis;
    }
    return NO_AXIS;
}

/* Over the entries and one more: each starts the rows after that of the entry before. */
static void start_rows(const void *context, int64_t slice, int worker)
{
    (void)worker;
    const struct ordering *ordering = context;
    const struct owned_tuples *tuples = ordering->tuples;
    const uint32_t *major = tuples->indices[ordering->axis];
    int64_t height = ordering->axis ? tuples->width : tuples->height;
    int64_t first = slice * HOST_SLICE;
    int64_t row = first ? (int64_t)major[first - 1] + 1 : 0;
    for (int64_t k = first; k < smaller(tuples->count + 1, first + HOST_SLICE); k++)
        while (row <= (k < tuples->count ? (int64_t)major[k] : height))
            ordering->starts[row++] = k;
}

static struct buffer *take_array(struct job *job, void **array, size_t bytes)
{
    struct buffer *buffer = NULL;
    if (job_ok(job) && job_check(job, buffer_wrap(&buffer, *array, bytes, HOST, false)))
        *array = NULL;
    return job_adopt(job, buffer);
}

static struct matrix shape_along(const struct owned_tuples *tuples, int axis)
{
    return axis ? matrix_shape(tuples->type, tuples->width, tuples->height)
                : matrix_shape(tuples->type, tuples->height, tuples->width);
}

/* The matrix, or for axis 1 its transpose. */
static struct matrix hand_over(struct job *job, struct owned_tuples *tuples, int axis)
{
    struct matrix shape = shape_along(tuples, axis);
    struct matrix a = matrix_new_sparse(
        job, shape, &(struct matrix){.format = SPARSE, .row_count = shape.height});
    struct ordering ordering = {.tuples = tuples, .axis = axis, .starts = job_write(job, a.starts)};
    if (job_ok(job))
        run_tasks(start_rows, &ordering, tuples->count / HOST_SLICE + 1,
                  threads_for(tuples->count));
    memory_free(tuples->indices[axis]);
    tuples->indices[axis] = NULL;
    a.slots = a.entries = tuples->count;
    a.columns = take_array(job, &tuples->indices[!axis], bytes_for(a.slots, sizeof(uint32_t)));
    a.iso = !tuples->values;
    a.values = a.iso ? job_copy_in(job, &(bool){true}, sizeof(bool))
                     : take_array(job, &tuples->values, bytes_for(a.slots, a.type->size));
    return a;
}

/* Sorting in place */

struct sorting {
    uint32_t *major;
    uint32_t *minor;
    uint64_t *values; /* NULL for a pattern */
    uint64_t *keys;   /* the major index above the minor */
    int64_t count;
    int minor_bits;
    int shift; /* of a key, to give its bucket */
    int64_t buckets;
    int64_t parts;
    int64_t *places;  /* by part and bucket: a count, then where the part's first entry goes */
    int64_t *cursors; /* the same, moved along by a dealing */
    int64_t *kept;    /* by bucket: the entries left once repeats are joined */
    int64_t largest;  /* the entries of the fullest bucket */
    uint64_t *room;   /* by worker: for that many keys and values */
    GxB_binary_function join; /* NULL: the last stays */
};

struct dealing {
    const struct sorting *sorting;
    const uint64_t *from; /* NULL: the keys */
    uint64_t *to;
};

static uint64_t key_of(const struct sorting *s, int64_t k)
{
    return (uint64_t)s->major[k] << s->minor_bits | s->minor[k];
}

static int64_t part_start(const struct sorting *s, int64_t part)
{
    return smaller(s->count, part * divide_up(s->count, s->parts));
}

static void count_part(const void *context, int64_t part, int worker)
{
    (void)worker;
    const struct sorting s = *(const struct sorting *)context;
    int64_t *counts = memset(s.places + part * s.buckets, 0, bytes_for(s.buckets, sizeof *counts));
    for (int64_t k = part_start(&s, part), end = part_start(&s, part + 1); k < end; k++)
        counts[key_of(&s, k) >> s.shift]++;
}

static void deal_part(const void *context, int64_t part, int worker)
{
    (void)worker;
    const struct dealing dealing = *(const struct dealing *)context;
    const struct sorting s = *dealing.sorting;
    int64_t *cursors = memcpy(s.cursors + part * s.buckets, s.places + part * s.buckets,
                              bytes_for(s.buckets, sizeof *cursors));
    for (int64_t k = part_start(&s, part), end = part_start(&s, part + 1); k < end; k++) {
        uint64_t key = key_of(&s, k);
        uint64_t *to = dealing.to + cursors[key >> s.shift]++;
        /* There are too many buckets for the processor to follow by itself. */
        __builtin_prefetch(to + 8);
        *to = dealing.from ? dealing.from[k] : key;
    }
}

static void order_bucket(const void *context, int64_t bucket, int worker)
{
    const struct sorting s = *(const struct sorting *)context;
    int64_t first = s.places[bucket];
    uint64_t *room = s.room + 2 * s.largest * worker;
    struct sort_request request = {
        .keys = {s.keys + first, room},
        .payloads = {s.values ? s.values + first : NULL, room + s.largest},
        .count = s.cursors[(s.parts - 1) * s.buckets + bucket] - first,
        .key_size = sizeof *s.keys,
        .payload_size = s.values ? sizeof *s.values : 0,
        .end_bit = s.shift,
    };
    host_sort_on_one_thread(&request);
    const uint64_t *keys = request.keys[request.sorted];
    const uint64_t *values = request.payloads[request.sorted];
    int64_t next = first;
    for (int64_t k = 0; k < request.count; k++) {
        if (k == 0 || keys[k] != keys[k - 1]) {
            s.major[next] = (uint32_t)(keys[k] >> s.minor_bits);
            s.minor[next] = (uint32_t)(keys[k] & (((uint64_t)1 << s.minor_bits) - 1));
            if (s.values)
                s.values[next] = values[k];
            next++;
        } else if (s.values && s.join) {
            s.join(&s.values[next - 1], &(uint64_t){s.values[next - 1]}, &values[k]);
        } else if (s.values) {
            s.values[next - 1] = values[k];
        }
    }
    s.kept[bucket] = next - first;
}

/* Over the list's arrays: takes out the room that repeats have left at each bucket's end. */
static void close_gaps(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct sorting *s = context;
    char *array = (void *[]){s->major, s->minor, s->values}[task];
    size_t size = task < 2 ? sizeof *s->major : sizeof *s->values;
    for (int64_t bucket = 0, next = 0; bucket < s->buckets; next += s->kept[bucket++])
        if (next < s->places[bucket])
            memmove(array + bytes_for(next, size), array + bytes_for(s->places[bucket], size),
                    bytes_for(s->kept[bucket], size));
}

/* Cuts the list into parts, and finds where each one's entries go. */
static void plan_buckets(struct job *job, struct sorting *s, int key_bits)
{
    int bits = (int)smaller(BUCKET_BITS, index_bits(s->count / BUCKET_ENTRIES));
    s->shift = (int)larger(0, key_bits - bits);
    s->buckets = (int64_t)1 << (key_bits - s->shift);
    s->parts = threads_for(s->count);
    s->places = host_array(job, s->parts * s->buckets, sizeof *s->places);
    s->cursors = host_array(job, s->parts * s->buckets, sizeof *s->cursors);
    s->kept = host_array(job, s->buckets, sizeof *s->kept);
    if (!job_ok(job))
        return;
    run_tasks(count_part, s, s->parts, (int)s->parts);
    s->largest = host_place_buckets(s->places, s->parts, s->buckets);
}

static void sort_in_place(struct job *job, struct owned_tuples *tuples, int axis,
                          const struct op *repeats)
{
    struct sorting s = {.major = tuples->indices[axis],
                        .minor = tuples->indices[!axis],
                        .count = tuples->count,
                        .minor_bits = index_bits(axis ? tuples->height : tuples->width),
                        .join = repeats ? (GxB_binary_function)repeats->function : NULL};
    size_t scope = job_enter(job);
    plan_buckets(job, &s, index_bits(tuples->height) + index_bits(tuples->width));
    /* More workers than this would only wait for the one with the largest bucket. */
    int workers = (int)smaller(s.parts, s.count / larger(1, s.largest));
    s.room = host_array(job, 2 * s.largest * workers, sizeof *s.room);
    s.keys = job_ok(job) ? memory_new(bytes_for(s.count, sizeof *s.keys)) : NULL;
    if (!job_check(job, s.keys ? GrB_SUCCESS : GrB_OUT_OF_MEMORY))
        return;
    if (tuples->values) {
        run_tasks(deal_part, &(struct dealing){&s, tuples->values, s.keys}, s.parts, (int)s.parts);
        s.values = s.keys;
        s.keys = tuples->values;
        tuples->values = s.values;
    }
    run_tasks(deal_part, &(struct dealing){&s, NULL, s.keys}, s.parts, (int)s.parts);
    run_tasks(order_bucket, &s, s.buckets, workers);
    run_tasks(close_gaps, &s, tuples->values ? 3 : 2, (int)s.parts);
    tuples->count = 0;
    for (int64_t bucket = 0; bucket < s.buckets; bucket++)
        tuples->count += s.kept[bucket];
    memory_free(s.keys);
    job_leave(job, scope, NULL, 0);
    /* The room that many repeats took is given back. */
    if (tuples->count >= s.count - s.count / 4)
        return;
    tuples->indices[!axis] = memory_shrink(s.minor, bytes_for(tuples->count, sizeof *s.minor));
    if (s.values)
        tuples->values = memory_shrink(tuples->values, bytes_for(tuples->count, sizeof *s.values));
}

/* Tuples that stay the caller's */

struct copying {
    struct owned_tuples copy;
    const void *indices[2];
    const uint64_t *values;
    bool wide;
    atomic_bool has_stray;
};

static void copy_slice(const void *context, int64_t slice, int worker)
{
    (void)worker;
    struct copying *copying = (struct copying *)context;
    int64_t first = slice * HOST_SLICE;
    int64_t end = smaller(copying->copy.count, first + HOST_SLICE);
    bool wide = copying->wide;
    for (int axis = 0; axis < 2; axis++) {
        const void *from = copying->indices[axis];
        uint32_t *to = copying->copy.indices[axis];
        uint64_t size = (uint64_t)(axis ? copying->copy.width : copying->copy.height);
        bool has_stray = false;
        for (int64_t k = first; k < end; k++) {
            uint64_t index = wide ? ((const uint64_t *)from)[k] : ((const uint32_t *)from)[k];
            has_stray |= index >= size;
            to[k] = (uint32_t)index;
        }
        if (has_stray)
            copying->has_stray = true;
    }
    if (copying->values)
        memcpy((uint64_t *)copying->copy.values + first, copying->values + first,
               bytes_for(end - first, sizeof *copying->values));
}

static bool can_join_in_place(const struct matrix *values, const struct op *op)
{
    if (!values->type || values->iso)
        return !values->type || !op;
    return values->type->size == sizeof(uint64_t) &&
           (!op || (op->handle.built_in && op->function && !op->positional &&
                    op->z == values->type && op->x == op->z && op->y == op->z));
}

bool matrix_build_in_copy(struct job *job, struct matrix *c, const struct matrix *shape,
                          const struct tuples *tuples, const struct op *repeats)
{
    const struct matrix *values = &tuples->values;
    bool has_values = values->type && !values->iso;
    struct copying copying = {.copy = {has_values ? values->type : &built_in_types[TYPE_BOOL],
                                       shape->height, shape->width, .count = values->slots},
                              .wide = tuples->wide};
    struct owned_tuples *copy = &copying.copy;
    if (job->side != HOST || !tuples->rows || !tuples->columns ||
        copy->count < larger(has_values ? LEAST_COPIED : LEAST_COPIED_PATTERN, copy->height) ||
        !suit_row_starts(copy) || !can_join_in_place(values, repeats))
        return false;
    copying.indices[0] = job_read(job, tuples->rows);
    copying.indices[1] = job_read(job, tuples->columns);
    copying.values = has_values ? job_read(job, values->values) : NULL;
    void **arrays[] = {&copy->indices[0], &copy->indices[1], &copy->values};
    for (int k = 0; k < 2 + has_values && job_ok(job); k++) {
        *arrays[k] =
            memory_new(bytes_for(copy->count, k < 2 ? sizeof(uint32_t) : sizeof(uint64_t)));
        job_check(job, *arrays[k] ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
    }
    if (job_ok(job))
        run_tasks(copy_slice, &copying, divide_up(copy->count, HOST_SLICE),
                  threads_for(copy->count));
    if (!copying.has_stray) {
        sort_in_place(job, copy, 0, repeats);
        *c = hand_over(job, copy, 0);
        if (!has_values)
            *c = values->type ? matrix_with_value(c, values) : matrix_pattern(c);
        *c = matrix_as(job, c, HYPERSPARSE);
    }
    for (int k = 0; k < 3; k++)
        memory_free(*arrays[k]);
    return !copying.has_stray;
}

struct matrix matrix_build_borrowed(struct job *job, const struct owned_tuples *owned, int axis,
                                    const struct op *repeats)
{
    size_t bytes = bytes_for(owned->count, owned->wide ? sizeof(uint64_t) : sizeof(uint32_t));
    struct buffer *values =
        owned->values ? job_borrow(job, owned->values, bytes_for(owned->count, owned->type->size))
                      : job_copy_in(job, &(bool){true}, sizeof(bool));
    struct tuples tuples = {.rows = job_borrow(job, owned->indices[axis], bytes),
                            .columns = job_borrow(job, owned->indices[!axis], bytes),
                            .wide = owned->wide,
                            .values = matrix_of_list(owned->type, values, owned->count)};
    tuples.values.iso = !owned->values;
    struct monoid add = monoid_for_folding(repeats);
    struct matrix shape = shape_along(owned, axis);
    shape.type = owned->values ? repeats->z : owned->type;
    return matrix_build(job, shape, &tuples, owned->values ? &add : NULL);
}

struct matrix matrix_build_owned(struct job *job, struct owned_tuples *tuples, int axis,
                                 const struct op *repeats)
{
    if (tuples->axis_in_order != NO_AXIS) {
        struct matrix a = hand_over(job, tuples, tuples->axis_in_order);
        return axis == tuples->axis_in_order ? a : matrix_transpose(job, &a);
    }
    bool joins_words =
        !tuples->values || (tuples->type->size == sizeof(uint64_t) && repeats->function);
    if (job->side != HOST || !suit_row_starts(tuples) || !joins_words)
        return matrix_build_borrowed(job, tuples, axis, repeats);
    sort_in_place(job, tuples, axis, repeats);
    return hand_over(job, tuples, axis);
}
