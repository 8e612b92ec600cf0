/* The table on standard output: a line for each row, and one under it for each contender. */
#include "report/report.h"

#include <math.h>
#include <string.h>

void print_heading(void)
{
    printf("Times are in ms. A ratio is the contender's time over Weft's: above 1, Weft is ahead.\n"
           "  %-10s %10s %10s %8s %8s %-6s %5s %8s  %-9s %s\n",
           "", "time", "first", "ratio", "target", "", "copy%", "peak MB", "result", "method");
}

/* About three significant digits, with no exponent. */
static void print_figure(int width, double figure)
{
    if (isnan(figure))
        printf(" %*s", width, "-");
    else
        printf(" %*.*f", width, (int)fmax(0, fmin(2 - floor(log10(figure)), width - 3)), figure);
}

static const char *verdict(double figure, bool met)
{
    if (isnan(figure))
        return "";
    return met ? "met" : "MISSED";
}

static void print_contender(const struct session *session, int row, enum contender who)
{
    const struct outcome *outcome = &session->outcomes[row];
    const struct measurement *m = &outcome->of[who];
    printf("  %-10s", contender_names[who]);
    if (m->state == FAILED) {
        printf(" FAILED: %s\n", m->message);
        return;
    }
    double target = session->rows.items[row].targets[who];
    double ratio = ratio_of(outcome, who);
    print_figure(10, m->median * 1e3);
    print_figure(10, who == WEFT || who >= FIRST_PEER ? m->first * 1e3 : NAN);
    print_figure(8, ratio);
    print_figure(8, target > 0 ? target : NAN);
    printf(" %-6s", verdict(target > 0 ? ratio : NAN, ratio >= target));
    print_figure(5, copy_share(session, row, who));
    print_figure(8, m->seen.peak_bytes ? (double)m->seen.peak_bytes * 1e-6 : NAN);
    printf("  %-9s %s\n", check_name(outcome, who),
           m->check == DIFFERS ? m->message : m->seen.method);
}

static void print_goal(const struct row *row, double figure)
{
    const struct goal_kind *kind = &goal_kinds[row->goal];
    printf("%s", kind->name);
    print_figure(isnan(figure) ? 1 : 5, figure);
    printf(" %s, target at %s %g %s\n", kind->unit, kind->at_most ? "most" : "least",
           row->goal_value, verdict(figure, goal_is_met(row, figure)));
}

void print_row(const struct session *session, int row)
{
    const struct row *posed = &session->rows.items[row];
    const struct outcome *outcome = &session->outcomes[row];
    if (outcome->skipped)
        return;
    char input[MESSAGE_BYTES];
    source_describe(posed->a, input, sizeof input);
    printf("%s: %s", posed->name, input);
    if (outcome->of[WEFT].state == MEASURED)
        printf("; %lld entries in, %lld out", (long long)outcome->entries,
               (long long)outcome->of[WEFT].seen.result_entries);
    printf("\n");
    for (enum contender who = WEFT; who < CONTENDERS; who++)
        if (outcome->of[who].state != NOT_RUN)
            print_contender(session, row, who);
    if (posed->goal != NO_GOAL && outcome->of[WEFT].state == MEASURED) {
        printf("  ");
        print_goal(posed, goal_figure(session, row));
    }
    fflush(stdout);
}

static void print_machine(const struct session *session)
{
    const struct machine *machine = &session->machine;
    printf("\n%d threads", session->options.threads);
    if (machine->copy_bandwidth[false] > 0)
        printf(", copy %.1f GB/s", machine->copy_bandwidth[false] * 1e-9);
    if (machine->gpu[0])
        printf("; %s", machine->gpu);
    if (machine->copy_bandwidth[true] > 0)
        printf(", copy %.0f GB/s", machine->copy_bandwidth[true] * 1e-9);
    printf("\n");
    for (int peer = FIRST_PEER; peer < CONTENDERS; peer++)
        if (machine->peer_states[peer] != NOT_RUN)
            printf("%s: %s%s\n", contender_names[peer],
                   machine->peer_states[peer] == MEASURED ? "" : "absent: ", machine->peers[peer]);
    if (session->options.shrink)
        printf("The inputs were shrunk; the targets are meant for their full size.\n");
    if (session->options.strategy != WEFT_STRATEGY_AUTO)
        printf("Weft's strategy was forced to %s.\n", strategy_names[session->options.strategy]);
}

struct tally {
    int ran, skipped, unchecked, met, missed, wrong;
};

static void count_target(struct tally *tally, double figure, bool met)
{
    tally->met += met;
    tally->missed += !met && !isnan(figure);
}

/* Repeats whatever went amiss in a row, so that the end of the output tells it all. */
static void review_row(const struct session *session, int k, struct tally *tally)
{
    const struct row *row = &session->rows.items[k];
    const struct outcome *outcome = &session->outcomes[k];
    for (enum contender who = WEFT; who < CONTENDERS; who++) {
        const struct measurement *m = &outcome->of[who];
        double ratio = row->targets[who] > 0 ? ratio_of(outcome, who) : NAN;
        count_target(tally, ratio, ratio >= row->targets[who]);
        if (ratio < row->targets[who])
            printf("%s: %.3gx %s, target %.3g MISSED\n", row->name, ratio, contender_names[who],
                   row->targets[who]);
        if (m->state == FAILED || m->check == DIFFERS)
            printf("%s: %s %s: %s\n", row->name, contender_names[who],
                   m->state == FAILED ? "FAILED" : "DIFFERS", m->message);
        tally->wrong += m->check == DIFFERS || (m->state == FAILED && who < FIRST_PEER);
    }
    double figure = goal_figure(session, k);
    count_target(tally, figure, goal_is_met(row, figure));
    if (!isnan(figure) && !goal_is_met(row, figure)) {
        printf("%s: ", row->name);
        print_goal(row, figure);
    }
    tally->ran++;
    tally->unchecked += strcmp(check_name(outcome, WEFT), "unchecked") == 0;
}

bool print_summary(const struct session *session)
{
    struct tally tally = {0};
    const char *reason = "";
    print_machine(session);
    for (int k = 0; k < session->rows.count; k++) {
        const struct outcome *outcome = &session->outcomes[k];
        if (!outcome->skipped) {
            review_row(session, k, &tally);
            continue;
        }
        if (strcmp(reason, outcome->message) != 0)
            printf("skipped %s and its like: %s\n", session->rows.items[k].name, outcome->message);
        reason = outcome->message;
        tally.skipped++;
    }
    for (enum contender who = SS9; who <= SS10; who++) {
        double mean = cpu_mean(session, who);
        count_target(&tally, mean, mean >= CPU_MEAN_TARGET);
        if (!isnan(mean))
            printf("cpu: geometric mean %.3gx %s, target %g %s\n", mean, contender_names[who],
                   CPU_MEAN_TARGET, verdict(mean, mean >= CPU_MEAN_TARGET));
    }
    printf("Rows: %d run, %d of them unchecked, %d skipped. Targets: %d met, %d missed. "
           "Wrong or failed: %d.\n",
           tally.ran, tally.unchecked, tally.skipped, tally.met, tally.missed, tally.wrong);
    return tally.wrong == 0;
}
