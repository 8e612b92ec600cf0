/* Opening a file, and finding which of the formats it has. */
#include "io/formats.h"

#include "object/object.h"

enum { BYTES_PER_ENTRY = 16 };

/* A text that is only named like Parquet, say, can still be read. */
static const struct file_format *format_promised(const char *path, bool has_nul)
{
    const struct file_format *named = format_by_name(path);
    bool is_misnamed = named && named->binary && named->way_out && !has_nul;
    return named && !named->ending_is_weak && !is_misnamed ? named : NULL;
}

/* PLY and PCD, by the header's "format" line or "DATA" line. */
static const struct file_format *format_with_binary_body(struct span head,
                                                         const struct file_format *expected)
{
    const struct file_format *ply = table_format(WEFT_TABLE_PLY);
    const struct file_format *pcd = table_format(WEFT_TABLE_PCD);
    const struct file_format *format = is_ply(head) ? ply : is_pcd(head) ? pcd : expected;
    while ((format == ply || format == pcd) && memchr(head.at, '\n', span_length(head))) {
        struct span line = take_line(&head);
        struct span word = take_word(&line);
        if (span_is(word, "format") || span_is(word, "DATA"))
            return span_begins_with(take_word(&line), "binary") ? format : NULL;
    }
    return NULL;
}

static GrB_Info refuse_format(const struct text_input *input, const struct file_format *format)
{
    return text_refuse(
        input, 0, "the file is %s, which Weft does not read; %s%s", format->name, format->way_out,
        format->binary ? ""
                       : ". If the file is of another kind, give --format edges or --format table");
}

/* The format of a file that is not to be decoded as text, or NULL. */
static const struct file_format *binary_format(struct span head, const struct file_format *expected,
                                               bool has_nul)
{
    const struct file_format *found = format_by_content(head, true);
    found = found ? found : format_with_binary_body(head, expected);
    if (found || !expected || is_ply(head) || is_pcd(head))
        return found;
    return expected->binary || (expected->way_out && has_nul) ? expected : NULL;
}

GrB_Info open_source(struct text_input *input, const char *path, const struct file_format **format)
{
    struct stream *stream = &input->stream;
    *input = (struct text_input){0};
    CHECK(stream_open(stream, path));
    placement_begin_making(stream->size / BYTES_PER_ENTRY);
    CHECK(stream_peek(stream));
    if (stream->problem || span_is_empty(stream->unread))
        return text_refuse(input, 0, "%s", stream->problem ? stream->problem : "the file is empty");
    struct span head = stream->unread;
    if (span_begins_with(head, "\xef\xbb\xbf"))
        head.at += 3;
    bool has_nul = memchr(head.at, '\0', span_length(head));
    const struct file_format *wanted = *format;
    const struct file_format *expected = wanted ? wanted : format_promised(path, has_nul);
    const struct file_format *found =
        wanted && wanted->binary ? wanted : binary_format(head, expected, has_nul);
    if (found) {
        input->rest = head;
    } else {
        /* Text is decoded before it is judged. */
        CHECK(text_start(input));
        found = wanted ? wanted : format_by_content(input->rest, false);
    }
    *format = found ? found : expected ? expected : &delimited_text;
    return (*format)->way_out ? refuse_format(input, *format) : GrB_SUCCESS;
}
