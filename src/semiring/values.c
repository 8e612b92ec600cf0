#include "semiring/values.h"

#include "api/objects.h"
#include "base/memory.h"
#include "io/text/values.h"
#include "ops/tuples.h"

/* Exact in binary, with a tie, and such that sums and products make more ties. */
static const double default_samples[] = {1, 2, 3, 0.5, 2, 5, 0};

static GrB_Info lend(GrB_Vector *vector, const struct type *type, void *values, int64_t count)
{
    CHECK(GrB_Vector_new(vector, (GrB_Type)type, 0));
    return GxB_Vector_load(*vector, &values, (GrB_Type)type, (uint64_t)count,
                           bytes_for(count, type->size), GxB_IS_READONLY, NULL);
}

static GrB_Info list_values(void *values, const struct type *type, GrB_Vector vector)
{
    struct host_tuples lists = {.values = values, .type = type};
    CHECK(object_count((struct object *)vector, &lists.count));
    return op_extract_tuples("weft_semiring_check", &lists, (struct object *)vector);
}

GrB_Info combine_values(const struct domain *domain, const struct op *op, void *x, void *y,
                        int64_t count)
{
    GrB_Info info;
    GrB_Vector left = NULL;
    GrB_Vector right = NULL;
    GrB_Vector result = NULL;
    size_t bytes = bytes_for(count, domain->type->size);
    /* The result may share an operand's array, so it is not listed straight into one. */
    void *listed = memory_new(bytes);
    TRY(listed ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
    TRY(lend(&left, domain->type, x, count));
    TRY(lend(&right, domain->type, y, count));
    TRY(GrB_Vector_new(&result, (GrB_Type)domain->type, (GrB_Index)count));
    TRY(GrB_Vector_eWiseMult_BinaryOp(result, NULL, NULL, (GrB_BinaryOp)op, left, right, NULL));
    TRY(list_values(listed, domain->type, result));
    memcpy(x, listed, bytes);
done:
    GrB_Vector_free(&left);
    GrB_Vector_free(&right);
    GrB_Vector_free(&result);
    memory_free(listed);
    return info;
}

/* Each sample stands for an edge of its own, for a read that looks at positions. */
static GrB_Info read_numbers(char *values, const struct domain *domain, const double *numbers,
                             int64_t count)
{
    const struct op *read = domain->algebra ? (const struct op *)domain->algebra->read : NULL;
    if (!read && domain->type->code == TYPE_USER)
        return fail(GrB_DOMAIN_MISMATCH,
                    "%s is not a number, so the check needs samples of it, or a recipe with a read",
                    type_name(domain->type));
    for (int64_t k = 0; k < count; k++)
        if (read)
            ((GxB_index_unary_function)read->function)(value_at(domain, values, k), &numbers[k],
                                                       (GrB_Index)k, (GrB_Index)k + 1,
                                                       &(bool){false});
        else
            cast_value(value_at(domain, values, k), domain->type, &numbers[k], C_TYPE(FP64));
    return GrB_SUCCESS;
}

static GrB_Info read_vector(char *values, const struct domain *domain, GrB_Vector samples,
                            int64_t count)
{
    const struct type *given = ((const struct object *)samples)->stored.type;
    if (given == domain->type)
        return list_values(values, given, samples);
    CHECK(check_cast(C_TYPE(FP64), "a number", given, "the vector of samples"));
    double *numbers = memory_new(bytes_for(count, sizeof *numbers));
    GrB_Info info = numbers ? list_values(numbers, C_TYPE(FP64), samples) : GrB_OUT_OF_MEMORY;
    if (info == GrB_SUCCESS)
        info = read_numbers(values, domain, numbers, count);
    memory_free(numbers);
    return info;
}

GrB_Info read_samples(char **values, int64_t *count, const struct domain *domain,
                      GrB_Vector samples, int64_t spare)
{
    *count = LENGTH(default_samples);
    if (samples) {
        CHECK(check_object(samples, RANK_VECTOR, "the vector of samples"));
        CHECK(object_count((struct object *)samples, count));
    }
    if (*count == 0)
        return fail(GrB_EMPTY_OBJECT, "the vector of samples has no entries");
    *values = memory_new_zeroed(bytes_for(saturating_sum(*count, spare), domain->type->size));
    if (!*values)
        return GrB_OUT_OF_MEMORY;
    return samples ? read_vector(*values, domain, samples, *count)
                   : read_numbers(*values, domain, default_samples, *count);
}

static const struct op *write_of(const struct domain *domain)
{
    return domain->algebra ? (const struct op *)domain->algebra->write : NULL;
}

static double column_of(const struct domain *domain, const void *value, int column)
{
    double number = 0;
    ((GxB_binary_function)write_of(domain)->function)(&number, value, &column);
    return number;
}

static bool reals_agree(double x, double y, double tolerance)
{
    if (!isfinite(x) || !isfinite(y))
        return x == y || (isnan(x) && isnan(y));
    return fabs(x - y) <= tolerance * fmax(1, fmax(fabs(x), fabs(y)));
}

bool values_agree(const struct domain *domain, const void *x, const void *y)
{
    const struct type *type = domain->type;
    if (domain->equal)
        return domain->equal(x, y);
    if (write_of(domain)) {
        for (int k = 0; k < domain->algebra->column_count; k++)
            if (!reals_agree(column_of(domain, x, k), column_of(domain, y, k), domain->tolerance))
                return false;
        return true;
    }
    if (type->code < TYPE_FP32 || type->code == TYPE_USER)
        return memcmp(x, y, type->size) == 0;
    GxB_FC64_t wide[2];
    cast_value(&wide[0], C_TYPE(FC64), x, type);
    cast_value(&wide[1], C_TYPE(FC64), y, type);
    return reals_agree(creal(wide[0]), creal(wide[1]), domain->tolerance) &&
           reals_agree(cimag(wide[0]), cimag(wide[1]), domain->tolerance);
}

static void show_number(struct text *text, const struct type *type, const void *value)
{
    char digits[MAX_VALUE_CHARS];
    int length = (int)(format_value(digits, type, value, ',') - digits);
    text_printf(text, is_complex_type(type) ? "(%.*s)" : "%.*s", length, digits);
}

static void show_columns(struct text *text, const struct domain *domain, const void *value)
{
    const char *name = domain->algebra->recipe->columns;
    for (int k = 0; k < domain->algebra->column_count; k++) {
        name += *name == '@';
        int length = (int)strcspn(name, ",");
        double number = column_of(domain, value, k);
        text_printf(text, "%s%.*s ", k ? ", " : "{", length, name);
        show_number(text, C_TYPE(FP64), &number);
        name += length + 1;
    }
    text_printf(text, "}");
}

void show_value(struct text *text, const struct domain *domain, const void *value)
{
    GxB_print_function print = (GxB_print_function)domain->type->print;
    char words[160] = "";
    if (write_of(domain))
        show_columns(text, domain, value);
    else if (domain->type->code != TYPE_USER)
        show_number(text, domain->type, value);
    else if (print && print(words, sizeof words, value, true) >= 0)
        text_printf(text, "%s", words);
    else
        for (size_t k = 0; k < domain->type->size && 2 * k < sizeof words; k++)
            text_printf(text, "%s%02x", k ? "" : "bytes ", ((const unsigned char *)value)[k]);
}
