/* GxB_fprint: a line about the object and, for those that have entries, a line for each. Clients
 * look for some of SuiteSparse's words and spacing in it. */
#include "api/global.h"

#include "api/kinds.h"
#include "base/text.h"
#include "cpu/dialect.h"
#include "launch/launch.h"
#include "matrix/matrix.h"

#include "common/view.h"

#include <ctype.h>

enum { SHORT_ENTRIES = 30 };

struct printer {
    FILE *file;
    int level;
    struct text line;
    GrB_Info status;
};

static void end_line(struct printer *printer)
{
    struct text *line = &printer->line;
    int written = 0;
    if (line->failed)
        printer->status = fail(GrB_OUT_OF_MEMORY, "out of host memory while printing");
    else if (!printer->file && print_options.print)
        written = ((int (*)(const char *, ...))print_options.print)("%s\n", line->chars);
    else
        written = fprintf(printer->file ? printer->file : stdout, "%s\n", line->chars);
    if (written < 0)
        printer->status = fail(GrB_INVALID_VALUE, "cannot print: %s", strerror(errno));
    line->length = 0;
}

static void flush(struct printer *printer)
{
    if (!printer->file && print_options.flush)
        ((int (*)(void))print_options.flush)();
    else if (fflush(printer->file ? printer->file : stdout) != 0)
        printer->status = fail(GrB_INVALID_VALUE, "cannot print: %s", strerror(errno));
}

static void put_users_value(struct printer *printer, const struct type *type, const void *value)
{
    GxB_print_function word = (GxB_print_function)type->print;
    int verbose = printer->level >= GxB_SHORT_VERBOSE;
    if (!word) {
        for (size_t k = 0; k < type->size; k++)
            text_printf(&printer->line, "%02x", ((const unsigned char *)value)[k]);
        return;
    }
    char first[1];
    int64_t length = word(first, sizeof first, value, verbose);
    char *text = length >= 0 ? malloc((size_t)length + 1) : NULL;
    if (text && word(text, (size_t)length + 1, value, verbose) >= 0)
        text_printf(&printer->line, "%.*s", (int)length, text);
    else
        printer->status =
            fail(GrB_INVALID_VALUE, "the print function of %s failed", type_name(type));
    free(text);
}

static void put_value(struct printer *printer, const struct type *type, const void *value)
{
    union {
        int64_t integer;
        uint64_t natural;
        double parts[2];
    } wide;
    int digits = printer->level < GxB_SHORT_VERBOSE                                 ? 6
                 : widened_half(type)->code == TYPE_FP32 || type->code == TYPE_FC32 ? 9
                                                                                    : 17;
    if (type->code == TYPE_USER) {
        put_users_value(printer, type, value);
    } else if (type->code == TYPE_UINT64) {
        cast_value(&wide, type, value, type);
        text_printf(&printer->line, "%" PRIu64, wide.natural);
    } else if (type->code < TYPE_FP32) {
        cast_value(&wide, C_TYPE(INT64), value, type);
        text_printf(&printer->line, "%" PRId64, wide.integer);
    } else {
        cast_value(&wide, C_TYPE(FC64), value, type);
        text_printf(&printer->line, "%.*g", digits, wide.parts[0]);
        if (widened_half(type)->code >= TYPE_FC32)
            text_printf(&printer->line, "%+.*gi", digits, wide.parts[1]);
    }
}

static const char *c_name(const struct type *type)
{
    bool has_name = type->source.name && type->source.name[0] && !is_half(type);
    return has_name ? type->source.name : type_name(type);
}

static void put_op(struct printer *printer, const struct op *op)
{
    text_printf(&printer->line, "%s (%s", op_name(op), op->x ? type_name(op->x) : "any type");
    if (op->y)
        text_printf(&printer->line, ", %s", type_name(op->y));
    text_printf(&printer->line, " -> %s)", type_name(op->z));
}

static void put_monoid(struct printer *printer, const struct monoid *monoid)
{
    put_op(printer, monoid->op);
    text_printf(&printer->line, ", identity ");
    put_value(printer, monoid->op->z, monoid->identity);
    if (monoid->terminal) {
        text_printf(&printer->line, ", terminal ");
        put_value(printer, monoid->op->z, monoid->terminal);
    }
}

static void put_descriptor(struct printer *printer, const struct descriptor *descriptor)
{
    text_printf(&printer->line, "Descriptor%s%s%s%s%s", descriptor->replace ? ", replace" : "",
                descriptor->mask_structural ? ", structural mask" : "",
                descriptor->mask_complemented ? ", complemented mask" : "",
                descriptor->transpose_first ? ", first input transposed" : "",
                descriptor->transpose_second ? ", second input transposed" : "");
}

struct listing {
    struct printer *printer;
    const struct object *object;
    int64_t wanted;
};

static void list_entries_in(struct job *job, void *context)
{
    const struct listing *listing = context;
    struct printer *printer = listing->printer;
    const struct object *object = listing->object;
    struct matrix a =
        object->stored.format == BITMAP ? matrix_as_sparse(job, &object->stored) : object->stored;
    struct view view = matrix_view(job, &a);
    struct walk walk = {0};
    for (int64_t p = 0; p < listing->wanted && job_check(job, printer->status); p++) {
        int64_t column = walk_to(&view, &walk, p) + print_options.from_one;
        int64_t row = walk.i + print_options.from_one;
        text_printf(&printer->line, "    (%" PRId64 ",%" PRId64 ")   ",
                    object->by_column ? column : row, object->by_column ? row : column);
        put_value(printer, a.type,
                  (const char *)view.values + (a.iso ? 0 : bytes_for(p, a.type->size)));
        end_line(printer);
    }
}

static GrB_Info print_object(struct printer *printer, struct object *object, const char *kind)
{
    static const char *const formats[] = {
        [HYPERSPARSE] = "hypersparse", [SPARSE] = "sparse", [BITMAP] = "bitmap", [FULL] = "full"};
    int64_t entries;
    CHECK(object_count(object, &entries));
    text_printf(
        &printer->line, "%" PRId64 "x%" PRId64 " GraphBLAS %s %c%s, %s by %s%s, %" PRId64 " %s",
        object_height(object), object_width(object), c_name(object->stored.type), tolower(kind[0]),
        kind + 1, formats[object->stored.format], object->by_column ? "column" : "row",
        object->stored.iso ? ", iso" : "", entries, entries == 1 ? "entry" : "entries");
    end_line(printer);
    bool all = printer->level == GxB_COMPLETE || printer->level >= GxB_COMPLETE_VERBOSE;
    struct listing listing = {printer, object, all ? entries : smaller(entries, SHORT_ENTRIES)};
    if (printer->level == GxB_SUMMARY)
        return GrB_SUCCESS;
    CHECK(run_on(HOST, "GxB_fprint", list_entries_in, &listing));
    if (listing.wanted < entries) {
        text_printf(&printer->line, "    ...");
        end_line(printer);
    }
    return GrB_SUCCESS;
}

static void put_handle(struct printer *printer, struct handle *handle)
{
    switch (handle->kind) {
    case HANDLE_TYPE:
        text_printf(&printer->line, "%s, %s of %zu bytes", type_name((struct type *)handle),
                    c_name((struct type *)handle), ((struct type *)handle)->size);
        break;
    case HANDLE_MONOID:
        text_printf(&printer->line, "Monoid of ");
        put_monoid(printer, (struct monoid *)handle);
        break;
    case HANDLE_SEMIRING:
        text_printf(&printer->line, "Semiring that adds by ");
        put_monoid(printer, ((struct semiring *)handle)->add);
        text_printf(&printer->line, "; multiplies by ");
        put_op(printer, ((struct semiring *)handle)->multiply);
        break;
    case HANDLE_DESCRIPTOR:
        put_descriptor(printer, (struct descriptor *)handle);
        break;
    case HANDLE_CONTEXT:
        text_printf(&printer->line, "Context, at most %g threads",
                    context_properties.get(handle, GxB_NTHREADS).number);
        break;
    case HANDLE_SELECT_OP:
        text_printf(&printer->line, "%s", handle->name);
        break;
    default:
        put_op(printer, (struct op *)handle);
    }
}

static GrB_Info print(void *handle, enum handle_kind kind, const char *kind_name, const char *name,
                      int level, FILE *file)
{
    CHECK(check_handle(handle, kind, "the object"));
    if (level <= GxB_SILENT)
        return GrB_SUCCESS;
    GrB_Info info = GrB_SUCCESS;
    struct printer printer = {.file = file, .level = level};
    name = name && name[0] ? name : ((struct handle *)handle)->name;
    if (name)
        text_printf(&printer.line, "%s: ", name);
    if (kind == HANDLE_OBJECT) {
        info = print_object(&printer, handle, kind_name);
    } else {
        put_handle(&printer, handle);
        end_line(&printer);
    }
    flush(&printer);
    text_free(&printer.line);
    return info == GrB_SUCCESS ? printer.status : info;
}

#define DEFINE_PRINT(prefix, Kind)                                                                \
    GrB_Info GxB_##Kind##_fprint(prefix##_##Kind object, const char *name, int level, FILE *file) \
    {                                                                                             \
        return ENTER(NULL, print(object, KIND_##Kind, #Kind, name, level, file));                 \
    }

GB_FOR_EACH_HANDLE(DEFINE_PRINT)
DEFINE_PRINT(GxB, SelectOp)
