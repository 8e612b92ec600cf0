#include "io/text/values.h"

#include "weft/io.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_bool writes_verbatim;

static bool is_signed_type(const struct type *type)
{
    return type->code == TYPE_INT8 || type->code == TYPE_INT16 || type->code == TYPE_INT32 ||
           type->code == TYPE_INT64;
}

static bool decimal_to_integer(const struct decimal *number, const struct type *type, void *value)
{
    uint64_t magnitude;
    uint64_t largest = type->code == TYPE_BOOL ? 1 : UINT64_MAX >> (64 - 8 * type->size);
    if (is_signed_type(type))
        largest = largest / 2 + number->negative;
    else if (number->negative)
        largest = 0;
    if (!decimal_to_whole(number, &magnitude) || magnitude > largest)
        return false;
    uint64_t bits = number->negative ? 0 - magnitude : magnitude;
    if (type->size == sizeof bits)
        memcpy(value, &bits, sizeof bits);
    else
        cast_value(value, type, &bits, &built_in_types[TYPE_INT64]);
    return true;
}

bool decimal_to_value(const struct decimal *number, const struct type *type, void *value)
{
    if (type->code == TYPE_FP64 || type->code == TYPE_FC64)
        return decimal_to_double(number, value);
    if (type->code == TYPE_FP32 || type->code == TYPE_FC32)
        return decimal_to_float(number, value);
    return decimal_to_integer(number, type, value);
}

char *format_whole(char *to, uint64_t whole)
{
    char digits[MAX_WHOLE_CHARS];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + whole % 10);
        whole /= 10;
    } while (whole);
    return mempcpy(to, digits + first, sizeof digits - first);
}

/* The locale's decimal mark, of however many bytes, becomes a point. */
static char *format_digits(char *to, double magnitude, int digits)
{
    char printed[48];
    snprintf(printed, sizeof printed, "%.*g", digits, magnitude);
    for (const char *at = printed; *at; at++) {
        bool plain = (*at >= '0' && *at <= '9') || *at == 'e' || *at == '+' || *at == '-';
        if (plain)
            *to++ = *at;
        else if (to[-1] != '.')
            *to++ = '.';
    }
    return to;
}

static bool reads_back(struct span text, double magnitude, bool single)
{
    struct decimal number;
    double wide;
    float narrow;
    parse_decimal(text, '.', &number);
    return single ? decimal_to_float(&number, &narrow) && narrow == magnitude
                  : decimal_to_double(&number, &wide) && wide == magnitude;
}

/* A value that was typed, such as 0.1, comes back as it was typed; the rest get every digit. */
static char *format_real(char *to, const void *value, bool single)
{
    double real = single ? *(const float *)value : *(const double *)value;
    double magnitude = fabs(real);
    if (signbit(real))
        *to++ = '-';
    if (!isfinite(real))
        return mempcpy(to, isnan(real) ? "nan" : "inf", 3);
    if (magnitude < 1e15 && magnitude == (double)(uint64_t)magnitude)
        return format_whole(to, (uint64_t)magnitude);
    char *end = format_digits(to, magnitude, single ? FLT_DIG : DBL_DIG);
    if (reads_back((struct span){to, end}, magnitude, single))
        return end;
    return format_digits(to, magnitude, single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG);
}

char *format_value(char *to, const struct type *type, const void *value, char separator)
{
    if (type->code >= TYPE_FP32) {
        bool single = type->code == TYPE_FP32 || type->code == TYPE_FC32;
        to = format_real(to, value, single);
        if (!is_complex_type(type))
            return to;
        *to++ = separator;
        return format_real(to, (const char *)value + type->size / 2, single);
    }
    uint64_t bits;
    cast_value(&bits, &built_in_types[TYPE_UINT64], value, type);
    bool negative = is_signed_type(type) && bits >> 63;
    if (negative)
        *to++ = '-';
    return format_whole(to, negative ? 0 - bits : bits);
}

GrB_Info weft_set_verbatim(bool verbatim)
{
    writes_verbatim = verbatim;
    return GrB_SUCCESS;
}

char *format_text(char *to, const char *text, bool quoted)
{
    bool is_count = !text[strspn(text, "0123456789")] && *text && (*text != '0' || !text[1]);
    quoted =
        quoted || (!is_count && ((unsigned char)*text < 'A' || strpbrk(text, ",;| \t\r\n\"#%/")));
    if (quoted)
        *to++ = '"';
    if (!writes_verbatim && is_formula(span_of(text)))
        *to++ = '\'';
    for (; *text; *to++ = *text++)
        if (*text == '"')
            *to++ = '"';
    if (quoted)
        *to++ = '"';
    return to;
}
