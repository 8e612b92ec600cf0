/* Every figure of a run as one JSON object. What could not be had is null. */
#include "report/report.h"

#include <math.h>

/* Names of files need not be UTF-8, so bytes past ASCII are written as Latin-1. */
static void write_string(FILE *file, const char *text)
{
    fputc('"', file);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            fprintf(file, "\\u%04x", *c);
        else
            fputc(*c, file);
    }
    fputc('"', file);
}

/* These two follow an earlier member of the same object. */
static void add_text(FILE *file, const char *key, const char *text)
{
    fprintf(file, ", \"%s\": ", key);
    if (text[0])
        write_string(file, text);
    else
        fputs("null", file);
}

static void add_number(FILE *file, const char *key, double number)
{
    fprintf(file, ", \"%s\": ", key);
    if (isfinite(number))
        fprintf(file, "%.12g", number);
    else
        fputs("null", file);
}

static double if_positive(double number)
{
    return number > 0 ? number : NAN;
}

static void write_contender(FILE *file, const struct session *session, int row, enum contender who)
{
    const struct outcome *outcome = &session->outcomes[row];
    const struct measurement *m = &outcome->of[who];
    fprintf(file, "\n    \"%s\": {\"failed\": %s", contender_names[who],
            m->state == FAILED ? "true" : "false");
    add_text(file, "message", m->message);
    if (m->state == MEASURED) {
        add_number(file, "ms", m->median * 1e3);
        add_number(file, "fastest_ms", m->fastest * 1e3);
        add_number(file, "first_ms", m->first * 1e3);
        add_number(file, "cold_ms", if_positive(m->cold * 1e3));
        add_number(file, "samples", m->samples);
        add_number(file, "ratio", ratio_of(outcome, who));
        add_number(file, "target", if_positive(session->rows.items[row].targets[who]));
        add_number(file, "copy_percent", copy_share(session, row, who));
        add_number(file, "peak_bytes", if_positive((double)m->seen.peak_bytes));
        add_text(file, "result", check_name(outcome, who));
        add_text(file, "method", m->seen.method);
    }
    fputc('}', file);
}

static void write_row(FILE *file, const struct session *session, int k)
{
    const struct row *row = &session->rows.items[k];
    const struct outcome *outcome = &session->outcomes[k];
    char input[MESSAGE_BYTES];
    source_describe(row->a, input, sizeof input);
    fputs("\n  {\"name\": ", file);
    write_string(file, row->name);
    add_text(file, "input", input);
    add_text(file, "skipped", outcome->skipped ? outcome->message : "");
    add_number(file, "entries", if_positive((double)outcome->entries));
    add_number(file, "least_bytes", if_positive(outcome->least_bytes));
    add_number(file, "tolerance", tolerance_of(row));
    if (row->goal != NO_GOAL) {
        const struct goal_kind *kind = &goal_kinds[row->goal];
        fprintf(file, ", \"goal\": {\"name\": \"%s\"", kind->name);
        add_text(file, "unit", kind->unit);
        add_number(file, "value", goal_figure(session, k));
        add_number(file, kind->at_most ? "at_most" : "at_least", row->goal_value);
        fputc('}', file);
    }
    fputs(", \"contenders\": {", file);
    for (enum contender who = WEFT; who < CONTENDERS && !outcome->skipped; who++) {
        if (outcome->of[who].state == NOT_RUN)
            continue;
        fputs(who == WEFT ? "" : ",", file);
        write_contender(file, session, k, who);
    }
    fputs("}}", file);
}

void write_json(FILE *file, const struct session *session)
{
    const struct machine *machine = &session->machine;
    fprintf(file, "{\"threads\": %d", session->options.threads);
    add_number(file, "shrink", session->options.shrink);
    add_text(file, "strategy", strategy_names[session->options.strategy]);
    add_text(file, "gpu", machine->gpu);
    add_number(file, "host_copy_bytes_per_second", if_positive(machine->copy_bandwidth[false]));
    add_number(file, "device_copy_bytes_per_second", if_positive(machine->copy_bandwidth[true]));
    for (int peer = FIRST_PEER; peer < CONTENDERS; peer++)
        add_text(file, contender_names[peer],
                 machine->peer_states[peer] == MEASURED ? machine->peers[peer] : "");
    add_number(file, "cpu_mean_ss9", cpu_mean(session, SS9));
    add_number(file, "cpu_mean_ss10", cpu_mean(session, SS10));
    fputs(", \"rows\": [", file);
    for (int k = 0; k < session->next_row; k++) {
        fputs(k ? "," : "", file);
        write_row(file, session, k);
    }
    fputs("\n]}\n", file);
}
