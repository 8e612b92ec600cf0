/* Sending tuples to the ranks that hold their rows. The arrays go one at a time, so the workspace
 * is two of them, and two bytes for each tuple's owner. */
#include "ops/distributed/trade.h"

#include "base/memory.h"
#include "runtime/cpu/primitives.h"
#include "runtime/cpu/threads.h"

#include <string.h>

enum { CACHE_LINE_WORDS = 16 };

struct dealing {
    const struct owned_tuples *tuples;
    const int64_t *cuts;
    uint16_t *owners;
    int64_t parts;     /* of the list, one for each thread */
    int64_t *places;   /* by part and rank: a count, then where the part's first tuple goes */
    int64_t *cursors;  /* the same, moved along */
    int64_t *leaving;  /* by rank: the tuples that go to it */
    int64_t *arriving; /* and that come from it */

    const char *from; /* one array */
    char *to;
    size_t size;
};

static int64_t index_at(const struct owned_tuples *tuples, int axis, int64_t k)
{
    return tuples->wide ? ((const int64_t *)tuples->indices[axis])[k]
                        : ((const uint32_t *)tuples->indices[axis])[k];
}

/* A regular sample must meet tuples and images alike, so all the images come after. */
static int64_t row_of_tuple(const void *context, int64_t k)
{
    const struct owned_tuples *tuples = context;
    return index_at(tuples, k >= tuples->count, k % tuples->count);
}

static int64_t part_start(const struct dealing *dealing, int64_t part)
{
    return smaller(dealing->tuples->count,
                   part * divide_up(dealing->tuples->count, dealing->parts));
}

/* It keeps each part's cursors off the others' cache lines. */
static int64_t cursor_stride(void)
{
    return team.size + CACHE_LINE_WORDS;
}

static void find_owners(const void *context, int64_t part, int worker)
{
    (void)worker;
    const struct dealing dealing = *(const struct dealing *)context;
    const struct owned_tuples tuples = *dealing.tuples;
    int64_t *counts = dealing.cursors + part * cursor_stride();
    memset(counts, 0, bytes_for(team.size, sizeof *counts));
    for (int64_t k = part_start(&dealing, part), end = part_start(&dealing, part + 1); k < end;
         k++) {
        int64_t owner = last_start_before(dealing.cuts, team.size, index_at(&tuples, 0, k));
        dealing.owners[k] = (uint16_t)owner;
        counts[owner]++;
    }
    memcpy(dealing.places + part * team.size, counts, bytes_for(team.size, sizeof *counts));
}

static void order_by_owner(const void *context, int64_t part, int worker)
{
    (void)worker;
    const struct dealing d = *(const struct dealing *)context;
    int64_t *cursors = memcpy(d.cursors + part * cursor_stride(), d.places + part * team.size,
                              bytes_for(team.size, sizeof *cursors));
    for (int64_t k = part_start(&d, part), end = part_start(&d, part + 1); k < end; k++) {
        char *to = d.to + (size_t)cursors[d.owners[k]]++ * d.size;
        const char *from = d.from + (size_t)k * d.size;
        if (d.size == sizeof(uint32_t))
            memcpy(to, from, sizeof(uint32_t));
        else if (d.size == sizeof(uint64_t))
            memcpy(to, from, sizeof(uint64_t));
        else
            memcpy(to, from, d.size);
    }
}

/* Returns how many tuples will come. */
static int64_t plan_dealing(struct job *job, struct dealing *dealing)
{
    int64_t count = dealing->tuples->count;
    dealing->parts = threads_for(count);
    dealing->owners = host_array(job, count, sizeof *dealing->owners);
    dealing->places = host_array(job, dealing->parts * team.size, sizeof(int64_t));
    dealing->cursors = host_array(job, dealing->parts * cursor_stride(), sizeof(int64_t));
    dealing->leaving = host_array(job, team.size, sizeof(int64_t));
    dealing->arriving = host_array(job, team.size, sizeof(int64_t));
    if (!job_ok(job))
        return 0;
    run_tasks(find_owners, dealing, dealing->parts, (int)dealing->parts);
    host_place_buckets(dealing->places, dealing->parts, team.size);
    if (!job_check(job, team_agree()))
        return 0;
    for (int rank = 0; rank < team.size; rank++) {
        int64_t end = rank + 1 < team.size ? dealing->places[rank + 1] : count;
        dealing->leaving[rank] = end - dealing->places[rank];
        team.sends[rank] = (weft_message){&dealing->leaving[rank], sizeof(int64_t)};
        team.receives[rank] = (weft_message){&dealing->arriving[rank], sizeof(int64_t)};
    }
    int64_t total = 0;
    job_check(job, team_exchange());
    for (int rank = 0; job_ok(job) && rank < team.size; rank++)
        total += dealing->arriving[rank];
    return total;
}

static void list_messages(weft_message *messages, char *array, const int64_t *counts, size_t size)
{
    for (int rank = 0; rank < team.size; array += messages[rank++].bytes)
        messages[rank] = (weft_message){array, bytes_for(counts[rank], size)};
}

static GrB_Info deal_array(struct dealing dealing, void **own, int64_t own_count, void **given,
                           bool takes)
{
    GrB_Info info;
    dealing.from = *given;
    dealing.to = memory_new(bytes_for(dealing.tuples->count, dealing.size));
    if (!dealing.to)
        return GrB_OUT_OF_MEMORY;
    run_tasks(order_by_owner, &dealing, dealing.parts, (int)dealing.parts);
    if (takes) {
        memory_free(*given);
        *given = NULL;
    }
    *own = memory_new(bytes_for(own_count, dealing.size));
    TRY(*own ? team_agree() : GrB_OUT_OF_MEMORY);
    list_messages(team.sends, dealing.to, dealing.leaving, dealing.size);
    list_messages(team.receives, *own, dealing.arriving, dealing.size);
    TRY(team_exchange());
done:
    memory_free(dealing.to);
    return info;
}

GrB_Info deal_tuples(struct owned_tuples *own, int64_t *cuts, struct owned_tuples *given,
                     bool mirrored, bool takes)
{
    struct job job;
    struct dealing dealing = {.tuples = given, .cuts = cuts};
    *own = (struct owned_tuples){given->type, given->height, given->width, .wide = given->wide,
                                 .axis_in_order = NO_AXIS};
    job_begin(&job, HOST);
    cut_by_entries(&job, cuts, given->height,
                   (struct row_source){given->count * (1 + mirrored), row_of_tuple, given});
    own->count = plan_dealing(&job, &dealing);
    dealing.size = given->wide ? sizeof(uint64_t) : sizeof(uint32_t);
    for (int axis = 0; axis < 2 && job_ok(&job); axis++)
        job_check(&job, deal_array(dealing, &own->indices[axis], own->count, &given->indices[axis],
                                   takes));
    dealing.size = given->type ? given->type->size : 0;
    if (job_ok(&job) && given->type)
        job_check(&job, deal_array(dealing, &own->values, own->count, &given->values, takes));
    return job_end(&job);
}
