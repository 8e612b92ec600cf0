/* Saying which case went wrong, and how. */
#include "call.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PRINTED_ENTRIES = 24, PRINTED_DIFFERENCES = 6 };

static char description[8192];
static pid_t test_process;

const char *const operation_names[OPERATIONS] = {
    "mxm",        "mxv",           "vxm",           "eWiseAdd",    "eWiseMult",      "eWiseUnion",
    "apply",      "apply 1st",     "apply 2nd",     "apply index", "select",         "reduce rows",
    "reduce all", "transpose",     "kronecker",     "extract",     "extract column", "assign",
    "assign row", "assign column", "assign scalar", "build",       "set elements"};
static const char *const role_names[ROLES] = {"C", "M", "A", "B", "x", "y"};

static void print_word(FILE *stream, bool wanted, const char *word)
{
    if (wanted)
        fprintf(stream, ", %s", word);
}

static void print_op(FILE *stream, const char *role, struct op op)
{
    if (op.is)
        fprintf(stream, ", %s %s_%s", role, op.is->name, type_name(op.type));
}

static void print_entry(FILE *stream, int64_t i, int64_t j, const struct value *value)
{
    fprintf(stream, " (%" PRId64 ",%" PRId64 ") ", i, j);
    value_print(stream, value);
}

static void print_operand(FILE *stream, const struct call *call, int role)
{
    static const char *const kinds[] = {"matrix", "vector", "scalar"};
    static const char *const formats[] = {[GxB_HYPERSPARSE] = "hypersparse",
                                          [GxB_SPARSE] = "sparse",
                                          [GxB_BITMAP] = "bitmap",
                                          [GxB_FULL] = "full",
                                          [GxB_AUTO_SPARSITY] = "any format"};
    const struct operand *operand = call->operands[role];
    for (int earlier = 0; earlier < role; earlier++)
        if (call->operands[earlier] == operand) {
            fprintf(stream, "\n  %s is %s", role_names[role], role_names[earlier]);
            return;
        }
    const struct model *model = operand->model;
    fprintf(stream, "\n  %s: %s %s %" PRId64 " x %" PRId64 ", %" PRId64 " entries, %s",
            role_names[role], type_name(model->type), kinds[operand->kind], model->height,
            model->width, model->count, formats[operand->format]);
    print_word(stream, operand->kind == MATRIX, operand->by_column ? "by column" : "by row");
    print_word(stream, operand->iso, "iso");
    print_word(stream, operand->pending, "pending");
    print_word(stream, operand->shared, "shared");
    if (model->count <= PRINTED_ENTRIES)
        EACH_ENTRY(entry, model)
            print_entry(stream, entry->i, entry->j, &entry->value);
}

static void print_selection(FILE *stream, const char *name, const struct selection *selection)
{
    static const char *const forms[] = {"all", "list", "range", "stride", "backwards"};
    fprintf(stream, "\n  %s: %s of %" PRId64 ":", name, forms[selection->form], selection->count);
    for (int64_t k = 0; k < selection->count && k < PRINTED_ENTRIES; k++)
        fprintf(stream, " %" PRId64, selected(selection, k));
}

static void print_call(FILE *stream, const struct call *call)
{
    fputs(operation_names[call->operation], stream);
    print_word(stream, call->subassign, "subassign");
    print_op(stream, "monoid", call->add);
    print_op(stream, "operator", call->op);
    print_op(stream, "accum", call->accum);
    print_word(stream, call->transpose_a, "A transposed");
    print_word(stream, call->transpose_b, "B transposed");
    print_word(stream, call->structural, "structural");
    print_word(stream, call->complemented, "complemented");
    print_word(stream, call->replace, "replace");
    print_word(stream, call->wide_indices, "wide indices");
    print_word(stream, call->deterministic, "deterministic");
    fprintf(stream, ", strategy %d, %d threads, %d rehearsals, variant %d", call->strategy,
            call->threads, call->rehearsals, call->variant);
    for (int role = 0; role < ROLES; role++)
        if (call->operands[role])
            print_operand(stream, call, role);
    if (call->operation >= EXTRACT && call->operation <= ASSIGN_SCALAR) {
        print_selection(stream, "rows", &call->rows);
        print_selection(stream, "columns", &call->columns);
    }
    if (call->updates)
        fprintf(stream, "\n  %" PRId64 " tuples:", call->update_count);
    for (int64_t k = 0; call->updates && k < call->update_count && k < PRINTED_ENTRIES; k++) {
        const struct entry *entry = &call->updates[k].entry;
        print_entry(stream, entry->i, entry->j, call->updates[k].removes ? NULL : &entry->value);
    }
}

static struct sigaction usual_on_fault;

/* The fault comes again on return, and takes its usual course. */
static void describe_fault(int signal_number)
{
    if (getpid() != test_process || write(STDERR_FILENO, description, strlen(description)) < 0)
        _exit(EXIT_FAILURE);
    sigaction(signal_number, &usual_on_fault, NULL);
}

void case_begin(uint64_t seed, const struct call *call)
{
    if (!test_process) {
        test_process = getpid();
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = describe_fault}, &usual_on_fault);
    }
    FILE *stream = fmemopen(description, sizeof description - 1, "w");
    cr_assert_not_null(stream);
    fprintf(stream, "WEFT_TEST_SEED=%" PRIu64 " --filter %s/%s\n  ", seed,
            criterion_current_suite->name, criterion_current_test->name);
    if (call)
        print_call(stream, call);
    fputc('\n', stream);
    fclose(stream);
    if (call && getenv("WEFT_TEST_VERBOSE"))
        fputs(description, stderr);
}

void case_fail(const char *format, ...)
{
    /* A process that the test has forked cannot speak to the runner. */
    if (getpid() != test_process)
        _exit(EXIT_FAILURE);
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    cr_assert_fail("%s\nRerun with %s", message, description);
    abort();
}

const char *models_differ(const struct model *actual, const struct model *expected,
                          double tolerance)
{
    static char text[2048];
    FILE *stream = fmemopen(text, sizeof text - 1, "w");
    cr_assert_not_null(stream);
    int64_t differences = 0;
    EACH_ENTRY(entry, expected) {
        const struct value *value = model_at(actual, entry->i, entry->j);
        if ((!value || !values_agree(entry->value, *value, tolerance)) &&
            differences++ < PRINTED_DIFFERENCES) {
            print_entry(stream, entry->i, entry->j, value);
            fputs(", not ", stream);
            value_print(stream, &entry->value);
            fputc(';', stream);
        }
    }
    EACH_ENTRY(entry, actual)
        if (!model_at(expected, entry->i, entry->j) && differences++ < PRINTED_DIFFERENCES) {
            print_entry(stream, entry->i, entry->j, &entry->value);
            fputs(" is extra;", stream);
        }
    fprintf(stream, " %" PRId64 " differences in all, among %" PRId64 " entries", differences,
            expected->count);
    fclose(stream);
    return differences ? text : NULL;
}
