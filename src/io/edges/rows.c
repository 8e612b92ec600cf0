/* One line of an edge list as fields. */
#include "io/edges/edges.h"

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
