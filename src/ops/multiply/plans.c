/* A plan hangs from one of A's buffers by a header: a small buffer on the host, from which the
 * parts are derived, each in the place of its number. Until the plan is made, a header with no
 * parts counts the uses. */
#include "ops/multiply/plans.h"

#include <string.h>

/* What else the plan was made of: the versions of two buffers, and how much of them is in use. */
struct header {
    int64_t starts;
    int64_t columns;
    int64_t row_count;
    int64_t slots;
};

static struct buffer *holder_of(const struct plan_kind *kind, const struct matrix *a)
{
    return kind->source == OF_PATTERN_AND_VALUES ? a->values : a->columns;
}

static struct header header_for(const struct plan_kind *kind, const struct matrix *a)
{
    if (kind->source == OF_COLUMNS)
        return (struct header){.slots = a->slots};
    return (struct header){buffer_version(a->starts), buffer_version(a->columns), a->row_count,
                           a->slots};
}

static struct buffer *hang_header(struct job *job, const struct plan_kind *kind,
                                  const struct matrix *a, const struct plan *plan, int64_t uses)
{
    struct buffer *header = host_buffer(job, 1, sizeof(struct header));
    if (!job_ok(job))
        return NULL;
    *(struct header *)header->copies[HOST] = header_for(kind, a);
    header->facts[FACT_USES] = uses;
    for (int part = 0; part < PLAN_PARTS && plan->parts[part]; part++)
        buffer_remember(header, (enum derived)part, plan->parts[part]);
    buffer_forget(holder_of(kind, a), kind->place);
    buffer_remember(holder_of(kind, a), kind->place, header);
    return header;
}

static struct buffer *recall_header(struct job *job, const struct plan_kind *kind,
                                    const struct matrix *a)
{
    struct buffer *header = job_adopt(job, buffer_recall(holder_of(kind, a), kind->place));
    struct header wanted = header_for(kind, a);
    const struct header *found = header ? header->copies[HOST] : NULL;
    return found && !memcmp(found, &wanted, sizeof wanted) ? header : NULL;
}

static void make_plan(enum side side, const struct plan_kind *kind, const struct kernel *kernel)
{
    struct job aside;
    struct plan plan = {{0}};
    job_begin(&aside, side);
    kind->make(&aside, &plan, kernel);
    hang_header(&aside, kind, kernel->a, &plan, kind->uses);
    job_end_optional(&aside);
}

bool plan_find(struct job *job, struct plan *plan, const struct plan_kind *kind,
               const struct kernel *kernel)
{
    const struct matrix *a = kernel->a;
    if (!job_ok(job) || matrix_is_editable(a))
        return false;
    struct buffer *header = recall_header(job, kind, a);
    if (!header) {
        hang_header(job, kind, a, &(struct plan){{0}}, 1);
        return false;
    }
    if (header->facts[FACT_USES] == kind->uses - 1 && kind->step &&
        !launch_is_ready(job, kind->step, kernel))
        return false;
    if (++header->facts[FACT_USES] == kind->uses) {
        make_plan(job->side, kind, kernel);
        header = recall_header(job, kind, a);
    }
    for (int part = 0; header && part < PLAN_PARTS; part++)
        plan->parts[part] = job_adopt(job, buffer_recall(header, (enum derived)part));
    return header && plan->parts[0] && (!kind->step || launch_is_ready(job, kind->step, kernel));
}
