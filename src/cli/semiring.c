/* Semirings by name. */
#include "semiring.h"

#include <weft/cookbook/dual.h>
#include <weft/cookbook/interval.h>
#include <weft/cookbook/k_shortest.h>
#include <weft/cookbook/log_sum_exp.h>
#include <weft/cookbook/path_count.h>
#include <weft/cookbook/reachability.h>
#include <weft/cookbook/viterbi.h>
#include <weft/cookbook/widest_path.h>

const struct named_recipe cookbook[] = {
    {"dual", &dual_recipe},
    {"interval", &interval_recipe},
    {"k_shortest", &k_shortest_recipe},
    {"log_sum_exp", &log_sum_exp_recipe},
    {"path_count", &path_count_recipe},
    {"reachability", &reachability_recipe},
    {"viterbi", &viterbi_recipe},
    {"widest_path", &widest_path_recipe},
    {0},
};

static bool find_multiply(GrB_BinaryOp *op, const char *name, const char *type)
{
    char *label = formatted("%s.%s", name, type);
    bool found = weft_binary_op_named(op, label) == GrB_SUCCESS;
    free(label);
    return found;
}

static bool find_add(GrB_Monoid *monoid, const char *name, const char *type)
{
    char *label = formatted("%s.%s", name, type);
    bool found = weft_monoid_named(monoid, label) == GrB_SUCCESS;
    free(label);
    return found;
}

/* TYPE is what the multiply takes. The monoid is on what it gives, such as bool for a comparison.
 */
static enum status find_built_in(weft_algebra *named, const char *add, const char *multiply,
                                 const char *type)
{
    GrB_Type taken;
    if (weft_type_named(&taken, type) != GrB_SUCCESS)
        return complain(BAD_USAGE,
                        "'%s' is not a type; there are bool, int8 to int64, uint8 to uint64, fp32, "
                        "fp64, fc32 and fc64",
                        type);
    if (!find_multiply(&named->multiply, multiply, type))
        return complain(BAD_USAGE,
                        "there is no operator '%s' on %s; try times, plus, min, max, first, second "
                        "or pair",
                        multiply, type);
    const char *given;
    REQUIRE(checked(GxB_BinaryOp_ztype(&named->type, named->multiply)));
    REQUIRE(name_type(&given, named->type));
    if (!find_add(&named->monoid, add, given))
        return complain(BAD_USAGE, "there is no monoid '%s' on %s; try %s", add, given,
                        named->type == GrB_BOOL ? "lor, land, lxor or any"
                                                : "plus, times, min, max or any");
    named->column_count = 1;
    return checked(GrB_Semiring_new(&named->semiring, named->monoid, named->multiply));
}

static enum status refuse_name(const char *name)
{
    print_error("a semiring is ADD.MULTIPLY.TYPE, such as min.plus.fp32, or FILE.h; not '%s'",
                name);
    fputs("It may also be one of:", stderr);
    for (const struct named_recipe *known = cookbook; known->name; known++)
        fprintf(stderr, " %s", known->name);
    fputc('\n', stderr);
    return BAD_USAGE;
}

enum status semiring_named(weft_algebra *named, const char *name)
{
    char add[32];
    char multiply[32];
    char type[32];
    char more;
    *named = (weft_algebra){0};
    if (has_suffix(name, ".h") || strchr(name, '/'))
        return checked(weft_algebra_load(named, name));
    for (const struct named_recipe *known = cookbook; known->name; known++)
        if (strcmp(known->name, name) == 0)
            return checked(weft_algebra_new(named, known->recipe));
    if (sscanf(name, "%31[^.].%31[^.].%31[^.]%c", add, multiply, type, &more) == 3)
        return find_built_in(named, add, multiply, type);
    return refuse_name(name);
}
