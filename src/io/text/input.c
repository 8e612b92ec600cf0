#include "io/text/input.h"

#include "base/memory.h"
#include "io/text/cells.h"

#include <errno.h>
#include <iconv.h>

/* The last byte is left alone: its line feed may be in the next block. */
static void replace_lone_returns(char *at, const char *end)
{
    for (; (at = memchr(at, '\r', (size_t)(end - at))) && at + 1 < end; at++)
        if (at[1] != '\n')
            *at = '\n';
}

static void replace_bytes(const char *at, const char *end, char old, char new)
{
    while ((at = memchr(at, old, (size_t)(end - at))))
        *(char *)at++ = new;
}

/* Whether only blanks lie between a quote and its field's edge, on the left or on the right. */
static bool borders_field(const char *quote, int step, const char *first, char separator)
{
    for (const char *at = quote; step > 0 || at > first;)
        if (!is_blank(*(at += step)) || *at == separator)
            return *at == separator || *at == '\n';
    return true;
}

/* Returns the end of the whole rows. Unsound quotes are left for the parser to refuse. */
static const char *join_quoted_lines(const struct text_input *input, struct span lines)
{
    char separator = input->quotes_after;
    for (const char *at = lines.at; (at = memchr(at, '"', (size_t)(lines.end - at))); at++) {
        const char *quote = at;
        if (!borders_field(quote, -1, lines.at, separator))
            continue;
        for (at++; *at != '\n' && (*at != '"' || at[1] == '"');)
            at += 1 + (*at == '"');
        if (*at == '"' || (separator == ANY_BLANKS && (unsigned char)quote[1] <= ' '))
            continue;
        const char *row = memrchr(lines.at, '\n', (size_t)(quote - lines.at));
        row = row ? row + 1 : lines.at;
        const char *close = is_comment((struct span){row, at}) ? at : closing_quote(at, lines.end);
        if (!close && !input->ended && row > lines.at) {
            replace_bytes(row, quote, QUOTED_LINE_END, '\n');
            return row;
        }
        if (close && close > at && borders_field(close, 1, lines.at, separator)) {
            replace_bytes(at, close, '\n', QUOTED_LINE_END);
            at = close;
        }
    }
    return lines.end;
}

void text_join_quoted_lines(struct text_input *input, char separator)
{
    input->quotes_after = separator;
    input->unfinished.at = input->rest.end = join_quoted_lines(input, input->rest);
}

void text_read_ahead(struct text_input *input)
{
    if (input->next.at)
        return;
    char *block = input->blocks[1];
    size_t carried = span_length(input->unfinished);
    memcpy(block, input->unfinished.at, carried);
    char *end = block + carried;
    if (!input->ended)
        end += stream_read(&input->stream, end, MAX_LINE_BYTES - carried);
    input->ended |= end < block + MAX_LINE_BYTES;
    if (input->ended && end > block && end[-1] != '\n')
        *end++ = '\n';
    replace_lone_returns(block, end);

    const char *nul = memchr(block, '\0', (size_t)(end - block));
    const char *last = memrchr(block, '\n', (size_t)((nul ? nul : end) - block));
    input->next = (struct span){block, last ? last + 1 : block};
    if (input->quotes_after && !nul)
        input->next.end = join_quoted_lines(input, input->next);
    input->unfinished = (struct span){input->next.end, end};
    if (nul)
        input->problem = "there is a NUL byte: the file is binary, or UTF-16 with no byte-order "
                         "mark";
    else if (!last && !input->ended)
        input->problem = "the line is longer than the limit of 4 MiB";
}

GrB_Info text_refill(struct text_input *input)
{
    if (!span_is_empty(input->rest))
        return GrB_SUCCESS;
    text_read_ahead(input);
    if (input->stream.problem)
        return text_refuse(input, 0, "%s", input->stream.problem);
    if (input->problem)
        return text_refuse(input, input->line + lines_in(input->next) + 1, "%s", input->problem);
    if (span_is_empty(input->next))
        return GrB_NO_VALUE;
    if (input->rest.end)
        input->block_offset += input->rest.end - input->blocks[0];
    char *used = input->blocks[0];
    input->blocks[0] = input->blocks[1];
    input->blocks[1] = used;
    input->rest = input->next;
    input->next = (struct span){NULL, NULL};
    return GrB_SUCCESS;
}

/* The whole text is decoded at once, and the stream then gives that. */
static GrB_Info decode_utf16(struct text_input *input)
{
    struct stream *stream = &input->stream;
    struct span bytes;
    CHECK(stream_whole(stream, &bytes));
    size_t left = span_length(bytes);
    size_t room = left / 2 * 3;
    memory_free(stream->head);
    char *end = stream->head = memory_new(room);
    if (!end)
        return GrB_OUT_OF_MEMORY;
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)decoder == -1)
        return text_refuse(input, 0, "cannot decode UTF-16: %s", strerror(errno));
    iconv(decoder, (char **)&bytes.at, &left, &end, &room);
    iconv_close(decoder);
    stream->unread = (struct span){stream->head, end};
    return left ? text_refuse(input, 0, "the UTF-16 text is damaged") : GrB_SUCCESS;
}

GrB_Info text_start(struct text_input *input)
{
    static const char utf8_mark[] = "\xef\xbb\xbf";
    struct span head = input->stream.unread;
    input->is_utf16 = span_begins_with(head, "\xff\xfe") || span_begins_with(head, "\xfe\xff");
    if (input->is_utf16)
        CHECK(decode_utf16(input));
    for (int k = 0; k < 2; k++)
        if (!(input->blocks[k] = memory_new(MAX_LINE_BYTES + TEXT_SLACK_BYTES)))
            return GrB_OUT_OF_MEMORY;
    input->unfinished = span_of("");
    GrB_Info info = text_refill(input);
    while (span_begins_with(input->rest, utf8_mark))
        input->rest.at += strlen(utf8_mark);
    return info == GrB_NO_VALUE ? text_refuse(input, 0, "the file is empty") : info;
}

void text_close(struct text_input *input)
{
    stream_close(&input->stream);
    memory_free(input->blocks[0]);
    memory_free(input->blocks[1]);
}

int64_t lines_in(struct span text)
{
    enum { COUNTED_BYTES = 240 }; /* counts of one byte fill a vector register best */
    int64_t total = 0;
    for (size_t length; (length = span_length(text)); text.at += length) {
        uint8_t lines = 0;
        length = length < COUNTED_BYTES ? length : COUNTED_BYTES;
#pragma omp simd reduction(+ : lines)
        for (size_t k = 0; k < length; k++)
            lines = (uint8_t)(lines + (text.at[k] == '\n') + (text.at[k] == QUOTED_LINE_END));
        total += lines;
    }
    return total;
}

void text_advance(struct text_input *input, const char *to)
{
    input->line += lines_in((struct span){input->rest.at, to});
    input->rest.at = to;
}

GrB_Info text_next_line(struct text_input *input, struct span *line)
{
    CHECK(text_refill(input));
    *line = take_line(&input->rest);
    input->line++;
    return GrB_SUCCESS;
}

int64_t text_line_ahead(const struct text_input *input, struct span line)
{
    return input->line + 1 + lines_in((struct span){input->rest.at, line.at});
}

GrB_Info text_refuse(const struct text_input *input, int64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_list(format, arguments);
    va_end(arguments);
    if (line == 0)
        return fail(GrB_INVALID_VALUE, "%s: %s", input->stream.name, error_message());
    return fail(GrB_INVALID_VALUE, "%s:%lld: %s", input->stream.name, (long long)line,
                error_message());
}

GrB_Info check_marks(char separator, char decimal_mark)
{
    if (!strchr(".,", decimal_mark))
        return fail(GrB_INVALID_VALUE, "the decimal mark must be a point or a comma");
    if (separator && strchr("\"\n\r0123456789.+-", separator))
        return fail(GrB_INVALID_VALUE,
                    "the separator cannot be a quote, a line end or part of a number");
    return GrB_SUCCESS;
}
