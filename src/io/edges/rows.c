/* One line of an edge list as fields. */
#include "io/edges/edges.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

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

/* A remark after the ids, or the dictionary of attributes that NetworkX writes there. */
static bool is_remark(struct span rest)
{
    return span_length(rest) >= 2 &&
           (*rest.at == '{' || ((*rest.at == '#' || *rest.at == '%') && rest.at[1] == ' '));
}

bool split_row(struct row *row, struct span line, char separator)
{
    row->count = row->filled = 0;
    while (line.at && !(row->count >= 2 && is_remark(line))) {
        struct field field;
        if (!take_field(&line, separator, &field))
            return false;
        if (row->count == ROW_FIELDS)
            continue;
        row->fields[row->count++] = field;
        if (!span_is_empty(field.text))
            row->filled = row->count;
    }
    return true;
}

uint64_t hash_of_span(struct span span)
{
    return XXH3_64bits(span.at, span_length(span));
}
