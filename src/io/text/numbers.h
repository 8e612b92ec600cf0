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

/* Appends a run of digits to a sum, and returns the run's end. The sum wraps around if there are
 * too many. Eight bytes are tested and summed at once, in pairs and then fours. */
static inline const char *add_digits(const char *at, const char *end, uint64_t *sum)
{
    static const uint32_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    const uint64_t each_byte = 0x0101010101010101;
    for (; __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && end - at >= 8; at += 8) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word ^= '0' * each_byte;
        uint64_t others = ((word + (0x80 - 10) * each_byte) | word) & 0x80 * each_byte;
        int count = others ? __builtin_ctzll(others) / 8 : 8;
        word = word << (32 - 4 * count) << (32 - 4 * count);
        word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
        word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
        *sum = *sum * scales[count] + (uint32_t)(word * 10000 + (word >> 32));
        if (count < 8)
            return at + count;
    }
    for (; at < end && (unsigned char)(*at - '0') < 10; at++)
        *sum = 10 * *sum + (uint64_t)(*at - '0');
    return at;
}

/* The fast way for indices: up to 19 digits, with no sign or mark. */
static inline bool take_digits(struct span *text, uint64_t *value)
{
    uint64_t sum = 0;
    const char *end = add_digits(text->at, text->end, &sum);
    if (end == text->at || end - text->at > 19)
        return false;
    text->at = end;
    *value = sum;
    return true;
}

/* Such as 007, which may be a name. */
static inline bool is_padded(struct span id)
{
    return span_length(id) > 1 && id.at[0] == '0' && (unsigned char)(id.at[1] - '0') < 10;
}

/* A word that is such digits and nothing else. */
static inline bool parse_count(struct span word, int64_t *count)
{
    uint64_t digits;
    if (!take_digits(&word, &digits) || !span_is_empty(word) || digits > INT64_MAX)
        return false;
    *count = (int64_t)digits;
    return true;
}

/* Correctly rounded. False if the number is finite but too large for the type. */
bool decimal_to_double(const struct decimal *number, double *value);
bool decimal_to_float(const struct decimal *number, float *value);

/* The fast way for the usual reals, such as -12.5 and 1.25e-03. It may refuse any number, and what
 * follows one must be checked. */
bool take_plain_double(struct span *text, double *value);

/* The magnitude, if it is a whole number that fits. */
bool decimal_to_whole(const struct decimal *number, uint64_t *magnitude);

/* Whether it reads like 1.234 or 12,345, where the mark may part thousands and not decimals. */
bool may_be_thousands(struct span text, char mark);

#endif
