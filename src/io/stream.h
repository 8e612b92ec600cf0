/* The bytes of a file or a pipe, inflated if they are gzip. Reading sets no error message, so that
 * any thread may do it. */
#ifndef IO_STREAM_H
#define IO_STREAM_H

#include "base/error.h"
#include "io/text/span.h"

#include <zlib.h>

struct stream {
    const char *name; /* for messages */
    int file;
    int64_t size; /* of a plain file, as it is stored; else 0 */
    bool compressed;
    bool inside_member; /* of a gzip file, which may hold several */
    z_stream zlib;      /* its input is the bytes read ahead, compressed or not */
    unsigned char *ahead;
    char *head;         /* what stream_peek read */
    struct span unread; /* the part of it that stream_read has yet to give */
    uint64_t bytes_in;
    uint64_t bytes_out;
    const char *problem; /* why reading stopped early, or NULL */
};

/* Whether the path ends so, in any letter case, before any ".gz". */
bool has_ending(const char *path, const char *ending);

/* "-" is the standard input. Close the stream even if this fails. */
GrB_Info stream_open(struct stream *stream, const char *path);

/* Puts the first bytes in `unread`, without using them up. Only before any other reading. */
GrB_Info stream_peek(struct stream *stream, size_t bytes);

/* Gives fewer bytes than asked only at the end, or on a problem. */
size_t stream_read(struct stream *stream, void *to, size_t bytes);

/* Says how much has been read, and of how much if it is a plain file. */
void stream_report_progress(const struct stream *stream);

void stream_close(struct stream *stream);

#endif
