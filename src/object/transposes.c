/* An object's rows in either orientation, and the cache of transposes behind that. */
#include "object/object.h"

#include "base/locks.h"
#include "base/thresholds.h"

/* Buffers are released only outside its lock: a full device calls in holding the buffers' own. */
static struct object *with_transposes;

/* Takes the transpose from the given object, or else from any. False if there was none. */
static bool take_transpose(struct matrix *transpose, struct object *object)
{
    lock_take(LOCK_TRANSPOSES);
    struct object *found = !object ? with_transposes : object->has_transpose ? object : NULL;
    if (found) {
        *found->link_with_transpose = found->next_with_transpose;
        if (found->next_with_transpose)
            found->next_with_transpose->link_with_transpose = found->link_with_transpose;
        *transpose = found->transpose;
        found->work_without_transpose = 0;
        found->has_transpose = false;
    }
    lock_give(LOCK_TRANSPOSES);
    return found != NULL;
}

void object_drop_transpose(struct object *object)
{
    struct matrix transpose;
    atomic_store_explicit(&object->symmetric, false, memory_order_relaxed);
    atomic_store_explicit(&object->work_without_transpose, 0, memory_order_relaxed);
    if (object->has_transpose && take_transpose(&transpose, object))
        matrix_release(&transpose);
}

static void drop_all_transposes(void)
{
    struct matrix transpose;
    while (take_transpose(&transpose, NULL))
        matrix_release(&transpose);
}

static bool recall(struct job *job, struct matrix *transpose, struct object *object)
{
    if (!object->has_transpose)
        return false;
    lock_take(LOCK_TRANSPOSES);
    bool found = object->has_transpose;
    *transpose = object->transpose;
    if (found)
        matrix_retain(transpose);
    lock_give(LOCK_TRANSPOSES);
    if (found && matrix_is_lost(transpose)) {
        matrix_release(transpose);
        drop_all_transposes();
        return false;
    }
    for (size_t k = 0; found && k < LENGTH(transpose->buffers); k++)
        transpose->buffers[k] = job_adopt(job, transpose->buffers[k]);
    return found;
}

static void remember(struct object *object, const struct matrix *transpose)
{
    lock_take(LOCK_TRANSPOSES);
    if (!object->has_transpose) {
        matrix_retain(transpose);
        object->transpose = *transpose;
        object->has_transpose = true;
        object->next_with_transpose = with_transposes;
        object->link_with_transpose = &with_transposes;
        if (with_transposes)
            with_transposes->link_with_transpose = &object->next_with_transpose;
        with_transposes = object;
        buffer_on_pressure(drop_all_transposes);
    }
    lock_give(LOCK_TRANSPOSES);
}

static bool is_stored(struct operand operand)
{
    return operand_is_by_rows(operand) || operand.object->symmetric;
}

/* A dense vector is its own transpose. */
static bool turns_for_free(const struct matrix *a)
{
    return matrix_is_dense(a) && (a->height <= 1 || a->width <= 1);
}

bool operand_is_ready(struct operand operand)
{
    return is_stored(operand) || operand.object->has_transpose ||
           turns_for_free(&operand.object->stored);
}

static int64_t transpose_work(const struct object *object)
{
    return saturating_product(object->stored.slots, TRANSPOSE_WORK_PER_ENTRY);
}

bool operand_deserves_transpose(struct operand operand, int64_t work)
{
    struct object *object = operand.object;
    if (matrix_is_editable(&object->stored)) /* its transpose serves one call */
        return work >= transpose_work(object);
    object->work_without_transpose = saturating_sum(object->work_without_transpose, work);
    return object->work_without_transpose >= transpose_work(object);
}

/* Looking costs about a transpose if it is so, and next to nothing if not. */
static bool is_found_symmetric(struct job *job, struct object *object)
{
    const struct matrix *a = &object->stored;
    if (job->side == HOST && a->format == SPARSE && a->height == a->width &&
        matrix_is_symmetric(job, a))
        object->symmetric = true;
    return object->symmetric;
}

struct matrix operand_rows(struct job *job, struct operand operand)
{
    struct object *object = operand.object;
    struct matrix transpose;
    if (is_stored(operand))
        return object->stored;
    if (recall(job, &transpose, object))
        return transpose;
    bool again = object->work_without_transpose >= transpose_work(object) &&
                 !matrix_is_editable(&object->stored);
    if (again && is_found_symmetric(job, object))
        return object->stored;
    transpose = matrix_transpose(job, &object->stored);
    object->work_without_transpose = transpose_work(object);
    if (again && job_ok(job) && !turns_for_free(&object->stored))
        remember(object, &transpose);
    return transpose;
}
