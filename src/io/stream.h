/* The bytes of a file or a pipe, expanded if they are gzip or zstd. Reading sets no error message,
 * so that any thread may do it. */
#ifndef IO_STREAM_H
#define IO_STREAM_H

#include "base/error.h"
#include "io/text/span.h"

#include <zlib.h>
#include <zstd.h>

/* A fuzzer's inputs are small, and must still cross from block to block. It cannot mend a checksum,
 * and it sees a read past a file's end only in memory of just that size. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { IS_FUZZED = true, MAX_HEADER_BYTES = 512, MAX_LINE_BYTES = 512 };
#else
enum { IS_FUZZED = false, MAX_HEADER_BYTES = 1 << 20, MAX_LINE_BYTES = 4 << 20 };
#endif

enum { AHEAD_BYTES = 1 << 14 };

struct stream {
    const char *name; /* for messages */
    int file;
    int64_t size; /* of a plain file, as it is stored; else 0 */
    bool can_reopen;
    enum { STREAM_PLAIN, STREAM_GZIP, STREAM_ZSTD } codec;
    bool inside_frame; /* a compressed file may hold several */
    z_stream zlib;
    ZSTD_DCtx *zstd;
    char buffer[AHEAD_BYTES];
    struct span ahead;  /* the unused part of the buffer: bytes as the file has them */
    char *head;         /* what stream_peek read */
    struct span unread; /* the part of it that stream_read has yet to give */
    char *whole;        /* what stream_whole gave */
    bool is_mapped;
    uint64_t bytes_in;
    uint64_t bytes_out;
    uint64_t suspect_bytes; /* of those, in stretches that expanded as a bomb does */
    int64_t end;            /* where reading stops */
    const char *problem;    /* why reading stopped early, or NULL */
};

/* Whether the path ends so, in any letter case, before any ".gz" or ".zst". */
bool has_ending(const char *path, const char *ending);

/* The one limit on all compressed data. Real files of numbers shrink 3 to 20 times. */
#define EXPANDS_TOO_FAR "expands over 200 times, as a compression bomb does"

enum { MOST_EXPANSION = 200, FREE_EXPANDED_BYTES = 16 << 20 };

static inline bool expands_too_far(uint64_t plain_bytes, uint64_t packed_bytes)
{
    return plain_bytes > FREE_EXPANDED_BYTES + MOST_EXPANSION * packed_bytes;
}

/* "-" is the standard input. Close the stream even if this fails. */
GrB_Info stream_open(struct stream *stream, const char *path);

/* Puts the next MAX_HEADER_BYTES in `unread`, which must be empty, without using them up. */
GrB_Info stream_peek(struct stream *stream);

/* Gives fewer bytes than asked only at the end, or on a problem. */
size_t stream_read(struct stream *stream, void *to, size_t bytes);

/* Reads up to `most` bytes into new memory, which grows only as they come. The caller frees *bytes,
 * even if this fails. A problem does set the message. */
GrB_Info stream_load(struct stream *stream, size_t most, char **bytes, size_t *count);

/* All of the file, in place of reading it. A plain one is mapped, so that its bytes are copied
 * once, and only those that are used. They last until the stream is closed. */
GrB_Info stream_whole(struct stream *stream, struct span *bytes);

/* Says how much has been read, and of how much if it is a plain file. */
void stream_report_progress(const struct stream *stream);

void stream_close(struct stream *stream);

#endif
