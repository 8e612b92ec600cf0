#include "io/assemble.h"

#include "base/memory.h"
#include "base/thresholds.h"

struct assembly {
    struct object *object;
    const struct entry_list *list;
    bool keep_diagonal;
};

void entry_list_free(struct entry_list *list)
{
    memory_free(list->rows);
    memory_free(list->columns);
    memory_free(list->values);
    *list = (struct entry_list){0};
}

static size_t index_bytes(const struct entry_list *list)
{
    return bytes_for(list->count, list->wide ? sizeof(uint64_t) : sizeof(uint32_t));
}

static const struct monoid *sum_of(const struct type *type)
{
    const GrB_Monoid sums[TYPE_USER] = {
        [TYPE_BOOL] = GrB_LOR_MONOID_BOOL,      [TYPE_INT64] = GrB_PLUS_MONOID_INT64,
        [TYPE_UINT64] = GrB_PLUS_MONOID_UINT64, [TYPE_FP64] = GrB_PLUS_MONOID_FP64,
        [TYPE_FC64] = GxB_PLUS_FC64_MONOID,
    };
    return (const struct monoid *)sums[type->code];
}

static struct tuples borrow_tuples(struct job *job, const struct entry_list *list, bool by_column)
{
    struct buffer *values =
        list->values ? job_borrow(job, list->values, bytes_for(list->count, list->type->size))
                     : job_copy_in(job, &(bool){true}, sizeof(bool));
    struct tuples tuples = {
        .rows = job_borrow(job, by_column ? list->columns : list->rows, index_bytes(list)),
        .columns = job_borrow(job, by_column ? list->rows : list->columns, index_bytes(list)),
        .wide = list->wide,
        .values = matrix_of_list(list->type, values, list->count),
    };
    tuples.values.iso = !list->values;
    return tuples;
}

static void build_object(struct job *job, void *context)
{
    const struct assembly *assembly = context;
    const struct entry_list *list = assembly->list;
    size_t scope = job_enter(job);
    struct tuples tuples = borrow_tuples(job, list, assembly->object->by_column);
    const struct monoid *add = list->values ? sum_of(list->type) : NULL;
    struct matrix a = matrix_build(job, assembly->object->stored, &tuples, add);
    a = matrix_leave(job, scope, a);
    if (!assembly->keep_diagonal) {
        struct matrix zero = matrix_of_value(job, &built_in_types[TYPE_INT64], &(int64_t){0});
        a = matrix_select(job, &a, (struct turned_op){.op = (const struct op *)GrB_OFFDIAG}, &zero);
    }
    object_commit(job, assembly->object, &a);
}

GrB_Info assemble(struct object **object, const struct entry_list *list, bool keep_diagonal)
{
    struct assembly assembly = {.list = list, .keep_diagonal = keep_diagonal};
    CHECK(object_new(&assembly.object, list->type, list->height, list->width));
    size_t value_bytes = list->values ? bytes_for(list->count, list->type->size) : 0;
    struct placement placement = {.name = "build",
                                  .work = list->count * TRANSPOSE_WORK_PER_ENTRY,
                                  .host_bytes = (int64_t)(2 * index_bytes(list) + value_bytes)};
    GrB_Info info = list->count ? run_placed(&placement, build_object, &assembly) : GrB_SUCCESS;
    if (info == GrB_SUCCESS)
        *object = assembly.object;
    else
        object_free(assembly.object);
    return info;
}
