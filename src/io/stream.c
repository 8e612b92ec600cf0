#include "io/stream.h"

#include "base/memory.h"
#include "base/sizes.h"
#include "weft/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Real files of numbers shrink 3 to 20 times; deflate can reach 1032. */
enum { AHEAD_BYTES = 1 << 16, FREE_EXPANSION_BYTES = 16 << 20, MAX_EXPANSION = 200 };

bool has_ending(const char *path, const char *ending)
{
    struct span name = span_of(path);
    if (span_ends_with(name, ".gz"))
        name.end -= strlen(".gz");
    return span_ends_with(name, ending);
}

static size_t read_file(struct stream *stream, unsigned char *to, size_t bytes)
{
    size_t got = 0;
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
    stream->zlib.next_in = stream->ahead;
    stream->zlib.avail_in = (uInt)read_file(stream, stream->ahead, AHEAD_BYTES);
    return stream->zlib.avail_in > 0;
}

static bool begins_with(const struct stream *stream, const char *magic)
{
    size_t length = strlen(magic);
    return stream->zlib.avail_in >= length && memcmp(stream->ahead, magic, length) == 0;
}

static GrB_Info refuse_other_archives(const struct stream *stream)
{
    static const char *const archives[][2] = {{"PK\3\4", "a zip archive or a workbook"},
                                              {"BZh91AY", "compressed by bzip2"},
                                              {"\3757zXZ", "compressed by xz"},
                                              {"(\265/\375", "compressed by zstd"}};
    for (size_t k = 0; k < LENGTH(archives); k++)
        if (begins_with(stream, archives[k][0]))
            return fail(GrB_INVALID_VALUE, "%s: the file is %s; give it as plain text or gzip",
                        stream->name, archives[k][1]);
    return GrB_SUCCESS;
}

GrB_Info stream_open(struct stream *stream, const char *path)
{
    bool piped = strcmp(path, "-") == 0;
    *stream = (struct stream){.name = piped ? "standard input" : path};
    stream->file =
        piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (stream->file < 0)
        return fail(GrB_INVALID_VALUE, "%s: %s", stream->name, strerror(errno));
    struct stat facts;
    if (fstat(stream->file, &facts) == 0 && S_ISREG(facts.st_mode))
        stream->size = facts.st_size;
    stream->ahead = memory_new(AHEAD_BYTES);
    if (!stream->ahead)
        return GrB_OUT_OF_MEMORY;
    read_ahead(stream);
    /* The third byte is the method. Without it, one KITTI scan in 65,536 would pass for gzip. */
    if (!begins_with(stream, "\037\213\010"))
        return refuse_other_archives(stream);
    stream->compressed = inflateInit2(&stream->zlib, 16 + MAX_WBITS) == Z_OK;
    return stream->compressed ? GrB_SUCCESS : fail(GrB_OUT_OF_MEMORY, "out of host memory in zlib");
}

static void inflate_some(struct stream *stream)
{
    z_stream *zlib = &stream->zlib;
    /* Tape and tar tools pad a gzip file with zeros. */
    if (!stream->inside_member && *zlib->next_in == 0) {
        zlib->next_in++;
        zlib->avail_in--;
        return;
    }
    int outcome = inflate(zlib, Z_NO_FLUSH);
    stream->inside_member = outcome != Z_STREAM_END;
    if (outcome == Z_STREAM_END)
        inflateReset(zlib);
    else if (outcome != Z_OK)
        stream->problem =
            outcome == Z_MEM_ERROR ? "out of host memory in zlib" : "the gzip data is damaged";
}

static size_t read_compressed(struct stream *stream, unsigned char *to, size_t bytes)
{
    z_stream *zlib = &stream->zlib;
    size_t got = 0;
    while (got < bytes && !stream->problem && (zlib->avail_in || read_ahead(stream))) {
        zlib->next_out = to + got;
        zlib->avail_out = (uInt)smaller((int64_t)(bytes - got), INT32_MAX);
        inflate_some(stream);
        got = (size_t)(zlib->next_out - to);
    }
    stream->bytes_out += got;
    if (got < bytes && stream->inside_member && !stream->problem)
        stream->problem = "the gzip data is cut short";
    if (stream->bytes_out > FREE_EXPANSION_BYTES + MAX_EXPANSION * stream->bytes_in)
        stream->problem = "the gzip data expands over 200 times, as a compression bomb does; if "
                          "you trust it, unpack it first";
    return got;
}

static size_t read_further(struct stream *stream, void *to, size_t bytes)
{
    if (stream->compressed)
        return read_compressed(stream, to, bytes);
    size_t held = (size_t)smaller((int64_t)bytes, stream->zlib.avail_in);
    memcpy(to, stream->zlib.next_in, held);
    stream->zlib.next_in += held;
    stream->zlib.avail_in -= (uInt)held;
    return held + read_file(stream, (unsigned char *)to + held, bytes - held);
}

GrB_Info stream_peek(struct stream *stream, size_t bytes)
{
    char *head = stream->head = memory_new(bytes);
    if (!head)
        return GrB_OUT_OF_MEMORY;
    stream->unread = (struct span){head, head + read_further(stream, head, bytes)};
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

void stream_report_progress(const struct stream *stream)
{
    weft_report_progress("reading", stream->bytes_in, (uint64_t)stream->size);
}

void stream_close(struct stream *stream)
{
    if (stream->compressed)
        inflateEnd(&stream->zlib);
    if (stream->file >= 0)
        close(stream->file);
    memory_free(stream->ahead);
    memory_free(stream->head);
}
