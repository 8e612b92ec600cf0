/* Every built-in operator and monoid that the header declares, on the edges of its types. */
#include "api/meanings.h"
#include "support/support.h"

#include <complex.h>
#include <dlfcn.h>

WEFT_SUITE(operators);

enum { FINITE_NONZERO_PAIRS = 4 };
enum { MOST_EDGES = 14, ROWS = 5, COLUMNS = MOST_EDGES * MOST_EDGES, NAME_BYTES = 128 };

#define DEFINE_ACCESS(NAME, T)                                         \
    static void put_##NAME(GrB_Matrix A, number x, GrB_Index p)        \
    {                                                                  \
        OK(GB_TYPED(Matrix_setElement, NAME)(A, (T)x, p % ROWS, p));   \
    }                                                                  \
    static number take_##NAME(GrB_Matrix A, GrB_Index p)               \
    {                                                                  \
        T x;                                                           \
        OK(GB_TYPED(Matrix_extractElement, NAME)(&x, A, p % ROWS, p)); \
        return x;                                                      \
    }
GB_FOR_EACH_TYPE(DEFINE_ACCESS)

static const struct type {
    const char *name;
    struct domain domain;
    void (*put)(GrB_Matrix A, number x, GrB_Index p);
    number (*take)(GrB_Matrix A, GrB_Index p);
} types[] = {
#define TYPE(NAME, family, bits)                        \
    {                                                   \
#NAME, {family, bits }, put_##NAME, take_##NAME \
    }
    TYPE(BOOL, BOOLEAN, 1),     TYPE(INT8, SIGNED, 8),      TYPE(INT16, SIGNED, 16),
    TYPE(INT32, SIGNED, 32),    TYPE(INT64, SIGNED, 64),    TYPE(UINT8, UNSIGNED, 8),
    TYPE(UINT16, UNSIGNED, 16), TYPE(UINT32, UNSIGNED, 32), TYPE(UINT64, UNSIGNED, 64),
    TYPE(FP32, REAL, 32),       TYPE(FP64, REAL, 64),       TYPE(FC32, COMPLEX, 32),
    TYPE(FC64, COMPLEX, 64),
};

static const struct type *type_called(const char *name)
{
    for (size_t k = 0; k < COUNT_OF(types); k++)
        if (strcmp(types[k].name, name) == 0)
            return &types[k];
    return NULL;
}

/* Complex edges stay off the branch cuts, and are finite unless that is the operator's question. */
static size_t edges_of(number *edges, const struct type *type, const char *word)
{
    struct domain domain = type->domain;
    long double half = ldexpl(1, domain.bits - 1);
    const number whole[] = {
        0, 1, 2, 7, -1, -7, domain.bits, domain.bits + 1, -domain.bits, half, half - 1, half + 1};
    const number real[] = {0, -0.0,     1,       -1,       0.5,       -2.5,
                           7, 0x1p-140, 0x1p100, INFINITY, -INFINITY, NAN};
    const number pairs[] = {0.5, number_of(0.5, 0.25),   number_of(-2.5, 1.5), number_of(3, -2),
                            0,   number_of(1, INFINITY), number_of(NAN, 0)};
    const number *chosen = domain.family == COMPLEX ? pairs : domain.family == REAL ? real : whole;
    size_t count = domain.family == BOOLEAN ? 2
                   : domain.family == REAL  ? COUNT_OF(real)
                                            : COUNT_OF(whole);
    if (domain.family == COMPLEX)
        count = strncmp(word, "IS", 2) == 0
                    ? COUNT_OF(pairs)
                    : (size_t)FINITE_NONZERO_PAIRS + (strcmp(word, "SIGNUM") == 0);
    for (size_t k = 0; k < count; k++)
        edges[k] = in_domain(domain, chosen[k]);
    return count;
}

static bool is_close(long double actual, long double expected, long double tolerance)
{
    return isnan(expected) ? isnan(actual)
                           : actual == expected ||
                                 (isfinite(expected) && fabsl(actual - expected) <= tolerance);
}

static bool agrees(number actual, number expected, struct domain domain)
{
    long double rounding = domain.bits == 32 ? 0x1p-20L : 0x1p-48L;
    long double tiniest = domain.bits == 32 ? 0x1p-148L : 0x1p-1073L;
    long double tolerance = domain.family < REAL ? 0 : rounding * cabsl(expected) + tiniest;
    return is_close(creall(actual), creall(expected), tolerance) &&
           is_close(cimagl(actual), cimagl(expected), tolerance);
}

struct subject {
    char name[NAME_BYTES];
    char word[NAME_BYTES];
    void *handle;
    const struct type *z, *x, *y;
};

static GrB_Matrix new_matrix(const struct type *type)
{
    GrB_Type handle;
    GrB_Matrix A;
    OK(weft_type_named(&handle, type->name));
    OK(GrB_Matrix_new(&A, handle, ROWS, COLUMNS));
    return A;
}

static void check_value(const struct subject *op, GrB_Matrix Z, size_t p, number x, number y)
{
    struct inputs in = {op->x->domain, x, y, (int64_t)p % ROWS, (int64_t)p};
    number expected;
    if (!meaning_of(&expected, op->word, &in))
        cr_assert_fail("the test does not know what %s means", op->name);
    expected = in_domain(op->z->domain, expected);
    number actual = op->z->take(Z, p);
    if (!agrees(actual, expected, op->z->domain))
        cr_expect_fail("%s(%Lg%+Lgi, %Lg%+Lgi) is %.20Lg%+Lgi, not %.20Lg%+Lgi", op->name,
                       creall(x), cimagl(x), creall(y), cimagl(y), creall(actual), cimagl(actual),
                       creall(expected), cimagl(expected));
}

enum arity { UNARY, BINARY, INDEX_UNARY };

static void compute(GrB_Matrix Z, const struct subject *op, enum arity arity, GrB_Matrix X,
                    GrB_Matrix Y, size_t p)
{
    if (arity == UNARY) {
        OK(GrB_Matrix_apply(Z, NULL, NULL, op->handle, X, NULL));
    } else if (arity == BINARY) {
        OK(GrB_Matrix_eWiseMult_BinaryOp(Z, NULL, NULL, op->handle, X, Y, NULL));
    } else {
        GrB_Type type;
        GrB_Scalar y;
        OK(GxB_Matrix_type(&type, Y));
        OK(GrB_Scalar_new(&y, type));
        OK(GrB_Matrix_extractElement_Scalar(y, Y, p % ROWS, p));
        OK(GrB_Matrix_apply_IndexOp_Scalar(Z, NULL, NULL, op->handle, X, y, NULL));
        GrB_free(&y);
    }
}

/* Column p holds one pair of edges. An index-unary operator takes one y at a time. */
static void check_operator(const struct subject *op, enum arity arity)
{
    number xs[MOST_EDGES], ys[MOST_EDGES];
    size_t x_count = edges_of(xs, op->x, op->word);
    size_t count = x_count * edges_of(ys, op->y, op->word);
    GrB_Matrix X = new_matrix(op->x), Y = new_matrix(op->y), Z = new_matrix(op->z);
    for (size_t p = 0; p < count; p++) {
        op->x->put(X, xs[p % x_count], p);
        op->y->put(Y, ys[p / x_count], p);
    }
    for (size_t p = 0; p < (arity == UNARY ? x_count : count); p++) {
        if (p == 0 || (arity == INDEX_UNARY && p % x_count == 0))
            compute(Z, op, arity, X, Y, p);
        check_value(op, Z, p, xs[p % x_count], ys[p / x_count]);
    }
    GrB_free(&X);
    GrB_free(&Y);
    GrB_free(&Z);
}

static const struct type *type_of(const struct subject *op, enum arity arity, int field)
{
    char name[NAME_BYTES];
    GrB_Info info = arity == UNARY    ? GrB_UnaryOp_get_String(op->handle, name, field)
                    : arity == BINARY ? GrB_BinaryOp_get_String(op->handle, name, field)
                                      : GrB_IndexUnaryOp_get_String(op->handle, name, field);
    return info == GrB_SUCCESS ? type_called(name + strlen("GrB_")) : NULL;
}

static FILE *open_header(void)
{
    FILE *header = fopen(WEFT_BUILD_DIR "/include/GraphBLAS/built_ins.h", "r");
    cr_assert_not_null(header);
    return header;
}

static bool next_declared(struct subject *subject, FILE *header, const char *wanted)
{
    char line[2 * NAME_BYTES], kind[NAME_BYTES];
    while (fgets(line, sizeof line, header)) {
        if (sscanf(line, "extern %127s %127[^;]", kind, subject->name) == 2 &&
            strcmp(kind, wanted) == 0) {
            subject->handle = *(void **)dlsym(RTLD_DEFAULT, subject->name);
            return sscanf(subject->name, "%*3s_%127[^_]", subject->word) == 1;
        }
    }
    return false;
}

/* Where each costs a compile, a few whose text leans on the compiler stand for the rest. */
static bool is_wanted(const char *name)
{
    static const char *const few[] = {"GrB_DIV_INT32", "GxB_POW_FC64", "GxB_SIGNUM_FP32",
                                      "GrB_DIAGINDEX_INT64"};
    bool wanted = test_path() == PATH_GENERIC || long_tests();
    for (size_t k = 0; k < COUNT_OF(few); k++)
        wanted |= strcmp(name, few[k]) == 0;
    return wanted;
}

static int check_all(const char *kind, enum arity arity)
{
    FILE *header = open_header();
    struct subject op;
    int declared = 0;
    for (; next_declared(&op, header, kind); declared++) {
        op.z = type_of(&op, arity, GrB_OUTP_TYPE_STRING);
        op.x = type_of(&op, arity, GrB_INP0_TYPE_STRING);
        op.y = type_of(&op, arity, GrB_INP1_TYPE_STRING);
        op.x = op.x ? op.x : op.y;
        op.y = op.y ? op.y : op.x;
        cr_assert(op.z && op.x, "%s has no types", op.name);
        if (is_wanted(op.name))
            check_operator(&op, arity);
    }
    fclose(header);
    return declared;
}

Test(operators, unary)
{
    cr_expect_gt(check_all("GrB_UnaryOp", UNARY), 200);
}

Test(operators, binary)
{
    cr_expect_gt(check_all("GrB_BinaryOp", BINARY), 400);
}

Test(operators, index_unary)
{
    cr_expect_gt(check_all("GrB_IndexUnaryOp", INDEX_UNARY), 80);
}

/* False if the monoid has no such value. */
static bool value_of_monoid(number *value, const struct subject *monoid, int field)
{
    GrB_Matrix A = new_matrix(monoid->z);
    GrB_Type type;
    GrB_Scalar s;
    OK(GxB_Matrix_type(&type, A));
    OK(GrB_Scalar_new(&s, type));
    bool found = GrB_Monoid_get_Scalar(monoid->handle, s, field) == GrB_SUCCESS;
    OK(GrB_Matrix_setElement_Scalar(A, s, 0, 0));
    *value = found ? monoid->z->take(A, 0) : 0;
    GrB_free(&A);
    GrB_free(&s);
    return found;
}

Test(operators, identities_change_nothing_and_terminals_absorb)
{
    FILE *header = open_header();
    struct subject monoid;
    while (next_declared(&monoid, header, "GrB_Monoid")) {
        char name[NAME_BYTES];
        number identity, terminal, edges[MOST_EDGES], z;
        OK(GrB_Monoid_get_String(monoid.handle, name, GrB_OUTP_TYPE_STRING));
        monoid.z = type_called(name + strlen("GrB_"));
        cr_assert(value_of_monoid(&identity, &monoid, GxB_MONOID_IDENTITY));
        bool ends = value_of_monoid(&terminal, &monoid, GxB_MONOID_TERMINAL) &&
                    strcmp(monoid.word, "ANY") != 0;
        for (size_t k = edges_of(edges, monoid.z, ""); k-- > 0;) {
            struct inputs in = {monoid.z->domain, identity, edges[k], 0, 0};
            cr_assert(meaning_of(&z, monoid.word, &in));
            cr_expect(z == edges[k] || isnan(creall(edges[k])), "%s's identity", monoid.name);
            in.x = terminal;
            cr_expect(!ends || (meaning_of(&z, monoid.word, &in) && z == terminal),
                      "%s's terminal value", monoid.name);
        }
    }
    fclose(header);
}
