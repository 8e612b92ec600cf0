/* The sum of all of a matrix's entries: of each slice, then of each slice of those sums, and so on.
 */
#include "matrix/sums.h"
#include "common/elementwise/reduce.h"

#include "base/thresholds.h"
#include "runtime/device.h"
#include "runtime/mailbox.h"

#include <string.h>

enum {
    DEVICE_SHORTEST_SLICE = WARP * SUMS_IN_ROTATION, /* one round of loads */
    DEVICE_LONGEST_SLICE = 2048,                     /* two rounds sum 4 M entries */
    DEVICE_SUMS_WANTED = 512, /* from the first round, to keep the GPU busy and the second short */
    FIRST_PREFIX = 256,       /* terms that a CPU sums to see whether the rest can matter */
    PREFIX_GROWTH = 32,
    ISO_DOUBLING_MIN_SLOTS = 1 << 20, /* from here a full iso matrix is summed by doubling */
};

/* x + x + ... + x by doubling, which even a full iso matrix of 2^120 entries can afford. */
static struct matrix repeated_sum(struct job *job, struct matrix x, const struct monoid *add,
                                  int64_t count)
{
    struct turned_op plus = {.op = add->op};
    struct matrix sum = x;
    for (int bit = 62 - __builtin_clzll((uint64_t)count); bit >= 0; bit--) {
        sum = matrix_apply(job, &sum, plus, &sum);
        if (count >> bit & 1)
            sum = matrix_apply(job, &sum, plus, &x);
    }
    return sum;
}

int64_t terms_per_slice(enum side side, int64_t count)
{
    if (side == HOST)
        return HOST_SLICE;
    if (count <= DEVICE_LONGEST_SLICE)
        return DEVICE_LONGEST_SLICE;
    return larger(DEVICE_SHORTEST_SLICE,
                  power_of_two_above(smaller(DEVICE_LONGEST_SLICE, count / DEVICE_SUMS_WANTED)));
}

static bool is_one_slice(const struct job *job, const struct matrix *terms)
{
    return terms->slots <= terms_per_slice(job->side, terms->slots);
}

_Static_assert((int)MOST_QUEUES <= (int)MOST_MAILBOXES, "a kernel keeps a count for each");

struct posting {
    struct job *job;
    const struct summing *summing;
};

/* The sum comes first in the mailbox, and then whether there is one. */
static GrB_Info launch_posting(struct mailbox *mailbox, const void *context)
{
    const struct posting *posting = context;
    const struct summing *summing = posting->summing;
    struct reduce_arguments *k = summing->k;
    k->posted = &mailbox->is_full;
    k->mailbox = mailbox->number;
    k->total =
        (struct slice_sums){mailbox->bytes, mailbox->bytes + summing->kernel->add->op->z->size};
    if (summing->count <= summing->kernel->slice_length)
        k->sums = k->total;
    launch(posting->job, summing->step, summing->kernel, summing->count, summing->arguments,
           summing->bytes);
    return posting->job->status;
}

static struct matrix total_by_mail(struct job *job, const struct summing *summing)
{
    const struct type *type = summing->kernel->add->op->z;
    struct buffer *letter = host_buffer(job, (int64_t)type->size + 1, 1);
    uint8_t *bytes = job_read_at_home(job, letter);
    if (summing->kernel->a)
        matrix_view(job, summing->kernel->a); /* a copy may need the mailbox too */
    if (!job_ok(job) || !job_check(job, device_receive(bytes, letter->bytes, launch_posting,
                                                       &(struct posting){job, summing})))
        return matrix_of_list(type, NULL, 0);
    job->report.bytes_copied += type->size;
    return matrix_of_list(type, letter, bytes[type->size]);
}

struct matrix launch_summing(struct job *job, struct summing *summing)
{
    struct kernel *kernel = summing->kernel;
    const struct type *type = kernel->add->op->z;
    if (!kernel->slice_length)
        kernel->slice_length = terms_per_slice(job->side, summing->count);
    int64_t slices = divide_up(summing->count, kernel->slice_length);
    bool posts = summing->is_for_host && job->side == DEVICE && slices <= DEVICE_LONGEST_SLICE &&
                 type->size < MAILBOX_BYTES;
    struct matrix sums = matrix_shape(type, 1, slices);
    if (!posts || slices > 1)
        sums = matrix_new_dense(job, sums, BITMAP);
    *summing->k = (struct reduce_arguments){
        .sums = {job_write(job, sums.values), job_write(job, sums.present)}};
    if (posts)
        return total_by_mail(job, summing);
    launch(job, summing->step, kernel, summing->count, summing->arguments, summing->bytes);
    return sums;
}

static struct matrix sum_in_slices(struct job *job, struct kernel kernel, bool is_for_host)
{
    struct reduce_arguments k;
    return launch_summing(job, &(struct summing){&reduce_slices, &kernel, kernel.a->slots, &k,
                                                 sizeof k, &k, is_for_host});
}

static struct matrix sums_of_slices(struct job *job, const struct matrix *terms,
                                    const struct monoid *add, bool is_for_host)
{
    return sum_in_slices(job, (struct kernel){.a = terms, .add = add}, is_for_host);
}

struct matrix matrix_sum_slices(struct job *job, const struct matrix *terms,
                                const struct monoid *add, int64_t slice_length)
{
    return sum_in_slices(job, (struct kernel){.a = terms, .add = add, .slice_length = slice_length},
                         false);
}

/* For an A of more than a slice: at most a slice of terms that have the same sum. */
static struct matrix fewer_terms(struct job *job, const struct matrix *a, const struct monoid *add,
                                 bool is_for_host)
{
    if (a->iso && a->format == FULL && a->slots > ISO_DOUBLING_MIN_SLOTS) {
        struct matrix sum = matrix_iso_value(a);
        sum = repeated_sum(job, matrix_cast(job, &sum, add->op->z), add, a->width);
        return repeated_sum(job, sum, add, a->height);
    }
    struct matrix terms = matrix_values_only(a);
    while (!is_one_slice(job, &terms))
        terms = sums_of_slices(job, &terms, add, is_for_host);
    return terms;
}

struct matrix matrix_reduce(struct job *job, const struct matrix *a, const struct monoid *add)
{
    size_t scope = job_enter(job);
    if (a->slots == 0) {
        struct matrix none = matrix_empty(job, matrix_shape(add->op->z, 1, 1));
        return matrix_leave(job, scope, matrix_as(job, &none, BITMAP));
    }
    struct matrix terms =
        is_one_slice(job, a) ? matrix_values_only(a) : fewer_terms(job, a, add, false);
    return matrix_leave(job, scope, sums_of_slices(job, &terms, add, false));
}

/* Whether the list is a sum that has come by mail, or is as good as one. */
static bool is_total_at_home(const struct matrix *terms, const struct monoid *add)
{
    return terms->slots <= 1 && terms->format == FULL && terms->type == add->op->z &&
           (!terms->values || terms->values->copies[HOST]);
}

static bool sum_all_into(struct job *job, void *sum, const struct matrix *a,
                         const struct monoid *add)
{
    struct matrix terms =
        is_one_slice(job, a) ? matrix_values_only(a) : fewer_terms(job, a, add, true);
    uint8_t exists = false;
    if (job->side == HOST) {
        struct kernel kernel = {.a = &terms, .add = add, .slice_length = terms.slots};
        LAUNCH(job, reduce_slices, &kernel, terms.slots,
               ((struct reduce_arguments){.sums = {sum, &exists}}));
        return exists && job_ok(job);
    }
    if (!is_total_at_home(&terms, add))
        terms = sums_of_slices(job, &terms, add, true);
    exists = terms.slots > 0;
    if (terms.present)
        job_fetch(job, &exists, terms.present, 0, 1);
    job_fetch(job, sum, terms.values, 0, add->op->z->size);
    return exists && job_ok(job);
}

/* Whether ever longer prefixes of the terms reach a sum that no other can change. */
static bool settles_early(struct job *job, void *sum, const struct matrix *a,
                          const struct monoid *add)
{
    struct matrix terms = matrix_values_only(a);
    for (int64_t count = FIRST_PREFIX; count <= a->slots / PREFIX_GROWTH; count *= PREFIX_GROWTH) {
        terms = matrix_of_slots(terms.type, terms.values, terms.iso, terms.present, 1, count);
        if (sum_all_into(job, sum, &terms, add) &&
            (!add->terminal || memcmp(sum, add->terminal, add->op->z->size) == 0))
            return true;
    }
    return false;
}

bool matrix_sum_into(struct job *job, void *sum, const struct matrix *a, const struct monoid *add)
{
    bool may_settle = job->side == HOST && !a->iso && (add->terminal || add->sum == SUM_BY_STORE);
    if (may_settle && settles_early(job, sum, a, add))
        return true;
    return a->slots > 0 && sum_all_into(job, sum, a, add);
}
