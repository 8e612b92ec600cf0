/* Operations that keep a matrix's pattern. */
#include "common/elementwise/apply.h"
#include "launch/launch.h"
#include "matrix/matrix.h"

#include <string.h>

/* NOLINTBEGIN(misc-no-recursion): the cast of an input takes no kernel */
static struct matrix map_slots(struct job *job, const struct matrix *a, struct turned_op op,
                               const struct matrix *scalar, const struct type *type)
{
    struct matrix c = matrix_with_new_values(job, a, type);
    struct matrix input = op.op && op.op->positional ? *a : matrix_values_only(a);
    struct matrix output = matrix_of_list(type, c.values, c.slots);
    struct matrix second;
    struct kernel kernel = {.a = &input, .c = &output, .op = op, .casts = true};
    if (op.op)
        input = matrix_as_input(job, &input, op_type_of_a(op), op_reads_a(op));
    if (op.op && scalar) {
        second = matrix_as_input(job, scalar, op_type_of_b(op), op_reads_b(op));
        kernel.b = &second;
    }
    LAUNCH_PLAIN(job, apply_to_entries, &kernel, a->slots);
    return c;
}

static struct matrix map_values(struct job *job, const struct matrix *a, struct turned_op op,
                                const struct matrix *scalar, const struct type *type)
{
    bool ignores_a = op.op && !op_reads_a(op);
    if ((op.op && op.op->positional) || !(a->iso || ignores_a))
        return map_slots(job, a, op, scalar, type);
    struct matrix before = matrix_iso_value(a);
    struct matrix after = map_slots(job, &before, op, scalar, type);
    return matrix_with_value(a, &after);
}

struct matrix matrix_apply(struct job *job, const struct matrix *a, struct turned_op op,
                           const struct matrix *scalar)
{
    return map_values(job, a, op, scalar, op.op->z);
}

struct matrix matrix_cast(struct job *job, const struct matrix *a, const struct type *type)
{
    if (a->type == type || !job_ok(job))
        return *a;
    const void *at_home = a->iso ? a->values->copies[HOST] : NULL;
    if (!at_home)
        return map_values(job, a, (struct turned_op){0}, NULL, type);
    GxB_FC64_t value;
    cast_value(&value, type, at_home, a->type);
    struct matrix scalar = matrix_of_value(job, type, &value);
    return matrix_with_value(a, &scalar);
}

struct matrix matrix_as_input(struct job *job, const struct matrix *a, const struct type *type,
                              bool is_read)
{
    if (!is_read)
        return matrix_pattern(a);
    bool is_at_home = a->iso && a->values && a->values->copies[HOST];
    return is_at_home ? matrix_cast(job, a, type) : *a;
}
/* NOLINTEND(misc-no-recursion) */

struct matrix matrix_expand_iso(struct job *job, const struct matrix *a)
{
    return a->iso ? map_slots(job, a, (struct turned_op){0}, NULL, a->type) : *a;
}

bool matrix_same_iso(const struct matrix *a, const struct matrix *b)
{
    if (!a->iso || !b->iso || a->type != b->type || !a->values || !b->values)
        return false;
    const void *x = a->values->copies[HOST];
    const void *y = b->values->copies[HOST];
    return a->values == b->values || (x && y && memcmp(x, y, a->type->size) == 0);
}
