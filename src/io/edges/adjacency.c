/* Recognising an adjacency matrix, which is no edge list. */
#include "io/edges/edges.h"

/* The rows have the columns' names; or it is square, and wide or with zeros all over; or all
 * of it is 0 and 1. pandas' names for the columns may have passed for a row. */
enum likeness likeness_to_adjacency(const struct text_layout *text)
{
    int first = !is_numeric(&text->columns[0]) || first_own_column(text);
    int size = text->width - first;
    int top = text->first_row +
              (text->count - text->first_row == size + 1 && counts_columns(first_row(text)));
    int rows = text->count - top;
    bool square = rows == smaller(size, SAMPLE_LINES - top);
    bool named = square && first && text->header.at;
    bool hollow = square;
    bool binary = rows > 2;
    int with_zeros = 0;
    for (int k = 0; k < size; k++) {
        const struct profile *column = &text->columns[first + k];
        if (column->present && !is_numeric(column))
            return UNLIKE;
        binary &= column->least >= 0 && column->most <= 1 && !column->fractions;
        with_zeros += column->least == 0;
        if (k < rows && first + k < ROW_FIELDS) {
            double value;
            const struct row *row = &text->rows[top + k];
            named &= spans_match(row_text(row, 0), column_name(text, first + k));
            hollow &=
                parse_cell(row_text(row, first + k), '.', &value) != CELL_NUMBER || value == 0;
        }
    }
    if (named && size > 1)
        return BY_NAMES;
    return size > 2 && (hollow || binary || (square && (size > 4 || with_zeros > 3))) ? BY_VALUES
                                                                                      : UNLIKE;
}
