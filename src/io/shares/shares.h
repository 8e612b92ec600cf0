/* Reading by a team of ranks, each of which takes its own share of the source. */
#ifndef IO_SHARES_SHARES_H
#define IO_SHARES_SHARES_H

#include "io/formats.h"
#include "io/text/records.h"
#include "ops/distributed/cuts.h"
#include "ops/distributed/distributed.h"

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

/* entries.c */

struct entry_list;

GrB_Info assemble_shared(struct object **object, struct entry_list *list);

/* Gives indices to this rank's values of a Matrix Market array. */
GrB_Info index_own_values(struct entry_list *list);

/* ids.c: replaces this rank's ids with those of all ranks, and renumbers its list to suit. */
GrB_Info unite_ids(weft_ids **ids, struct entry_list *list);

/* team.c */

GrB_Info check_not_pipe(const char *path);
GrB_Info read_as_team(weft_input *result, const char *source, const weft_read_options *options);

#endif
