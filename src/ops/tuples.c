#include "ops/tuples.h"

#include "object/arrays.h"

#include "common/structure/tuples.h"
#include "launch/launch.h"
#include "matrix/matrix.h"

#include <string.h>

/* A sort makes about this many passes over the tuples. */
enum { BUILD_WORK_PER_TUPLE = 4 };

static int64_t bytes_of(const struct host_tuples *lists)
{
    size_t each = (lists->rows ? sizeof(GrB_Index) : 0) + (lists->columns ? sizeof(GrB_Index) : 0) +
                  (lists->values ? lists->type->size : 0);
    return (int64_t)bytes_for(lists->count, each);
}

/* Whether summing copies of the one value changes nothing, as with MIN or LOR. */
static bool sums_to_itself(const struct op *dup, const struct matrix *values)
{
    const void *at_home = values->iso && values->values ? values->values->copies[HOST] : NULL;
    if (!at_home || !dup->handle.built_in || dup->z != values->type)
        return false;
    GxB_FC64_t sum;
    ((void (*)(void *, const void *, const void *))dup->function)(&sum, at_home, at_home);
    return memcmp(&sum, at_home, dup->z->size) == 0;
}

/* `tuples` has the user's rows and columns. */
static void build_into_output(struct job *job, const struct build *build, struct tuples tuples)
{
    struct object *output = build->output;
    if (output->by_column)
        tuples = (struct tuples){tuples.columns, tuples.rows, tuples.wide, tuples.values};
    struct monoid add = monoid_for_folding(build->dup);
    bool sums = build->dup && !sums_to_itself(build->dup, &tuples.values);
    struct matrix c = matrix_build(job, output->stored, &tuples, sums ? &add : NULL);
    if (build->must_be_distinct && c.entries < tuples.values.slots)
        job_fail(job, GrB_INVALID_VALUE,
                 "%lld tuples repeat an earlier position; give a dup operator to combine them",
                 (long long)(tuples.values.slots - c.entries));
    object_commit(job, output, &c);
}

struct host_build {
    const struct build *build;
    const struct host_tuples *lists;
    struct object *scalar;
};

static struct buffer *borrow_indices(struct job *job, const GrB_Index *indices, int64_t count)
{
    return indices ? job_borrow(job, indices, bytes_for(count, sizeof *indices)) : NULL;
}

/* The comparison stops at the first value that differs, which is nearly always the second. */
static struct matrix borrow_values(struct job *job, const struct host_tuples *lists)
{
    const char *values = lists->values;
    size_t size = lists->type->size;
    size_t bytes = bytes_for(lists->count, size);
    if (bytes == 0 || memcmp(values, values + size, bytes - size) != 0)
        return matrix_of_list(lists->type, job_borrow(job, values, bytes), lists->count);
    struct matrix list = matrix_of_list(lists->type, NULL, lists->count);
    struct matrix value = matrix_of_value(job, lists->type, values);
    return matrix_with_value(&list, &value);
}

static void build_in(struct job *job, void *context)
{
    const struct host_build *given = context;
    const struct host_tuples *lists = given->lists;
    struct tuples tuples = {borrow_indices(job, lists->rows, lists->count),
                            borrow_indices(job, lists->columns, lists->count), true,
                            matrix_of_list(lists->type, NULL, lists->count)};
    tuples.values = given->scalar ? matrix_with_value(&tuples.values, &given->scalar->stored)
                                  : borrow_values(job, lists);
    build_into_output(job, given->build, tuples);
}

GrB_Info op_build(const struct build *build, const struct host_tuples *lists, struct object *scalar)
{
    struct placement placement = {.name = build->name,
                                  .work = saturating_product(lists->count, BUILD_WORK_PER_TUPLE),
                                  .host_bytes = bytes_of(lists)};
    placement_begin_making(lists->count);
    CHECK(run_placed(&placement, build_in, &(struct host_build){build, lists, scalar}));
    placement_end_making(lists->count);
    return GrB_SUCCESS;
}

/* On the host, the kernel writes straight into the user's arrays. */
static void fetch_positions(struct job *job, const struct matrix *a, GrB_Index *rows,
                            GrB_Index *columns)
{
    struct matrix pattern = matrix_pattern(a);
    struct listing_arguments k = {(int64_t *)rows, (int64_t *)columns};
    struct buffer *staged_rows = NULL;
    struct buffer *staged_columns = NULL;
    if (job->side == DEVICE) {
        staged_rows = rows ? job_new(job, a->slots, sizeof *rows) : NULL;
        staged_columns = columns ? job_new(job, a->slots, sizeof *columns) : NULL;
        k = (struct listing_arguments){job_write(job, staged_rows), job_write(job, staged_columns)};
    }
    LAUNCH(job, list_positions, &(struct kernel){.a = &pattern}, a->slots, k);
    if (staged_rows)
        job_fetch(job, rows, staged_rows, 0, staged_rows->bytes);
    if (staged_columns)
        job_fetch(job, columns, staged_columns, 0, staged_columns->bytes);
}

struct extraction {
    const struct host_tuples *lists;
    const struct object *object;
};

static void extract_in(struct job *job, void *context)
{
    const struct extraction *extraction = context;
    const struct host_tuples *lists = extraction->lists;
    bool turned = extraction->object->by_column;
    struct matrix a = extraction->object->stored;
    if (!lists->values)
        a = matrix_pattern(&a);
    if (a.format == BITMAP)
        a = matrix_as_sparse(job, &a);
    if (lists->values) {
        a = matrix_cast(job, &a, lists->type);
        a = matrix_expand_iso(job, &a);
    }
    if (lists->rows || lists->columns)
        fetch_positions(job, &a, turned ? lists->columns : lists->rows,
                        turned ? lists->rows : lists->columns);
    if (lists->values)
        job_fetch(job, lists->values, a.values, 0, bytes_for(a.slots, lists->type->size));
}

GrB_Info op_extract_tuples(const char *name, const struct host_tuples *lists, struct object *object)
{
    struct placement placement = {.name = name,
                                  .objects = {object},
                                  .work = object->stored.slots,
                                  .host_bytes = bytes_of(lists)};
    return run_placed(&placement, extract_in, &(struct extraction){lists, object});
}

/* A vector's values or indices, as a full row. */
static struct matrix list_in(struct job *job, const struct vector_tuples *lists, int which)
{
    const struct object *vector = lists->vectors[which];
    struct matrix a = vector->stored;
    if (lists->by_indices[which]) {
        a = matrix_pattern(&a);
        struct tuples positions = matrix_tuples(job, &a);
        return matrix_of_list(&built_in_types[TYPE_UINT64],
                              vector->by_column ? positions.columns : positions.rows, lists->count);
    }
    if (a.format == BITMAP)
        a = matrix_as_sparse(job, &a);
    return matrix_value_list(&a);
}

/* A negative index becomes one that is out of bounds. */
static struct buffer *indices_in(struct job *job, const struct vector_tuples *lists, int which)
{
    if (!lists->vectors[which])
        return NULL;
    struct matrix list = list_in(job, lists, which);
    if (list.type->code != TYPE_UINT64)
        list = matrix_cast(job, &list, &built_in_types[TYPE_INT64]);
    return matrix_expand_iso(job, &list).values;
}

struct vector_work {
    const struct vector_tuples *lists;
    struct object *object; /* the scalar of a build, or the source of an extraction */
    const struct build *build;
};

static void build_from_vectors_in(struct job *job, void *context)
{
    const struct vector_work *given = context;
    const struct vector_tuples *lists = given->lists;
    struct tuples tuples = {indices_in(job, lists, ROW_LIST), indices_in(job, lists, COLUMN_LIST),
                            true, matrix_of_list(NULL, NULL, lists->count)};
    tuples.values = given->object ? matrix_with_value(&tuples.values, &given->object->stored)
                                  : list_in(job, lists, VALUE_LIST);
    build_into_output(job, given->build, tuples);
}

GrB_Info op_build_from_vectors(const struct build *build, const struct vector_tuples *lists,
                               struct object *scalar)
{
    struct placement placement = {.name = build->name,
                                  .work = saturating_product(lists->count, BUILD_WORK_PER_TUPLE)};
    memcpy(placement.objects, lists->vectors, sizeof lists->vectors);
    return run_placed(&placement, build_from_vectors_in,
                      &(struct vector_work){lists, scalar, build});
}

static void extract_into_vectors_in(struct job *job, void *context)
{
    const struct vector_work *given = context;
    struct object *const *vectors = given->lists->vectors;
    const struct type *index = &built_in_types[TYPE_UINT64];
    bool turned = given->object->by_column;
    struct tuples tuples = matrix_tuples(job, &given->object->stored);
    struct matrix lists[TUPLE_LISTS] = {
        matrix_of_list(index, turned ? tuples.columns : tuples.rows, tuples.values.slots),
        matrix_of_list(index, turned ? tuples.rows : tuples.columns, tuples.values.slots),
        tuples.values};
    for (int k = 0; k < TUPLE_LISTS; k++) {
        if (!vectors[k])
            continue;
        enum index_hint hint = k == ROW_LIST ? HINT_ROWS : HINT_COLUMNS;
        if (k != VALUE_LIST && object_asked_bits(given->object, hint) == 32)
            lists[k] = matrix_cast(job, &lists[k], &built_in_types[TYPE_UINT32]);
        if (lists[k].slots == 0)
            lists[k] = matrix_empty(job, lists[k]);
        lists[k] = object_fitted(job, vectors[k], &lists[k]);
    }
    /* The values go first: they are the source's own, and the source may be one of the outputs. */
    for (int k = VALUE_LIST; k >= 0 && job_ok(job); k--) {
        if (vectors[k]) {
            object_adopt(job, vectors[k], &lists[k]);
            vectors[k]->by_column = true;
        }
    }
}

GrB_Info op_extract_into_vectors(const char *name, const struct vector_tuples *lists,
                                 struct object *object)
{
    struct placement placement = {.name = name, .objects = {object}, .work = object->stored.slots};
    return run_placed(&placement, extract_into_vectors_in,
                      &(struct vector_work){lists, object, NULL});
}
