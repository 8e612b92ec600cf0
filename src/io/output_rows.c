/* Writing many rows: all threads format a round of slices, and then one writes them in order. */
#include "io/output.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "runtime/cpu/threads.h"

enum { ROUND_SLICES = 64, SLICE_BYTES = 1 << 18, BYTES_PER_WORK = 8 };

struct round {
    row_formatter *format;
    const void *context;
    int64_t first;
    int64_t count;
    int64_t slice_rows;
    size_t slice_bytes;
    char *bytes;
    size_t *lengths;
};

static void format_slice(const void *context, int64_t slice, int worker)
{
    (void)worker;
    const struct round *round = context;
    char *start = round->bytes + (size_t)slice * round->slice_bytes;
    char *to = start;
    int64_t first = round->first + slice * round->slice_rows;
    for (int64_t row = first; row < smaller(round->count, first + round->slice_rows); row++)
        to = round->format(to, round->context, row);
    round->lengths[slice] = (size_t)(to - start);
}

GrB_Info output_rows(weft_output *output, int64_t count, size_t most_bytes, row_formatter *format,
                     const void *context)
{
    size_t lengths[ROUND_SLICES];
    struct round round = {.format = format, .context = context, .count = count, .lengths = lengths};
    round.slice_rows = divide_up(SLICE_BYTES, larger(1, (int64_t)most_bytes));
    round.slice_bytes = (size_t)round.slice_rows * most_bytes;
    int64_t slices = smaller(ROUND_SLICES, divide_up(count, round.slice_rows));
    int threads = threads_for((int64_t)bytes_for(count, most_bytes) / BYTES_PER_WORK);
    round.bytes = memory_new(bytes_for(slices, round.slice_bytes));
    GrB_Info info = round.bytes ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
    for (; round.first < count && info == GrB_SUCCESS; round.first += slices * round.slice_rows) {
        run_tasks(format_slice, &round, slices, threads);
        for (int64_t k = 0; k < slices && info == GrB_SUCCESS; k++)
            info = output_write(output, round.bytes + (size_t)k * round.slice_bytes, lengths[k]);
    }
    memory_free(round.bytes);
    return info;
}
