/* Finding a library's functions and operators by name. */
#include "library.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <string.h>

enum { NAME_BYTES = 128 };

static const char *const kind_names[] = {"Matrix", "Vector", "Scalar"};

void require_success(GrB_Info info, const char *call)
{
    if (info != GrB_SUCCESS)
        case_fail("%s returned %d: %s", call, info, last_message());
}

void *library_symbol(const struct library *library, const char *format, ...)
{
    char name[NAME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    void *symbol = dlsym(library->symbols, name);
    if (!symbol)
        case_fail("the library has no %s", name);
    return symbol;
}

void *library_twin(const struct library *library, enum kind kind, const char *name)
{
    return library_symbol(library, "%.4s%s%s", name, kind_names[kind], name + strlen("GrB_Matrix"));
}

static const char *prefix_for(enum type type)
{
    return type_in(type, COMPLEXES) ? "GxB" : "GrB";
}

void *library_typed(const struct library *library, enum kind kind, const char *stem, enum type type)
{
    return library_symbol(library, "%s_%s_%s_%s", prefix_for(type), kind_names[kind], stem,
                          type_name(type));
}

/* NULL if there is none of that name. */
__attribute__((format(printf, 2, 3))) static void *built_in(const struct library *library,
                                                            const char *format, ...)
{
    char name[NAME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    void **variable = dlsym(library->symbols, name);
    return variable ? *variable : NULL;
}

GrB_Type library_type(const struct library *library, enum type type)
{
    if (type == TRIPLE)
        return library->triple;
    return built_in(library, "%s_%s", prefix_for(type), type_name(type));
}

void *library_op(const struct library *library, struct op op)
{
    if (!op.is)
        return NULL;
    if (op.type == TRIPLE && op.is->arity == BINARY)
        return op_is(op, "PLUS") ? library->triple_plus : library->triple_times;
    if (op.type == TRIPLE)
        return op.is->arity == UNARY ? (void *)library->triple_ainv : library->triple_valuegt;
    void *handle = built_in(library, "GrB_%s_%s", op.is->name, type_name(op.type));
    if (!handle)
        handle = built_in(library, "GxB_%s_%s", op.is->name, type_name(op.type));
    if (!handle)
        handle = built_in(library, "GrB_%s", op.is->name);
    if (!handle)
        case_fail("the library has no %s for %s", op.is->name, type_name(op.type));
    return handle;
}

GrB_Monoid library_monoid(const struct library *library, struct op add)
{
    if (!add.is)
        return NULL;
    if (add.type == TRIPLE)
        return library->triple_monoid;
    return built_in(library, "GxB_%s_%s_MONOID", add.is->name, type_name(add.type));
}

GrB_Semiring library_semiring(const struct library *library, struct op add, struct op multiply)
{
    return built_in(library, "GxB_%s_%s_%s", add.is->name, multiply.is->name,
                    type_name(multiply.type));
}

struct library library_open(void *symbols)
{
    struct library opened = {.symbols = symbols};
    struct library *library = &opened;
    REQUIRE(
        API(library, GxB_Type_new)(&opened.triple, sizeof(struct triple), "triple", triple_text));
    GrB_Type triple = opened.triple;
    REQUIRE(API(library, GxB_BinaryOp_new)(&opened.triple_plus, triple_plus, triple, triple, triple,
                                           "triple_plus", triple_plus_text));
    REQUIRE(API(library, GxB_BinaryOp_new)(&opened.triple_times, triple_times, triple, triple,
                                           triple, "triple_times", triple_times_text));
    REQUIRE(API(library, GxB_UnaryOp_new)(&opened.triple_ainv, triple_ainv, triple, triple,
                                          "triple_ainv", triple_ainv_text));
    REQUIRE(API(library, GxB_IndexUnaryOp_new)(&opened.triple_valuegt, triple_valuegt,
                                               library_type(library, BOOL), triple, triple,
                                               "triple_valuegt", triple_valuegt_text));
    struct triple identity = triple_identity;
    REQUIRE(API(library, GrB_Monoid_new_UDT)(&opened.triple_monoid, opened.triple_plus, &identity));
    return opened;
}

void library_close(struct library *library)
{
    REQUIRE(API(library, GrB_Monoid_free)(&library->triple_monoid));
    REQUIRE(API(library, GrB_IndexUnaryOp_free)(&library->triple_valuegt));
    REQUIRE(API(library, GrB_UnaryOp_free)(&library->triple_ainv));
    REQUIRE(API(library, GrB_BinaryOp_free)(&library->triple_times));
    REQUIRE(API(library, GrB_BinaryOp_free)(&library->triple_plus));
    REQUIRE(API(library, GrB_Type_free)(&library->triple));
}
