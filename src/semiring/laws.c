/* weft_semiring_check. Each law is two expressions in x, y and z. Both are evaluated for all
 * choices of samples at once, as lists, and the first choice on which they differ is the
 * counterexample. */
#include "semiring/algebra.h"
#include "semiring/values.h"

#include "api/objects.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/sizes.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

/* Where there are more than MOST_CHOICES, those among the first PLAIN samples are tried, for they
 * make the simplest counterexamples, and the rest are drawn. DERIVED products join the samples, and
 * as many sums, since some faults show only in values that a read never gives. */
enum { MOST_CHOICES = 1 << 15, PLAIN = 7, DERIVED = 24, DEEPEST = 3, ROUNDINGS = 16 };

/* A side is in postfix. 0, 1 and t are the zero, the one and the terminal value, and < and > are
 * the add's function writing over its left and its right operand. */
static const struct law {
    const char *name;
    const char *equation;
    const char *sides[2];
} laws[] = {
    {"the add is associative", "(x + y) + z = x + (y + z)", {"xy+z+", "xyz++"}},
    {"the add is commutative", "x + y = y + x", {"xy+", "yx+"}},
    {"zero changes no sum", "zero + x = x", {"0x+", "x"}},
    {"the terminal value ends a sum", "terminal + x = terminal", {"tx+", "t"}},
    {"the add may write over x", "add(&x, &x, &y) = x + y", {"xy<", "xy+"}},
    {"the add may write over y", "add(&y, &x, &y) = x + y", {"xy>", "xy+"}},
    {"the multiply is associative", "(x * y) * z = x * (y * z)", {"xy*z*", "xyz**"}},
    {"the multiply distributes from the left", "x * (y + z) = x * y + x * z", {"xyz+*", "xy*xz*+"}},
    {"the multiply distributes from the right",
     "(x + y) * z = x * z + y * z",
     {"xy+z*", "xz*yz*+"}},
    {"zero absorbs from the left", "zero * x = zero", {"0x*", "0"}},
    {"zero absorbs from the right", "x * zero = zero", {"x0*", "0"}},
    {"one changes nothing on the left", "one * x = x", {"1x*", "x"}},
    {"one changes nothing on the right", "x * one = x", {"x1*", "x"}},
};

_Static_assert(LENGTH(laws) <= LENGTH(((weft_verdict *)0)->laws), "a verdict holds every law");

struct check {
    struct domain domain;
    const struct monoid *add;
    const struct op *multiply; /* NULL if its laws make no sense */
    const void *one;
    char *samples; /* the zero comes after the last */
    int64_t sample_count;
};

/* The choices of samples for one law. */
struct choices {
    int variables;
    int64_t among;
    int64_t count;
    bool drawn;
};

static bool mentions(const struct law *law, const char *symbols)
{
    return strpbrk(law->sides[0], symbols) != NULL;
}

static bool applies(const struct check *check, const struct law *law)
{
    const struct op *add = check->add->op;
    return (check->multiply || !mentions(law, "*")) && (check->one || !mentions(law, "1")) &&
           (check->add->terminal || !mentions(law, "t")) &&
           ((add->function && !add->handle.built_in) || !mentions(law, "<>"));
}

/* Kernels add zeros to one another, so the add's laws are tried on the zero too. */
static struct choices choices_for(const struct check *check, const struct law *law)
{
    struct choices choices = {.variables = 1 + mentions(law, "y") + mentions(law, "z"),
                              .among = check->sample_count + !mentions(law, "*"),
                              .count = 1};
    for (int k = 0; k < choices.variables; k++)
        choices.count = saturating_product(choices.count, choices.among);
    choices.drawn = choices.variables > 1 && choices.count > MOST_CHOICES;
    choices.count = choices.drawn ? MOST_CHOICES : choices.count;
    return choices;
}

static int64_t draw(int64_t limit, char variable, int64_t place)
{
    return (int64_t)(random_at((uint64_t)variable, (uint64_t)place) % (uint64_t)limit);
}

static const void *value_of(const struct check *check, const struct choices *choices, char symbol,
                            int64_t choice)
{
    if (symbol == '0' || symbol == '1' || symbol == 't')
        return symbol == '0'   ? check->add->identity
               : symbol == '1' ? check->one
                               : check->add->terminal;
    int64_t base = choices->drawn ? PLAIN : choices->among;
    int64_t digits = choice;
    for (char before = 'x'; before < symbol; before++)
        digits /= base;
    bool is_drawn = choices->drawn && choice >= PLAIN * PLAIN * PLAIN;
    return value_at(&check->domain, check->samples,
                    is_drawn ? draw(choices->among, symbol, choice) : digits % base);
}

/* Leaves the sums in x, whichever operand they were written over. */
static void add_in_place(const struct check *check, char *x, char *y, int64_t count, bool over_y)
{
    GxB_binary_function add = (GxB_binary_function)check->add->op->function;
    size_t bytes = bytes_for(count, check->domain.type->size);
    for (size_t at = 0; at < bytes; at += check->domain.type->size)
        add((over_y ? y : x) + at, x + at, y + at);
    if (over_y)
        memcpy(x, y, bytes);
}

/* The stack holds lists of `choices->count` values. The result is left in the first. */
static GrB_Info evaluate(const struct check *check, const struct choices *choices, const char *side,
                         char *stack)
{
    const struct domain *domain = &check->domain;
    size_t list_bytes = bytes_for(choices->count, domain->type->size);
    char *top = stack;
    for (const char *symbol = side; *symbol; symbol++) {
        if (!strchr("+*<>", *symbol)) {
            for (int64_t k = 0; k < choices->count; k++)
                memcpy(value_at(domain, top, k), value_of(check, choices, *symbol, k),
                       domain->type->size);
            top += list_bytes;
            continue;
        }
        top -= list_bytes;
        if (*symbol == '<' || *symbol == '>')
            add_in_place(check, top - list_bytes, top, choices->count, *symbol == '>');
        else
            CHECK(combine_values(domain, *symbol == '+' ? check->add->op : check->multiply,
                                 top - list_bytes, top, choices->count));
    }
    return GrB_SUCCESS;
}

static void show_line(struct text *text, const struct domain *domain, const char *label, int length,
                      const void *value)
{
    text_printf(text, "%s%.*s = ", text->length ? "\n" : "", length, label);
    show_value(text, domain, value);
}

static GrB_Info describe(weft_law *found, const struct check *check, const struct choices *choices,
                         int64_t choice, const char *results)
{
    static const char variables[] = "xyz";
    const struct domain *domain = &check->domain;
    const char *left = found->equation;
    const char *right = strstr(left, " = ");
    struct text text = {0};
    for (int k = 0; k < choices->variables; k++)
        show_line(&text, domain, &variables[k], 1, value_of(check, choices, variables[k], choice));
    show_line(&text, domain, left, (int)(right - left), value_at(domain, results, choice));
    if (strcmp(right += strlen(" = "), "x") != 0)
        show_line(&text, domain, right, (int)strlen(right),
                  value_at(domain, results, choices->count + choice));
    bool failed = text.failed;
    snprintf(found->counterexample, sizeof found->counterexample, "%s", failed ? "" : text.chars);
    text_free(&text);
    return failed ? fail(GrB_OUT_OF_MEMORY, "out of host memory") : GrB_SUCCESS;
}

static GrB_Info try_law(weft_law *found, const struct check *check, const struct law *law)
{
    GrB_Info info;
    const struct domain *domain = &check->domain;
    struct choices choices = choices_for(check, law);
    *found = (weft_law){law->name, law->equation, .needed = !mentions(law, "*"), .holds = true};
    char *lists =
        memory_new(bytes_for(saturating_product(1 + DEEPEST, choices.count), domain->type->size));
    TRY(lists ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
    char *second = value_at(domain, lists, choices.count);
    TRY(evaluate(check, &choices, law->sides[0], lists));
    TRY(evaluate(check, &choices, law->sides[1], second));
    for (int64_t k = 0; k < choices.count && found->holds; k++) {
        found->holds =
            values_agree(domain, value_at(domain, lists, k), value_at(domain, second, k));
        if (!found->holds)
            TRY(describe(found, check, &choices, k, lists));
    }
done:
    memory_free(lists);
    return info;
}

static bool is_new_sample(const struct check *check, const void *value)
{
    for (int64_t k = 0; k < check->sample_count; k++)
        if (!memcmp(value_at(&check->domain, check->samples, k), value, check->domain.type->size))
            return false;
    return true;
}

/* Appends what is new among op's results on some pairs of samples, which are laid out after them.
 */
static GrB_Info derive_samples(struct check *check, const struct op *op)
{
    const struct domain *domain = &check->domain;
    char *x = value_at(domain, check->samples, check->sample_count);
    char *y = value_at(domain, x, DERIVED);
    for (int64_t k = 0; k < DERIVED; k++) {
        int64_t left = draw(check->sample_count, 'x', k);
        int64_t right = draw(check->sample_count, 'y', k);
        memcpy(value_at(domain, x, k), value_at(domain, check->samples, left), domain->type->size);
        memcpy(value_at(domain, y, k), value_at(domain, check->samples, right), domain->type->size);
    }
    CHECK(combine_values(domain, op, x, y, DERIVED));
    for (int64_t k = 0; k < DERIVED; k++)
        if (is_new_sample(check, value_at(domain, x, k)))
            memmove(value_at(domain, check->samples, check->sample_count++), value_at(domain, x, k),
                    domain->type->size);
    return GrB_SUCCESS;
}

static GrB_Info gather_samples(struct check *check, GrB_Vector given)
{
    const struct domain *domain = &check->domain;
    CHECK(read_samples(&check->samples, &check->sample_count, domain, given, 3 * DERIVED));
    if (check->multiply)
        CHECK(derive_samples(check, check->multiply));
    CHECK(derive_samples(check, check->add->op));
    memcpy(value_at(domain, check->samples, check->sample_count), check->add->identity,
           domain->type->size);
    return GrB_SUCCESS;
}

static double default_tolerance(const struct type *type, const weft_algebra *algebra)
{
    if (algebra && (algebra->recipe->tolerance > 0 || algebra->write))
        return algebra->recipe->tolerance;
    return ROUNDINGS *
           (type->code == TYPE_FP32 || type->code == TYPE_FC32 ? FLT_EPSILON : DBL_EPSILON);
}

static GrB_Info begin(struct check *check, const struct semiring *semiring,
                      const weft_check_options *options)
{
    CHECK(check_handle(semiring, HANDLE_SEMIRING, "the semiring"));
    const struct op *multiply = semiring->multiply;
    const struct type *type = multiply->z;
    const weft_algebra *algebra = options->algebra;
    if (algebra)
        CHECK(check_algebra(algebra));
    if (algebra && (const struct type *)algebra->type != type)
        return fail(GrB_DOMAIN_MISMATCH, "the algebra is not on %s, the semiring's type",
                    type_name(type));
    if (!(options->tolerance >= 0))
        return fail(GrB_INVALID_VALUE, "the tolerance must be 0 or more");
    bool closed = !multiply->positional && (!multiply->x || multiply->x == type) &&
                  (!multiply->y || multiply->y == type);
    *check = (struct check){
        .domain = {type, algebra,
                   options->tolerance > 0 ? options->tolerance : default_tolerance(type, algebra),
                   options->equal},
        .add = semiring->add,
        .multiply = closed ? multiply : NULL,
        .one = options->one || !algebra ? options->one : algebra->recipe->one};
    return GrB_SUCCESS;
}

static GrB_Info check_semiring(weft_verdict *verdict, const struct semiring *semiring,
                               const weft_check_options *options)
{
    GrB_Info info;
    struct check check;
    weft_verdict found = {.holds = true};
    CHECK(check_pointer(verdict, "the verdict"));
    CHECK(begin(&check, semiring, options));
    TRY(gather_samples(&check, options->samples));
    for (const struct law *law = laws; law < laws + LENGTH(laws); law++) {
        if (!applies(&check, law))
            continue;
        TRY(try_law(&found.laws[found.law_count], &check, law));
        found.holds &= found.laws[found.law_count++].holds;
    }
    found.sample_count = (GrB_Index)check.sample_count;
    *verdict = found;
done:
    memory_free(check.samples);
    return info;
}

GrB_Info weft_semiring_check(weft_verdict *verdict, GrB_Semiring semiring,
                             const weft_check_options *options)
{
    static const weft_check_options defaults;
    return ENTER(NULL, check_semiring(verdict, (const struct semiring *)semiring,
                                      options ? options : &defaults));
}
