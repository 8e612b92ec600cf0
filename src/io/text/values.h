/* Values of the built-in types, to and from text. */
#ifndef IO_TEXT_VALUES_H
#define IO_TEXT_VALUES_H

#include "algebra/algebra.h"
#include "io/text/numbers.h"

enum { MAX_VALUE_CHARS = 56, MAX_WHOLE_CHARS = 20 };

static inline bool is_complex_type(const struct type *type)
{
    return type->code == TYPE_FC32 || type->code == TYPE_FC64;
}

/* A value of a real type, which need not be aligned. */
static inline double real_value(const char *bytes, const struct type *type)
{
    float single;
    double real;
    int64_t whole;
    if (type->code == TYPE_FP32)
        return *(float *)memcpy(&single, bytes, sizeof single);
    if (type->code == TYPE_FP64)
        return *(double *)memcpy(&real, bytes, sizeof real);
    if (type->code == TYPE_INT64)
        return (double)*(int64_t *)memcpy(&whole, bytes, sizeof whole);
    cast_value(&real, &built_in_types[TYPE_FP64], memcpy(&whole, bytes, type->size), type);
    return real;
}

/* Writes a number as a value of a real type, or as one part of a complex one. False if the type
 * does not hold it: it is too large, or is not whole where it must be. */
bool decimal_to_value(const struct decimal *number, const struct type *type, void *value);

/* These return the end of what they wrote, with no NUL. A value reads back to the same bits, but
 * for a NaN's payload; the parts of a complex one have `separator` between them. */
char *format_whole(char *to, uint64_t whole);
char *format_value(char *to, const struct type *type, const void *value, char separator);

/* A text as one cell, in quotes if `quoted` or unless it is a plain word or a plain whole number.
 * One that a spreadsheet would run as a formula gets an apostrophe, which copy_field takes off. */
char *format_text(char *to, const char *text, bool quoted);

static inline int64_t most_text_chars(const char *text)
{
    return (int64_t)(2 * strlen(text) + strlen("\"'\""));
}

#endif
