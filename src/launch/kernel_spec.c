/* What a kernel computes, told three ways: as a key, as text for the JIT, and as function pointers.
 */
#include "launch/kernel_spec.h"

#include "launch/chain.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static const struct type *type_of(const struct matrix *a)
{
    return a ? a->type : NULL;
}

static size_t size_of(const struct type *type)
{
    return type ? type->size : 0;
}

struct typing typing_of(const struct kernel *kernel)
{
    const struct op *op = kernel->op.op;
    if (!op && !kernel->add && !kernel->casts)
        return (struct typing){0};
    const struct type *a = type_of(kernel->a);
    const struct type *b = type_of(kernel->b);
    const struct type *c = type_of(kernel->c);
    const struct type *z = op ? op->z : kernel->add ? kernel->add->op->z : c;
    const struct type *x = op ? op->x : z;
    const struct type *y = op ? op->y : z;
    bool swaps = kernel->op.swap_operands;
    return (struct typing){{[ROLE_A] = a,
                            [ROLE_B] = b,
                            [ROLE_C] = c,
                            [ROLE_X] = swaps ? y : x,
                            [ROLE_Y] = swaps ? x : y,
                            [ROLE_Z] = z,
                            [ROLE_THETA] = op ? op->theta_type : NULL},
                           .as_bytes = !op && !kernel->add && (!a || a == c) && (!b || b == c)};
}

struct cast cast_of(const struct kernel *kernel, const struct typing *typing, int cast)
{
    struct turned_op op = kernel->op;
    if (op.op &&
        ((cast == CAST_A_TO_X && !op_reads_a(op)) || (cast == CAST_B_TO_Y && !op_reads_b(op))))
        return cast_between(NULL, NULL);
    return cast_between(typing->types[cast_roles[cast].to], typing->types[cast_roles[cast].from]);
}

uint32_t matrix_layout(const struct matrix *a, enum side side)
{
    if (!a)
        return 0;
    bool wide = a->wide && !matrix_is_dense(a) && (side == HOST || needs_wide_columns(a->width));
    return (matrix_is_dense(a) ? LAYOUT_DENSE : 0U) | (a->format == BITMAP ? LAYOUT_BITMAP : 0U) |
           (a->format == HYPERSPARSE ? LAYOUT_HYPER : 0U) | (wide ? LAYOUT_WIDE : 0U) |
           (a->iso && a->type ? LAYOUT_ISO : 0U);
}

static size_t sum_size_of(const struct kernel *kernel)
{
    return kernel->add ? kernel->add->op->z->size : 0;
}

static uint64_t generic_key(const struct kernel *kernel)
{
    return XXH3_64bits_withSeed(kernel->constants, sizeof kernel->constants, sum_size_of(kernel));
}

uint64_t kernel_key(const struct kernel *kernel, enum side side, enum kernel_form form)
{
    if (form == KERNEL_GENERIC)
        return side == DEVICE && kernel_has_codes(kernel) ? generic_key(kernel) : 0;
    struct typing typing = typing_of(kernel);
    const struct op *op = kernel->op.op;
    const struct monoid *add = kernel->add;
    bool fixed = form == KERNEL_FIXED;
    struct {
        uint64_t types[ROLES];
        uint64_t algebra[3];
        uint64_t layouts[3];
        uint64_t flags;
        int constants[JIT_CONSTANTS];
    } facts;
    /* Every launch comes here, and -O2 would leave both loops rolled. */
#pragma GCC unroll 8
    for (int role = 0; role < ROLES; role++) {
        const struct type *type = typing.types[role];
        facts.types[role] = !type ? 0 : typing.as_bytes ? ~type->size : type->source.id;
    }
    facts.algebra[0] = op ? op->source.id : 0;
    facts.algebra[1] = add ? add->op->source.id : 0;
    facts.algebra[2] = add ? add->id : 0;
    const struct matrix *matrices[] = {kernel->a, kernel->b, kernel->c};
#pragma GCC unroll 8
    for (size_t k = 0; k < LENGTH(matrices); k++)
        facts.layouts[k] =
            fixed ? size_of(type_of(matrices[k])) << 8 | matrix_layout(matrices[k], side) : 0;
    facts.flags = (op && kernel->op.swap_operands) +
                  2U * (op && op->positional && kernel->op.swap_indices) + 4U * fixed +
                  8U * (fixed && kernel->mask);
    if (side == DEVICE)
        facts.flags |= (uint64_t)kernel->team << 8 | (uint64_t)kernel->batch << 16;
    memcpy(facts.constants, kernel->constants, sizeof facts.constants);
    uint64_t key = XXH3_64bits(&facts, sizeof facts);
    return kernel->chain ? key ^ chain_key(kernel->chain) : key;
}

static uint64_t id_if_listed(const struct tenant *tenant)
{
    return tenant->id ? *tenant->id : 0;
}

/* Of those whose ids are in the kernel's key. */
static void list_tenants(uint64_t ids[JIT_TENANTS], const struct kernel *kernel,
                         const struct typing *typing)
{
    for (int role = 0; role < ROLES && !typing->as_bytes; role++)
        if (typing->types[role])
            ids[role] = id_if_listed(&typing->types[role]->tenant);
    if (kernel->op.op)
        ids[ROLES] = id_if_listed(&kernel->op.op->tenant);
    if (kernel->add) {
        ids[ROLES + 1] = id_if_listed(&kernel->add->op->tenant);
        ids[ROLES + 2] = id_if_listed(&kernel->add->tenant);
    }
}

void kernel_describe(struct jit_spec *spec, const struct kernel *kernel, enum side side,
                     enum kernel_form form)
{
    memcpy(spec->constants, kernel->constants, sizeof spec->constants);
    if (form == KERNEL_GENERIC) {
        spec->write_codes = write_codes;
        spec->sum_size = sum_size_of(kernel);
        return;
    }
    struct typing typing = typing_of(kernel);
    spec->team = side == DEVICE ? kernel->team : 1;
    spec->batch = side == DEVICE ? kernel->batch : 1;
    list_tenants(spec->tenants, kernel, &typing);
    for (int role = 0; role < ROLES; role++) {
        const struct type *type = typing.types[role];
        /* A type with no text here is one that the operator ignores. */
        if (type && typing.as_bytes)
            spec->types[role] = (struct jit_type){type->size, NULL, NULL};
        else if (type && type_has_text(type))
            spec->types[role] = (struct jit_type){type->size, type->source.name, type->source.text};
    }
    for (int cast = 0; cast < CASTS; cast++)
        spec->casts[cast] = cast_of(kernel, &typing, cast).text;
    const struct op *op = kernel->op.op;
    if (op) {
        spec->op = (struct jit_function){op->source.name, op->source.text};
        spec->shape = op->shape;
        spec->positional = op->positional;
        spec->swap_operands = kernel->op.swap_operands;
        spec->swap_indices = op->positional && kernel->op.swap_indices;
    }
    const struct monoid *add = kernel->add;
    if (add) {
        spec->add = (struct jit_function){add->op->source.name, add->op->source.text};
        spec->start = monoid_start(add);
        spec->start_is_neutral = add->neutral != NULL;
        spec->terminal = add->terminal;
        spec->sum = add->sum;
    }
    spec->fixed_layouts = form == KERNEL_FIXED;
    const struct matrix *matrices[] = {kernel->a, kernel->b, kernel->c};
    for (size_t k = 0; k < LENGTH(matrices) && spec->fixed_layouts; k++) {
        spec->layouts[k] = (uint8_t)matrix_layout(matrices[k], side);
        spec->value_sizes[k] = size_of(type_of(matrices[k]));
    }
    spec->masked = spec->fixed_layouts && kernel->mask;
    if (kernel->chain)
        chain_describe(spec, kernel->chain);
}

struct generic_algebra kernel_generic_algebra(const struct kernel *kernel)
{
    struct typing typing = typing_of(kernel);
    struct generic_algebra algebra = {.x_size = size_of(typing.types[ROLE_X]),
                                      .y_size = size_of(typing.types[ROLE_Y]),
                                      .z_size = size_of(typing.types[ROLE_Z]),
                                      .swap_operands = kernel->op.swap_operands,
                                      .swap_indices = kernel->op.swap_indices,
                                      .constants = kernel->constants};
    algebra.has_runs = algebra.z_size > 0;
    for (int cast = 0; cast < CASTS && algebra.z_size; cast++) {
        struct cast found = cast_of(kernel, &typing, cast);
        algebra.casts[cast] = found.function;
        algebra.cast_runs[cast] = found.run;
        algebra.copies[cast] = found.function && typing.types[cast_roles[cast].to] ==
                                                     typing.types[cast_roles[cast].from];
        algebra.has_runs &= found.run || !found.function;
    }
    if (kernel->op.op) {
        algebra.op_run = kernel->op.op->run;
        algebra.op = kernel->op.op->function;
        algebra.shape = kernel->op.op->shape;
        algebra.positional = kernel->op.op->positional;
    }
    const struct monoid *add = kernel->add;
    if (add) {
        algebra.add = add->op->function;
        algebra.add_run = add->sum == SUM_BY_STORE ? NULL : add->op->run;
        algebra.start = monoid_start(add);
        algebra.start_is_neutral = add->neutral != NULL;
        algebra.terminal = add->terminal;
        algebra.sum = add->sum;
    }
    return algebra;
}

const struct op *kernel_op_without_text(const struct kernel *kernel)
{
    const struct op *op = kernel->op.op;
    if (op && !op->handle.built_in && !op_has_text(op))
        return op;
    op = kernel->add ? kernel->add->op : NULL;
    return op && !op->handle.built_in && !op_has_text(op) ? op : NULL;
}

const struct op *kernel_op_without_function(const struct kernel *kernel)
{
    if (kernel->op.op && !kernel->op.op->function)
        return kernel->op.op;
    return kernel->add && !kernel->add->op->function ? kernel->add->op : NULL;
}
