/* The ranks, and how they agree.
 *
 * Every exchange comes straight after an agreement, in which each rank tells all others its status.
 * Agreements all look alike, and a collective call ends with one. So a rank that fails just returns
 * to the end of its call: the others hear of it in whichever agreement they come to next, and
 * return likewise. */
#ifndef OPS_DISTRIBUTED_TEAM_H
#define OPS_DISTRIBUTED_TEAM_H

#include "base/error.h"
#include "weft/distributed.h"

enum { MOST_RANKS = 1 << 16 };

extern struct team {
    int rank;
    int size;       /* 0 if there is no team */
    int64_t number; /* no earlier team had it */

    /* By rank. */
    int64_t *shared;     /* what team_share was last given */
    weft_message *sends; /* for team_exchange, which empties both lists again */
    weft_message *receives;
} team;

GrB_Info team_join(const weft_team *given);
void team_leave(void);
GrB_Info team_check(void);

/* Around a collective call; they nest. The second gives the status that all ranks agree on. */
void team_begin(const char *name);
GrB_Info team_end(GrB_Info own);

/* The next agreement fails unless all ranks have given the same facts since the call began. */
void team_insist(int64_t fact);

/* For the checks of a collective call's arguments, which come before team_begin. After the first,
 * the second gives all ranks a refusal that only some have made. Otherwise it returns `own`. */
void team_expect_call(void);
GrB_Info team_share_refusal(GrB_Info own);

/* Each is an agreement, by a rank that has not failed. */
GrB_Info team_share(int64_t number);
GrB_Info team_sum(int64_t *number);
GrB_Info team_all_gather(const void *own, void *all, size_t bytes);
GrB_Info team_broadcast(int root, void *block, size_t bytes);

static inline GrB_Info team_agree(void)
{
    return team_share(0);
}

/* Nothing that can fail on one rank alone may come between an agreement and this. */
GrB_Info team_exchange(void);

/* An exchange in which each rank gives all others its own items of an array. */
GrB_Info team_share_slices(char *array, size_t size, const int64_t *cuts);

/* weft_agree. A failure's message is the thread's current one. */
GrB_Info team_meet(GrB_Info own);

#endif
