/* The generated part of a kernel: its types, its operators, and the facts from which
 * jit_templates/common/typed.h builds the macro vocabulary. */
#include "jit/source.h"

#include "base/settings.h"
#include "base/sizes.h"

#include <string.h>

const struct cast_roles cast_roles[CASTS] = {
    [CAST_A_TO_X] = {ROLE_A, ROLE_X}, [CAST_B_TO_Y] = {ROLE_B, ROLE_Y},
    [CAST_Z_TO_C] = {ROLE_Z, ROLE_C}, [CAST_A_TO_C] = {ROLE_A, ROLE_C},
    [CAST_B_TO_C] = {ROLE_B, ROLE_C},
};

static const char *const role_names[ROLES] = {"a", "b", "c", "x", "y", "z", "theta"};

void jit_define(struct jit_definitions *definitions, const char *name, const char *text)
{
    if (!name || !text)
        return;
    for (int k = 0; k < definitions->count; k++)
        if (!strcmp(definitions->list[k].name, name) && !strcmp(definitions->list[k].text, text))
            return;
    definitions->list[definitions->count++] = (struct jit_function){name, text};
}

/* Values that are only moved all have one size, and go in the widest words that divide it. */
static void write_byte_type(struct text *out, const struct jit_spec *spec)
{
    size_t size = spec->types[ROLE_Z].size;
    size_t word = size % 8 == 0 ? 8 : size & -size;
    if (size && !spec->types[ROLE_Z].name)
        text_printf(out, "typedef struct { uint%zu_t words[%zu]; } gb_bytes;\n", 8 * word,
                    size / word);
}

static void write_type(struct text *out, const struct jit_type *type, const char *role)
{
    const char *nameless = type->size ? "gb_bytes" : "char";
    text_printf(out, "typedef %s gb_%s;\n", type->name ? type->name : nameless, role);
    if (type->text)
        text_printf(out,
                    "GB_STATIC_ASSERT(sizeof(gb_%s) == %zu, \"the text of %s must describe the %zu "
                    "bytes that the type was given\");\n",
                    role, type->size, type->name, type->size);
}

static void write_calls(struct text *out, const struct jit_spec *spec)
{
    static const char *const arguments[] = {
        [SHAPE_UNARY] = "z, x",
        [SHAPE_BINARY] = "z, x, y",
        [SHAPE_INDEX_UNARY] = "z, x, ix, jx, y",
        [SHAPE_INDEX_BINARY] = "z, x, ix, jx, y, iy, jy, theta",
    };
    text_printf(out,
                "GB_INLINE void gb_op(gb_z *z, gb_%s *x, GrB_Index ix, GrB_Index jx, gb_%s *y, "
                "GrB_Index iy, GrB_Index jy, gb_theta *theta)\n{\n",
                spec->swap_operands ? "y" : "x", spec->swap_operands ? "x" : "y");
    if (spec->op.name)
        text_printf(out, "    gb_user_%s(%s);\n", spec->op.name, arguments[spec->shape]);
    text_printf(out, "}\nGB_INLINE void gb_add(gb_z *z, gb_z *x, gb_z *y)\n{\n");
    if (spec->add.name)
        text_printf(out, "    gb_user_%s(z, x, y);\n", spec->add.name);
    text_printf(out, "}\n");
}

static void write_casts(struct text *out, const struct jit_spec *spec)
{
    for (int k = 0; k < CASTS; k++) {
        const char *from = role_names[cast_roles[k].from];
        const char *to = role_names[cast_roles[k].to];
        text_printf(out, "GB_INLINE void gb_%s_to_%s(gb_%s *z, const gb_%s *in) {", from, to, to,
                    from);
        if (spec->casts[k])
            text_printf(out, " const gb_%s x = *in; *z = %s;", from, spec->casts[k]);
        text_printf(out, " }\n");
    }
}

/* Each name gets a prefix, so that a user may call an operator `walk` or `add` as the templates do,
 * and each text its own line numbers, so that a compiler's message points into it. */
static void write_algebra(struct text *out, const struct jit_spec *spec)
{
    struct jit_definitions definitions = {0};
    for (int role = 0; role < ROLES; role++)
        jit_define(&definitions, spec->types[role].name, spec->types[role].text);
    const struct jit_supplement *supplement = &spec->supplement;
    if (supplement->subject)
        supplement->define(&definitions, supplement->subject);
    jit_define(&definitions, spec->add.name, spec->add.text);
    jit_define(&definitions, spec->op.name, spec->op.text);

    for (int k = 0; k < definitions.count; k++)
        text_printf(out, "#undef %1$s\n#define %1$s gb_user_%1$s\n", definitions.list[k].name);
    for (int k = 0; k < definitions.count; k++)
        text_printf(out, "#line 1 \"%s\"\n%s\n\n", definitions.list[k].name,
                    definitions.list[k].text);
    text_printf(out, "#line 1 \"prelude.h\"\n");
    for (int role = 0; role < ROLES; role++)
        write_type(out, &spec->types[role], role_names[role]);
    for (int k = 0; k < definitions.count; k++)
        text_printf(out, "#undef %s\n", definitions.list[k].name);
    write_calls(out, spec);
    write_casts(out, spec);
    if (supplement->subject)
        supplement->write(out, supplement->subject);
}

static void write_bytes(struct text *out, const char *name, const unsigned char *bytes, size_t size)
{
    text_printf(out, "#define GB_HAS_%s %d\n#define GB_%s_BYTES {0", name, bytes != NULL, name);
    for (size_t k = 0; bytes && k < size; k++)
        text_printf(out, "%sx%02x", k ? ", 0" : "", bytes[k]);
    text_printf(out, "}\n");
}

static void write_facts(struct text *out, const struct jit_spec *spec)
{
    static const char *const sums[] = {"SUM_BY_SWAP", "SUM_BY_ADD", "SUM_BY_STORE"};
    size_t z_size = spec->types[ROLE_Z].size;
    text_printf(out, "#define GB_READS_A %d\n#define GB_READS_B %d\n",
                spec->casts[CAST_A_TO_X] != NULL, spec->casts[CAST_B_TO_Y] != NULL);
    text_printf(out,
                "#define GB_HAS_OP %d\n#define GB_SWAP_OPERANDS %d\n#define GB_SWAP_INDICES %d\n",
                spec->op.name != NULL, spec->swap_operands, spec->swap_indices);
    text_printf(out, "#define GB_POSITIONAL %d\n", spec->positional);
    text_printf(out, "#define GB_SUM %s\n#define GB_START_IS_NEUTRAL %d\n", sums[spec->sum],
                spec->start_is_neutral);
    write_bytes(out, "START", spec->start, z_size);
    write_bytes(out, "TERMINAL", spec->terminal, z_size);
    text_printf(out, "#define GB_FIXED_LAYOUTS %d\n", spec->fixed_layouts);
    for (int k = 0; k < (int)LENGTH(spec->layouts); k++)
        text_printf(out, "#define GB_LAYOUT_%c %d\n#define GB_VALUE_SIZE_%c %zu\n", 'A' + k,
                    spec->layouts[k], 'A' + k, spec->value_sizes[k]);
    text_printf(out, "#define GB_MASKED %d\n", spec->masked);
    text_printf(out, "#define GB_TEAM %d\n#define GB_BATCH %d\n", spec->team, spec->batch);
}

static void write_generic_prelude(struct text *out, const struct jit_spec *spec)
{
    text_printf(out, "#include \"cuda/library.cuh\"\nGB_ALGEBRA_BEGIN\n#include \"scalars.h\"\n");
    spec->write_codes(out, spec->sum_size);
    text_printf(out, "}\n#define GB_SUM_WORD uint%zu_t\n#include \"cuda/generic.cuh\"\n",
                8 * (spec->sum_size ? spec->sum_size : sizeof(uint64_t)));
}

/* A text that calls a helper which it does not define, such as its program's own count_bits, must
 * fail to compile rather than find the dialect's. So each of those names is hidden while it does.
 */
static void hide_dialect(struct text *out, enum side side, bool hidden)
{
    static const char opening[] = "\nGB_INLINE ";
    const struct embedded_file *file = embedded_files;
    while (strcmp(file->name, side == DEVICE ? "cuda/dialect.cuh" : "cpu/dialect.h") != 0)
        file++;
    for (const char *at = file->text; (at = strstr(at, opening));) {
        const char *name = at = strchr(at, '(');
        while (name[-1] != ' ' && name[-1] != '*')
            name--;
        text_printf(out, hidden ? "#define %2$.*1$s gb_user_%2$.*1$s\n" : "#undef %2$.*1$s\n",
                    (int)(at - name), name);
    }
}

void write_prelude(struct text *prelude, const struct jit_spec *spec, enum side side)
{
    for (int k = 0; k < JIT_CONSTANTS; k++)
        text_printf(prelude, "#define GB_CONSTANT_%d %d\n", k, spec->constants[k]);
    text_printf(prelude, "#define GB_CONSTANT(name) (");
    for (int k = 0; k < JIT_CONSTANTS; k++)
        text_printf(prelude, "(name) == %1$d ? GB_CONSTANT_%1$d : ", k);
    text_printf(prelude, "0) /* NOLINT(bugprone-branch-clone) */\n");
    if (spec->write_codes) {
        write_generic_prelude(prelude, spec);
        return;
    }
    text_printf(prelude, "#include \"%s\"\nGB_ALGEBRA_BEGIN\n#include \"scalars.h\"\n",
                side == DEVICE ? "cuda/library.cuh" : "cpu/library.h");
    hide_dialect(prelude, side, true);
    if (settings.prefaces[side])
        text_printf(prelude, "#line 1 \"preface\"\n%s\n\n", settings.prefaces[side]);
    write_byte_type(prelude, spec);
    write_algebra(prelude, spec);
    hide_dialect(prelude, side, false);
    text_printf(prelude, "GB_ALGEBRA_END\n");
    write_facts(prelude, spec);
    text_printf(prelude, "#include \"common/typed.h\"\n");
}
