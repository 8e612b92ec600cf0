/* Which calls can be deferred, and what they will give.
 *
 * A sum's order of adds, and a product's method, depend on their operands' formats. So for the two
 * modes to give the same bits, a deferred call must end in just the format that ops/ would have
 * chosen. The rules here cover the cases where that is known beforehand. */
#include "ops/deferred/record.h"

#include "launch/chain.h"

/* A function may read its program's variables, which may change. A text that has been compiled
 * cannot, and will not fail to compile later, when the output's old contents are gone. */
static bool op_can_wait(const struct op *op)
{
    if (!op)
        return true;
    if (op->positional || !op->x || (op->shape != SHAPE_UNARY && op->shape != SHAPE_BINARY))
        return false;
    weft_backend backend = placement_backend();
    return op->handle.built_in || (backend != WEFT_BACKEND_CUDA && op->was_compiled[HOST]) ||
           (backend != WEFT_BACKEND_CPU && op->was_compiled[DEVICE]);
}

static bool is_plain(const struct object *object)
{
    for (size_t k = 0; k < LENGTH(object->stored.buffers); k++)
        if (buffer_is_lent(object->stored.buffers[k]))
            return false;
    return !object->loan && type_has_text(object->stored.type);
}

static bool operand_can_wait(struct operand operand, const struct object *output)
{
    return !operand.object || (operand_is_by_rows(operand_turned(operand, output->by_column)) &&
                               is_plain(operand.object));
}

static bool lists_all(const struct index_list *list, int64_t bound)
{
    return !list->array && !list->vector && list->first == 0 && list->count == bound &&
           (list->step == 1 || bound == 1);
}

static bool scalar_can_wait(const struct scalar *scalar)
{
    return !scalar->type ||
           (type_has_text(scalar->type) && scalar->type->size <= CHAIN_SCALAR_BYTES &&
            (!scalar->object || is_plain(scalar->object)));
}

/* With neither a mask nor an accumulator, an assignment only shares its source's buffers. */
static bool assignment_can_wait(const struct call *call)
{
    const struct assignment *assignment = call->details;
    return (call->accum || call->mask.object) && !assignment->scalar_is_empty &&
           lists_all(&call->lists->rows, object_height(call->output)) &&
           lists_all(&call->lists->columns, object_width(call->output));
}

bool call_can_wait(const struct call *call)
{
    const struct object *output = call->output;
    const struct scalar *scalar = call_scalar(call);
    if (settings.jit == WEFT_JIT_OFF || (call->mask_complemented && !call->mask.object))
        return false;
    if ((call->kind == OP_ASSIGN && !assignment_can_wait(call)) ||
        (scalar && !scalar_can_wait(scalar)))
        return false;
    return op_can_wait(call->op) && op_can_wait(call->accum) && is_plain(output) &&
           operand_can_wait(call->a, output) && operand_can_wait(call->b, output) &&
           operand_can_wait(call->mask, output);
}

/* Whether slot p of the one is at the same position as slot p of the other. */
static bool are_aligned(const struct matrix *a, const struct matrix *b)
{
    if (matrix_is_dense(a) || matrix_is_dense(b))
        return matrix_is_dense(a) && matrix_is_dense(b) && a->entries != 0 && b->entries != 0;
    return a->starts == b->starts && a->columns == b->columns && a->rows == b->rows;
}

static struct matrix dense_like(const struct matrix *a, bool is_full)
{
    struct matrix c = matrix_everywhere(a->height, a->width);
    c.format = is_full ? FULL : BITMAP;
    c.entries = is_full ? c.slots : UNKNOWN;
    return c;
}

static struct matrix union_of(const struct matrix *a, const struct matrix *b)
{
    return matrix_is_dense(a) ? dense_like(a, a->format == FULL || b->format == FULL) : *a;
}

static struct matrix intersection_of(const struct matrix *a, const struct matrix *b)
{
    if (a->format == BITMAP && b->format == BITMAP)
        return dense_like(a, false);
    return a->format == FULL ? *b : *a;
}

/* The pattern of T, and whether it may be iso. */
static struct matrix foretell_t(const struct call *call, const struct matrix *a,
                                const struct matrix *b, bool scalar_is_first)
{
    const struct op *op = call->op;
    struct matrix t = *a;
    if (call->kind == OP_ADD) {
        t = union_of(a, b);
        t.iso = a->iso && b->iso;
    } else if (call->kind == OP_INTERSECT) {
        t = intersection_of(a, b);
        t.iso = (a->iso || !op->reads_x) && (b->iso || !op->reads_y);
    } else if (call->kind == OP_APPLY) {
        t.iso = a->iso || !(scalar_is_first ? op->reads_y : op->reads_x);
    }
    return t;
}

/* As write_back updates a dense C in place. */
static struct matrix updated(const struct call *call, const struct matrix *c,
                             const struct matrix *t)
{
    bool is_masked = call->mask.object != NULL;
    bool erases = (is_masked && call->replace) || (!call->accum && t->format != FULL);
    bool allows_every_gap =
        !is_masked || (call->mask.object == call->output && call->mask_complemented);
    struct matrix result =
        dense_like(c, !erases && (c->format == FULL || (t->format == FULL && allows_every_gap)));
    result.iso = c->iso && t->iso;
    return result;
}

/* An assignment looks at whether its mask is the very pattern of its source or its output. */
static bool is_special_assignment(const struct call *call,
                                  const struct matrix *const inputs[INPUTS])
{
    const struct matrix *a = inputs[INPUT_A];
    const struct matrix *c = inputs[INPUT_C];
    const struct matrix *mask = inputs[INPUT_MASK];
    if (call->kind != OP_ASSIGN || !mask || !call->mask_structural || call->mask_complemented)
        return false;
    return a->format == FULL ? a->iso && !call->accum && c && mask->format == c->format
                             : !call->replace && mask->format == BITMAP;
}

bool foretell_result(struct matrix *result, const struct call *call,
                     const struct matrix *const inputs[INPUTS])
{
    const struct matrix *a = inputs[INPUT_A];
    const struct matrix *c = inputs[INPUT_C];
    const struct matrix *mask = inputs[INPUT_MASK];
    for (int k = INPUT_B; k < INPUTS; k++)
        if (inputs[k] && !(k == INPUT_B && call->kind == OP_APPLY) && !are_aligned(a, inputs[k]))
            return false;
    if (a->entries == 0 && matrix_is_dense(a))
        return false;
    if (mask && (!matrix_is_dense(mask) || (call->replace && !call->accum) ||
                 is_special_assignment(call, inputs)))
        return false;
    struct matrix t =
        foretell_t(call, a, inputs[INPUT_B] ? inputs[INPUT_B] : a, scalar_is_first(call));
    *result = t;
    if (c && matrix_is_dense(c))
        *result = updated(call, c, &t);
    else if (c)
        result->iso = c->iso && t.iso;
    result->type = call->output->stored.type;
    result->present = result->values = NULL;
    return !result->iso && result->slots < INT64_MAX &&
           matrix_surely_conforms(result, call->output->policy);
}
