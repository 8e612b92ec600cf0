/* What one field of a table means. */
#include "io/table/delimited.h"

#include "io/text/habits.h"

#include <math.h>

enum { LONGEST_GROUPED = 48 };

static bool is_missing(struct span text)
{
    static const char *const words[] = {"",     "NA",           "N/A",         "<NA>", "null",
                                        "None", "\\N",          "?",           "-",    ".",
                                        "--",   "\xe2\x80\x93", "\xe2\x80\x94"};
    for (size_t k = 0; k < LENGTH(words); k++)
        if (span_is(text, words[k]))
            return true;
    return is_spreadsheet_error(text);
}

/* The length of a blank, an apostrophe, a no-break space or the other mark; or 0. */
static size_t group_mark_length(struct span text, char mark)
{
    static const char *const marks[] = {",", ".", " ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xa0"};
    for (size_t k = 0; k < LENGTH(marks); k++)
        if (*marks[k] != mark && span_begins_with(text, marks[k]))
            return strlen(marks[k]);
    return 0;
}

/* Copies a number without the marks between its groups of three digits. */
static struct span ungrouped(char to[LONGEST_GROUPED], struct span text, char mark)
{
    const struct span none = {to, to};
    char *end = to;
    uint64_t group;
    if (span_length(text) > LONGEST_GROUPED || span_is_empty(text))
        return none;
    if (*text.at == '-' || *text.at == '+')
        *end++ = *text.at++;
    const char *first = text.at;
    if (!take_digits(&text, &group) || *first == '0' || text.at - first > 3)
        return none;
    end = mempcpy(end, first, (size_t)(text.at - first));
    size_t length = group_mark_length(text, mark);
    for (char used = (char)(length ? *text.at : 0); length;
         length = group_mark_length(text, mark)) {
        bool same = *text.at == used;
        first = text.at += length;
        if (!same || !take_digits(&text, &group) || text.at - first != 3)
            return none;
        end = mempcpy(end, first, 3);
    }
    return (struct span){to, mempcpy(end, text.at, span_length(text))};
}

static struct span without_hard_spaces(struct span text)
{
    while (span_begins_with(text, "\xc2\xa0"))
        text.at += 2;
    while (span_ends_with(text, "\xc2\xa0"))
        text.end -= 2;
    return text;
}

enum cell parse_cell(struct span text, char mark, double *value)
{
    struct decimal number;
    char digits[LONGEST_GROUPED];
    if (!parse_decimal(text, mark, &number)) {
        text = without_hard_spaces(text);
        *value = NAN;
        if (is_missing(text))
            return CELL_MISSING;
        if (!parse_decimal(text, mark, &number) &&
            !parse_decimal(ungrouped(digits, text, mark), mark, &number))
            return CELL_TEXT;
    }
    return decimal_to_double(&number, value) ? CELL_NUMBER : CELL_TEXT;
}

struct line_shape shape_of(struct span line, char separator)
{
    struct line_shape shape = {0};
    for (struct field field; line.at;) {
        if (!take_field(&line, separator, &field))
            return (struct line_shape){0};
        shape.count++;
        if (!span_is_empty(field.text))
            shape.filled = shape.count;
    }
    return shape;
}

bool may_be_number(struct span text)
{
    double value;
    return parse_cell(text, '.', &value) == CELL_NUMBER ||
           parse_cell(text, ',', &value) == CELL_NUMBER;
}
