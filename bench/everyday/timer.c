/* Runs a row until its time is steady. The first run makes the operands and gives the checksum. The
 * time is the median of the later half of the others, by when plans are made and data has moved. */
#include "everyday.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft.h>

enum { LEAST_RUNS = 6, MOST_RUNS = 30, FIRST_RUN_LIMITS = 6 };

static const double enough_seconds = 0.1;
static const double slow_seconds = 1; /* once so much is spent, fewer runs will do */

struct timer_settings timer_settings;

static struct {
    bool is_wanted;
    int begun; /* runs */
    double began_at;
    double spent;
    double seconds[MOST_RUNS];
    double noted;
    double checksum;
} row;

void begin_row(const char *name)
{
    memset(&row, 0, sizeof row);
    for (char **wanted = timer_settings.names; *wanted; wanted++)
        row.is_wanted |= strcmp(*wanted, name) == 0;
    if (row.is_wanted || !*timer_settings.names)
        printf("row\t%s\n", name);
}

void note(double value)
{
    row.noted += value;
}

static double finished_at(void)
{
    if (current_result())
        OK(GrB_Matrix_wait(current_result(), GrB_MATERIALIZE));
    if (timer_settings.is_weft)
        OK(weft_synchronize());
    return seconds_now();
}

/* Each entry counts with a weight that its position gives. */
static double checksum_of(GrB_Matrix A)
{
    GrB_Index count;
    OK(GrB_Matrix_nvals(&count, A));
    GrB_Index *rows = allocate((int64_t)count + 1, sizeof *rows);
    GrB_Index *columns = allocate((int64_t)count + 1, sizeof *columns);
    double *values = allocate((int64_t)count + 1, sizeof *values);
    OK(GrB_Matrix_extractTuples_FP64(rows, columns, values, &count, A));
    long double sum = 0;
    for (GrB_Index k = 0; k < count; k++)
        sum += random_value(rows[k], columns[k]) * (values[k] + 0.5);
    free(rows);
    free(columns);
    free(values);
    return (double)sum;
}

static bool has_enough_runs(int timed)
{
    return timed == MOST_RUNS || row.spent > (timed >= LEAST_RUNS ? enough_seconds : slow_seconds);
}

static void end_run(void)
{
    double seconds = finished_at() - row.began_at;
    alarm(0);
    if (row.begun == 1)
        row.checksum = row.noted + (current_result() ? checksum_of(current_result()) : 0);
    else
        row.spent += row.seconds[row.begun - 2] = seconds;
}

/* A run that overstays ends the process, and the driver goes on from the next row. */
bool next_run(void)
{
    if (!row.is_wanted)
        return false;
    if (row.begun)
        end_run();
    int timed = row.begun - 1;
    if (timed > 1 && has_enough_runs(timed)) {
        printf("time\t%.9g\t%.17g\n", median_of(row.seconds + timed / 2, timed - timed / 2),
               row.checksum);
        reset_operands();
        return false;
    }
    prepare_run();
    alarm(timer_settings.limit_seconds * (row.begun++ ? 1 : FIRST_RUN_LIMITS));
    row.began_at = finished_at();
    return true;
}
