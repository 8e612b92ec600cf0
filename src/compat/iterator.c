/* Making and attaching iterators. An iterator owns nothing, so a program may keep one on its stack.
 */
#include "api/objects.h"

#include "base/memory.h"
#include "launch/launch.h"
#include "object/arrays.h"

enum { NEEDS_WIDE_INDICES = false };

#include "compat/iterator_moves.h"

static void point_at(GxB_Iterator iterator, const struct host_arrays *arrays)
{
    iterator->Ap32 = iterator->Ah32 = NULL;
    iterator->Ap64 = arrays->starts;
    iterator->Ah64 = arrays->lines;
    iterator->Ai32 = arrays->wide ? NULL : arrays->indices;
    iterator->Ai64 = arrays->wide ? arrays->indices : NULL;
}

/* The wide copy is kept with the narrow one. Of two threads that make it, both use the first's. */
static struct buffer *wide_columns(struct job *job, const struct matrix *a)
{
    struct buffer *wide = buffer_recall(a->columns, DERIVED_WIDE_COLUMNS);
    if (!wide) {
        struct matrix widened = matrix_with_columns(job, a, true);
        if (!job_ok(job))
            return NULL;
        buffer_remember(a->columns, DERIVED_WIDE_COLUMNS, widened.columns);
        wide = buffer_recall(a->columns, DERIVED_WIDE_COLUMNS);
    }
    return job_adopt(job, wide);
}

struct viewing {
    struct host_arrays *arrays;
    const struct attachment *attachment;
    int64_t entries;
};

static bool must_widen(const struct attachment *attachment)
{
    const struct matrix *a = &((const struct object *)attachment->object)->stored;
    return attachment->wide && a->columns && !a->wide;
}

static void describe(const struct viewing *viewing, const struct view *at_home)
{
    const struct object *object = viewing->attachment->object;
    const struct matrix *a = &object->stored;
    *viewing->arrays = (struct host_arrays){
        .starts = (const uint64_t *)at_home->starts,
        .lines = (const uint64_t *)at_home->rows,
        .indices = at_home->columns,
        .present = (const int8_t *)at_home->present,
        .values = at_home->values,
        .slots = viewing->entries ? a->slots : 0,
        .line_length = a->width,
        .line_count = a->height,
        .stored_lines = a->row_count,
        .value_size = a->type->size,
        .format = (int)a->format,
        .wide = a->wide || must_widen(viewing->attachment),
        .iso = a->iso,
        .by_column = object->by_column,
    };
}

static void view_in(struct job *job, void *context)
{
    const struct viewing *viewing = context;
    struct matrix a = ((const struct object *)viewing->attachment->object)->stored;
    if (must_widen(viewing->attachment))
        a.columns = wide_columns(job, &a);
    struct view at_home = view_brought_home(job, &a);
    describe(viewing, &at_home);
}

static bool describes_at_once(const struct viewing *viewing)
{
    const struct object *object = viewing->attachment->object;
    struct view at_home;
    if (must_widen(viewing->attachment) || !view_at_home(&at_home, &object->stored))
        return false;
    describe(viewing, &at_home);
    return true;
}

struct outcome {
    GrB_Info info;
    struct host_arrays arrays;
};

/* It takes no address of its caller's, whose variables can then stay in registers. */
static OUT_OF_LINE struct outcome finish_and_view(struct attachment attachment)
{
    struct outcome outcome = {0};
    struct viewing viewing = {&outcome.arrays, &attachment, 0};
    outcome.info = object_count(attachment.object, &viewing.entries);
    if (outcome.info == GrB_SUCCESS && !describes_at_once(&viewing))
        outcome.info = run_on(HOST, attachment.name, view_in, &viewing);
    return outcome;
}

static GrB_Info view(struct host_arrays *arrays, const struct attachment *attachment)
{
    struct object *object = attachment->object;
    CHECK(check_pointer(attachment->iterator, "the iterator"));
    CHECK(check_object(object, attachment->vector ? RANK_VECTOR : RANK_MATRIX, "the object"));
    if (attachment->orientation == (object->by_column ? GxB_BY_ROW : GxB_BY_COL))
        return fail(GrB_NOT_IMPLEMENTED,
                    "the matrix is stored by %s; iterate that way, or change its "
                    "GrB_STORAGE_ORIENTATION_HINT",
                    object->by_column ? "column" : "row");
    struct viewing viewing = {arrays, attachment, object->stored.entries};
    bool is_ready = object_is_finished(object) && !object->loan && viewing.entries != UNKNOWN;
    if (is_ready && describes_at_once(&viewing))
        return GrB_SUCCESS;
    struct outcome outcome = finish_and_view(*attachment);
    *arrays = outcome.arrays;
    return outcome.info;
}

ALL_IN_LINE GrB_Info GB_Iterator_host_arrays(struct host_arrays *arrays,
                                             const struct attachment *attachment)
{
    return ENTER_AS(attachment->name, NULL, view(arrays, attachment));
}

/* Version 9's struct is smaller, and has `header_size` in the same place. */
static GrB_Info make_iterator(GxB_Iterator *iterator)
{
    CHECK(check_pointer(iterator, "the address for the iterator"));
    *iterator = memory_new_zeroed(sizeof **iterator);
    if (!*iterator)
        return GrB_OUT_OF_MEMORY;
    (*iterator)->header_size = sizeof **iterator;
    return GrB_SUCCESS;
}

GrB_Info GxB_Iterator_new(GxB_Iterator *iterator)
{
    return ENTER(NULL, make_iterator(iterator));
}

GrB_Info GxB_Iterator_free(GxB_Iterator *iterator)
{
    if (iterator) {
        memory_free(*iterator);
        *iterator = NULL;
    }
    return GrB_SUCCESS;
}
