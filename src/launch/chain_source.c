/* A chain as a key, and as the text that jit_templates/fusion/chain.c is built on. Value n is vn,
 * and hasn says whether it is present. One that is absent is all zeros, or the result of arithmetic
 * on those, so cheap operators need no branch. */
#include "launch/chain.h"

#include "base/text.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t chain_key(const struct chain *chain)
{
    uint64_t words[MOST_CHAIN_VALUES][3];
    for (int n = 0; n < chain->count; n++) {
        const struct chain_value *value = &chain->values[n];
        words[n][0] = value->type ? value->type->source.id : 0;
        words[n][1] = value->op ? value->op->source.id : 0;
        memcpy(&words[n][2], &value->verb, sizeof words[n][2]);
    }
    return XXH3_64bits_withSeed(words, (size_t)chain->count * sizeof *words,
                                XXH3_64bits(&chain->outputs, sizeof chain->outputs));
}

_Static_assert(sizeof(struct chain_value) == offsetof(struct chain_value, verb) + sizeof(uint64_t),
               "one word holds all but its pointers");

static void write_slot(struct text *out, const struct chain *chain)
{
    for (int n = 0; n < chain->count; n++) {
        const struct type *type = chain->values[n].type;
        text_printf(out, "typedef %s%s gb_type%d;\n", type && type->source.text ? "gb_user_" : "",
                    type ? type->source.name : "char", n);
    }
    text_printf(out, "typedef struct {\n");
    for (int n = 0; n < chain->count; n++)
        text_printf(out, "    gb_type%1$d v%1$d;\n    bool has%1$d;\n", n);
    text_printf(out, "} gb_slot;\n");
}

static void write_read(struct text *out, const struct chain_value *value, int n)
{
    if (value->has_gaps)
        text_printf(out, "    s->has%d = k->present[%d][p];\n", n, value->present);
    else
        text_printf(out, "    s->has%d = true;\n", n);
    if (value->scalar != NO_VALUE)
        text_printf(out, "    memcpy(&s->v%1$d, k->scalars[%2$d], sizeof s->v%1$d);\n", n,
                    value->scalar);
    if (value->array != NO_VALUE)
        text_printf(out,
                    "    const gb_type%1$d v%1$d = ((const gb_type%1$d *)k->values[%2$d])[p];\n"
                    "    GB_CHOOSE(s->v%1$d, s->has%1$d, v%1$d, s->v%1$d);\n",
                    n, value->array);
}

static void write_presence(struct text *out, const struct chain_value *value, int n)
{
    text_printf(out, "    s->has%d = ", n);
    if (!value->has_gaps)
        text_printf(out, "true");
    else if (value->y == NO_VALUE)
        text_printf(out, "s->has%d", value->x);
    else if (value->verb == CHAIN_ELSE || value->verb == CHAIN_APPLY)
        text_printf(out, "s->has%d %c s->has%d", value->x, value->verb == CHAIN_ELSE ? '|' : '&',
                    value->y);
    else
        text_printf(out, "s->has%1$d & %2$s(s->has%3$d & s->%4$s%3$d)", value->x,
                    value->verb == CHAIN_UNLESS ? "!" : "", value->y, value->reads_y ? "v" : "has");
    text_printf(out, ";\n");
}

static void write_application(struct text *out, const struct chain_value *value, int n)
{
    if (!value->op->is_light)
        text_printf(out, "    if (s->has%d)\n    ", n);
    text_printf(out, "    gb_user_%s(&s->v%d, &s->v%d", value->op->source.name, n, value->x);
    if (value->y != NO_VALUE)
        text_printf(out, ", &s->v%d", value->y);
    text_printf(out, ");\n");
}

/* There is no cast to an operand that the operator ignores. */
static void write_cast(struct text *out, const struct chain *chain, int n)
{
    const struct chain_value *value = &chain->values[n];
    const char *cast = cast_between(value->type, chain->values[value->x].type).text;
    if (cast)
        text_printf(out, "    { const gb_type%1$d x = s->v%1$d; s->v%2$d = %3$s; }\n", value->x, n,
                    cast);
}

static void write_step(struct text *out, const struct chain *chain, int n)
{
    const struct chain_value *value = &chain->values[n];
    write_presence(out, value, n);
    if (value->verb == CHAIN_APPLY)
        write_application(out, value, n);
    else if (value->verb == CHAIN_CAST)
        write_cast(out, chain, n);
    else if (value->verb == CHAIN_ELSE)
        text_printf(out, "    GB_CHOOSE(s->v%1$d, s->has%2$d, s->v%2$d, s->v%3$d);\n", n, value->x,
                    value->y);
    else
        text_printf(out, "    s->v%d = s->v%d;\n", n, value->x);
}

static void write_stores(struct text *out, const struct chain_outputs *outputs)
{
    for (int k = 0; k < outputs->store_count; k++) {
        text_printf(out, "    ((gb_type%1$d *)k->stored_values[%2$d])[p] = s->v%1$d;\n",
                    outputs->stored[k], k);
        if (outputs->stores_gaps[k])
            text_printf(out, "    k->stored_present[%d][p] = s->has%d;\n", k, outputs->stored[k]);
    }
}

static void write_chain(struct text *out, const void *subject)
{
    static const char parameters[] = "gb_slot *s, const struct chain_arguments *k, int64_t p";
    const struct chain *chain = subject;
    const struct chain_outputs *outputs = &chain->outputs;
    write_slot(out, chain);
    text_printf(out, "GB_INLINE void gb_load_slot(%s)\n{\n", parameters);
    for (int n = 0; n < chain->count; n++)
        if (chain->values[n].verb == CHAIN_READ)
            write_read(out, &chain->values[n], n);
    text_printf(out, "}\nGB_INLINE void gb_compute_slot(gb_slot *s)\n{\n");
    for (int n = 0; n < chain->count; n++)
        if (chain->values[n].verb != CHAIN_READ)
            write_step(out, chain, n);
    text_printf(out, "}\nGB_INLINE void gb_store_slot(%s)\n{\n", parameters);
    write_stores(out, outputs);
    text_printf(out, "}\nGB_INLINE bool gb_term_of_slot(gb_z *term, const gb_slot *s)\n{\n");
    if (outputs->summed == NO_VALUE)
        text_printf(out, "    return false;\n}\n");
    else
        text_printf(out, "    *term = s->v%1$d;\n    return s->has%1$d;\n}\n", outputs->summed);
    text_printf(out, "#define GB_CHAIN_SUMS %d\n#define GB_CHAIN_SUMS_GAPS %d\n",
                outputs->summed != NO_VALUE, outputs->sums_gaps);
}

static void list_definitions(struct jit_definitions *definitions, const void *subject)
{
    const struct chain *chain = subject;
    for (int n = 0; n < chain->count; n++)
        if (chain->values[n].type)
            jit_define(definitions, chain->values[n].type->source.name,
                       chain->values[n].type->source.text);
    for (int n = 0; n < chain->count; n++)
        if (chain->values[n].op)
            jit_define(definitions, chain->values[n].op->source.name,
                       chain->values[n].op->source.text);
}

/* The kernel goes when any one of its tenants does, so there is no need to list them all. */
void chain_describe(struct jit_spec *spec, const struct chain *chain)
{
    spec->supplement = (struct jit_supplement){chain, list_definitions, write_chain};
    for (int n = 0; n < chain->count; n++)
        if (chain->values[n].op && chain->values[n].op->tenant.id)
            spec->tenants[ROLES] = *chain->values[n].op->tenant.id;
}
