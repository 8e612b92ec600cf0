/* Making one vector of the ranks' parts. A sparse one goes from every rank to every other. A dense
 * one goes in slices, straight into their places, and a sum first sends each slice to one rank to
 * be added: a reduce-scatter and an all-gather (Rabenseifner, 2004). */
#include "ops/distributed/trade.h"

enum { PLACES_PER_SPARSE_ENTRY = 16 }; /* with fewer, lists and their merging cost more */

/* Sums the entries over the ranks. */
static bool is_dense_in_all(struct job *job, const struct matrix *v, int64_t *entries)
{
    return job_ok(job) && job_check(job, team_sum(entries)) &&
           *entries > v->width / PLACES_PER_SPARSE_ENTRY;
}

static struct matrix gathered_lists(struct job *job, const struct matrix *v, const struct op *add)
{
    struct matrix list = matrix_as_sparse(job, v);
    return matrix_gathered(job, &list, add);
}

static struct matrix plain_bitmap(struct job *job, const struct matrix *v)
{
    struct matrix bitmap = matrix_as(job, v, BITMAP);
    return matrix_expand_iso(job, &bitmap);
}

static struct matrix new_bitmap(struct job *job, const struct type *type, int64_t width)
{
    return matrix_new_dense(job, matrix_shape(type, 1, width), BITMAP);
}

/* Between plain bitmaps. Only that much leaves the GPU. */
static void copy_places(struct job *job, const struct matrix *to, int64_t to_first,
                        const struct matrix *from, int64_t from_first, int64_t count)
{
    size_t size = to->type->size;
    char *present = job_write(job, to->present);
    char *values = job_write(job, to->values);
    if (!job_ok(job))
        return;
    job_fetch(job, present + to_first, from->present, (size_t)from_first, (size_t)count);
    job_fetch(job, values + bytes_for(to_first, size), from->values, bytes_for(from_first, size),
              bytes_for(count, size));
}

/* A new bitmap of the whole width, with this rank's slice, which in `own` begins at `first`. */
static struct matrix placed_slice(struct job *job, const struct matrix *own, int64_t first,
                                  const int64_t *cuts)
{
    struct matrix v = new_bitmap(job, own->type, cuts[team.size]);
    copy_places(job, &v, cuts[team.rank], own, first, cuts[team.rank + 1] - cuts[team.rank]);
    return v;
}

/* Receives the others' slices into a plain bitmap. If it will be full, only the values travel. */
static struct matrix with_all_slices(struct job *job, struct matrix v, int64_t entries,
                                     const int64_t *cuts)
{
    bool is_full = entries == v.width;
    v.present = is_full ? NULL : job_unshared(job, v.present);
    v.values = job_unshared(job, v.values);
    char *present = job_write(job, v.present);
    char *values = job_write(job, v.values);
    if (job_ok(job) && job_check(job, team_agree()) &&
        (is_full || job_check(job, team_share_slices(present, 1, cuts))))
        job_check(job, team_share_slices(values, v.type->size, cuts));
    v.format = is_full ? FULL : BITMAP;
    v.entries = entries;
    return v;
}

struct matrix vector_joined(struct job *job, const struct matrix *v, int64_t entries,
                            const int64_t *cuts)
{
    if (!is_dense_in_all(job, v, &entries))
        return gathered_lists(job, v, NULL);
    struct matrix own = plain_bitmap(job, v);
    if (job_ok(job) && !own.values->copies[HOST])
        own = placed_slice(job, &own, cuts[team.rank], cuts);
    return with_all_slices(job, own, entries, cuts);
}

struct matrix vector_summed(struct job *job, const struct matrix *v, int64_t entries,
                            const struct op *add)
{
    if (!is_dense_in_all(job, v, &entries))
        return gathered_lists(job, v, add);
    size_t scope = job_enter(job);
    int64_t *cuts = host_array(job, team.size + 1, sizeof *cuts);
    struct matrix *slices = host_array(job, team.size, sizeof *slices);
    struct matrix own = plain_bitmap(job, v);
    if (!job_ok(job))
        return *v;
    cut_evenly(cuts, v->width);
    for (int rank = 0; rank < team.size; rank++) {
        slices[rank] = new_bitmap(job, v->type, cuts[rank + 1] - cuts[rank]);
        copy_places(job, &slices[rank], 0, &own, cuts[rank], slices[rank].width);
    }
    struct matrix sum = pieces_traded(job, slices, add);
    entries = matrix_count(job, &sum);
    if (job_ok(job))
        job_check(job, team_sum(&entries));
    sum = plain_bitmap(job, &sum);
    sum = with_all_slices(job, placed_slice(job, &sum, 0, cuts), entries, cuts);
    return matrix_leave(job, scope, sum);
}
