/* The forms in which extract and assign are given their rows and columns. */
#include "api/operations.h"

static const GrB_Index all_marker;
const GrB_Index *GrB_ALL = &all_marker;

/* The ends are included. A count or a step too large for any object is cut to one that still is. */
static struct index_list range_of(GrB_Index begin, GrB_Index end, GrB_Index stride, bool backwards)
{
    GrB_Index low = backwards ? end : begin;
    GrB_Index high = backwards ? begin : end;
    if (stride == 0 || low > high)
        return (struct index_list){.step = 1};
    GrB_Index steps = (high - low) / stride;
    int64_t step = (int64_t)(stride > GrB_INDEX_MAX ? GrB_INDEX_MAX + 1 : stride);
    return (struct index_list){.count =
                                   (int64_t)(steps > GrB_INDEX_MAX ? GrB_INDEX_MAX + 1 : steps) + 1,
                               .first = (int64_t)begin,
                               .step = backwards ? -step : step};
}

static struct index_list all_of(int64_t bound)
{
    return (struct index_list){.count = bound, .step = 1};
}

static GrB_Info check_array(struct index_list *list, const GrB_Index *array, GrB_Index length,
                            int64_t bound, const char *what)
{
    CHECK(check_pointer(array, what));
    if (array == GrB_ALL)
        *list = all_of(bound);
    else if (length == GxB_RANGE)
        *list = range_of(array[GxB_BEGIN], array[GxB_END], 1, false);
    else if (length == GxB_STRIDE || length == GxB_BACKWARDS)
        *list = range_of(array[GxB_BEGIN], array[GxB_END], array[GxB_INC], length == GxB_BACKWARDS);
    else if (length <= GrB_INDEX_MAX + 1)
        *list = (struct index_list){.count = (int64_t)length, .array = array};
    else
        return fail(GrB_INVALID_VALUE, "%s has the length %" PRIu64 ", which is more than 2^60",
                    what, length);
    return GrB_SUCCESS;
}

static GrB_Info check_stride(struct index_list *list, GrB_Vector vector, const char *what)
{
    int64_t range[3];
    GrB_Index count = LENGTH(range);
    if (list->count != (int64_t)count)
        return fail(GrB_INVALID_VALUE,
                    "%s has %" PRId64 " entries, but a stride is three: begin, "
                    "end and step",
                    what, list->count);
    CHECK(GrB_Vector_extractTuples_INT64(NULL, range, &count, vector));
    GrB_Index step = (GrB_Index)range[GxB_INC];
    bool backwards = range[GxB_INC] < 0;
    *list = range_of((GrB_Index)range[GxB_BEGIN], (GrB_Index)range[GxB_END],
                     backwards ? -step : step, backwards);
    return GrB_SUCCESS;
}

static GrB_Info check_vector(struct index_list *list, GrB_Vector vector, int use, int64_t bound,
                             const char *what)
{
    *list = all_of(bound);
    if (!vector)
        return GrB_SUCCESS;
    struct object *object = (struct object *)vector;
    CHECK(check_object(object, RANK_VECTOR, what));
    if (use != GxB_USE_INDICES)
        CHECK(check_cast(&built_in_types[TYPE_INT64], "an index", object->stored.type, what));
    CHECK(object_count(object, &list->count));
    list->vector = object;
    list->by_indices = use == GxB_USE_INDICES;
    return use == GxB_IS_STRIDE ? check_stride(list, vector, what) : GrB_SUCCESS;
}

static GrB_Info check_list(struct index_list *list, struct indices_argument given, int use,
                           int64_t bound, bool of_rows)
{
    const char *what = of_rows ? "the list of rows" : "the list of columns";
    if (given.form == GIVEN_AS_ARRAY)
        return check_array(list, given.array, given.number, bound, what);
    if (given.form == GIVEN_AS_VECTOR)
        return check_vector(list, given.vector, use, bound, what);
    if (given.number >= (GrB_Index)bound)
        return fail(GrB_INVALID_INDEX, "the %s is %" PRIu64 ", but it must be below %" PRId64,
                    of_rows ? "row" : "column", given.number, bound);
    *list = range_of(given.number, given.number, 1, false);
    return GrB_SUCCESS;
}

GrB_Info check_index_lists(struct index_lists *lists, struct indices_argument rows,
                           struct indices_argument columns, struct operand within,
                           GrB_Descriptor descriptor)
{
    const struct descriptor *flags;
    CHECK(check_descriptor(&flags, descriptor));
    CHECK(check_list(&lists->rows, rows, flags->row_index_list, operand_height(within), true));
    return check_list(&lists->columns, columns, flags->column_index_list, operand_width(within),
                      false);
}
