/* The bytes of a file or a pipe, expanded if they are gzip or zstd. Reading sets no error message,
 * so that any thread may do it. */
#ifndef IO_STREAM_H
#define IO_STREAM_H

#include "base/error.h"
#include "io/text/span.h"

#include <zlib.h>
#include <zstd.h>

struct stream {
    const char *name; /* for messages */
    int file;
    int64_t size; /* of a plain file, as it is stored; else 0 */
    enum { STREAM_PLAIN, STREAM_GZIP, STREAM_ZSTD } codec;
    bool inside_frame; /* a compressed file may hold several */
    z_stream zlib;
    ZSTD_DCtx *zstd;
    char *buffer;
    struct span ahead;  /* the unused part of the buffer: bytes as the file has them */
    char *head;         /* what stream_peek read */
    struct span unread; /* the part of it that stream_read has yet to give */
    uint64_t bytes_in;
    uint64_t bytes_out;
    int64_t end; /* where reading stops, once stream_seek has been called */
    bool has_end;
    const char *problem; /* why reading stopped early, or NULL */
};

/* Whether the path ends so, in any letter case, before any ".gz" or ".zst". */
bool has_ending(const char *path, const char *ending);

/* The one limit on all compressed data. Real files of numbers shrink 3 to 20 times. */
#define EXPANDS_TOO_FAR "expands over 200 times, as a compression bomb does"

static inline bool expands_too_far(uint64_t plain_bytes, uint64_t packed_bytes)
{
    return plain_bytes > (16 << 20) + 200 * packed_bytes;
}

/* "-" is the standard input. Close the stream even if this fails. */
GrB_Info stream_open(struct stream *stream, const char *path);

/* Puts the first bytes in `unread`, without using them up. Only before any other reading. */
GrB_Info stream_peek(struct stream *stream, size_t bytes);

/* From now on, a plain file has only the bytes from first to end - 1. */
GrB_Info stream_seek(struct stream *stream, int64_t first, int64_t end);

/* Gives fewer bytes than asked only at the end, or on a problem. */
size_t stream_read(struct stream *stream, void *to, size_t bytes);

/* Reads up to `most` bytes into new memory, which grows only as they come. The caller frees *bytes,
 * even if this fails. A problem does set the message. */
GrB_Info stream_load(struct stream *stream, size_t most, char **bytes, size_t *count);

/* How a plain file's bytes come into memory. Those of any other stream are loaded. */
enum fetching { FETCH_BY_LOADING, FETCH_BY_MAPPING, FETCH_TOUCHED_PAGES };

struct whole_file {
    struct span bytes;
    bool is_mapped;
};

/* Only before any reading but stream_peek. Free the file even if this fails. */
GrB_Info stream_fetch(struct stream *stream, struct whole_file *file, enum fetching fetching);
void whole_file_free(struct whole_file file);

/* Says how much has been read, and of how much if it is a plain file. */
void stream_report_progress(const struct stream *stream);

void stream_close(struct stream *stream);

#endif
