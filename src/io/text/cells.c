#include "io/text/cells.h"

#include "base/sizes.h"

#include <math.h>

enum { LONGEST_GROUPED = 48 };

bool is_spreadsheet_error(struct span text)
{
    static const char *const errors[] = {"#N/A",   "#DIV/0!", "#REF!", "#VALUE!",
                                         "#NAME?", "#NUM!",   "#NULL!"};
    for (size_t k = 0; !span_is_empty(text) && *text.at == '#' && k < LENGTH(errors); k++)
        if (span_begins_with(text, errors[k]))
            return true;
    return false;
}

bool is_comment(struct span line)
{
    skip_blanks(&line);
    return span_is_empty(line) || (*line.at == '#' && !is_spreadsheet_error(line)) ||
           *line.at == '%' || (*line.at == '/' && span_begins_with(line, "//"));
}

bool is_nonblank_comment(struct span line)
{
    return is_comment(line) && !is_blank_line(line);
}

static bool is_missing(struct span text)
{
    return span_is_empty(text) || is_spreadsheet_error(text) ||
           is_one_of(text, "NA N/A <NA> null None \\N ? - . -- – —");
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
    *value = NAN;
    if (span_is_empty(text))
        return CELL_MISSING;
    if (!parse_decimal(text, mark, &number)) {
        text = without_hard_spaces(text);
        if (is_missing(text))
            return CELL_MISSING;
        if (!parse_decimal(text, mark, &number) &&
            !parse_decimal(ungrouped(digits, text, mark), mark, &number))
            return CELL_TEXT;
    }
    return decimal_to_double(&number, value) ? CELL_NUMBER : CELL_TEXT;
}

bool may_be_number(struct span text)
{
    double value;
    return parse_cell(text, '.', &value) == CELL_NUMBER ||
           parse_cell(text, ',', &value) == CELL_NUMBER;
}

static enum letter_kind kind_of_letter(char c)
{
    return c >= '0' && c <= '9'                                 ? DIGIT
           : c >= 'A' && c <= 'Z'                               ? CAPITAL
           : (c >= 'a' && c <= 'z') || (unsigned char)c >= 0x80 ? SMALL
                                                                : NO_LETTER;
}

int kinds_of_letters(struct span name)
{
    int kinds = 0;
    for (const char *at = name.at; at < name.end; at++)
        kinds |= 1 << kind_of_letter(*at);
    return kinds;
}

struct span take_name_word(struct span *name)
{
    while (name->at < name->end && !kind_of_letter(*name->at))
        name->at++;
    const char *first = name->at;
    for (enum letter_kind last = NO_LETTER; name->at < name->end;
         last = kind_of_letter(*name->at++)) {
        enum letter_kind kind = kind_of_letter(*name->at);
        if (last && kind != last && !(last == CAPITAL && kind == SMALL))
            break;
    }
    return (struct span){first, name->at};
}

bool has_word(struct span name, const char *list)
{
    while (!span_is_empty(name))
        if (is_one_of(take_name_word(&name), list))
            return true;
    return false;
}
