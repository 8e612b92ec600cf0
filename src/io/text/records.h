/* Parsing the rest of a file on all threads, a line at a time, into records of one size. */
#ifndef IO_TEXT_RECORDS_H
#define IO_TEXT_RECORDS_H

#include "io/text/input.h"

enum { LINE_REFUSED = -1, BATCHES = 63 };

/* A run of lines, and its records. */
struct batch {
    struct span text; /* what is yet to be parsed: nothing, unless its first line was refused */
    int64_t lines;
    int64_t data_lines; /* that gave records */
    char *records;
    int64_t count;
    int64_t first; /* how many the block's earlier batches hold */
};

/* The records of a block, in the file's order. They, and the text, last until `keep` returns. */
struct harvest {
    struct batch batches[BATCHES];
    int64_t count;
};

/* Writes a line's records and returns their number, or sets the error message and returns
 * LINE_REFUSED. Many threads call it at once, and it may see a line twice. */
typedef int line_parser(void *context, struct span line, void *records);

struct record_parser {
    line_parser *parse;
    void *context;
    GrB_Info (*keep)(void *store, const struct harvest *harvest); /* NULL to keep nothing */
    void *store;

    size_t record_size;
    bool gives_pairs;         /* a line may give two records */
    int64_t least_line_bytes; /* of a line that gives records; it bounds the room for wide ones */
    int64_t most_lines;       /* if not 0, stop after this many that are not blank */
    int turn; /* unless `turns` is 0, it parses only this one of every so many blocks */
    int turns;
};

/* Of several refused lines, it reports the first, with the file's name and the line's number. */
GrB_Info parse_records(struct text_input *input, const struct record_parser *parser,
                       int64_t *data_lines);

#endif
