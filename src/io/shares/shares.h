/* Reading by a team of ranks, each of which takes its own share of the source. */
#ifndef IO_SHARES_SHARES_H
#define IO_SHARES_SHARES_H

#include "io/entry_list.h"
#include "ops/distributed/cuts.h"
#include "ops/distributed/distributed.h"

/* A single reader fetches the file as it says. A rank reads only the pages that it touches. */
static inline GrB_Info fetch_for_readers(struct text_input *input, struct whole_file *file,
                                         enum fetching alone)
{
    return stream_fetch(&input->stream, file, input->is_shared ? FETCH_TOUCHED_PAGES : alone);
}

/* Sums a number over the ranks that have a share of the input. One reader's stays as it is. */
static inline GrB_Info sum_over_readers(const struct text_input *input, int64_t *number)
{
    return input->is_shared ? team_sum(number) : GrB_SUCCESS;
}

static inline GrB_Info is_true_of_any_reader(const struct text_input *input, bool *truth)
{
    int64_t readers = *truth;
    CHECK(sum_over_readers(input, &readers));
    *truth = readers > 0;
    return GrB_SUCCESS;
}

/* lines.c */

/* Whether each rank's lines would be one range, in the order of the ranks. */
bool can_start_anywhere(const struct text_input *input);

/* parse_records, for this rank's lines alone if the input is shared. `data_lines` counts
 * all. */
GrB_Info parse_share(struct text_input *input, const struct record_parser *parser,
                     int64_t *data_lines);

/* assemble.c */

/* How a list becomes an ordinary object. For a shared list it is given only this rank's rows. */
struct assembler {
    GrB_Info (*run)(struct object **object, struct entry_list *list, const void *context);
    const void *context;
};

/* For a graph's edges, of which `repeats` joins those at one position. */
struct assembler edge_assembler(GrB_BinaryOp repeats);

/* Makes a distributed matrix of every rank's list if they are shared, and else an ordinary one.
 * Afterwards the list may have lost its arrays. */
GrB_Info assemble_share(struct object **object, struct entry_list *list, bool is_shared,
                        struct assembler assembler);

/* Ends a collective reading, which began with team_begin. An ordinary matrix, which each rank has
 * read whole, is distributed first. After a failure *object is freed. */
GrB_Info end_sharing(struct object **object, GrB_Info own);

#endif
