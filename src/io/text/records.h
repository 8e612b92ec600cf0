/* Parsing the rest of a file on all threads, a line at a time, into records of one size. */
#ifndef IO_TEXT_RECORDS_H
#define IO_TEXT_RECORDS_H

#include "io/text/input.h"

enum { LINE_REFUSED = -1 };

/* The records of a run of lines. */
struct batch {
    char *records;
    int64_t count;
    int64_t first; /* how many the block's earlier batches hold */
};

/* The records of a block, in the file's order. They, and the text, last until `keep` returns. */
struct harvest {
    const struct batch *batches;
    int batch_count;
    int64_t count;
    int64_t data_lines; /* lines that gave a record, in this block and all before it */
};

struct record_parser {
    void *context;
    size_t record_size;
    int most_per_line;
    size_t least_line_bytes; /* of a line that gives records; it bounds the room for wide ones */
    int64_t most_lines;      /* if not 0, stop after this many that are not blank */
    int turn; /* unless `turns` is 0, it parses only this one of every so many blocks */
    int turns;

    /* Writes a line's records and returns their number, or sets the error message and returns
     * LINE_REFUSED. Many threads call it at once, and it may see a line twice. */
    int (*parse)(void *context, struct span line, void *records);

    GrB_Info (*keep)(void *context, const struct harvest *harvest);
};

/* Of several refused lines, it reports the first, with the file's name and the line's number. */
GrB_Info parse_records(struct text_input *input, const struct record_parser *parser,
                       int64_t *data_lines);

#endif
