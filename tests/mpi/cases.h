/* The oracle's random calls, with some of their matrices distributed. */
#ifndef TESTS_CASES_H
#define TESTS_CASES_H

#include "oracle/check.h"
#include "ranks.h"

/* for_each_case, for each operation that takes a distributed matrix. Products get more cases, and
 * `large` ones too. */
void for_each_supported_case(int small, int large, case_function *run);

/* Whether the call has a matrix of more than one column. */
bool can_be_distributed(const struct call *call);

/* stage, with at least one matrix distributed. A build gets only this rank's share of the tuples.
 */
struct staged stage_on_ranks(const struct library *weft, const struct call *call);
GrB_Info perform_on_ranks(const struct staged *staged);

/* Gathers the arguments, and holds them to the oracle: as they are after the call, or before it. */
void check_gathered(const struct staged *staged, bool has_run);

#endif
