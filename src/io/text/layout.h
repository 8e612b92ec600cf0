/* The layout of delimited text, for edge lists and tables alike, as its first block shows it. What
 * the file says of itself is obeyed, and where two readings are plausible it is refused with the
 * option that settles them. Later lines that disagree are refused by the parsers. */
#ifndef IO_TEXT_LAYOUT_H
#define IO_TEXT_LAYOUT_H

#include "io/text/cells.h"
#include "io/text/input.h"
#include "weft/io.h"

enum { SAMPLE_LINES = 256, MAX_TITLE_LINES = 20, ROW_FIELDS = 64, MAX_COLUMNS = 1 << 16 };

/* So many rows do not number themselves by chance. */
enum { MANY_ROWS = 10 };

/* What a column's cells look like. */
struct profile {
    int64_t present;
    int64_t numbers[2]; /* with a point for a decimal mark, and with a comma */
    int64_t clear[2];   /* numbers under one mark alone */
    int64_t fractions;
    struct span doubt; /* a line with a number that the two marks read differently */
    double least;
    double most;
    bool falls;           /* some number is no greater than one before it */
    bool has_long_ids;    /* whole numbers too long for a double */
    size_t padded_digits; /* of the longest whole number that opens with a zero, such as 007 */
};

struct row {
    struct span line;
    struct field fields[ROW_FIELDS]; /* the first ones */
    int count;                       /* 0, with the message set, if the quotes are unsound */
    int filled;                      /* up to the last that is not empty */
    struct span remark;              /* of an edge: "# a note", or NetworkX's {'weight': 2} */
};

/* Its spans point into the first block, and last until the parser moves on. */
struct text_layout {
    /* The caller's. A mark that is 0 will be found. */
    struct text_input *input;
    bool of_edges; /* so a line may end in a remark, and numbers are no names of columns */
    weft_header wanted_header;
    char separator;
    char decimal_mark;

    struct span preamble; /* the comments before the sample */
    struct row *rows;     /* the sample: the first lines that are neither blank nor comments */
    int count;
    int width; /* the most usual number of fields */
    struct profile *columns;

    int first_row;         /* in the sample; the lines before it are titles, names or units */
    struct span header;    /* the line of names, which may be in the preamble; or `at` is NULL */
    struct row names;      /* of the first columns; none if there is no header */
    char names_separator;  /* a header in a comment may have another than the rows */
    uint64_t header_hash;  /* 0 if there is none */
    bool lacks_first_name; /* the header has none for the first column, which names the rows */
    bool has_words;        /* in its first column, by the counts that open word2vec's files */
    int64_t promised_rows; /* by a first line of counts, or else -1 */
};

/* layout.c. The steps are: sample_layout, find_header, find_decimal_mark, start_rows. */

void split_row(struct row *row, struct span line, char separator, bool may_have_remark);

static inline const struct row *first_row(const struct text_layout *layout)
{
    return &layout->rows[layout->first_row];
}

static inline const struct row *last_row(const struct text_layout *layout)
{
    return &layout->rows[layout->count - 1];
}

/* Empty if the row has no such column. */
static inline struct span row_text(const struct row *row, int column)
{
    bool held = column >= 0 && column < row->count && column < ROW_FIELDS;
    return held ? row->fields[column].text : span_of("");
}

static inline struct span column_name(const struct text_layout *layout, int column)
{
    return row_text(&layout->names, column);
}

static inline bool is_quoted(const struct row *row, int column)
{
    return column < row->count && row->fields[column].quoted;
}

/* Whether its fields are 0, 1, 2 and so on, as pandas names columns by default. */
bool counts_columns(const struct row *row);

/* Finds the rows, the separator and the width. Free the layout even if this fails. */
GrB_Info sample_layout(struct text_layout *layout);
void layout_free(struct text_layout *layout);

/* Splits the sample. The width is the most usual number of fields above 1, and of two the greater.
 * Returns how many rows have it. */
int split_sample(struct text_layout *layout, char separator);

/* How many different texts two columns of the sample have in common. */
int shared_values(const struct text_layout *layout, int a, int b);

/* Profiles the columns from one line of the sample, to its end or else to the block's. */
void profile_columns(struct text_layout *layout, int first_line, bool whole_block);

static inline bool has_numbers(const struct profile *column)
{
    return column->numbers[0] || column->numbers[1];
}

static inline bool is_numeric(const struct profile *column)
{
    return column->present &&
           (2 * column->numbers[0] >= column->present || 2 * column->numbers[1] >= column->present);
}

/* Whether it is 0, 1, 2 and so on, or 1, 2, 3. */
static inline bool counts_rows(const struct profile *column)
{
    return column->numbers[0] == column->present && !column->falls && !column->fractions &&
           (column->least == 0 || column->least == 1) &&
           column->most - column->least + 1 == (double)column->present;
}

/* R puts the rows' numbers in quotes, and the next numbers not. */
bool has_quoted_row_numbers(const struct text_layout *layout);

/* From `count` columns. Unless they show one, the mark stays 0, which stands for a point. */
GrB_Info find_decimal_mark(struct text_layout *layout, int first, int count);

/* Takes the lines before the first row off the input. */
void start_rows(struct text_layout *layout);

GrB_Info check_promised_rows(const struct text_layout *layout, int64_t rows);

/* Refuses the file at a line of the first block. */
#define refuse_at(layout, line, ...) \
    text_refuse((layout)->input, text_line_ahead((layout)->input, line), __VA_ARGS__)

/* Until it is numbered, a text is known by its place in the block. */
static inline uint64_t pack_text(const struct text_layout *layout, struct field field)
{
    return (uint64_t)(field.text.at - layout->input->rest.at) << 32 | span_length(field.text) << 1 |
           field.quoted;
}

static inline struct field unpack_text(const struct text_layout *layout, uint64_t packed)
{
    const char *at = layout->input->rest.at + (packed >> 32);
    return (struct field){{at, at + ((uint32_t)packed >> 1)}, packed & 1};
}

/* separator.c */

GrB_Info find_separator(struct text_layout *layout);

/* header.c */

/* Finds the first row, and names and profiles the columns. The caller may have set the header and
 * the first row already. */
GrB_Info find_header(struct text_layout *layout);

#define ASK_FOR_HEADER(row) "%s may be a header or " row "; say which with --header or --no-header"

/* The last line of the preamble that is not blank, without its mark. */
struct span last_comment(const struct text_layout *layout);

/* By blank lines or comments, as a title is, while the lines after it are not. */
bool is_set_apart(const struct text_layout *layout, const struct row *row);

/* Whether one of a line's first two fields is in another line too, as a column's name is not. */
bool fields_recur(const struct text_layout *layout, const struct row *row);

#endif
