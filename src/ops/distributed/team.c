#include "ops/distributed/team.h"

#include "base/random.h"
#include "base/sizes.h"
#include "runtime/cpu/threads.h"
#include "runtime/trace.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_BYTES = 1024 };

enum { LEAST_WINDOW_BYTES = 1 << 20 }; /* of a vector; less is not worth waking threads for */

/* What a rank says in an agreement. */
struct word {
    int64_t status;
    int64_t waited; /* agreements that it has spent in team_meet, or 0 if it is in a call */
    uint64_t step;  /* a hash of the call's name, facts and agreements so far */
    int64_t number;
};

struct team team;

static struct {
    weft_team carrier;
    struct word *words;
    uint64_t step;
    int depth;
    GrB_Info agreed; /* the outcome of the call's latest agreement */
    char agreed_message[MESSAGE_BYTES];
    bool is_broken;
    int window_half; /* the one that is written next */
} state;

static _Thread_local bool expects_call;

/* The team may outlast the library, so its memory is not from the library's allocator. */
GrB_Info team_join(const weft_team *given)
{
    if (team.size)
        return fail(GrB_INVALID_VALUE, "this process is in a team already");
    if (given->size > MOST_RANKS || given->rank < 0 || given->rank >= given->size)
        return fail(GrB_INVALID_VALUE, "the rank is %d of %d, but a team has from 1 to %d ranks",
                    given->rank, given->size, MOST_RANKS);
    size_t size = (size_t)given->size;
    team = (struct team){.rank = given->rank,
                         .size = given->size,
                         .number = team.number + 1,
                         .shared = calloc(size, sizeof *team.shared),
                         .sends = calloc(size, sizeof *team.sends),
                         .receives = calloc(size, sizeof *team.receives)};
    state.carrier = *given;
    state.is_broken = false;
    state.window_half = 0;
    state.words = calloc(size, sizeof *state.words);
    if (team.shared && team.sends && team.receives && state.words)
        return GrB_SUCCESS;
    team_leave();
    return fail(GrB_OUT_OF_MEMORY, "out of host memory");
}

void team_leave(void)
{
    free(team.shared);
    free(team.sends);
    free(team.receives);
    free(state.words);
    state.words = NULL;
    team = (struct team){.number = team.number};
}

GrB_Info team_check(void)
{
    return team.size ? GrB_SUCCESS
                     : fail(GrB_INVALID_VALUE, "there is no team; call weft_mpi_init first");
}

static GrB_Info carried(bool worked)
{
    state.is_broken = !worked;
    return worked ? GrB_SUCCESS : fail(GrB_PANIC, "the ranks can no longer reach one another");
}

static GrB_Info carry_to_all(const void *own, void *all, size_t bytes)
{
    return carried(!state.is_broken &&
                   state.carrier.all_gather(state.carrier.context, own, all, bytes));
}

static size_t bytes_to_receive(void)
{
    size_t bytes = 0;
    for (int rank = 0; rank < team.size; rank++)
        bytes += team.receives[rank].bytes;
    return bytes;
}

static void end_exchange(double started)
{
    trace_messages_end("exchange", bytes_to_receive(), started);
    memset(team.sends, 0, bytes_for(team.size, sizeof *team.sends));
    memset(team.receives, 0, bytes_for(team.size, sizeof *team.receives));
}

GrB_Info team_exchange(void)
{
    double started = trace_messages_begin();
    weft_message *own = &team.receives[team.rank];
    if (own->bytes && own->at != team.sends[team.rank].at)
        memcpy(own->at, team.sends[team.rank].at, own->bytes);
    own->bytes = team.sends[team.rank].bytes = 0;
    GrB_Info info = carried(!state.is_broken && state.carrier.exchange(state.carrier.context,
                                                                       team.sends, team.receives));
    end_exchange(started);
    return info;
}

/* Once the ranks' copies of a vector outgrow the cache, they are written past it. */
enum { UNCACHED_COPIES_BYTES = 64 << 20 };

/* Each half of the window has a lane for each rank. */
static int64_t lane_bytes(void)
{
    int64_t bytes = state.carrier.window ? (int64_t)state.carrier.window_bytes : 0;
    return bytes / 2 / team.size / CACHE_LINE_BYTES * CACHE_LINE_BYTES;
}

/* Moves a lane's worth of a slice, from `done` on, into its lane or out of it. */
static void use_lane(int rank, int64_t done, bool is_large)
{
    weft_message slice = team.receives[rank];
    int64_t bytes = smaller(lane_bytes(), (int64_t)slice.bytes - done);
    if (bytes <= 0)
        return;
    char *lane =
        (char *)state.carrier.window + (state.window_half * team.size + rank) * lane_bytes();
    char *place = (char *)slice.at + done;
    if (rank == team.rank) {
        copy_on_all_threads(lane, place, (size_t)bytes, false);
        return;
    }
    int64_t head = smaller(bytes, (int64_t)(-(uintptr_t)place % CACHE_LINE_BYTES));
    memcpy(place, lane, (size_t)head);
    if (head < bytes)
        copy_on_all_threads(place + head, lane + head, (size_t)(bytes - head), is_large);
}

/* MPI would copy each slice twice for each receiver, on one thread. The halves take turns, so a
 * rank writes to one only after a wait that follows everyone's reading of it. */
static GrB_Info pass_through_window(void)
{
    GrB_Info info = GrB_SUCCESS;
    double started = trace_messages_begin();
    bool is_large = bytes_to_receive() >= (size_t)(UNCACHED_COPIES_BYTES / team.size);
    int64_t longest = 0;
    for (int rank = 0; rank < team.size; rank++)
        longest = larger(longest, (int64_t)team.receives[rank].bytes);
    for (int64_t done = 0; done < longest && info == GrB_SUCCESS; done += lane_bytes()) {
        use_lane(team.rank, done, is_large);
        atomic_thread_fence(memory_order_seq_cst);
        info = carry_to_all(&(char){0}, state.words, 1);
        atomic_thread_fence(memory_order_seq_cst);
        for (int distance = 1; distance < team.size; distance++)
            use_lane((team.rank + distance) % team.size, done, is_large);
        state.window_half = !state.window_half;
    }
    team.receives[team.rank].bytes = 0;
    end_exchange(started);
    return info;
}

GrB_Info team_share_slices(char *array, size_t size, const int64_t *cuts)
{
    for (int rank = 0; rank < team.size; rank++)
        team.receives[rank] = (weft_message){array + bytes_for(cuts[rank], size),
                                             bytes_for(cuts[rank + 1] - cuts[rank], size)};
    if (lane_bytes() > 0 && bytes_to_receive() >= LEAST_WINDOW_BYTES)
        return pass_through_window();
    for (int rank = 0; rank < team.size; rank++)
        team.sends[rank] = team.receives[team.rank];
    return team_exchange();
}

static GrB_Info carry_from(int root, void *block, size_t bytes)
{
    team.receives[root] = (weft_message){block, bytes};
    for (int rank = 0; team.rank == root && rank < team.size; rank++)
        team.sends[rank] = team.receives[root];
    return team_exchange();
}

/* The rank that failed first, or -1. Those that have waited less may only have heard from it. */
static int find_culprit(bool *is_everyone)
{
    const struct word *words = state.words;
    int culprit = -1;
    for (int rank = 0; rank < team.size; rank++)
        if (words[rank].status && (culprit < 0 || words[rank].waited > words[culprit].waited))
            culprit = rank;
    *is_everyone = culprit >= 0;
    for (int rank = 0; *is_everyone && rank < team.size; rank++)
        *is_everyone = words[rank].status && words[rank].waited == words[culprit].waited;
    return culprit;
}

static void copy_message(char message[MESSAGE_BYTES])
{
    snprintf(message, MESSAGE_BYTES, "%.*s", MESSAGE_BYTES - 1, error_message());
}

static GrB_Info take_on_failure(int culprit, bool is_everyone)
{
    char message[MESSAGE_BYTES] = "";
    copy_message(message);
    CHECK(carry_from(culprit, message, sizeof message));
    GrB_Info info = (GrB_Info)state.words[culprit].status;
    return is_everyone ? fail(info, "%s", message)
                       : fail(info, "%s (on rank %d)", message, culprit);
}

static GrB_Info check_steps(void)
{
    const struct word *words = state.words;
    for (int rank = 1; rank < team.size; rank++)
        if (words[rank].step != words[0].step)
            return fail(GrB_INVALID_VALUE,
                        "ranks 0 and %d differ in their calls or in the arguments, but all must "
                        "make the same ones",
                        rank);
    return GrB_SUCCESS;
}

static GrB_Info agree(struct word own)
{
    bool is_everyone;
    double started = trace_messages_begin();
    CHECK(carry_to_all(&own, state.words, sizeof own));
    trace_messages_end("agreement", bytes_for(team.size - 1, sizeof own), started);
    int culprit = find_culprit(&is_everyone);
    return culprit < 0 ? check_steps() : take_on_failure(culprit, is_everyone);
}

static GrB_Info agree_in_call(GrB_Info own, int64_t number)
{
    state.agreed = agree((struct word){own, 0, ++state.step, number});
    if (state.agreed != GrB_SUCCESS)
        copy_message(state.agreed_message);
    return state.agreed;
}

void team_begin(const char *name)
{
    expects_call = false;
    if (state.depth++ > 0)
        return;
    state.agreed = GrB_SUCCESS;
    for (state.step = 0; *name; name++)
        team_insist(*name);
}

void team_insist(int64_t fact)
{
    state.step = random_at(state.step, (uint64_t)fact);
}

void team_expect_call(void)
{
    expects_call = team.size > 0;
}

OUT_OF_LINE GrB_Info team_share_refusal(GrB_Info own)
{
    bool is_owed = expects_call && own < GrB_SUCCESS;
    expects_call = false;
    return is_owed ? agree((struct word){.status = own}) : own;
}

/* Ranks that heard of a failure midway may have added to its message on their way here. */
GrB_Info team_end(GrB_Info own)
{
    state.depth--;
    return state.agreed == GrB_SUCCESS ? agree_in_call(own, 0)
                                       : fail(state.agreed, "%s", state.agreed_message);
}

GrB_Info team_share(int64_t number)
{
    CHECK(agree_in_call(GrB_SUCCESS, number));
    for (int rank = 0; rank < team.size; rank++)
        team.shared[rank] = state.words[rank].number;
    return GrB_SUCCESS;
}

/* It wraps, so that hashes can be summed too. */
GrB_Info team_sum(int64_t *number)
{
    uint64_t sum = 0;
    CHECK(team_share(*number));
    for (int rank = 0; rank < team.size; rank++)
        sum += (uint64_t)team.shared[rank];
    *number = (int64_t)sum;
    return GrB_SUCCESS;
}

GrB_Info team_all_gather(const void *own, void *all, size_t bytes)
{
    CHECK(team_agree());
    return carry_to_all(own, all, bytes);
}

GrB_Info team_broadcast(int root, void *block, size_t bytes)
{
    CHECK(team_agree());
    return carry_from(root, block, bytes);
}

static bool all_have_come(void)
{
    for (int rank = 0; rank < team.size; rank++)
        if (!state.words[rank].waited)
            return false;
    return true;
}

GrB_Info team_meet(GrB_Info own)
{
    char message[MESSAGE_BYTES] = "";
    if (own != GrB_SUCCESS)
        copy_message(message);
    for (int64_t waited = 1;; waited++) {
        error_set("%s", message);
        GrB_Info info = agree((struct word){.status = own, .waited = waited});
        if (state.is_broken || all_have_come())
            return info;
    }
}
