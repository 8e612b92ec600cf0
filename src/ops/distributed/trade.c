/* A matrix travels in the format that it has: first its shape, and then each of its arrays. */
#include "ops/distributed/trade.h"

#include "ops/parts.h"

enum { EVERY_RANK = -1 };

static struct matrix part_in(struct job *job, const struct matrix *a, struct region region)
{
    if (region_area(&region) == 0 || a->slots == 0 || !job_ok(job))
        return matrix_empty(job, *a);
    size_t scope = job_enter(job);
    struct matrix part = matrix_extract(job, a, &region);
    return matrix_leave(job, scope, matrix_spread(job, &part, &region));
}

struct matrix matrix_rows_between(struct job *job, const struct matrix *a, int64_t first,
                                  int64_t end)
{
    return part_in(
        job, a,
        (struct region){indices_range(first, 1, end - first, a->height), indices_all(a->width)});
}

struct matrix matrix_columns_between(struct job *job, const struct matrix *a, int64_t first,
                                     int64_t end)
{
    return part_in(
        job, a,
        (struct region){indices_all(a->height), indices_range(first, 1, end - first, a->width)});
}

/* What is in use of A's array number k, or -1 if its format has no such array. */
static int64_t bytes_of_array(const struct matrix *a, size_t k)
{
    bool is_sparse = !matrix_is_dense(a);
    const int64_t word = sizeof(int64_t);
    const int64_t bytes[LENGTH(a->buffers)] = {
        is_sparse ? (a->row_count + 1) * word : -1,
        a->format == HYPERSPARSE ? a->row_count * word : -1,
        is_sparse ? a->slots * (a->wide ? word : word / 2) : -1,
        a->format == BITMAP ? a->slots : -1,
        a->type ? (a->iso ? 1 : a->slots) * (int64_t)a->type->size : -1,
    };
    return bytes[k];
}

/* This rank's partners, and by rank what it sends them and gets from them. */
struct trade {
    int to;
    int from;
    const struct matrix *out;
    struct matrix *in;
};

static bool is_partner(int partners, int rank)
{
    return rank != team.rank && (partners == EVERY_RANK || partners == rank);
}

static void trade_shapes(struct job *job, const struct trade *trade)
{
    if (!job_ok(job) || !job_check(job, team_agree()))
        return;
    for (int rank = 0; rank < team.size; rank++) {
        if (is_partner(trade->to, rank))
            team.sends[rank] = (weft_message){(void *)&trade->out[rank], sizeof *trade->out};
        if (is_partner(trade->from, rank))
            team.receives[rank] = (weft_message){&trade->in[rank], sizeof *trade->in};
    }
    job_check(job, team_exchange());
}

/* The pointers in a shape that has come are another process's. */
static void make_room(struct job *job, struct matrix *shape, const struct type *type)
{
    shape->type = type;
    for (size_t k = 0; k < LENGTH(shape->buffers); k++) {
        int64_t bytes = bytes_of_array(shape, k);
        shape->buffers[k] = bytes < 0 ? NULL : job_new(job, bytes, 1);
    }
}

static weft_message array_of(struct job *job, const struct matrix *a, size_t k)
{
    int64_t bytes = bytes_of_array(a, k);
    return bytes <= 0 ? (weft_message){0}
                      : (weft_message){job_read_at_home(job, a->buffers[k]), (size_t)bytes};
}

static void trade_matrices(struct job *job, const struct trade *trade, const struct type *type)
{
    trade_shapes(job, trade);
    for (int rank = 0; job_ok(job) && rank < team.size; rank++) {
        if (is_partner(trade->from, rank))
            make_room(job, &trade->in[rank], type);
        /* This brings it home from the GPU, which may fail. */
        for (size_t k = 0; is_partner(trade->to, rank) && k < LENGTH(trade->out->buffers); k++)
            array_of(job, &trade->out[rank], k);
    }
    if (job_ok(job))
        job_check(job, team_agree());
    for (size_t k = 0; job_ok(job) && k < LENGTH(trade->out->buffers); k++) {
        for (int rank = 0; rank < team.size; rank++) {
            if (is_partner(trade->to, rank))
                team.sends[rank] = array_of(job, &trade->out[rank], k);
            if (is_partner(trade->from, rank))
                team.receives[rank] = array_of(job, &trade->in[rank], k);
        }
        job_check(job, team_exchange());
    }
}

struct matrix matrix_passed_on(struct job *job, const struct matrix *a, int to, int from)
{
    size_t scope = job_enter(job);
    struct matrix *out = host_array(job, team.size, sizeof *out);
    struct matrix *in = host_array(job, team.size, sizeof *in);
    if (job_ok(job))
        out[to] = in[team.rank] = *a;
    trade_matrices(job, &(struct trade){to, from, out, in}, a->type);
    return matrix_leave(job, scope,
                        job_ok(job) ? in[from] : matrix_shape(a->type, a->height, a->width));
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the count */
static struct matrix union_of(struct job *job, const struct matrix *pieces, int count,
                              const struct op *add)
{
    if (count == 1)
        return *pieces;
    size_t scope = job_enter(job);
    struct matrix first = union_of(job, pieces, count / 2, add);
    struct matrix second = union_of(job, pieces + count / 2, count - count / 2, add);
    return matrix_leave(
        job, scope, matrix_union(job, &first, &second, (struct turned_op){.op = add}, first.type));
}

struct matrix pieces_traded(struct job *job, const struct matrix *pieces, const struct op *add)
{
    size_t scope = job_enter(job);
    struct matrix own = pieces[team.rank];
    struct matrix *in = host_array(job, team.size, sizeof *in);
    trade_matrices(job, &(struct trade){EVERY_RANK, EVERY_RANK, pieces, in}, own.type);
    if (!job_ok(job))
        return matrix_shape(own.type, own.height, own.width);
    in[team.rank] = own;
    return matrix_leave(job, scope, union_of(job, in, team.size, add));
}

/* With no cuts, every rank's piece is all of A. */
static struct matrix spread_by_rows(struct job *job, const struct matrix *a, const int64_t *cuts,
                                    const struct op *add)
{
    size_t scope = job_enter(job);
    struct matrix *pieces = host_array(job, team.size, sizeof *pieces);
    if (!pieces)
        return matrix_shape(a->type, a->height, a->width);
    for (int rank = 0; rank < team.size; rank++)
        pieces[rank] = cuts ? matrix_rows_between(job, a, cuts[rank], cuts[rank + 1]) : *a;
    return matrix_leave(job, scope, pieces_traded(job, pieces, add));
}

struct matrix matrix_gathered(struct job *job, const struct matrix *a, const struct op *add)
{
    return spread_by_rows(job, a, NULL, add);
}

struct matrix matrix_dealt(struct job *job, const struct matrix *a, const int64_t *cuts)
{
    return spread_by_rows(job, a, cuts, NULL);
}
