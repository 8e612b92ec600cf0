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

static int64_t terms_per_slice(enum side side, int64_t count)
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

struct reduce_arguments sums_of_slices_new(struct job *job, struct matrix *sums,
                                           struct kernel *kernel, int64_t count)
{
    kernel->slice_length = terms_per_slice(job->side, count);
    int64_t slices = divide_up(count, kernel->slice_length);
    *sums = matrix_new_dense(job, matrix_shape(kernel->add->op->z, 1, slices), BITMAP);
    return (struct reduce_arguments){job_write(job, sums->values), job_write(job, sums->present),
                                     NULL};
}

static struct matrix sums_of_slices(struct job *job, const struct matrix *terms,
                                    const struct monoid *add)
{
    struct matrix sums;
    struct kernel kernel = {.a = terms, .add = add};
    struct reduce_arguments k = sums_of_slices_new(job, &sums, &kernel, terms->slots);
    LAUNCH(job, reduce_slices, &kernel, terms->slots, k);
    return sums;
}

/* For an A of more than a slice: at most a slice of terms that have the same sum. */
static struct matrix fewer_terms(struct job *job, const struct matrix *a, const struct monoid *add)
{
    if (a->iso && a->format == FULL && a->slots > ISO_DOUBLING_MIN_SLOTS) {
        struct matrix sum = matrix_iso_value(a);
        sum = repeated_sum(job, matrix_cast(job, &sum, add->op->z), add, a->width);
        return repeated_sum(job, sum, add, a->height);
    }
    struct matrix terms = matrix_values_only(a);
    while (!is_one_slice(job, &terms))
        terms = sums_of_slices(job, &terms, add);
    return terms;
}

struct matrix matrix_reduce(struct job *job, const struct matrix *a, const struct monoid *add)
{
    size_t scope = job_enter(job);
    if (a->slots == 0) {
        struct matrix none = matrix_empty(job, matrix_shape(add->op->z, 1, 1));
        return matrix_leave(job, scope, matrix_as(job, &none, BITMAP));
    }
    struct matrix terms = is_one_slice(job, a) ? matrix_values_only(a) : fewer_terms(job, a, add);
    return matrix_leave(job, scope, sums_of_slices(job, &terms, add));
}

struct last_round {
    struct job *job;
    const struct kernel *kernel;
};

/* The sum comes first in the mailbox, and then whether there is one. */
static GrB_Info post_sum(struct mailbox *mailbox, const void *context)
{
    const struct last_round *round = context;
    const struct kernel *kernel = round->kernel;
    struct reduce_arguments k = {mailbox->bytes, mailbox->bytes + kernel->add->op->z->size,
                                 &mailbox->is_full};
    LAUNCH(round->job, reduce_slices, kernel, kernel->a->slots, k);
    return round->job->status;
}

static bool sum_by_mail(struct job *job, void *sum, const struct kernel *kernel)
{
    unsigned char letter[MAILBOX_BYTES];
    size_t size = kernel->add->op->z->size;
    matrix_view(job, kernel->a); /* a copy may need the mailbox too */
    if (!job_ok(job) || !job_check(job, device_receive(letter, size + 1, post_sum,
                                                       &(struct last_round){job, kernel})))
        return false;
    job->report.bytes_copied += size;
    memcpy(sum, letter, size);
    return letter[size];
}

static bool sum_all_into(struct job *job, void *sum, const struct matrix *a,
                         const struct monoid *add)
{
    struct matrix terms = is_one_slice(job, a) ? matrix_values_only(a) : fewer_terms(job, a, add);
    struct kernel kernel = {.a = &terms, .add = add, .slice_length = terms.slots};
    uint8_t exists = false;
    if (job->side == HOST) {
        LAUNCH(job, reduce_slices, &kernel, terms.slots,
               ((struct reduce_arguments){sum, &exists, NULL}));
    } else if (add->op->z->size < MAILBOX_BYTES) {
        exists = sum_by_mail(job, sum, &kernel);
    } else {
        struct matrix total = sums_of_slices(job, &terms, add);
        job_fetch(job, &exists, total.present, 0, 1);
        job_fetch(job, sum, total.values, 0, add->op->z->size);
    }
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
