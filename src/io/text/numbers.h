/* Numbers in text, read exactly and whatever the locale. */
#ifndef IO_TEXT_NUMBERS_H
#define IO_TEXT_NUMBERS_H

#include "io/text/span.h"

#include <stdint.h>

/* A number as it was written: digits * 10^exponent. */
struct decimal {
    enum { DECIMAL_FINITE, DECIMAL_INFINITE, DECIMAL_NAN } kind;
    bool negative;
    bool inexact;    /* digits other than 0 did not fit, and were dropped */
    uint64_t digits; /* the leading ones */
    int exponent;
    struct span mantissa; /* all of the digits, and the decimal mark among them */
    int written_exponent;
};

/* Takes a number off the front of a text, or returns false. It knows 1, -1., .5, 1e3, Fortran's
 * 1D3 and 1.0+100, inf, infinity and nan. `mark` is '.' or ','. */
bool take_decimal(struct span *text, char mark, struct decimal *number);

/* The same for a span that holds the number and nothing else. */
static inline bool parse_decimal(struct span text, char mark, struct decimal *number)
{
    return take_decimal(&text, mark, number) && span_is_empty(text);
}

/* The fast way for indices: up to 19 digits and nothing else. */
static inline bool take_digits(struct span *text, uint64_t *value)
{
    const char *at = text->at;
    uint64_t sum = 0;
    for (; at < text->end && (unsigned char)(*at - '0') < 10; at++)
        sum = 10 * sum + (uint64_t)(*at - '0');
    if (at == text->at || at - text->at > 19)
        return false;
    text->at = at;
    *value = sum;
    return true;
}

/* Correctly rounded. False if the number is finite but too large for the type. */
bool decimal_to_double(const struct decimal *number, double *value);
bool decimal_to_float(const struct decimal *number, float *value);

/* The magnitude, if it is a whole number that fits. */
bool decimal_to_whole(const struct decimal *number, uint64_t *magnitude);

/* Whether it reads like 1.234 or 12,345, where the mark may part thousands and not decimals. */
bool may_be_thousands(struct span text, char mark);

#endif
