/* An object's life: making, copying, replacing and freeing. */
#include "object/object.h"

#include "base/memory.h"
#include "object/delta.h"
#include "object/loans.h"

#include <string.h>

struct object_defaults object_defaults;
struct producer_actions producer_actions;

void object_reset_defaults(void)
{
    object_defaults = (struct object_defaults){
        .hyper_switch = 0.0625F,
        .bitmap_switches = {0.04F, 0.05F, 0.06F, 0.08F, 0.1F, 0.2F, 0.3F, 0.4F},
    };
}

void object_store(struct object *object, const struct matrix *matrix)
{
    struct matrix old = object->stored;
    matrix_retain(matrix);
    object->stored = *matrix;
    matrix_release(&old);
    object_drop_transpose(object);
    memcpy(object->hints_when_written, object_defaults.hints, sizeof object_defaults.hints);
}

static void replace_contents(struct object *object, const struct matrix *matrix)
{
    if (object->producer)
        producer_actions.abandon(object);
    object_store(object, matrix);
    /* Last, because other readers go ahead once nothing waits. */
    loan_end(object);
    object->jumbled = false;
    delta_free(&object->delta);
}

void object_adopt(struct job *job, struct object *object, const struct matrix *matrix)
{
    if (job_ok(job))
        replace_contents(object, matrix);
}

void object_await(struct object *object, const struct matrix *format)
{
    struct matrix empty = *format;
    memset(empty.buffers, 0, sizeof empty.buffers);
    replace_contents(object, &empty);
}

struct matrix matrix_without_loans(struct job *job, struct matrix a, const struct object *keeper)
{
    for (size_t k = 0; k < LENGTH(a.buffers); k++)
        if (buffer_is_lent(a.buffers[k]) && a.buffers[k] != keeper->stored.buffers[k])
            a.buffers[k] = job_unshared(job, a.buffers[k]);
    return a;
}

struct matrix object_fitted(struct job *job, const struct object *object,
                            const struct matrix *matrix)
{
    return matrix_without_loans(job, matrix_conform(job, matrix, object->policy), object);
}

void object_commit(struct job *job, struct object *object, const struct matrix *matrix)
{
    struct matrix fitted = object_fitted(job, object, matrix);
    object_adopt(job, object, &fitted);
}

/* An empty matrix is a few bytes, so it is made on the host whatever the back end. */
GrB_Info object_clear(struct object *object)
{
    struct job job;
    job_begin(&job, HOST);
    struct matrix empty = matrix_empty(&job, object->stored);
    object_commit(&job, object, &empty);
    return job_end(&job);
}

GrB_Info object_new(struct object **object, const struct type *type, int64_t height, int64_t width)
{
    struct object *made = memory_new(sizeof *made);
    if (!made)
        return GrB_OUT_OF_MEMORY;
    bool by_column = width == 1 || (height != 1 && object_defaults.by_column);
    int64_t size_class = smaller(BITMAP_SWITCHES - 1, index_bits(smaller(height, width)));
    *made = (struct object){
        .handle.kind = HANDLE_OBJECT,
        .stored = by_column ? matrix_shape(type, width, height) : matrix_shape(type, height, width),
        .by_column = by_column,
        .policy = {ANY_FORMAT, object_defaults.hyper_switch,
                   object_defaults.bitmap_switches[size_class]},
    };
    GrB_Info info = object_clear(made);
    if (info == GrB_SUCCESS)
        *object = made;
    else
        object_free(made);
    return info;
}

static GrB_Info share_contents(struct object *copy, const struct matrix *contents)
{
    enum side side = HOST;
    for (size_t k = 0; k < LENGTH(contents->buffers); k++)
        if (contents->buffers[k] && contents->buffers[k]->lent[DEVICE])
            side = DEVICE;
    struct job job;
    job_begin(&job, side);
    struct matrix shared = matrix_without_loans(&job, *contents, copy);
    object_adopt(&job, copy, &shared);
    return job_end(&job);
}

GrB_Info object_duplicate(struct object **copy, struct object *original)
{
    CHECK(object_finish(original));
    struct object *made = memory_new(sizeof *made);
    if (!made)
        return GrB_OUT_OF_MEMORY;
    *made = (struct object){
        .handle.kind = HANDLE_OBJECT, .by_column = original->by_column, .policy = original->policy};
    GrB_Info info = share_contents(made, &original->stored);
    memcpy(made->hints, original->hints, sizeof made->hints);
    memcpy(made->hints_when_written, original->hints_when_written, sizeof made->hints);
    if (info == GrB_SUCCESS)
        *copy = made;
    else
        object_free(made);
    return info;
}

void object_free(struct object *object)
{
    if (object->producer)
        producer_actions.abandon(object);
    object_drop_transpose(object);
    loan_end(object);
    delta_free(&object->delta);
    matrix_release(&object->stored);
    handle_free(&object->handle);
}
