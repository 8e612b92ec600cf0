/* Rounding follows Eisel and Lemire ("Number parsing at a gigabyte per second", 2021): multiply the
 * digits by the leading bits of a power of ten. The product is off by a few units in its last
 * place, so it decides the result unless it lies that near a tie; those go to the C library. */
#include "io/text/numbers.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the powers of ten come from long double");

enum {
    LEAST_POWER = -342,
    POWERS = 309 - LEAST_POWER,
    EXPONENT_LIMIT = 1 << 27, /* beyond any run of zeros that a line can hold */
    DECISIVE_DIGITS = 800,    /* no tie between two doubles has more */
};

/* mantissa * 2^(exponent - 64), with the mantissa's top bit set. */
struct binary {
    uint64_t mantissa;
    int exponent;
};

static struct binary powers_of_ten[POWERS];
static atomic_bool has_powers;

static void fill_powers(void)
{
    for (int k = 0; k < POWERS; k++) {
        char text[16];
        snprintf(text, sizeof text, "1e%d", k + LEAST_POWER);
        long double fraction = frexpl(strtold(text, NULL), &powers_of_ten[k].exponent);
        powers_of_ten[k].mantissa = (uint64_t)ldexpl(fraction, 64);
    }
    has_powers = true;
}

static bool is_digit_at(const char *at, const char *end)
{
    return at < end && (unsigned char)(*at - '0') < 10;
}

static inline bool take_sign(struct span *text)
{
    static const char unicode_minus[] = "\xe2\x88\x92";
    if (span_is_empty(*text))
        return false;
    if (*text->at == unicode_minus[0] && span_begins_with(*text, unicode_minus)) {
        text->at += strlen(unicode_minus);
        return true;
    }
    bool negative = *text->at == '-';
    text->at += negative | (*text->at == '+');
    return negative;
}

static bool take_special(struct span *text, struct decimal *number)
{
    bool nan = span_begins_with(*text, "nan");
    if (!nan && !span_begins_with(*text, "inf"))
        return false;
    number->kind = nan ? DECIMAL_NAN : DECIMAL_INFINITE;
    text->at += span_begins_with(*text, "infinity") ? strlen("infinity") : strlen("inf");
    return true;
}

static void keep_leading_digits(struct decimal *number, char mark)
{
    bool full = false;
    number->digits = 0;
    for (const char *at = number->mantissa.at; at < number->mantissa.end; at++) {
        if (*at == mark)
            continue;
        uint64_t digit = (uint64_t)(*at - '0');
        full = full || number->digits > (UINT64_MAX - digit) / 10;
        if (!full)
            number->digits = 10 * number->digits + digit;
        number->exponent += full;
        number->inexact |= full && digit;
    }
}

/* Fortran drops the letter to make room for a third digit. */
static int take_exponent(struct span *text, bool after_mark)
{
    if (span_length(*text) < 2)
        return 0;
    struct span rest = *text;
    bool lettered = (*rest.at | 0x20) == 'e' || (*rest.at | 0x20) == 'd';
    if (!lettered && !(after_mark && (*rest.at == '+' || *rest.at == '-')))
        return 0;
    rest.at += lettered;
    bool negative = take_sign(&rest);
    const char *first = rest.at;
    int exponent = 0;
    for (; is_digit_at(rest.at, rest.end); rest.at++)
        if (exponent < EXPONENT_LIMIT)
            exponent = 10 * exponent + (*rest.at - '0');
    if (rest.at == first || (!lettered && rest.at - first != 3))
        return 0;
    *text = rest;
    return negative ? -exponent : exponent;
}

bool take_decimal(struct span *text, char mark, struct decimal *number)
{
    struct span rest = *text;
    bool negative = take_sign(&rest);
    uint64_t digits = 0;
    const char *point = add_digits(rest.at, rest.end, &digits);
    bool marked = point < rest.end && *point == mark;
    const char *at = marked ? add_digits(point + 1, rest.end, &digits) : point;
    *number = (struct decimal){.negative = negative,
                               .digits = digits,
                               .exponent = (int)(point + marked - at),
                               .mantissa = {rest.at, at}};
    ptrdiff_t digit_count = at - rest.at - marked;
    if (digit_count == 0 && !take_special(&rest, number))
        return false;
    if (digit_count > 19)
        keep_leading_digits(number, mark);
    if (digit_count > 0) {
        rest.at = at;
        number->written_exponent = take_exponent(&rest, marked);
        number->exponent += number->written_exponent;
    }
    *text = rest;
    return true;
}

/* The bits of the magnitude in an IEEE format, if it is a normal number and not near a tie. */
static inline bool round_quickly(const struct decimal *number, int precision, int bias,
                                 uint64_t *bits)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int place = number->exponent - LEAST_POWER;
    *bits = 0;
    if (number->digits == 0 || place < 0 || place >= POWERS)
        return number->digits == 0;
    if (!atomic_load_explicit(&has_powers, memory_order_acquire))
        pthread_once(&once, fill_powers);
    int shift = __builtin_clzll(number->digits);
    __uint128_t product = (__uint128_t)(number->digits << shift) * powers_of_ten[place].mantissa;
    int slack = !(product >> 127);
    uint64_t top = (uint64_t)(product >> 64) << slack;
    int exponent = powers_of_ten[place].exponent + 63 - shift - slack + bias;

    uint64_t half = (uint64_t)1 << (63 - precision);
    uint64_t dropped = top & (2 * half - 1);
    uint64_t doubt = number->inexact ? 64 : 8;
    if (exponent < 1 || exponent >= 2 * bias || dropped - (half - doubt) <= 2 * doubt)
        return false;
    /* The leading bit adds the last 1 to the exponent, and rounding up may carry into it. */
    *bits = ((uint64_t)(exponent - 1) << (precision - 1)) + (top >> (64 - precision)) +
            (dropped > half);
    return true;
}

bool take_plain_double(struct span *text, double *value)
{
    const char *end = text->end;
    bool negative = text->at < end && *text->at == '-';
    const char *first = text->at + negative;
    struct decimal number = {.digits = 0};
    const char *point = first;
    for (; is_digit_at(point, end); point++)
        number.digits = 10 * number.digits + (uint64_t)(*point - '0');
    bool marked = point < end && *point == '.';
    const char *at = marked ? add_digits(point + 1, end, &number.digits) : point;
    if (point == first || at - first - marked > 19)
        return false;
    number.exponent = (int)(point + marked - at);
    if (end - at >= 3 && (*at | 0x20) == 'e' && (at[1] == '+' || at[1] == '-') &&
        is_digit_at(at + 2, end)) {
        bool has_two = is_digit_at(at + 3, end);
        int written = has_two ? 10 * (at[2] - '0') + at[3] - '0' : at[2] - '0';
        number.exponent += at[1] == '-' ? -written : written;
        at += 3 + has_two;
    }
    uint64_t bits;
    if (!round_quickly(&number, DBL_MANT_DIG, DBL_MAX_EXP - 1, &bits))
        return false;
    bits |= (uint64_t)negative << 63;
    memcpy(value, &bits, sizeof bits);
    text->at = at;
    return true;
}

struct spelling {
    char chars[DECISIVE_DIGITS + 24];
};

/* The magnitude for strtod, with no decimal mark for a locale to disagree about. */
static struct spelling spell(const struct decimal *number)
{
    struct spelling spelling = {"0"};
    size_t length = 1;
    int exponent = number->written_exponent;
    bool in_fraction = false;
    bool more = false;
    for (const char *at = number->mantissa.at; at < number->mantissa.end; at++) {
        if (!is_digit_at(at, number->mantissa.end)) {
            in_fraction = true;
        } else if (length > DECISIVE_DIGITS) {
            exponent += !in_fraction;
            more |= *at != '0';
        } else {
            exponent -= in_fraction;
            if (length > 1 || *at != '0')
                spelling.chars[length++] = *at;
        }
    }
    snprintf(spelling.chars + length, sizeof spelling.chars - length, "%de%d", more, exponent - 1);
    return spelling;
}

bool decimal_to_double(const struct decimal *number, double *value)
{
    uint64_t bits;
    double magnitude = number->kind == DECIMAL_NAN ? NAN : INFINITY;
    bool finite = number->kind == DECIMAL_FINITE;
    if (finite && round_quickly(number, DBL_MANT_DIG, DBL_MAX_EXP - 1, &bits))
        memcpy(&magnitude, &bits, sizeof magnitude);
    else if (finite)
        magnitude = strtod(spell(number).chars, NULL);
    *value = copysign(magnitude, 0.5 - number->negative);
    return !finite || isfinite(magnitude);
}

bool decimal_to_float(const struct decimal *number, float *value)
{
    uint64_t bits;
    float magnitude = number->kind == DECIMAL_NAN ? NAN : INFINITY;
    bool finite = number->kind == DECIMAL_FINITE;
    if (finite && round_quickly(number, FLT_MANT_DIG, FLT_MAX_EXP - 1, &bits))
        memcpy(&magnitude, &(uint32_t){(uint32_t)bits}, sizeof magnitude);
    else if (finite)
        magnitude = strtof(spell(number).chars, NULL);
    *value = number->negative ? -magnitude : magnitude;
    return !finite || isfinite(magnitude);
}

bool decimal_to_whole(const struct decimal *number, uint64_t *magnitude)
{
    uint64_t whole = number->digits;
    if (number->kind != DECIMAL_FINITE || number->inexact)
        return false;
    for (int exponent = number->exponent; whole && exponent < 0; exponent++, whole /= 10)
        if (whole % 10)
            return false;
    for (int exponent = number->exponent; whole && exponent > 0; exponent--)
        if (__builtin_mul_overflow(whole, 10, &whole))
            return false;
    *magnitude = whole;
    return true;
}

bool may_be_thousands(struct span text, char mark)
{
    uint64_t group;
    take_sign(&text);
    if (span_length(text) < 5 || *text.at == '0' || !take_digits(&text, &group) || group > 999 ||
        span_length(text) != 4 || *text.at++ != mark)
        return false;
    return take_digits(&text, &group) && span_is_empty(text);
}
