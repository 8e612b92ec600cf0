/* The standard's import and export, which copy between a matrix and the caller's three arrays. */
#include "api/objects.h"

#include "api/delivery.h"
#include "api/interface.h"
#include "object/arrays.h"
#include "ops/tuples.h"

enum { FIRST, SECOND, VALUES, LISTS };

struct lists {
    const char *name;
    int format;
    const struct type *type; /* of the values */
    void *arrays[LISTS];
    GrB_Index lengths[LISTS];
    struct object *object;
};

static const char *const list_names[LISTS] = {"Ap", "Ai", "Ax"};

/* Where each list goes, in the two compressed formats. */
static const enum part list_parts[LISTS] = {PART_STARTS, PART_COLUMNS, PART_VALUES};

static GrB_Info check_format(int format)
{
    if (format == GrB_CSR_FORMAT || format == GrB_CSC_FORMAT || format == GrB_COO_FORMAT)
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "%d is not GrB_CSR_FORMAT, GrB_CSC_FORMAT or GrB_COO_FORMAT",
                format);
}

static GrB_Info check_lists(struct lists *lists, const struct type *stored)
{
    for (int k = 0; k < LISTS; k++)
        if (lists->lengths[k])
            CHECK(check_pointer(lists->arrays[k], list_names[k]));
    CHECK(check_format(lists->format));
    return check_c_type(&lists->type, stored, "the matrix");
}

static size_t list_bytes(const struct lists *lists, int k)
{
    GrB_Index length = lists->lengths[k] < INT64_MAX ? lists->lengths[k] : INT64_MAX;
    return bytes_for((int64_t)length, k == VALUES ? lists->type->size : sizeof(GrB_Index));
}

static struct host_tuples as_tuples(const struct lists *lists)
{
    return (struct host_tuples){lists->arrays[FIRST], lists->arrays[SECOND], lists->arrays[VALUES],
                                lists->type, (int64_t)lists->lengths[VALUES]};
}

static void import_compressed_in(struct job *job, void *context)
{
    const struct lists *lists = context;
    struct object *object = lists->object;
    struct arrays arrays = {.type = lists->type,
                            .format = SPARSE,
                            .height = (uint64_t)object_height(object),
                            .width = (uint64_t)object_width(object),
                            .by_column = lists->format == GrB_CSC_FORMAT,
                            .jumbled = true,
                            .distrusted = true};
    for (int k = 0; k < LISTS; k++)
        arrays.parts[list_parts[k]] =
            (struct array){.memory = lists->arrays[k], .bytes = list_bytes(lists, k), .lent = true};
    struct matrix a = matrix_of_arrays(job, &arrays);
    if (!job_ok(job))
        return;
    const char *values = lists->arrays[VALUES];
    size_t size = a.type->size;
    if (a.slots > 0 && memcmp(values, values + size, bytes_for(a.slots - 1, size)) == 0) {
        struct matrix value = matrix_of_value(job, a.type, values);
        a = matrix_with_value(&a, &value);
    }
    a = matrix_with_columns(job, &a, needs_wide_columns(a.width));
    a = matrix_cast(job, &a, object->stored.type);
    if (arrays.jumbled) {
        struct tuples tuples = matrix_tuples(job, &a);
        a = matrix_build(job, a, &tuples, NULL);
    }
    object_commit(job, object, &a);
    if (job_ok(job))
        object->by_column = arrays.by_column;
}

static GrB_Info fill(struct lists *lists)
{
    const GrB_Index *lengths = lists->lengths;
    if (lists->format != GrB_COO_FORMAT) {
        int64_t bytes = 0;
        for (int k = 0; k < LISTS; k++)
            bytes = saturating_sum(bytes, (int64_t)list_bytes(lists, k));
        struct placement placement = {.name = lists->name,
                                      .objects = {NULL},
                                      .work = bytes / (int64_t)sizeof *lengths,
                                      .host_bytes = bytes};
        GrB_Info info = run_placed(&placement, import_compressed_in, lists);
        return info == GrB_INDEX_OUT_OF_BOUNDS && interface->has_quirks ? GrB_INVALID_OBJECT : info;
    }
    if (lengths[FIRST] != lengths[VALUES] || lengths[SECOND] != lengths[VALUES] ||
        lengths[VALUES] > GxB_INDEX_MAX)
        return fail(GrB_INVALID_VALUE,
                    "the lists have the lengths %" PRIu64 ", %" PRIu64 " and %" PRIu64
                    ", but in GrB_COO_FORMAT each must have one item for each entry",
                    lengths[FIRST], lengths[SECOND], lengths[VALUES]);
    struct host_tuples tuples = as_tuples(lists);
    return op_build(&(struct build){.name = lists->name, .output = lists->object}, &tuples, NULL);
}

static GrB_Info import_lists(GrB_Matrix *result, GrB_Type type, GrB_Index height, GrB_Index width,
                             struct lists lists)
{
    struct arrays shape = {.type = (struct type *)type, .height = height, .width = width};
    CHECK(check_new_object(result, type));
    CHECK(check_lists(&lists, shape.type));
    CHECK(object_for_arrays(&lists.object, &shape));
    return deliver_object(result, lists.object, fill(&lists));
}

static GrB_Info measure(GrB_Index *const lengths[LISTS], int format, struct object *object)
{
    int64_t entries;
    CHECK(check_object(object, RANK_MATRIX, "A"));
    for (int k = 0; k < LISTS; k++)
        CHECK(check_pointer(lengths[k], "the address of a length"));
    CHECK(check_format(format));
    CHECK(object_count(object, &entries));
    int64_t lines = format == GrB_CSR_FORMAT ? object_height(object) : object_width(object);
    *lengths[FIRST] = (GrB_Index)(format == GrB_COO_FORMAT ? entries : lines + 1);
    *lengths[SECOND] = *lengths[VALUES] = (GrB_Index)entries;
    return GrB_SUCCESS;
}

static void export_compressed_in(struct job *job, struct matrix a, void *context)
{
    const struct lists *lists = context;
    a = matrix_with_columns(job, &a, true);
    a = matrix_cast(job, &a, lists->type);
    for (int k = 0; k < LISTS; k++)
        job_fetch(job, lists->arrays[k], a.buffers[list_parts[k]], 0, list_bytes(lists, k));
}

static GrB_Info export_lists(struct lists lists, GrB_Index *const room[LISTS])
{
    GrB_Index *needed = lists.lengths;
    for (int k = 0; k < LISTS; k++)
        CHECK(check_pointer(room[k], "the address of a length"));
    CHECK(measure((GrB_Index *[]){&needed[FIRST], &needed[SECOND], &needed[VALUES]}, lists.format,
                  lists.object));
    CHECK(check_lists(&lists, lists.object->stored.type));
    for (int k = 0; k < LISTS; k++)
        if (*room[k] < needed[k])
            return fail(GrB_INSUFFICIENT_SPACE,
                        "%s has room for %" PRIu64 " items, but needs %" PRIu64, list_names[k],
                        *room[k], needed[k]);
    struct arrangement wanted = {
        .name = lists.name, .format = SPARSE, .by_column = lists.format == GrB_CSC_FORMAT};
    struct host_tuples tuples = as_tuples(&lists);
    if (lists.format != GrB_COO_FORMAT)
        CHECK(run_arranged(lists.object, &wanted, export_compressed_in, &lists));
    else if (tuples.count > 0)
        CHECK(op_extract_tuples(lists.name, &tuples, lists.object));
    for (int k = 0; k < LISTS; k++)
        *room[k] = needed[k];
    return GrB_SUCCESS;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_IMPORT(NAME, T)                                                                 \
    GrB_Info GB_TYPED(Matrix_import, NAME)(GrB_Matrix * A, GrB_Type type, GrB_Index nrows,     \
                                           GrB_Index ncols, const GrB_Index *Ap,               \
                                           const GrB_Index *Ai, const T *Ax, GrB_Index Ap_len, \
                                           GrB_Index Ai_len, GrB_Index Ax_len, int format)     \
    {                                                                                          \
        struct lists lists = {__func__,                                                        \
                              format,                                                          \
                              C_TYPE(NAME),                                                    \
                              {(void *)Ap, (void *)Ai, (void *)Ax},                            \
                              {Ap_len, Ai_len, Ax_len},                                        \
                              NULL};                                                           \
        return ENTER(NULL, import_lists(A, type, nrows, ncols, lists));                        \
    }                                                                                          \
    GrB_Info GB_TYPED(Matrix_export, NAME)(GrB_Index * Ap, GrB_Index * Ai, T * Ax,             \
                                           GrB_Index * Ap_len, GrB_Index * Ai_len,             \
                                           GrB_Index * Ax_len, int format, GrB_Matrix A)       \
    {                                                                                          \
        struct lists lists = {__func__,     format, C_TYPE(NAME),                              \
                              {Ap, Ai, Ax}, {0},    (struct object *)A};                       \
        return ENTER(NULL, export_lists(lists, (GrB_Index *[]){Ap_len, Ai_len, Ax_len}));      \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

GB_FOR_EACH_TYPE(DEFINE_IMPORT)
DEFINE_IMPORT(UDT, void)

GrB_Info GrB_Matrix_exportSize(GrB_Index *Ap_len, GrB_Index *Ai_len, GrB_Index *Ax_len, int format,
                               GrB_Matrix A)
{
    return ENTER(NULL,
                 measure((GrB_Index *[]){Ap_len, Ai_len, Ax_len}, format, (struct object *)A));
}

static GrB_Info hint(int *format, struct object *object)
{
    CHECK(check_object(object, RANK_MATRIX, "A"));
    CHECK(check_pointer(format, "format"));
    CHECK(object_finish(object));
    *format = object->stored.format == HYPERSPARSE ? GrB_COO_FORMAT
              : object->by_column                  ? GrB_CSC_FORMAT
                                                   : GrB_CSR_FORMAT;
    return GrB_SUCCESS;
}

GrB_Info GrB_Matrix_exportHint(int *format, GrB_Matrix A)
{
    return ENTER(NULL, hint(format, (struct object *)A));
}
