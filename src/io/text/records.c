/* Each block is cut at line ends into pieces. One round counts their lines, which bounds their
 * records; the next parses them, while one thread reads and inflates the block that follows. So
 * memory follows what the file holds, never what it claims. */
#include "io/text/records.h"

#include "base/memory.h"
#include "base/sizes.h"
#include "runtime/cpu/threads.h"

enum { PIECES = 63 };

struct piece {
    struct span text;
    int64_t lines;
    int64_t data_lines;
    struct span refused; /* `at` is NULL if none was */
};

struct parsing {
    struct text_input *input;
    const struct record_parser *parser;
    struct piece pieces[PIECES];
    struct batch batches[PIECES];
    char *records;
    size_t record_bytes;
    int64_t data_lines;
};

static void cut_pieces(struct parsing *parsing, struct span block)
{
    size_t share = span_length(block) / PIECES;
    for (int k = 0; k < PIECES; k++) {
        const char *first = block.at;
        if (span_length(block) > share) {
            block.at += share;
            take_line(&block);
        } else {
            block.at = block.end;
        }
        parsing->pieces[k] = (struct piece){.text = {first, block.at}};
    }
}

static void count_lines(const void *context, int64_t task, int worker)
{
    (void)worker;
    struct piece *piece = &((struct parsing *)context)->pieces[task];
    piece->lines = lines_in(piece->text);
}

static GrB_Info share_out_records(struct parsing *parsing)
{
    size_t line_bytes = parsing->parser->record_size * (size_t)parsing->parser->most_per_line;
    size_t offsets[PIECES + 1] = {0};
    int64_t least_bytes = larger(1, (int64_t)parsing->parser->least_line_bytes);
    for (int k = 0; k < PIECES; k++) {
        const struct piece *piece = &parsing->pieces[k];
        int64_t most = (int64_t)span_length(piece->text) / least_bytes + 1;
        offsets[k + 1] = offsets[k] + bytes_for(smaller(piece->lines, most), line_bytes);
    }
    if (offsets[PIECES] > parsing->record_bytes) {
        memory_free(parsing->records);
        parsing->record_bytes = offsets[PIECES] + offsets[PIECES] / 8;
        parsing->records = memory_new(parsing->record_bytes);
    }
    if (!parsing->records)
        return GrB_OUT_OF_MEMORY;
    for (int k = 0; k < PIECES; k++)
        parsing->batches[k] = (struct batch){.records = parsing->records + offsets[k]};
    return GrB_SUCCESS;
}

static void parse_piece(const struct record_parser *parser, struct piece *shared,
                        struct batch *batch)
{
    struct piece piece = *shared;
    char *records = batch->records;
    int64_t count = 0;
    while (!span_is_empty(piece.text)) {
        struct span line = take_line(&piece.text);
        int more =
            parser->parse(parser->context, line, records + (size_t)count * parser->record_size);
        if (more == LINE_REFUSED) {
            piece.refused = line;
            break;
        }
        count += more;
        piece.data_lines += more > 0;
    }
    *shared = piece;
    batch->count = count;
}

static void parse_or_read(const void *context, int64_t task, int worker)
{
    (void)worker;
    struct parsing *parsing = (struct parsing *)context;
    if (task == 0)
        text_read_ahead(parsing->input);
    else
        parse_piece(parsing->parser, &parsing->pieces[task - 1], &parsing->batches[task - 1]);
}

static struct span lines_to_parse(const struct parsing *parsing)
{
    struct span rest = parsing->input->rest;
    if (!parsing->parser->most_lines)
        return rest;
    int64_t wanted = parsing->parser->most_lines - parsing->data_lines;
    while (wanted > 0 && !span_is_empty(rest)) {
        struct span line = take_line(&rest);
        skip_blanks(&line);
        wanted -= !span_is_empty(line);
    }
    return (struct span){parsing->input->rest.at, rest.at};
}

static GrB_Info parse_block(struct parsing *parsing)
{
    struct text_input *input = parsing->input;
    const struct record_parser *parser = parsing->parser;
    struct span block = lines_to_parse(parsing);
    int threads = threads_for((int64_t)span_length(block) / 2);
    cut_pieces(parsing, block);
    run_tasks(count_lines, parsing, PIECES, threads);
    CHECK(share_out_records(parsing));
    run_tasks(parse_or_read, parsing, PIECES + 1, threads);

    int64_t count = 0;
    int64_t lines = 0;
    for (int k = 0; k < PIECES; k++) {
        const struct piece *piece = &parsing->pieces[k];
        lines += piece->lines;
        if (piece->refused.at) {
            /* The message is another thread's, so this one parses the line again. */
            parser->parse(parser->context, piece->refused, parsing->records);
            return text_refuse(input, text_line_ahead(input, piece->refused), "%s",
                               error_message());
        }
        parsing->data_lines += piece->data_lines;
        parsing->batches[k].first = count;
        count += parsing->batches[k].count;
    }
    CHECK(parser->keep(parser->context,
                       &(struct harvest){parsing->batches, PIECES, count, parsing->data_lines}));
    input->line += lines;
    input->rest.at = block.end;
    return GrB_SUCCESS;
}

GrB_Info parse_records(struct text_input *input, const struct record_parser *parser,
                       int64_t *data_lines)
{
    struct parsing parsing = {.input = input, .parser = parser};
    GrB_Info info = text_refill(input);
    for (int64_t block = 0; info == GrB_SUCCESS; block++) {
        stream_report_progress(&input->stream);
        if (!parser->turns || block % parser->turns == parser->turn)
            info = parse_block(&parsing);
        else
            text_advance(input, input->rest.end);
        if (parser->most_lines && parsing.data_lines == parser->most_lines)
            break;
        if (info == GrB_SUCCESS)
            info = text_refill(input);
    }
    memory_free(parsing.records);
    *data_lines = parsing.data_lines;
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}
