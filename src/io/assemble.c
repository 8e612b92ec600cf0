#include "io/assemble.h"

#include "base/thresholds.h"

struct filling {
    struct object *object;
    contents_function *contents;
    const void *source;
};

struct assembly {
    struct entry_list *list;
    struct owned_tuples *tuples; /* its arrays */
    const struct op *repeats;
    bool keep_diagonal;
};

static void fill_object(struct job *job, void *context)
{
    const struct filling *filling = context;
    struct matrix a = filling->contents(job, filling->object, filling->source);
    object_commit(job, filling->object, &a);
}

static GrB_Info fill_new(struct object **object, struct matrix shape, struct filling filling,
                         const struct placement *placement)
{
    CHECK(object_new(&filling.object, shape.type, shape.height, shape.width));
    GrB_Info info = placement ? run_placed(placement, fill_object, &filling)
                              : run_on(HOST, "fill", fill_object, &filling);
    if (info == GrB_SUCCESS)
        *object = filling.object;
    else
        object_free(filling.object);
    return info;
}

GrB_Info fill_on_host(struct object **object, struct matrix shape, contents_function *contents,
                      const void *source)
{
    return fill_new(object, shape, (struct filling){NULL, contents, source}, NULL);
}

static const struct op *plus_of(const struct type *type)
{
    const GrB_BinaryOp sums[TYPE_USER] = {
        GrB_PLUS_BOOL,  GrB_PLUS_INT8,   GrB_PLUS_UINT8, GrB_PLUS_INT16,  GrB_PLUS_UINT16,
        GrB_PLUS_INT32, GrB_PLUS_UINT32, GrB_PLUS_INT64, GrB_PLUS_UINT64, GrB_PLUS_FP32,
        GrB_PLUS_FP64,  GxB_PLUS_FC32,   GxB_PLUS_FC64};
    return (const struct op *)sums[type->code];
}

struct owned_tuples tuples_of(const struct entry_list *list)
{
    struct owned_tuples tuples = {.type = list->type,
                                  .height = list->height,
                                  .width = list->width,
                                  .count = list->count,
                                  .wide = list->wide,
                                  .indices = {list->indices[0], list->indices[1]},
                                  .values = list->values};
    tuples.axis_in_order = tuples_axis_in_order(&tuples);
    return tuples;
}

static struct matrix build_contents(struct job *job, const struct object *object,
                                    const void *source)
{
    const struct assembly *assembly = source;
    const struct entry_list *list = assembly->list;
    /* A list that is to be mirrored will do either way round. */
    int axis = list->mirrored ? assembly->tuples->axis_in_order == 1 : object->by_column;
    size_t scope = job_enter(job);
    struct matrix a = matrix_leave(
        job, scope, matrix_build_owned(job, assembly->tuples, axis, assembly->repeats));
    if (list->mirrored) {
        struct matrix image = matrix_transpose(job, &a);
        a = matrix_leave(
            job, scope,
            matrix_union(job, &a, &image, (struct turned_op){.op = list->both_ways}, a.type));
    }
    if (assembly->keep_diagonal)
        return a;
    struct matrix zero = matrix_of_value(job, &built_in_types[TYPE_INT64], &(int64_t){0});
    return matrix_select(job, &a, (struct turned_op){.op = (const struct op *)GrB_OFFDIAG}, &zero);
}

GrB_Info assemble(struct object **object, struct entry_list *list, const struct op *repeats,
                  bool keep_diagonal)
{
    if (list->count == 0)
        return object_new(object, list->type, list->height, list->width);
    struct owned_tuples owned = tuples_of(list);
    struct assembly assembly = {list, &owned, repeats ? repeats : plus_of(list->type),
                                keep_diagonal};
    size_t entry_bytes = 2 * (list->wide ? sizeof(uint64_t) : sizeof(uint32_t)) +
                         (list->pattern ? 0 : list->type->size);
    struct placement placement = {
        .name = "build",
        .work = list->count * TRANSPOSE_WORK_PER_ENTRY,
        .host_bytes = (int64_t)bytes_for(list->count, entry_bytes),
    };
    placement_begin_making(list->count);
    GrB_Info info = fill_new(object, matrix_shape(list->type, list->height, list->width),
                             (struct filling){NULL, build_contents, &assembly},
                             owned.axis_in_order == NO_AXIS ? &placement : NULL);
    placement_end_making(list->count);
    memcpy(list->indices, owned.indices, sizeof owned.indices);
    list->values = owned.values;
    return info;
}
