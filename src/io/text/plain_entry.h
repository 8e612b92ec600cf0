/* Most lines of most edge lists and matrices are two indices and perhaps a value, one separator
 * apart. This reads those in one pass, and gives up on anything else. */
#ifndef IO_TEXT_PLAIN_ENTRY_H
#define IO_TEXT_PLAIN_ENTRY_H

#include "io/text/input.h"
#include "io/text/numbers.h"

enum plain_value { PLAIN_PATTERN, PLAIN_DOUBLE, PLAIN_INT64 };

static inline bool take_separator(struct span *line, char separator)
{
    char next = *line->at++;
    return next == separator || (separator == ANY_BLANKS && next == '\t');
}

static inline bool take_whole(struct span *line, int64_t *value)
{
    uint64_t magnitude;
    bool negative = *line->at == '-';
    line->at += negative;
    if (!take_digits(line, &magnitude) || magnitude > INT64_MAX)
        return false;
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

static inline bool parse_plain_entry(struct span line, char separator, enum plain_value kind,
                                     uint64_t indices[2], void *value)
{
    /* The line feed stops every number, so the last too can be read eight digits at once. */
    line.end += TEXT_SLACK_BYTES;
    if (is_padded(line) || !take_digits(&line, &indices[0]) || !take_separator(&line, separator) ||
        is_padded(line) || !take_digits(&line, &indices[1]))
        return false;
    if (kind != PLAIN_PATTERN &&
        !(take_separator(&line, separator) &&
          (kind == PLAIN_DOUBLE ? take_plain_double(&line, value) : take_whole(&line, value))))
        return false;
    skip_blanks(&line);
    return *line.at == '\n';
}

#endif
