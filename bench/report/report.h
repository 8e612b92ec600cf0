/* The results as a table, as JSON and as a chart. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "session.h"

#include <stdio.h>

/* figures.c: what all three derive from the measurements. A figure that cannot be had is NAN. */

struct goal_kind {
    const char *name;
    const char *unit;
    bool at_most;
};

extern const struct goal_kind goal_kinds[];

/* The contender's time over Weft's. A result that differs has none. */
double ratio_of(const struct outcome *outcome, enum contender who);
double copy_share(const struct session *session, int row, enum contender who);
double goal_figure(const struct session *session, int row);
bool goal_is_met(const struct row *row, double figure);

/* Only if every row that counts has a ratio. */
double cpu_mean(const struct session *session, enum contender who);

const char *check_name(const struct outcome *outcome, enum contender who);

/* Those that the options ask for, with the rows that are finished. */
bool write_files(const struct session *session);

/* table.c */
void print_heading(void);
void print_row(const struct session *session, int row);

/* Whether Weft ran every row that it could, and agreed with everyone. */
bool print_summary(const struct session *session);

/* json.c and chart.c */
void write_json(FILE *file, const struct session *session);
void write_chart(FILE *file, const struct session *session);

#endif
