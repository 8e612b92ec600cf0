/* Look-ups in the generated tables. */
#include "algebra/algebra.h"

#include <string.h>
#include <strings.h>

const void *built_in_labelled(enum handle_kind kind, const char *label)
{
    for (const struct labelled *entry = built_in_labels; entry->label; entry++)
        if (entry->handle->kind == kind && strcasecmp(entry->label, label) == 0)
            return entry->handle;
    return NULL;
}

const struct type *half_named(const char *name)
{
    for (int code = TYPE_FP16; code <= TYPE_BF16; code++)
        if (strcmp(name, built_in_types[code].handle.name) == 0)
            return &built_in_types[code];
    return NULL;
}

/* On Booleans, several operators are another under a different name. */
static const struct op *plain_boolean(const struct op *op)
{
    const GrB_BinaryOp synonyms[][2] = {
        {GrB_PLUS_BOOL, GrB_LOR}, {GrB_MAX_BOOL, GrB_LOR},    {GrB_TIMES_BOOL, GrB_LAND},
        {GrB_MIN_BOOL, GrB_LAND}, {GrB_MINUS_BOOL, GrB_LXOR}, {GxB_RMINUS_BOOL, GrB_LXOR},
        {GrB_NE_BOOL, GrB_LXOR},  {GxB_ISNE_BOOL, GrB_LXOR},  {GxB_ISEQ_BOOL, GrB_LXNOR},
    };
    for (size_t k = 0; k < sizeof synonyms / sizeof *synonyms; k++)
        if (op == (const struct op *)synonyms[k][0])
            return (const struct op *)synonyms[k][1];
    return op;
}

const struct monoid *built_in_monoid_of(const struct op *op)
{
    op = plain_boolean(op);
    for (const struct labelled *entry = built_in_labels; entry->label; entry++) {
        const struct monoid *monoid = (const struct monoid *)entry->handle;
        if (entry->handle->kind == HANDLE_MONOID && monoid->op == op)
            return monoid;
    }
    return NULL;
}

bool can_cast(const struct type *to, const struct type *from)
{
    return to == from || (to->code != TYPE_USER && from->code != TYPE_USER);
}

static void copy_bytes(void *to, const void *from, size_t size)
{
    memmove(to, from, size);
}

struct cast cast_between(const struct type *to, const struct type *from)
{
    if (!to || !from || !can_cast(to, from))
        return (struct cast){0};
    if (to->code == TYPE_USER)
        return (struct cast){copy_bytes, "x", NULL};
    return built_in_casts[to->code][from->code];
}

void cast_value(void *to, const struct type *to_type, const void *from,
                const struct type *from_type)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): callers have asked can_cast */
    cast_between(to_type, from_type).function(to, from, from_type->size);
}
