#include "io/stream.h"

#include "base/memory.h"
#include "base/sizes.h"
#include "weft/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd_errors.h>

enum { LOAD_STEP_BYTES = 1 << 20 };

static const char bomb[] = "the file " EXPANDS_TOO_FAR "; if you trust it, unpack it first";

bool has_ending(const char *path, const char *ending)
{
    struct span name = span_of(path);
    if (span_ends_with(name, ".gz") || span_ends_with(name, ".zst"))
        name.end = strrchr(path, '.');
    return span_ends_with(name, ending);
}

static size_t read_file(struct stream *stream, char *to, size_t bytes)
{
    size_t got = 0;
    bytes = (size_t)smaller((int64_t)bytes, larger(0, stream->end - (int64_t)stream->bytes_in));
    while (got < bytes && !stream->problem) {
        ssize_t more = read(stream->file, to + got, bytes - got);
        if (more == 0)
            break;
        if (more > 0)
            got += (size_t)more;
        else if (errno != EINTR)
            stream->problem = strerror(errno);
    }
    stream->bytes_in += got;
    return got;
}

static bool read_ahead(struct stream *stream)
{
    char *first = stream->buffer;
    if (span_is_empty(stream->ahead))
        stream->ahead = (struct span){first, first + read_file(stream, first, AHEAD_BYTES)};
    return !span_is_empty(stream->ahead);
}

GrB_Info stream_open(struct stream *stream, const char *path)
{
    bool piped = strcmp(path, "-") == 0;
    *stream = (struct stream){.name = piped ? "standard input" : path, .end = INT64_MAX};
    stream->file =
        piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (stream->file < 0)
        return fail(GrB_INVALID_VALUE, "%s: %s", stream->name, strerror(errno));
    struct stat facts;
    if (fstat(stream->file, &facts) == 0 && S_ISREG(facts.st_mode))
        stream->size = facts.st_size;
    stream->can_reopen = !piped && stream->size;
    read_ahead(stream);
    bool ready = true;
    /* The third byte is the method. Without it, one KITTI scan in 65,536 would pass for gzip. */
    if (span_begins_with(stream->ahead, "\037\213\010")) {
        stream->codec = STREAM_GZIP;
        ready = inflateInit2(&stream->zlib, 16 + MAX_WBITS) == Z_OK;
    }
    /* pzstd opens with a frame that is to be skipped. */
    if (span_begins_with(stream->ahead, "(\265/\375") ||
        span_begins_with(stream->ahead, "P*M\030")) {
        stream->codec = STREAM_ZSTD;
        ready = (stream->zstd = ZSTD_createDCtx());
    }
    return ready ? GrB_SUCCESS : fail(GrB_OUT_OF_MEMORY, "out of host memory");
}

static size_t expand_gzip(struct stream *stream, void *to, size_t room)
{
    z_stream *zlib = &stream->zlib;
    /* Tape and tar tools pad a gzip file with zeros. */
    if (!stream->inside_frame && *stream->ahead.at == 0) {
        stream->ahead.at++;
        return 0;
    }
    zlib->next_in = (Bytef *)stream->ahead.at;
    zlib->avail_in = (uInt)span_length(stream->ahead);
    zlib->next_out = to;
    zlib->avail_out = (uInt)smaller((int64_t)room, INT32_MAX);
    int outcome = inflate(zlib, Z_NO_FLUSH);
    stream->ahead.at = (const char *)zlib->next_in;
    stream->inside_frame = outcome != Z_STREAM_END;
    if (outcome == Z_STREAM_END)
        inflateReset(zlib);
    else if (outcome != Z_OK)
        stream->problem =
            outcome == Z_MEM_ERROR ? "out of host memory in zlib" : "the gzip data is damaged";
    return (size_t)(zlib->next_out - (Bytef *)to);
}

static size_t expand_zstd(struct stream *stream, void *to, size_t room)
{
    ZSTD_inBuffer in = {stream->ahead.at, span_length(stream->ahead), 0};
    ZSTD_outBuffer out = {to, room, 0};
    size_t outcome = ZSTD_decompressStream(stream->zstd, &out, &in);
    stream->ahead.at += in.pos;
    stream->inside_frame = outcome != 0;
    if (ZSTD_getErrorCode(outcome) == ZSTD_error_frameParameter_windowTooLarge)
        stream->problem = "the zstd window is over the limit of 128 MiB; unpack the file first, "
                          "with zstd -d --long=31";
    else if (ZSTD_isError(outcome))
        stream->problem = "the zstd data is damaged";
    return out.pos;
}

static uint64_t bytes_used(const struct stream *stream)
{
    return stream->bytes_in - span_length(stream->ahead);
}

static size_t expand(struct stream *stream, char *to, size_t bytes)
{
    size_t got = 0;
    bool gzip = stream->codec == STREAM_GZIP;
    while (got < bytes && !stream->problem && read_ahead(stream))
        got += (gzip ? expand_gzip : expand_zstd)(stream, to + got, bytes - got);
    stream->bytes_out += got;
    if (got < bytes && stream->inside_frame && !stream->problem)
        stream->problem = gzip ? "the gzip data is cut short" : "the zstd data is cut short";
    if (expands_too_far(stream->bytes_out, bytes_used(stream)))
        stream->problem = bomb;
    return got;
}

/* Returns the problem that a second stream finds in the file, of which it keeps nothing. */
static const char *scout(const char *path)
{
    struct stream other;
    char bytes[AHEAD_BYTES];
    bool goes_on = stream_open(&other, path) == GrB_SUCCESS && other.codec != STREAM_PLAIN;
    while (goes_on)
        goes_on = expand(&other, bytes, sizeof bytes) == sizeof bytes;
    stream_close(&other);
    return other.problem;
}

/* Text takes up to eight times its size once it is parsed, and a bomb yields much before it reaches
 * the limit. So at the first sign of one, a file is scouted. A pipe cannot be, and there the
 * suspect stretches have a limit of their own. */
static size_t read_further(struct stream *stream, char *to, size_t bytes)
{
    if (stream->codec == STREAM_PLAIN) {
        size_t held = (size_t)smaller((int64_t)bytes, (int64_t)span_length(stream->ahead));
        memcpy(to, stream->ahead.at, held);
        stream->ahead.at += held;
        return held + read_file(stream, to + held, bytes - held);
    }
    uint64_t used = bytes_used(stream);
    size_t got = expand(stream, to, bytes);
    if (stream->problem || got < LOAD_STEP_BYTES ||
        got <= MOST_EXPANSION * (bytes_used(stream) - used))
        return got;
    if (stream->can_reopen && !stream->suspect_bytes)
        stream->problem = scout(stream->name);
    stream->suspect_bytes += got;
    if (!stream->can_reopen && stream->suspect_bytes >= FREE_EXPANDED_BYTES)
        stream->problem = bomb;
    return got;
}

GrB_Info stream_peek(struct stream *stream)
{
    char *head = stream->head = stream->head ? stream->head : memory_new(MAX_HEADER_BYTES);
    if (!head)
        return GrB_OUT_OF_MEMORY;
    stream->unread = (struct span){head, head + read_further(stream, head, MAX_HEADER_BYTES)};
    return GrB_SUCCESS;
}

size_t stream_read(struct stream *stream, void *to, size_t bytes)
{
    size_t held = (size_t)smaller((int64_t)bytes, (int64_t)span_length(stream->unread));
    if (held) {
        memcpy(to, stream->unread.at, held);
        stream->unread.at += held;
    }
    return held + read_further(stream, (char *)to + held, bytes - held);
}

GrB_Info stream_load(struct stream *stream, size_t most, char **bytes, size_t *count)
{
    size_t capacity = 0;
    size_t step = 0;
    size_t came = 0;
    *bytes = NULL;
    for (*count = 0; *count < most && came == step; *count += came) {
        step = most - *count < LOAD_STEP_BYTES ? most - *count : LOAD_STEP_BYTES;
        if (*count + step > capacity) {
            capacity = (size_t)larger(2 * (int64_t)capacity, stream->size + LOAD_STEP_BYTES);
            capacity = capacity < most ? capacity : most;
            char *grown = memory_grow(*bytes, *count, capacity);
            if (!grown)
                return GrB_OUT_OF_MEMORY;
            *bytes = grown;
        }
        came = stream_read(stream, *bytes + *count, step);
        stream_report_progress(stream);
    }
    return stream->problem ? fail(GrB_INVALID_VALUE, "%s: %s", stream->name, stream->problem)
                           : GrB_SUCCESS;
}

GrB_Info stream_whole(struct stream *stream, struct span *bytes)
{
    size_t size = (size_t)stream->size;
    /* The standard input may have begun in the middle of a file. */
    bool may_map = !IS_FUZZED && stream->codec == STREAM_PLAIN &&
                   lseek(stream->file, 0, SEEK_CUR) == (off_t)stream->bytes_in;
    stream->whole =
        may_map ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, stream->file, 0) : MAP_FAILED;
    stream->is_mapped = stream->whole != MAP_FAILED;
    if (stream->is_mapped) {
        stream->ahead.at = stream->ahead.end;
        stream->bytes_in = size;
        stream->end = 0;
    } else {
        CHECK(stream_load(stream, SIZE_MAX, &stream->whole, &size));
    }
    if (IS_FUZZED)
        stream->whole = memory_grow(stream->whole, size, size);
    *bytes = (struct span){stream->whole, stream->whole + size};
    return GrB_SUCCESS;
}

void stream_report_progress(const struct stream *stream)
{
    weft_report_progress("reading", stream->bytes_in, (uint64_t)stream->size);
}

void stream_close(struct stream *stream)
{
    if (stream->codec == STREAM_GZIP)
        inflateEnd(&stream->zlib);
    ZSTD_freeDCtx(stream->zstd);
    if (stream->file >= 0)
        close(stream->file);
    if (stream->is_mapped)
        munmap(stream->whole, (size_t)stream->size);
    else
        memory_free(stream->whole);
    memory_free(stream->head);
}
