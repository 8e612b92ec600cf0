/* Each block is cut at line ends into batches. One round counts their lines, which bounds their
 * records; the next parses them, while one thread reads and inflates the block that follows. So
 * memory follows what the file holds, never what it claims. */
#include "io/text/records.h"

#include "base/sizes.h"
#include "io/bytes.h"
#include "runtime/cpu/threads.h"

struct parsing {
    struct text_input *input;
    const struct record_parser *parser;
    struct harvest harvest;
    void *room; /* for the records */
    size_t capacity;
    int64_t data_lines;
};

/* Returns the end of the lines that are to be parsed. */
static const char *cut_batches(struct parsing *parsing)
{
    struct span block = parsing->input->rest;
    struct span rest = block;
    for (int64_t k = parsing->data_lines; k < parsing->parser->most_lines && rest.at < rest.end;) {
        struct span line = take_line(&rest);
        k += !is_blank_line(line);
        block.end = rest.at;
    }
    size_t share = span_length(block) / BATCHES;
    for (int k = 0; k < BATCHES; k++) {
        const char *end =
            span_length(block) > share ? (char *)rawmemchr(block.at + share, '\n') + 1 : block.end;
        parsing->harvest.batches[k] = (struct batch){.text = {block.at, end}};
        block.at = end;
    }
    return block.end;
}

static void count_lines(const void *batches, int64_t task, int worker)
{
    (void)worker;
    struct batch *batch = (struct batch *)batches + task;
    batch->lines = lines_in(batch->text);
}

static GrB_Info share_out_room(struct parsing *parsing)
{
    const struct record_parser *parser = parsing->parser;
    struct batch *batches = parsing->harvest.batches;
    size_t offsets[BATCHES + 1] = {0};
    for (int k = 0; k < BATCHES; k++) {
        int64_t most = (int64_t)span_length(batches[k].text) / larger(1, parser->least_line_bytes);
        offsets[k + 1] = offsets[k] + bytes_for(smaller(batches[k].lines, most + 1),
                                                parser->record_size << parser->gives_pairs);
    }
    CHECK(reserve_bytes(&parsing->room, &parsing->capacity, offsets[BATCHES]));
    for (int k = 0; k < BATCHES; k++)
        batches[k].records = (char *)parsing->room + offsets[k];
    return GrB_SUCCESS;
}

static void parse_or_read(const void *context, int64_t task, int worker)
{
    (void)worker;
    struct parsing *parsing = (struct parsing *)context;
    const struct record_parser *parser = parsing->parser;
    if (task == 0) {
        text_read_ahead(parsing->input);
        return;
    }
    struct batch batch = parsing->harvest.batches[task - 1];
    for (struct span rest = batch.text; !span_is_empty(rest); batch.text = rest) {
        int more = parser->parse(parser->context, take_line(&rest),
                                 batch.records + (size_t)batch.count * parser->record_size);
        if (more == LINE_REFUSED)
            break;
        batch.count += more;
        batch.data_lines += more > 0;
    }
    parsing->harvest.batches[task - 1] = batch;
}

static GrB_Info parse_block(struct parsing *parsing)
{
    struct text_input *input = parsing->input;
    const struct record_parser *parser = parsing->parser;
    struct harvest *harvest = &parsing->harvest;
    const char *end = cut_batches(parsing);
    int threads = threads_for((end - input->rest.at) / 2);
    run_tasks(count_lines, harvest->batches, BATCHES, threads);
    CHECK(share_out_room(parsing));
    run_tasks(parse_or_read, parsing, BATCHES + 1, threads);

    int64_t lines = 0;
    harvest->count = 0;
    for (struct batch *batch = harvest->batches; batch < harvest->batches + BATCHES; batch++) {
        if (!span_is_empty(batch->text)) {
            /* The message is another thread's, so this one parses the line again. */
            struct span line = take_line(&batch->text);
            parser->parse(parser->context, line, parsing->room);
            return blame_line(input, text_line_ahead(input, line), GrB_INVALID_VALUE);
        }
        lines += batch->lines;
        parsing->data_lines += batch->data_lines;
        batch->first = harvest->count;
        harvest->count += batch->count;
    }
    if (parser->keep)
        CHECK(parser->keep(parser->store, harvest));
    input->line += lines;
    input->rest.at = end;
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
    memory_free(parsing.room);
    *data_lines = parsing.data_lines;
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}
