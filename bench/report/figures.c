#include "report/report.h"

#include <errno.h>
#include <math.h>
#include <string.h>

const struct goal_kind goal_kinds[] = {
    [COPY_SHARE] = {"share of copy bandwidth", "%", false},
    [LATENCY] = {"latency", "us", true},
    [UPLOAD_RATE] = {"upload", "GB/s", false},
    [COMPILE_WAIT] = {"wait for kernels", "ms", true},
    [RUN_TIME] = {"time", "ms", true},
};

double ratio_of(const struct outcome *outcome, enum contender who)
{
    const struct measurement *weft = &outcome->of[WEFT];
    const struct measurement *other = &outcome->of[who];
    if (who == WEFT || weft->state != MEASURED || other->state != MEASURED ||
        other->check == DIFFERS)
        return NAN;
    return other->median / weft->median;
}

double copy_share(const struct session *session, int row, enum contender who)
{
    const struct outcome *outcome = &session->outcomes[row];
    weft_backend backend = session->rows.items[row].backend;
    bool on_device = who == CUSPARSE || (who < FIRST_PEER && backend == WEFT_BACKEND_CUDA);
    double bandwidth = session->machine.copy_bandwidth[on_device];
    if (backend == WEFT_BACKEND_AUTO || (backend == WEFT_BACKEND_CUDA && !on_device) ||
        outcome->of[who].state != MEASURED || outcome->least_bytes <= 0 || bandwidth <= 0)
        return NAN;
    return 100 * outcome->least_bytes / outcome->of[who].median / bandwidth;
}

double goal_figure(const struct session *session, int row)
{
    const struct measurement *m = &session->outcomes[row].of[WEFT];
    if (m->state != MEASURED)
        return NAN;
    switch (session->rows.items[row].goal) {
    case COPY_SHARE:
        return copy_share(session, row, WEFT);
    case LATENCY:
        return m->median * 1e6;
    case RUN_TIME:
        return m->median * 1e3;
    case UPLOAD_RATE:
        return m->first > m->median ? (double)m->uploaded_bytes / (m->first - m->median) * 1e-9
                                    : NAN;
    case COMPILE_WAIT:
        return fmax(m->cold - m->first, 0) * 1e3;
    default:
        return NAN;
    }
}

bool goal_is_met(const struct row *row, double figure)
{
    return goal_kinds[row->goal].at_most ? figure <= row->goal_value : figure >= row->goal_value;
}

double cpu_mean(const struct session *session, enum contender who)
{
    double logarithms = 0;
    int count = 0;
    for (int k = 0; k < session->rows.count; k++) {
        if (session->rows.items[k].in_mean) {
            logarithms += log(ratio_of(&session->outcomes[k], who));
            count++;
        }
    }
    return count == CPU_MEAN_ROWS ? exp(logarithms / count) : NAN;
}

/* Weft's own result stands or falls with those that were compared with it. */
const char *check_name(const struct outcome *outcome, enum contender who)
{
    static const char *const names[] = {"unchecked", "agrees", "DIFFERS"};
    enum check check = outcome->of[who].check;
    for (int other = WEFT + 1; who == WEFT && other < CONTENDERS; other++)
        if (outcome->of[other].check > check)
            check = outcome->of[other].check;
    return names[check];
}

static bool write_file(const char *path, void (*write)(FILE *, const struct session *),
                       const struct session *session)
{
    if (!path)
        return true;
    FILE *file = fopen(path, "w");
    if (!file)
        return fail("%s: %s", path, strerror(errno));
    write(file, session);
    bool failed = ferror(file);
    return (fclose(file) == 0 && !failed) || fail("%s: %s", path, strerror(errno));
}

bool write_files(const struct session *session)
{
    return write_file(session->options.json_path, write_json, session) &&
           write_file(session->options.chart_path, write_chart, session);
}
