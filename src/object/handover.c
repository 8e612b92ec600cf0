/* Moving arrays into and out of objects. Whatever can fail comes first, while the arrays are still
 * only borrowed; ownership changes in a last step that cannot. */
#include "object/arrays.h"

#include "base/memory.h"

void object_become(struct job *job, struct object *object, const struct matrix *a,
                   const struct arrays *origin)
{
    object_adopt(job, object, a);
    if (!job_ok(job))
        return;
    object->by_column = origin->by_column;
    object->jumbled = origin->jumbled;
}

GrB_Info object_for_arrays(struct object **object, const struct arrays *arrays)
{
    CHECK(check_dimensions(arrays->height, arrays->width));
    return object_new(object, arrays->type, (int64_t)arrays->height, (int64_t)arrays->width);
}

struct handover {
    struct object *object;
    struct arrays *arrays;
    const struct arrangement *wanted;
};

static bool changes_owner(const struct array *array)
{
    return array->memory && !array->lent;
}

static void take_in(struct job *job, void *context)
{
    const struct handover *handover = context;
    struct arrays *arrays = handover->arrays;
    struct matrix a = matrix_of_arrays(job, arrays);
    for (enum part part = 0; part < PARTS && arrays->arena; part++)
        if (changes_owner(&arrays->parts[part]))
            a.buffers[part] = job_unshared(job, a.buffers[part]);
    object_become(job, handover->object, &a, arrays);
    for (enum part part = 0; part < PARTS && job_ok(job); part++) {
        if (changes_owner(&arrays->parts[part]) && arrays->arena)
            arena_free(arrays->arena, arrays->parts[part].memory);
        else if (changes_owner(&arrays->parts[part]))
            a.buffers[part]->lent[arrays->side] = false;
    }
}

GrB_Info object_take_arrays(const char *name, struct object *object, struct arrays *arrays)
{
    const struct array *parts = arrays->parts;
    for (enum part part = 0; part < PARTS; part++)
        for (enum part earlier = 0; earlier < part; earlier++)
            if (changes_owner(&parts[part]) && parts[part].memory == parts[earlier].memory)
                return fail(
                    GrB_INVALID_VALUE, "one array cannot be given as both the %s and the %s",
                    part_name(earlier, arrays->by_column), part_name(part, arrays->by_column));
    return run_on(arrays->side, name, take_in, &(struct handover){object, arrays, NULL});
}

struct arranging {
    struct object *object;
    const struct arrangement *wanted;
    int64_t entries;
    arranged_body *body;
    void *context;
};

static bool is_arranged(const struct object *object, const struct arrangement *wanted)
{
    return object->stored.format == wanted->format && object->by_column == wanted->by_column &&
           (wanted->allows_iso || !object->stored.iso);
}

static void arrange_in(struct job *job, void *context)
{
    const struct arranging *arranging = context;
    const struct arrangement *wanted = arranging->wanted;
    size_t scope = job_enter(job);
    struct matrix a = operand_rows(job, (struct operand){arranging->object, wanted->by_column});
    a.entries = arranging->entries;
    if (a.format != wanted->format)
        a = matrix_as(job, &a, wanted->format);
    if (!wanted->allows_iso)
        a = matrix_expand_iso(job, &a);
    a = matrix_leave(job, scope, a);
    if (job_ok(job))
        arranging->body(job, a, arranging->context);
}

GrB_Info run_arranged(struct object *object, const struct arrangement *wanted, arranged_body *body,
                      void *context)
{
    struct arranging arranging = {object, wanted, object->stored.entries, body, context};
    bool stays_jumbled = object->jumbled && wanted->allows_jumbled && object->delta.count == 0 &&
                         is_arranged(object, wanted);
    if (!stays_jumbled)
        CHECK(object_count(object, &arranging.entries));
    const struct matrix *stored = &object->stored;
    if (wanted->format == FULL && arranging.entries != matrix_area(stored))
        return fail(GrB_INVALID_VALUE,
                    "a full array needs all %lld x %lld entries, but there are %lld",
                    (long long)object_height(object), (long long)object_width(object),
                    (long long)arranging.entries);
    if (wanted->side == DEVICE || is_arranged(object, wanted))
        return run_on(wanted->side, wanted->name, arrange_in, &arranging);
    int64_t bytes = (int64_t)bytes_for(stored->slots, sizeof(int64_t) + stored->type->size);
    return run_placed(
        &(struct placement){
            .name = wanted->name, .objects = {object}, .work = stored->slots, .host_bytes = bytes},
        arrange_in, &arranging);
}

/* Replaces each array's memory by a copy. If one fails, none is left. */
static void copy_to_arena(struct job *job, struct arrays *arrays, int arena)
{
    void *copies[PARTS] = {0};
    for (enum part part = 0; part < PARTS && job_ok(job); part++) {
        struct array *array = &arrays->parts[part];
        if (!array->buffer || array->lent)
            continue;
        array->memory = copies[part] = arena_copy(arena, array->memory, array->bytes);
        array->buffer = NULL;
        job_check(job, array->memory ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
    }
    for (enum part part = 0; part < PARTS && !job_ok(job); part++)
        arena_free(arena, copies[part]);
}

static void give_out(struct job *job, struct matrix a, void *context)
{
    const struct handover *handover = context;
    bool by_column = handover->wanted->by_column;
    a = matrix_with_columns(job, &a, true);
    struct arrays arrays = arrays_of_matrix(&a, by_column);
    arrays.jumbled = handover->object->jumbled;
    for (enum part part = 0; part < PARTS && job_ok(job); part++) {
        struct array *array = &arrays.parts[part];
        array->lent = array->buffer && array->buffer->lent[HOST] && handover->wanted->allows_lent;
        if (!array->lent)
            array->buffer = job_unshared(job, array->buffer);
        array->memory = job_read_at_home(job, array->buffer);
    }
    struct matrix empty = matrix_empty(job, a);
    if (handover->wanted->arena)
        copy_to_arena(job, &arrays, handover->wanted->arena);
    if (!job_ok(job))
        return;
    for (struct array *array = arrays.parts; array < arrays.parts + PARTS; array++) {
        if (array->buffer)
            array->bytes = array->buffer->bytes;
        if (array->buffer && !array->lent)
            buffer_take_host_copy(array->buffer);
        array->buffer = NULL;
    }
    object_become(job, handover->object, &empty, &(struct arrays){.by_column = by_column});
    *handover->arrays = arrays;
}

GrB_Info object_give_arrays(struct object *object, const struct arrangement *wanted,
                            struct arrays *arrays)
{
    /* With no cached transpose, a buffer that has one owner is this object's and no other's. */
    object_drop_transpose(object);
    return run_arranged(object, wanted, give_out, &(struct handover){object, arrays, wanted});
}
