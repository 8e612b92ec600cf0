/* The process that runs the rows, one contender after another. */
#include "session.h"

#include "engines/graphblas.h"
#include "report/report.h"

#include <omp.h>
#include <stdio.h>
#include <unistd.h>

enum { REHEARSAL_SHRINK = 8 };

static bool pose(struct problem *problem, const struct row *row)
{
    *problem = (struct problem){row->workload, row->semiring, input_of(row->a),
                                .dense_width = row->dense_width,
                                .by_weft_function = row->by_weft_function};
    problem->b = row->b.family == NO_INPUT ? problem->a : input_of(row->b);
    problem->mask = row->mask.family == NO_INPUT ? problem->a : input_of(row->mask);
    return problem->a && problem->b && problem->mask;
}

/* In the least that CSR takes: 32-bit indices and offsets. */
static double least_bytes(const struct problem *problem, int64_t result_entries)
{
    if (is_graph_algorithm(problem->workload))
        return 0;
    const struct tuples *a = problem->a;
    double value = problem->semiring == PLUS_PAIR ? 0 : (double)value_size_of(problem->semiring);
    double entry = value + sizeof(int32_t);
    double offsets = (double)smaller(a->height, a->count) * sizeof(int32_t);
    double read = (double)a->count * entry + offsets;
    double written = (double)result_entries * entry + offsets;
    switch (problem->workload) {
    case SPMV:
    case SDDMM:
    case SPARSE_DENSE:
        return read + (double)(a->height + a->width) * (double)problem->dense_width * value;
    case APPLY:
        return 2 * (double)a->count * value;
    case REDUCE:
        return (double)a->count * value;
    case BUILD:
        return (double)a->count * (2 * sizeof(uint64_t) + value) + written;
    default:
        return read + written + (problem->b == a ? 0 : (double)problem->b->count * entry + offsets);
    }
}

static bool is_entered(struct session *session, const struct contest *contest, enum contender who)
{
    if (contest->row->targets[who] == 0 || session->options.left_out[who])
        return false;
    return who < FIRST_PEER || (can_compete(who, &contest->problem) && use_peer(session, who));
}

static bool is_confirmed(const struct outcome *outcome)
{
    for (int who = FIRST_PEER; who < CONTENDERS; who++)
        if (outcome->of[who].check == AGREES)
            return true;
    return false;
}

static void note_failure(struct measurement *m)
{
    m->state = FAILED;
    snprintf(m->message, sizeof m->message, "%s", failure());
}

static void compete(struct contest *contest, enum contender who, struct measurement *m)
{
    *m = (struct measurement){.state = RUNNING};
    alarm((unsigned)contest->options->timeout);
    if (measure(contest, who, m))
        m->state = MEASURED;
    else
        note_failure(m);
    alarm(0);
}

/* Whether the row can run here. If not, it has been skipped or has failed. */
static bool set_up(struct session *session, struct contest *contest, struct outcome *outcome)
{
    const struct row *row = contest->row;
    struct problem *problem = &contest->problem;
    if (row_needs_gpu(row) && !use_gpu(session)) {
        /* A GPU that an earlier row had is lost, not absent. */
        outcome->skipped = !session->machine.gpu[0];
        return false;
    }
    const struct tuples *a = input_as_given(row->a);
    bool by_itself = (row->workload == PRODUCT || row->workload == MASKED_DOT) &&
                     row->b.family == NO_INPUT && row->mask.family == NO_INPUT;
    if (a && by_itself && a->height != a->width) {
        outcome->skipped = true;
        return fail("the matrix is not square");
    }
    if (!a || !pose(problem, row))
        return false;
    if (row->backend == WEFT_BACKEND_CPU)
        measure_host_bandwidth(&session->machine);
    bool has_peer = false;
    for (enum contender who = WEFT + 1; who < CONTENDERS; who++) {
        bool entered = is_entered(session, contest, who);
        contest->to_be_checked |= entered && who != OVER_PLUS_TIMES;
        has_peer |= entered && who >= FIRST_PEER;
    }
    struct row small = row_shrunk(*row, REHEARSAL_SHRINK);
    return !has_peer || pose(&contest->rehearsal, &small);
}

/* A fault on the GPU spoils its context until the process ends. */
static bool gpu_is_spoilt(const struct row *row)
{
    return row_needs_gpu(row) && weft_synchronize() != GrB_SUCCESS;
}

/* False if it stopped short, for a new process to take the row up again. That one times Weft anew,
 * for its result, and goes on with the contenders that have not yet run. */
static bool run_row(struct session *session, const struct row *row, struct outcome *outcome)
{
    struct contest contest = {&session->options, .row = row};
    struct measurement *weft = &outcome->of[WEFT];
    if (weft->state == FAILED)
        return true;
    weft->state = NOT_RUN;
    if (!set_up(session, &contest, outcome)) {
        snprintf(outcome->message, sizeof outcome->message, "%s", failure());
        if (!outcome->skipped)
            note_failure(weft);
        return true;
    }
    compete(&contest, WEFT, weft);
    outcome->entries = contest.problem.a->count;
    outcome->least_bytes = least_bytes(&contest.problem, weft->seen.result_entries);
    bool sound = !gpu_is_spoilt(row);
    if (!sound && weft->state == MEASURED) {
        fail("the GPU reported a fault after the call");
        note_failure(weft);
    }
    for (enum contender who = WEFT + 1; who < CONTENDERS && sound; who++) {
        if (weft->state != MEASURED || outcome->of[who].state != NOT_RUN ||
            !is_entered(session, &contest, who) ||
            (row->targets[who] == AS_WITNESS && is_confirmed(outcome)))
            continue;
        compete(&contest, who, &outcome->of[who]);
        sound = !gpu_is_spoilt(row);
    }
    tuples_free(&contest.expected);
    return sound;
}

static bool is_still_needed(struct source source, const void *context)
{
    const struct session *session = context;
    for (int k = session->next_row; k < session->rows.count; k++) {
        const struct row *row = &session->rows.items[k];
        const struct source used[] = {row->a, row->b, row->mask};
        for (size_t u = 0; u < LENGTH(used); u++)
            if (sources_are_related(source, used[u]) &&
                (source.form == AS_GIVEN || source.form == used[u].form))
                return true;
    }
    return false;
}

bool work(struct session *session)
{
    omp_set_num_threads(session->options.threads);
    if (!weft_open(session->options.threads, session->id))
        return false;
    for (int first = session->next_row; session->next_row < session->rows.count;) {
        int k = session->next_row;
        const struct row *row = &session->rows.items[k];
        if ((row->second_process && k != first) || !run_row(session, row, &session->outcomes[k]))
            break;
        session->next_row++;
        print_row(session, k);
        /* A run that is cut short keeps its rows. The supervisor tells of errors. */
        write_files(session);
        inputs_keep_only(is_still_needed, session);
    }
    return true;
}
