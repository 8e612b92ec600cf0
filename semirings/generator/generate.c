/* Turns the tables in semirings/ into the built-in objects, at build time:
 *
 *     generate TABLE_FOLDER HEADER SOURCE
 *
 * An operator's row gives its handle, its declaration, its function and its JIT text. */
#include "table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SYMBOLS = 4096 };

/* One public name of an object. */
struct symbol {
    const char *handle_type; /* "GrB_BinaryOp" */
    const char *label;       /* "plus.fp32" */
    const char *variable;    /* of the static object */
    const struct row *z_type;
};

static const char *folder;
static const struct table *types;
static const struct table *mirrors;
static FILE *header;
static FILE *source;
static struct symbol symbols[MAX_SYMBOLS];
static int symbol_count;
static int next_id = 1;

static const struct row *type_named(const char *name)
{
    for (int t = 0; t < types->count; t++)
        if (same(types->rows[t].cells[TYPE_NAME], name))
            return &types->rows[t];
    give_up("no such type", name);
}

static const char *type_address(const struct row *type)
{
    return type ? format("&built_in_types[TYPE_%s]", type->cells[TYPE_NAME]) : "NULL";
}

static const char *label_for(const char *word, const struct row *type)
{
    return lower_case(format("%s.%s", word, type->cells[TYPE_NAME]));
}

/* GrB_PLUS_MONOID_FP32 has the label plus.fp32. */
static const char *label_of(const char *name, const struct row *type)
{
    const char *word = replace(name + sizeof "GrB", "_MONOID", "");
    return label_for(replace(word, format("_%s", type->cells[TYPE_NAME]), ""), type);
}

static const struct symbol *find(const char *handle_type, const char *label)
{
    for (int k = 0; k < symbol_count; k++)
        if (same(symbols[k].handle_type, handle_type) && same(symbols[k].label, label))
            return &symbols[k];
    return NULL;
}

static const struct symbol *need(const char *handle_type, const char *label)
{
    const struct symbol *symbol = find(handle_type, label);
    if (!symbol)
        give_up(format("no such %s", handle_type), label);
    return symbol;
}

static void export_symbol(const char *handle_type, const char *name, const char *address)
{
    fprintf(header, "extern %s %s;\n", handle_type, name);
    fprintf(source, "%s %s = (%s)%s;\n", handle_type, name, handle_type, address);
}

static void record(struct symbol symbol)
{
    if (symbol_count == MAX_SYMBOLS)
        give_up("too many objects", symbol.label);
    symbols[symbol_count++] = symbol;
}

static void export_names(struct symbol symbol, struct row names, const struct row *type)
{
    for (int k = 0; k < names.count; k++) {
        export_symbol(symbol.handle_type, names.cells[k], format("&%s", symbol.variable));
        symbol.label = label_of(names.cells[k], type);
        if (!find(symbol.handle_type, symbol.label))
            record(symbol);
    }
}

static void emit_types(void)
{
    fprintf(source, "const struct type built_in_types[TYPE_CODES] = {\n");
    for (int t = 0; t < types->count; t++)
        fprintf(
            source, "%s, %d}, .tenant = {0}},\n",
            expand("[TYPE_$N] = {{HANDLE_TYPE, true, \"G?B_$N\", NULL}, TYPE_$N, 0, sizeof($T), "
                   "{\"$T\", NULL",
                   &types->rows[t]),
            next_id++);
    fprintf(source, "};\n");
    for (const struct row *type = types->rows; type < types->rows + types->count; type++)
        export_symbol("GrB_Type", expand("G?B_$N", type), type_address(type));
}

static const char *cast_expression(const struct table *casts, const struct row *to,
                                   const struct row *from)
{
    for (const struct row *row = casts->rows; row < casts->rows + casts->count; row++)
        if (type_is_in(to, row->cells[0]) && type_is_in(from, row->cells[1]))
            return expand(format("($T)(%s)", row->cells[2]), to);
    give_up("no cast to", to->cells[TYPE_NAME]);
}

static const char *c_type(const struct row *type)
{
    return type ? type->cells[TYPE_C] : "void";
}

struct op_types {
    const struct row *z, *x, *y;
};

static bool is_real(const struct row *type)
{
    return !type || !type_is_in(type, "complex");
}

/* A loop around a function, which takes `rest` after z and x. Gives its name, or NULL as text.
 * A light one on floats is also built for wider vectors. */
static const char *emit_run(const char *function, struct op_types of, const char *rest, bool light)
{
    if (!is_real(of.z) || !is_real(of.x) || !is_real(of.y))
        return "NULL";
    fprintf(source,
            "%sstatic void %s_run(void *z, const void *x, const void *y, int64_t count)\n"
            "{ for (int64_t n = 0; n < count; n++) %s((%s *)z + n, (const %s *)x + n%s); }\n",
            light && of.x && type_is_in(of.x, "float") ? "ALSO_FOR_AVX2 " : "", function, function,
            c_type(of.z), of.x ? c_type(of.x) : "char", rest);
    return format("%s_run", function);
}

static void emit_casts(void)
{
    const struct table *casts = read_table(folder, "casts.txt", 3);
    const char *entries = "";
    for (const struct row *to = types->rows; to < types->rows + types->count; to++) {
        for (const struct row *from = types->rows; from < types->rows + types->count; from++) {
            const char *name = format("%s_from_%s", to->cells[TYPE_NAME], from->cells[TYPE_NAME]);
            const char *expression = to == from ? "x" : cast_expression(casts, to, from);
            fprintf(source,
                    "static void %s(void *z, const void *in, size_t size)\n"
                    "{ (void)size; const %s x = *(const %s *)in; *(%s *)z = %s; }\n",
                    name, from->cells[TYPE_C], from->cells[TYPE_C], to->cells[TYPE_C], expression);
            entries = format("%s[TYPE_%s][TYPE_%s] = {%s, \"%s\", %s},\n", entries,
                             to->cells[TYPE_NAME], from->cells[TYPE_NAME], name, expression,
                             emit_run(name, (struct op_types){to, from, NULL}, ", 0", false));
        }
    }
    fprintf(source, "const struct cast built_in_casts[TYPE_CODES][TYPE_CODES] = {\n%s};\n",
            entries);
}

struct op_family {
    const char *handle_type;
    const char *kind;
    const char *shape;
    const char *positional_shape;
};

static const struct row *signature_type(struct row signature, int at, const struct row *type)
{
    if (at >= signature.count || same(signature.cells[at], "-"))
        return NULL;
    if (same(signature.cells[at], "T"))
        return type;
    return type_named(same(signature.cells[at], "W") ? type->cells[TYPE_TWIN]
                                                     : signature.cells[at]);
}

static const char *emit_op_run(const char *function, const char *shape, struct op_types of,
                               bool light)
{
    const char *y = format(", (const %s *)y + n", of.y ? c_type(of.y) : "char");
    if (same(shape, "UNARY"))
        return emit_run(function, of, "", light);
    return emit_run(function, of, same(shape, "BINARY") ? y : format(", 0, 0%s", y), light);
}

static const char *parameters(const char *shape, struct op_types of)
{
    const char *z_x = format("%s *z_, const %s *x_", c_type(of.z), c_type(of.x));
    if (same(shape, "UNARY"))
        return z_x;
    if (same(shape, "BINARY"))
        return format("%s, const %s *y_", z_x, c_type(of.y));
    if (same(shape, "INDEX_UNARY"))
        return format("%s, GrB_Index i_, GrB_Index j_, const %s *y_", z_x, c_type(of.y));
    return format("%s, GrB_Index ix_, GrB_Index jx_, const %s *y_, GrB_Index iy_, GrB_Index jy_, "
                  "const void *theta",
                  z_x, c_type(of.y));
}

static const char *position_locals(const char *expression)
{
    const char *locals = "";
    struct row indices = split("i j ix jx iy jy", " ");
    for (int k = 0; k < indices.count; k++)
        if (mentions(expression, indices.cells[k]))
            locals = format("%sconst int64_t %s = (int64_t)%s_; ", locals, indices.cells[k],
                            indices.cells[k]);
    return locals;
}

/* Whether it takes a few instructions, and no long routine of libm. */
static bool is_light(const char *unexpanded)
{
    struct row short_ones = split("fabs sqrt ceil floor round trunc copysign lesser greater", " ");
    for (int k = 0; k < short_ones.count; k++)
        if (strncmp(unexpanded, short_ones.cells[k], strlen(short_ones.cells[k])) == 0)
            return true;
    return !strstr(unexpanded, "$f(") && !strstr(unexpanded, "pow(") &&
           !strstr(unexpanded, "binary_");
}

/* The address of the operator that semirings/mirrors.txt pairs with this one, which is declared. */
static const char *mirror_of(const char *label, const struct row *type)
{
    for (const struct row *row = mirrors->rows; row < mirrors->rows + mirrors->count; row++) {
        for (int own = 0; own <= 2 && type_is_in(type, row->cells[1]); own += 2) {
            if (!same(label, label_for(row->cells[own], type)))
                continue;
            const char *variable = replace(label_for(row->cells[2 - own], type), ".", "_");
            fprintf(source, "static const struct op op_%s;\n", variable);
            return format("&op_%s", variable);
        }
    }
    return "NULL";
}

static void emit_op(const struct op_family *family, const struct row *row, const struct row *type)
{
    struct row names = split(expand(row->cells[0], type), ",");
    struct row signature = split(row->cells[2], ":");
    struct op_types of = {signature_type(signature, 0, type), signature_type(signature, 1, type),
                          signature_type(signature, 2, type)};
    const char *expression = expand(row->cells[3], type);
    const char *positions = position_locals(expression);
    const char *shape = positions[0] ? family->positional_shape : family->shape;
    bool reads_x = mentions(expression, "x");
    bool reads_y = mentions(expression, "y");
    const char *label = label_of(names.cells[names.count - 1], type);
    const char *function = replace(label, ".", "_");
    const char *text =
        format("void %s(%s) { %s%s%s*z_ = (%s)(%s); }", function, parameters(shape, of), positions,
               reads_x ? format("const %s x = *x_; ", c_type(of.x)) : "",
               reads_y ? format("const %s y = *y_; ", c_type(of.y)) : "", c_type(of.z), expression);
    const char *variable = format("op_%s", function);
    const char *mirror = same(shape, "BINARY") ? mirror_of(label, type) : "NULL";
    fprintf(source, "static %s\n", text);
    const char *run =
        positions[0] ? "NULL" : emit_op_run(function, shape, of, is_light(row->cells[3]));
    fprintf(source,
            "static const struct op %s = {{%s, true, \"%s\", NULL}, .shape = SHAPE_%s, "
            ".z = %s, .x = %s, .y = %s, .function = (any_function *)%s, "
            ".source = {\"%s\", \"%s\", %d}, .reads_x = %d, .reads_y = %d, .positional = %d, "
            ".is_light = %d, .mirror = %s, .run = %s};\n",
            variable, family->kind, names.cells[0], shape, type_address(of.z), type_address(of.x),
            type_address(of.y), function, function, text, next_id++, reads_x, reads_y,
            positions[0] != 0, is_light(row->cells[3]), mirror, run);
    export_names((struct symbol){family->handle_type, label, variable, of.z}, names, type);
}

static const char *constant(const char *text, const struct row *type)
{
    return same(text, "-") ? "NULL" : expand(format("&(const $T){%s}", text), type);
}

static void emit_monoid(const struct row *row, const struct row *type)
{
    struct row names = split(expand(row->cells[0], type), ",");
    const struct symbol *op = need("GrB_BinaryOp", label_for(row->cells[2], type));
    const char *variable = format("monoid_%s", op->variable);
    const char *sum = same(row->cells[6], "add")     ? "SUM_BY_ADD"
                      : same(row->cells[6], "store") ? "SUM_BY_STORE"
                                                     : "SUM_BY_SWAP";
    fprintf(
        source,
        "static const struct monoid %s = {{HANDLE_MONOID, true, \"%s\", NULL}, &%s, %s, %s, %s, "
        "%s, .id = %d};\n",
        variable, names.cells[0], op->variable, constant(row->cells[3], type),
        constant(row->cells[4], type), constant(row->cells[5], type), sum, next_id++);
    export_names((struct symbol){"GrB_Monoid", NULL, variable, type}, names, type);
}

static void emit_semiring(const char *pattern, const char *add_word, const char *multiply_word,
                          const struct row *type)
{
    const struct symbol *multiply = need("GrB_BinaryOp", label_for(multiply_word, type));
    const struct symbol *add = need("GrB_Monoid", label_for(add_word, multiply->z_type));
    const char *name = expand(replace(replace(pattern, "$A", add_word), "$M", multiply_word), type);
    const char *variable = format("semiring_%s_%s", add->variable, multiply->variable);
    if (!find("GrB_Semiring", variable)) {
        record((struct symbol){"GrB_Semiring", variable, variable, NULL});
        fprintf(source,
                "static const struct semiring %s = {{HANDLE_SEMIRING, true, \"%s\", NULL}, &%s, "
                "&%s};\n",
                variable, name, add->variable, multiply->variable);
    }
    export_symbol("GrB_Semiring", name, format("&%s", variable));
}

static void emit_semirings(const struct row *row, const struct row *type)
{
    struct row adds = split(row->cells[2], ",");
    struct row multiplies = split(row->cells[3], ",");
    for (int a = 0; a < adds.count; a++)
        for (int m = 0; m < multiplies.count; m++)
            emit_semiring(row->cells[0], adds.cells[a], multiplies.cells[m], type);
}

static void emit_unary(const struct row *row, const struct row *type)
{
    static const struct op_family family = {"GrB_UnaryOp", "HANDLE_UNARY_OP", "UNARY",
                                            "INDEX_UNARY"};
    emit_op(&family, row, type);
}

static void emit_binary(const struct row *row, const struct row *type)
{
    static const struct op_family family = {"GrB_BinaryOp", "HANDLE_BINARY_OP", "BINARY",
                                            "INDEX_BINARY"};
    emit_op(&family, row, type);
}

static void emit_index_unary(const struct row *row, const struct row *type)
{
    static const struct op_family family = {"GrB_IndexUnaryOp", "HANDLE_INDEX_UNARY_OP",
                                            "INDEX_UNARY", "INDEX_UNARY"};
    emit_op(&family, row, type);
}

/* Emits each row once for each type in its second column. */
static void emit_table(const char *name, int columns,
                       void (*emit)(const struct row *row, const struct row *type))
{
    const struct table *table = read_table(folder, name, columns);
    for (const struct row *row = table->rows; row < table->rows + table->count; row++)
        for (const struct row *type = types->rows; type < types->rows + types->count; type++)
            if (type_is_in(type, row->cells[1]))
                emit(row, type);
}

static void emit_labels(void)
{
    fprintf(source, "const struct labelled built_in_labels[] = {\n");
    for (int k = 0; k < symbol_count; k++)
        if (!same(symbols[k].handle_type, "GrB_Semiring"))
            fprintf(source, "{\"%s\", &%s.handle},\n", symbols[k].label, symbols[k].variable);
    fprintf(source, "{NULL, NULL}};\n");
}

int main(int count, char **arguments)
{
    if (count != 4)
        give_up("usage", "generate TABLE_FOLDER HEADER SOURCE");
    folder = arguments[1];
    header = fopen(arguments[2], "w");
    source = fopen(arguments[3], "w");
    if (!header || !source)
        give_up("cannot write", header ? arguments[3] : arguments[2]);
    fprintf(header, "/* The built-in objects, generated from the tables in semirings/. */\n"
                    "#ifndef GRAPHBLAS_BUILT_INS_H\n#define GRAPHBLAS_BUILT_INS_H\n"
                    "#include \"GraphBLAS/handles.h\"\n"
                    "#ifdef __cplusplus\nextern \"C\" {\n#endif\n");
    fprintf(source, "/* Generated from the tables in semirings/. */\n"
                    "#include <complex.h>\n#include <math.h>\n#include \"algebra/algebra.h\"\n"
                    "#include \"scalars.h\"\n");
    types = read_table(folder, "types.txt", TYPE_COLUMNS);
    mirrors = read_table(folder, "mirrors.txt", 3);
    emit_types();
    emit_casts();
    emit_table("unary.txt", 4, emit_unary);
    emit_table("binary.txt", 4, emit_binary);
    emit_table("index_unary.txt", 4, emit_index_unary);
    emit_table("monoids.txt", 7, emit_monoid);
    emit_table("semirings.txt", 4, emit_semirings);
    emit_labels();
    fprintf(header, "#ifdef __cplusplus\n}\n#endif\n#endif\n");
    if (fclose(header) || fclose(source))
        give_up("cannot write", arguments[3]);
    return EXIT_SUCCESS;
}
