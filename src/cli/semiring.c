/* Built-in semirings by name. */
#include "semiring.h"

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
static enum status find_built_in(struct named_semiring *named, const char *add,
                                 const char *multiply, const char *type)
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
    if (!find_add(&named->add, add, given))
        return complain(BAD_USAGE, "there is no monoid '%s' on %s; try %s", add, given,
                        named->type == GrB_BOOL ? "lor, land, lxor or any"
                                                : "plus, times, min, max or any");
    return DONE;
}

enum status semiring_named(struct named_semiring *named, const char *name)
{
    char add[32];
    char multiply[32];
    char type[32];
    char more;
    *named = (struct named_semiring){0};
    if (has_suffix(name, ".h") || strchr(name, '/'))
        REQUIRE(semiring_from_header(named, name));
    else if (sscanf(name, "%31[^.].%31[^.].%31[^.]%c", add, multiply, type, &more) == 3)
        REQUIRE(find_built_in(named, add, multiply, type));
    else
        return complain(
            BAD_USAGE,
            "a semiring is ADD.MULTIPLY.TYPE, such as min.plus.fp32, or FILE.h; not '%s'", name);
    return checked(GrB_Semiring_new(&named->semiring, named->add, named->multiply));
}

void semiring_free(struct named_semiring *named)
{
    GrB_Semiring_free(&named->semiring);
    GrB_Monoid_free(&named->add);
    GrB_BinaryOp_free(&named->add_op);
    GrB_BinaryOp_free(&named->multiply);
    GrB_BinaryOp_free(&named->write);
    GrB_IndexUnaryOp_free(&named->read);
    GrB_Type_free(&named->type);
    free(named->columns);
}
