/* The entry points of build and extractTuples. */
#include "api/objects.h"

#include "ops/distributed/distributed.h"
#include "ops/distributed/team.h"
#include "ops/tuples.h"

/* Anywhere but in a build it is SECOND on Booleans. */
static void keep_second(bool *z, const bool *x, const bool *y)
{
    (void)x;
    *z = *y;
}

static const struct op ignore_dup = {
    .handle = {HANDLE_BINARY_OP, true, "GxB_IGNORE_DUP", NULL},
    .shape = SHAPE_BINARY,
    .z = &built_in_types[TYPE_BOOL],
    .x = &built_in_types[TYPE_BOOL],
    .y = &built_in_types[TYPE_BOOL],
    .function = (any_function *)keep_second,
    .reads_y = true,
};

GrB_BinaryOp GxB_IGNORE_DUP = (GrB_BinaryOp)&ignore_dup;

static GrB_Info check_dup(struct build *build, GrB_BinaryOp dup, const struct type *values)
{
    const struct type *stored = build->output->stored.type;
    CHECK(check_optional_handle(dup, HANDLE_BINARY_OP, "dup"));
    const struct op *op = dup == GxB_IGNORE_DUP ? NULL : (const struct op *)dup;
    build->dup = op;
    build->must_be_distinct = !dup;
    if (!op)
        return check_cast(stored, "the output", values, "the list of values");
    if (!op_can_fold(op))
        return fail(GrB_DOMAIN_MISMATCH,
                    "%s cannot be dup, which must have a single type and not read positions",
                    op_name(op));
    CHECK(check_cast(op->z, "dup", values, "the list of values"));
    return check_cast(stored, "the output", op->z, "dup");
}

static GrB_Info check_empty(struct object *output)
{
    int64_t entries;
    CHECK(any_object_count(output, &entries));
    if (entries > 0)
        return fail(GrB_OUTPUT_NOT_EMPTY, "the output has %lld entries; clear it first",
                    (long long)entries);
    return GrB_SUCCESS;
}

/* Checks the output and the indices, and starts the lists with them. */
static GrB_Info take_indices(struct host_tuples *lists, void *output, enum rank rank,
                             const GrB_Index *rows, const GrB_Index *columns, GrB_Index count)
{
    if (is_distributed(output))
        team_expect_call();
    CHECK(check_any_object(output, rank, "the output"));
    CHECK(check_pointer(rows, rank == RANK_MATRIX ? "the list of rows" : "the list of indices"));
    if (rank == RANK_MATRIX)
        CHECK(check_pointer(columns, "the list of columns"));
    if (count > GxB_INDEX_MAX)
        return fail(GrB_INVALID_VALUE, "%" PRIu64 " tuples are too many; the limit is 2^60", count);
    *lists = (struct host_tuples){(GrB_Index *)rows, (GrB_Index *)columns, .count = (int64_t)count};
    return GrB_SUCCESS;
}

static GrB_Info build_from_arrays(const char *name, void *output, enum rank rank,
                                  const GrB_Index *rows, const GrB_Index *columns,
                                  const void *values, const struct type *type, GrB_Index count,
                                  GrB_BinaryOp dup)
{
    struct build build = {.name = name, .output = output};
    struct host_tuples lists;
    CHECK(take_indices(&lists, output, rank, rows, columns, count));
    CHECK(check_pointer(values, "the list of values"));
    CHECK(check_c_type(&type, build.output->stored.type, "the output"));
    CHECK(check_dup(&build, dup, type));
    CHECK(check_empty(output));
    lists.values = (void *)values;
    lists.type = type;
    return (is_distributed(output) ? distributed_build : op_build)(&build, &lists, NULL);
}

static GrB_Info check_only_value(struct build *build, struct object *scalar)
{
    int64_t entries;
    CHECK(check_object(scalar, RANK_SCALAR, "the scalar"));
    CHECK(object_count(scalar, &entries));
    if (entries == 0)
        return fail(GrB_EMPTY_OBJECT, "the scalar is empty");
    return check_dup(build, GxB_IGNORE_DUP, scalar->stored.type);
}

static GrB_Info build_from_scalar(const char *name, void *output, enum rank rank,
                                  const GrB_Index *rows, const GrB_Index *columns, void *scalar,
                                  GrB_Index count)
{
    struct build build = {.name = name, .output = output};
    struct host_tuples lists;
    CHECK(take_indices(&lists, output, rank, rows, columns, count));
    CHECK(check_only_value(&build, scalar));
    CHECK(check_empty(output));
    return (is_distributed(output) ? distributed_build : op_build)(&build, &lists, scalar);
}

static GrB_Info extract(const char *name, struct host_tuples lists, GrB_Index *nvals, void *handle,
                        enum rank rank)
{
    struct object *object = handle;
    CHECK(check_object(object, rank, "the object"));
    CHECK(check_pointer(nvals, "nvals"));
    if (lists.values)
        CHECK(check_c_type(&lists.type, object->stored.type, "the object"));
    CHECK(object_count(object, &lists.count));
    bool wanted = lists.rows || lists.columns || lists.values;
    if (wanted && *nvals < (GrB_Index)lists.count)
        return fail(GrB_INSUFFICIENT_SPACE, "there are %lld entries, but room for only %" PRIu64,
                    (long long)lists.count, *nvals);
    if (wanted && lists.count > 0)
        CHECK(op_extract_tuples(name, &lists, object));
    *nvals = (GrB_Index)lists.count;
    return GrB_SUCCESS;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_TUPLES(NAME, T)                                                                     \
    GrB_Info GB_TYPED(Vector_build, NAME)(GrB_Vector w, const GrB_Index *indices, const T *values, \
                                          GrB_Index nvals, GrB_BinaryOp dup)                       \
    {                                                                                              \
        return ENTER(w, build_from_arrays(__func__, w, RANK_VECTOR, indices, NULL, values,         \
                                          C_TYPE(NAME), nvals, dup));                              \
    }                                                                                              \
    GrB_Info GB_TYPED(Matrix_build, NAME)(GrB_Matrix C, const GrB_Index *rows,                     \
                                          const GrB_Index *columns, const T *values,               \
                                          GrB_Index nvals, GrB_BinaryOp dup)                       \
    {                                                                                              \
        return ENTER(C, build_from_arrays(__func__, C, RANK_MATRIX, rows, columns, values,         \
                                          C_TYPE(NAME), nvals, dup));                              \
    }                                                                                              \
    GrB_Info GB_TYPED(Vector_extractTuples, NAME)(GrB_Index * indices, T * values,                 \
                                                  GrB_Index * nvals, GrB_Vector v)                 \
    {                                                                                              \
        struct host_tuples lists = {indices, NULL, values, C_TYPE(NAME), 0};                       \
        return ENTER(NULL, extract(__func__, lists, nvals, v, RANK_VECTOR));                       \
    }                                                                                              \
    GrB_Info GB_TYPED(Matrix_extractTuples, NAME)(GrB_Index * rows, GrB_Index * columns,           \
                                                  T * values, GrB_Index * nvals, GrB_Matrix A)     \
    {                                                                                              \
        struct host_tuples lists = {rows, columns, values, C_TYPE(NAME), 0};                       \
        return ENTER(NULL, extract(__func__, lists, nvals, A, RANK_MATRIX));                       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

GB_FOR_EACH_TYPE(DEFINE_TUPLES)
DEFINE_TUPLES(UDT, void)

GrB_Info GxB_Vector_build_Scalar(GrB_Vector w, const GrB_Index *indices, GrB_Scalar value,
                                 GrB_Index nvals)
{
    return ENTER(w, build_from_scalar(__func__, w, RANK_VECTOR, indices, NULL, value, nvals));
}

GrB_Info GxB_Matrix_build_Scalar(GrB_Matrix C, const GrB_Index *rows, const GrB_Index *columns,
                                 GrB_Scalar value, GrB_Index nvals)
{
    return ENTER(C, build_from_scalar(__func__, C, RANK_MATRIX, rows, columns, value, nvals));
}

static const char *const list_names[TUPLE_LISTS] = {"the list of indices", "the list of columns",
                                                    "the list of values"};

static GrB_Info take_list(struct vector_tuples *lists, int which, void *handle, int use)
{
    struct object *vector = handle;
    int64_t count;
    CHECK(check_object(vector, RANK_VECTOR, list_names[which]));
    if (use == GxB_IS_STRIDE)
        return fail(GrB_INVALID_VALUE, "%s cannot be a stride", list_names[which]);
    if (which != VALUE_LIST && use == GxB_USE_VALUES)
        CHECK(check_cast(C_TYPE(UINT64), "an index", vector->stored.type, list_names[which]));
    CHECK(object_count(vector, &count));
    if (which != ROW_LIST && count != lists->count)
        return fail(GrB_INVALID_VALUE, "%s has %lld entries, but %s has %lld", list_names[which],
                    (long long)count, list_names[ROW_LIST], (long long)lists->count);
    lists->vectors[which] = vector;
    lists->by_indices[which] = use == GxB_USE_INDICES;
    lists->count = count;
    return GrB_SUCCESS;
}

/* `values` is a vector or a scalar, as `values_rank` says. */
static GrB_Info build_from_vectors(const char *name, void *output, enum rank rank, GrB_Vector rows,
                                   GrB_Vector columns, void *values, enum rank values_rank,
                                   GrB_BinaryOp dup, GrB_Descriptor descriptor)
{
    struct build build = {.name = name, .output = output};
    struct vector_tuples lists = {0};
    const struct descriptor *flags;
    CHECK(check_object(output, rank, "the output"));
    CHECK(check_descriptor(&flags, descriptor));
    CHECK(take_list(&lists, ROW_LIST, rows, flags->row_index_list));
    if (rank == RANK_MATRIX)
        CHECK(take_list(&lists, COLUMN_LIST, columns, flags->column_index_list));
    if (values_rank == RANK_SCALAR) {
        CHECK(check_only_value(&build, values));
    } else {
        CHECK(take_list(&lists, VALUE_LIST, values, flags->value_list));
        CHECK(check_dup(&build, dup,
                        lists.by_indices[VALUE_LIST] ? C_TYPE(UINT64)
                                                     : lists.vectors[VALUE_LIST]->stored.type));
    }
    CHECK(check_empty(output));
    return op_build_from_vectors(&build, &lists, values_rank == RANK_SCALAR ? values : NULL);
}

GrB_Info GxB_Vector_build_Vector(GrB_Vector w, GrB_Vector indices, GrB_Vector values,
                                 GrB_BinaryOp dup, GrB_Descriptor descriptor)
{
    return ENTER(w, build_from_vectors(__func__, w, RANK_VECTOR, indices, NULL, values, RANK_VECTOR,
                                       dup, descriptor));
}

GrB_Info GxB_Matrix_build_Vector(GrB_Matrix C, GrB_Vector rows, GrB_Vector columns,
                                 GrB_Vector values, GrB_BinaryOp dup, GrB_Descriptor descriptor)
{
    return ENTER(C, build_from_vectors(__func__, C, RANK_MATRIX, rows, columns, values, RANK_VECTOR,
                                       dup, descriptor));
}

GrB_Info GxB_Vector_build_Scalar_Vector(GrB_Vector w, GrB_Vector indices, GrB_Scalar value,
                                        GrB_Descriptor descriptor)
{
    return ENTER(w, build_from_vectors(__func__, w, RANK_VECTOR, indices, NULL, value, RANK_SCALAR,
                                       NULL, descriptor));
}

GrB_Info GxB_Matrix_build_Scalar_Vector(GrB_Matrix C, GrB_Vector rows, GrB_Vector columns,
                                        GrB_Scalar value, GrB_Descriptor descriptor)
{
    return ENTER(C, build_from_vectors(__func__, C, RANK_MATRIX, rows, columns, value, RANK_SCALAR,
                                       NULL, descriptor));
}

static GrB_Info extract_into_vectors(const char *name, void *rows, void *columns, void *values,
                                     void *object, enum rank rank, GrB_Descriptor descriptor)
{
    struct vector_tuples lists = {.vectors = {rows, columns, values}};
    CHECK(check_object(object, rank, "the object"));
    CHECK(check_optional_handle(descriptor, HANDLE_DESCRIPTOR, "the descriptor"));
    for (int k = 0; k < TUPLE_LISTS; k++)
        if (lists.vectors[k])
            CHECK(check_object(lists.vectors[k], RANK_VECTOR, list_names[k]));
    CHECK(object_finish(object));
    return op_extract_into_vectors(name, &lists, object);
}

GrB_Info GxB_Vector_extractTuples_Vector(GrB_Vector indices, GrB_Vector values, GrB_Vector v,
                                         GrB_Descriptor descriptor)
{
    return ENTER(NULL,
                 extract_into_vectors(__func__, indices, NULL, values, v, RANK_VECTOR, descriptor));
}

GrB_Info GxB_Matrix_extractTuples_Vector(GrB_Vector rows, GrB_Vector columns, GrB_Vector values,
                                         GrB_Matrix A, GrB_Descriptor descriptor)
{
    return ENTER(NULL,
                 extract_into_vectors(__func__, rows, columns, values, A, RANK_MATRIX, descriptor));
}
