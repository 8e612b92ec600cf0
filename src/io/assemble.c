#include "io/assemble.h"

#include "base/thresholds.h"
#include "io/shares/shares.h"
#include "io/text/values.h"
#include "ops/parts.h"

#include <math.h>

struct filling {
    contents_function *contents;
    const void *source;
    struct object *object;
};

struct assembly {
    const struct entry_list *list;
    struct owned_tuples *tuples; /* its arrays */
    bool may_wrap;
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
    return fill_new(object, shape, (struct filling){contents, source, NULL}, NULL);
}

struct owned_tuples tuples_of(const struct entry_list *list)
{
    return (struct owned_tuples){.type = list->type,
                                 .height = list->height,
                                 .width = list->width,
                                 .count = list->count,
                                 .wide = list->wide,
                                 .indices = {list->indices[0], list->indices[1]},
                                 .values = list->values};
}

void take_arrays(struct entry_list *list, const struct owned_tuples *tuples)
{
    memcpy(list->indices, tuples->indices, sizeof list->indices);
    list->values = tuples->values;
}

static double half_range(const struct type *type)
{
    return ldexp(1, 8 * (int)type->size - 1);
}

static bool may_wrap(const struct entry_list *list)
{
    double total = 0;
    if (list->type->code == TYPE_BOOL || list->type->code > TYPE_UINT64)
        return false;
    for (int64_t k = 0; k < list->count; k++)
        total += fabs(real_value((char *)list->values + (size_t)k * list->type->size, list->type));
    return total >= half_range(list->type) / 2;
}

/* A sum that has wrapped is a whole range away from the same sum in doubles. */
static void check_sums(struct job *job, const struct matrix *sums, const struct matrix *reals)
{
    const char *values = job_read(job, sums->values);
    const double *exact = job_read(job, reals->values);
    for (int64_t p = 0; p < sums->slots && job_ok(job); p++)
        if (fabs(real_value(values + (size_t)p * sums->type->size, sums->type) - exact[p]) >
            half_range(sums->type))
            job_fail(job, GrB_INVALID_VALUE,
                     "repeated entries add up to %.17g, which %s cannot hold; give the file a "
                     "wider type",
                     exact[p], type_name(sums->type));
}

static struct matrix build_listed(struct job *job, const struct assembly *assembly, int axis)
{
    const GrB_BinaryOp sums[] = OPS_BY_TYPE(PLUS);
    const struct entry_list *list = assembly->list;
    const struct op *repeats =
        list->repeats ? list->repeats : (const struct op *)sums[list->type->code];
    if (!assembly->may_wrap)
        return matrix_build_owned(job, assembly->tuples, axis, repeats);
    struct matrix reals =
        matrix_build_borrowed(job, assembly->tuples, axis, (const struct op *)GrB_PLUS_FP64);
    struct matrix a = matrix_build_owned(job, assembly->tuples, axis, repeats);
    check_sums(job, &a, &reals);
    return a;
}

static struct matrix build_contents(struct job *job, const struct object *object,
                                    const void *source)
{
    const struct assembly *assembly = source;
    const struct entry_list *list = assembly->list;
    bool mirrored = list->mirrored && !list->is_shared;
    /* A list that is to be mirrored will do either way round. */
    int axis = mirrored ? assembly->tuples->axis_in_order == 1 : object->by_column;
    size_t scope = job_enter(job);
    struct matrix a = matrix_leave(job, scope, build_listed(job, assembly, axis));
    if (mirrored) {
        struct matrix image = matrix_transpose(job, &a);
        a = matrix_leave(
            job, scope,
            matrix_union(job, &a, &image, (struct turned_op){.op = list->both_ways}, a.type));
    }
    if (!list->drops_loops)
        return a;
    struct matrix zero = matrix_of_value(job, &built_in_types[TYPE_INT64], &(int64_t){0});
    return matrix_select(job, &a, (struct turned_op){.op = (const struct op *)GrB_OFFDIAG}, &zero);
}

/* Entries in order do not repeat, and are taken as they are, on the host. */
GrB_Info assemble_here(struct object **object, struct entry_list *list)
{
    if (list->count == 0)
        return object_new(object, list->type, list->height, list->width);
    struct owned_tuples tuples = tuples_of(list);
    tuples.axis_in_order = tuples_axis_in_order(&tuples);
    bool is_shuffled = tuples.axis_in_order == NO_AXIS;
    struct assembly assembly = {list, &tuples, is_shuffled && may_wrap(list)};
    size_t entry_bytes = 2 * index_size(list) + (list->pattern ? 0 : list->type->size);
    struct placement placement = {
        .name = "build",
        .work = list->count * TRANSPOSE_WORK_PER_ENTRY,
        .host_bytes = (int64_t)bytes_for(list->count, entry_bytes),
    };
    placement_begin_making(list->count);
    GrB_Info info = fill_new(object, matrix_shape(list->type, list->height, list->width),
                             (struct filling){build_contents, &assembly, NULL},
                             is_shuffled && !assembly.may_wrap ? &placement : NULL);
    placement_end_making(list->count);
    take_arrays(list, &tuples);
    return info;
}

GrB_Info assemble(struct object **object, struct entry_list *list)
{
    return list->is_shared ? assemble_shared(object, list) : assemble_here(object, list);
}
