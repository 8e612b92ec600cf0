/* The first lines of a table in text, while its layout is worked out. */
#ifndef IO_TABLE_SAMPLE_H
#define IO_TABLE_SAMPLE_H

#include "io/table/delimited.h"

enum { SAMPLE_LINES = 200, MAX_TITLE_LINES = 20 };

/* What a column's cells look like. */
struct tally {
    int64_t present;
    int64_t numbers[2]; /* by decimal mark */
    int64_t fractions;
    int64_t clear[2];  /* numbers under one mark alone */
    struct span doubt; /* a line with a number that the two marks read differently */
    bool is_id;        /* it has whole numbers too long for a double */
};

struct sample {
    struct text_input *input;
    const weft_table_options *options;
    struct table_layout *layout;
    table_storage *table;
    struct span lines[SAMPLE_LINES]; /* neither blank nor comments */
    int count;
    const char *start;   /* of the lines after any "sep=" */
    struct span comment; /* the last before the sample */
    struct span header;
    bool unnamed_first; /* the header leaves out the first column, as R's does */
    int first_row;
    struct tally *tallies;
};

/* Puts the file's name and the line's number before the message, and gives GrB_INVALID_VALUE. */
static inline GrB_Info refuse_at(const struct sample *sample, struct span line)
{
    return blame_line(sample->input, text_line_ahead(sample->input, line), GrB_INVALID_VALUE);
}

/* header.c: finds the header, if there is one, and the first row. The tallies are of later lines.
 */
GrB_Info find_header(struct sample *sample);

#endif
