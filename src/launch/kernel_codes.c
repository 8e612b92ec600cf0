/* What a kernel computes, told as codes for the GPU's generic kernels, and the text that gives
 * those codes their meaning. See jit_templates/cuda/generic.cuh. */
#include "launch/kernel_spec.h"

#include "base/text.h"

#include <string.h>

static bool is_real(const struct type *type)
{
    return !type || type->code <= TYPE_FP64 || is_half(type);
}

static bool has_code(const struct op *op)
{
    return !op || (op->is_light && is_real(op->z) && is_real(op->x) && is_real(op->y));
}

bool kernel_has_codes(const struct kernel *kernel)
{
    struct typing typing = typing_of(kernel);
    bool coded = typing.types[ROLE_Z] && !kernel->needs_types && has_code(kernel->op.op) &&
                 has_code(kernel->add ? kernel->add->op : NULL);
    for (int role = 0; role < ROLES; role++)
        coded = coded && is_real(typing.types[role]);
    return coded;
}

static struct coded_type code_of(const struct type *type)
{
    return type ? (struct coded_type){(uint8_t)type->code, (uint8_t)type->size}
                : (struct coded_type){0};
}

static struct coded_type as_read(struct coded_type stored, struct coded_type wanted, bool is_read)
{
    return is_read ? stored : (struct coded_type){wanted.code, 0};
}

static void code_monoid(struct coded_algebra *coded, const struct monoid *add)
{
    const void *start = monoid_start(add);
    coded->add = (uint16_t)add->op->source.id;
    coded->start_is_neutral = add->neutral != NULL;
    coded->has_terminal = add->terminal != NULL;
    coded->sums_reals = add->op->z->code >= TYPE_FP32;
    coded->sum = (uint8_t)add->sum;
    if (start)
        memcpy(&coded->start, start, coded->z.size);
    if (add->terminal)
        memcpy(&coded->terminal, add->terminal, coded->z.size);
}

struct coded_algebra kernel_codes(const struct kernel *kernel)
{
    struct typing typing = typing_of(kernel);
    const struct type *const *types = typing.types;
    const struct op *op = kernel->op.op;
    struct coded_algebra coded = {.op = op ? (uint16_t)op->source.id : 0,
                                  .team = (uint8_t)kernel->team,
                                  .batch = (uint8_t)kernel->batch,
                                  .a = code_of(types[ROLE_A]),
                                  .b = code_of(types[ROLE_B]),
                                  .c = code_of(types[ROLE_C]),
                                  .x = code_of(types[ROLE_X]),
                                  .y = code_of(types[ROLE_Y]),
                                  .z = code_of(types[ROLE_Z]),
                                  .reads_a = cast_of(kernel, &typing, CAST_A_TO_X).text != NULL,
                                  .reads_b = cast_of(kernel, &typing, CAST_B_TO_Y).text != NULL,
                                  .positional = op && op->positional,
                                  .swap_operands = kernel->op.swap_operands,
                                  .swap_indices = kernel->op.swap_indices};
    coded.a_read = as_read(coded.a, coded.x, coded.reads_a);
    coded.b_read = as_read(coded.b, coded.y, coded.reads_b);
    if (kernel->add)
        code_monoid(&coded, kernel->add);
    return coded;
}

/* A kernel that sums needs only the binary operators whose results have the size of its sums. */
static const struct op *listed_op(const struct labelled *entry, size_t sum_size, uint64_t last_id)
{
    enum handle_kind kind = entry->handle->kind;
    const struct op *op = (const struct op *)entry->handle;
    if (kind == HANDLE_MONOID || op->source.id <= last_id || !has_code(op))
        return NULL;
    return !sum_size || (kind == HANDLE_BINARY_OP && op->z->size == sum_size) ? op : NULL;
}

static const char *c_name(const struct type *type)
{
    return type ? type->source.name : "char";
}

static void write_operators(struct text *out, size_t sum_size)
{
    static const char *const shapes[] = {"UNARY", "BINARY", "INDEX_UNARY", "INDEX_BINARY"};
    struct text lists[2] = {0};
    uint64_t last_id = 0; /* an operator's other labels follow its first */
    for (const struct labelled *entry = built_in_labels; entry->label; entry++) {
        const struct op *op = listed_op(entry, sum_size, last_id);
        if (!op)
            continue;
        last_id = op->source.id;
        text_printf(out, "GB_INLINE %s\n", op->source.text);
        text_printf(&lists[op->positional], " \\\n    each(%d, %s, %s, %s, %s, %s)", (int)last_id,
                    shapes[op->shape], op->source.name, c_name(op->z), c_name(op->x),
                    c_name(op->y));
    }
    for (int k = 0; k < 2; k++) {
        text_printf(out, "#define GB_%s_OPERATORS(each)%s\n", k ? "POSITIONAL" : "VALUE",
                    lists[k].chars ? lists[k].chars : "");
        out->failed |= lists[k].failed;
        text_free(&lists[k]);
    }
}

void write_codes(struct text *out, size_t sum_size)
{
    write_operators(out, sum_size);
    text_printf(out, "#define GB_CASTS(each)");
    for (int to = 0; to < TYPE_CODES; to++)
        for (int from = 0; from < TYPE_CODES; from++)
            if (to != from && built_in_casts[to][from].run)
                text_printf(out, " \\\n    each(%d, %d, %s, %s)", to, from,
                            c_name(&built_in_types[from]), built_in_casts[to][from].text);
    text_printf(out, "\n");
}
