/* A text file as blocks of whole lines. Whatever the file held (gzip, a byte-order mark, UTF-16,
 * lone carriage returns, no last line end), a reader sees bytes without NUL, in lines that each end
 * with a line feed. The carriage return of a CRLF stays, and counts as a blank. */
#ifndef IO_TEXT_INPUT_H
#define IO_TEXT_INPUT_H

#include "io/stream.h"
#include "io/text/span.h"

/* So many bytes may be read past the end of any line. */
enum { TEXT_SLACK_BYTES = 8 };

struct text_input {
    struct span rest; /* the unread lines of the current block; a reader may look ahead in them */
    int64_t line;     /* how many lines have been taken */
    bool is_shared;   /* by a team of ranks: see io/shares/shares.h */

    struct stream stream;
    bool is_utf16;
    char quotes_after;      /* the separator, if quoted fields may hold line ends; else 0 */
    char *blocks[2];        /* the current one, and the next */
    int64_t block_offset;   /* of the current one, in a plain file */
    struct span unfinished; /* the start of a line, after the current block's whole lines */
    struct span next;       /* whole lines of the next block; `at` is NULL until they are read */
    const char *problem;    /* with the line that follows `next`, or NULL */
    bool ended;
};

void text_close(struct text_input *input);

/* Loads the first block, of an input that is all zeros but for its stream, after stream_peek. */
GrB_Info text_start(struct text_input *input);

/* From here on, the line ends inside a quoted field are QUOTED_LINE_END, and end no block. */
void text_join_quoted_lines(struct text_input *input, char separator);

/* Line ends in quotes count too. */
int64_t lines_in(struct span text);

/* Moves on to the start of a later line of `rest`, or to its end. */
void text_advance(struct text_input *input, const char *to);

/* Makes sure that `rest` is not empty. GrB_NO_VALUE at the end of the file. */
GrB_Info text_refill(struct text_input *input);

/* Loads the next block early. Another thread may call it while the current block is parsed. */
void text_read_ahead(struct text_input *input);

/* The next line, which lasts until the next call. GrB_NO_VALUE at the end of the file. */
GrB_Info text_next_line(struct text_input *input, struct span *line);

/* The number of a line that is still in `rest`. */
int64_t text_line_ahead(const struct text_input *input, struct span line);

/* Sets the message "name:line: cause", with no line if it is 0, and returns GrB_INVALID_VALUE. */
GrB_Info text_refuse(const struct text_input *input, int64_t line, const char *format, ...)
    PRINTF_LIKE(3);

/* Puts the file's name, and the line unless it is 0, before the message of a GrB_INVALID_VALUE. */
static inline GrB_Info blame_line(const struct text_input *input, int64_t line, GrB_Info info)
{
    return info == GrB_INVALID_VALUE ? text_refuse(input, line, "%s", error_message()) : info;
}

/* Checks a caller's choices; 0 leaves one to the reader. */
GrB_Info check_marks(char separator, char decimal_mark);

#endif
