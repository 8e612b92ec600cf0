/* Tables as text: CSV, TSV, XYZ and their kin. */
#ifndef IO_TABLE_DELIMITED_H
#define IO_TABLE_DELIMITED_H

#include "io/table/table.h"

/* The table's schema has a property for each of the `width` columns. */
struct table_layout {
    char separator;
    char decimal_mark;
    int width;
    bool opens_with_text;  /* so a line that looks like a comment may be a row */
    uint64_t header_hash;  /* of the line that names the columns, or 0 */
    int64_t promised_rows; /* by a first line that holds only a count, or else -1 */
};

/* cells.c */

enum cell { CELL_MISSING, CELL_NUMBER, CELL_TEXT };

/* A number may have its thousands parted, as in 12,345.6 or 12 345,6. A missing one is NaN. */
enum cell parse_cell(struct span text, char mark, double *value);

/* Under either decimal mark. */
bool may_be_number(struct span text);

struct line_shape {
    int count;  /* of fields; 0, with the message set, if their quotes are unsound */
    int filled; /* up to the last that is not empty */
};

struct line_shape shape_of(struct span line, char separator);

/* layout.c: works the layout and the schema out from the first block, and takes the lines before
 * the first row. */
GrB_Info find_table_layout(struct table_layout *layout, table_storage *table,
                           struct text_input *input, const weft_table_options *options);

/* delimited.c: blank lines count too. */
bool is_table_comment(const struct table_layout *layout, struct span line);

#endif
