/* Dividing a text's lines among the ranks: by ranges of bytes where a line's start can be found
 * from anywhere, and else by turns, a block at a time. */
#include "io/shares/shares.h"

#include <errno.h>
#include <unistd.h>

enum { PROBE_BYTES = 4096 };

/* Of an address in the current block of a plain file. */
static int64_t text_offset(const struct text_input *input, const char *at)
{
    return input->block_offset + (at - input->blocks[0]);
}

/* From now on, the input has only the bytes from first to end - 1, which must start a line. */
static GrB_Info text_seek(struct text_input *input, int64_t first, int64_t end)
{
    struct stream *stream = &input->stream;
    input->block_offset = first;
    input->rest = input->unfinished = (struct span){input->blocks[0], input->blocks[0]};
    input->next = (struct span){NULL, NULL};
    input->problem = NULL;
    input->ended = false;
    stream->ahead.at = stream->ahead.end;
    stream->unread.at = stream->unread.end;
    stream->bytes_in = (uint64_t)first;
    stream->end = end;
    if (lseek(stream->file, first, SEEK_SET) < 0)
        return text_refuse(input, 0, "%s", strerror(errno));
    return GrB_SUCCESS;
}

/* The start of the first line at or after a byte of a plain file, or else the file's end. */
static GrB_Info find_line_start(const struct text_input *input, int64_t *offset)
{
    char bytes[PROBE_BYTES];
    for (int64_t at = *offset - 1;;) {
        ssize_t got = pread(input->stream.file, bytes, sizeof bytes, at);
        if (got < 0 && errno != EINTR)
            return text_refuse(input, 0, "%s", strerror(errno));
        const char *end = got > 0 ? memchr(bytes, '\n', (size_t)got) : NULL;
        at += end ? end + 1 - bytes : larger(got, 0);
        if (end || got == 0) {
            *offset = at;
            return GrB_SUCCESS;
        }
    }
}

/* Rank 0 takes the whole of the current block, from which the file's layout is judged. */
static GrB_Info find_share(const struct text_input *input, int rank, int64_t *offset)
{
    int64_t first = text_offset(input, input->rest.at);
    int64_t size = input->stream.size;
    *offset = rank == 0 ? first : first + even_cut(larger(0, size - first), rank);
    if (rank == 0 || rank == team.size)
        return GrB_SUCCESS;
    *offset = smaller(size, larger(*offset, text_offset(input, input->rest.end)));
    return find_line_start(input, offset);
}

/* A rank does not know its lines' numbers, so it finds the first fault again from the start. */
static GrB_Info find_first_fault(struct text_input *input, struct record_parser parser,
                                 int64_t first, int64_t line)
{
    parser.keep = NULL;
    input->line = line;
    CHECK(text_seek(input, first, input->stream.size));
    CHECK(parse_records(input, &parser, &line));
    return text_refuse(input, 0,
                       "two ranks' shares meet inside a quoted field; compress the file, so that "
                       "each rank goes through all of it");
}

static GrB_Info parse_own_bytes(struct text_input *input, const struct record_parser *parser,
                                int64_t *data_lines)
{
    int64_t first = text_offset(input, input->rest.at);
    int64_t line = input->line;
    int64_t ends[2];
    CHECK(find_share(input, team.rank, &ends[0]));
    CHECK(find_share(input, team.rank + 1, &ends[1]));
    CHECK(text_seek(input, ends[0], ends[1]));
    GrB_Info info = parse_records(input, parser, data_lines);
    return info == GrB_INVALID_VALUE ? find_first_fault(input, *parser, first, line) : info;
}

/* Otherwise a line's start can be found only by going through all that comes before. */
bool can_start_anywhere(const struct text_input *input)
{
    return input->stream.codec == STREAM_PLAIN && !input->is_utf16 &&
           !(input->quotes_after &&
             memchr(input->rest.at, QUOTED_LINE_END, span_length(input->rest)));
}

GrB_Info parse_share(struct text_input *input, const struct record_parser *parser,
                     int64_t *data_lines)
{
    if (!input->is_shared)
        return parse_records(input, parser, data_lines);
    struct record_parser in_turns = *parser;
    in_turns.turn = team.rank;
    in_turns.turns = team.size;
    CHECK(can_start_anywhere(input) ? parse_own_bytes(input, parser, data_lines)
                                    : parse_records(input, &in_turns, data_lines));
    return team_sum(data_lines);
}
