/* Running seeded random calls on Weft and holding them to the oracle.
 *
 * WEFT_TEST_SEED=n runs only the case of that seed, and WEFT_TEST_VERBOSE=1 describes each case
 * before it runs. */
#ifndef ORACLE_CHECK_H
#define ORACLE_CHECK_H

#include "draw.h"
#include "library.h"

typedef void case_function(const struct library *weft, const struct call *call);

/* Draws cases of a subject, first the small ones and then the large, and hands each to `run`. */
void for_each_case(drawer *draw, int subject, int small_count, int large_count, case_function *run);

/* Performs the call, and checks its output, its inputs, and where and how it ran. */
void check_case(const struct library *weft, const struct call *call);
const struct model *checked_result(const struct library *weft, const struct call *call);

/* Its parts. Making and reading objects is done by the generic kernels, so that the compiler's time
 * goes to the call under test. A real GPU does it too in half the cases. */
void settle_for_staging(const struct call *call);
void settle_for_call(const struct call *call);
void check_unchanged(const struct staged *staged, enum role first);
const struct model *check_output(const struct staged *staged);

/* In units of the last place. Zero for all but libm's operators. */
double tolerance_of(const struct call *call);

#endif
