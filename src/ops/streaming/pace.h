/* Cutting an operand's rows into pieces of about so many bytes. How much memory a piece and its
 * result need is not known beforehand, so each is sized by the last one that was measured. */
#ifndef OPS_STREAMING_PACE_H
#define OPS_STREAMING_PACE_H

#include "ops/streaming/streaming.h"

/* A row weighs one, and one more for each entry if there are starts. */
struct pace {
    const int64_t *starts;
    int64_t unit; /* a piece has a multiple of so many rows, unless it has fewer or is the last */
    int64_t budget;
    double bytes_per_weight;
};

/* It first expects each byte of the operand to take `factor` bytes. The budget is still to be set.
 */
struct pace pace_through(struct job *job, struct operand rows, double factor);

/* The first of some equal pieces, which has a row at least. */
struct range pace_next(const struct pace *pace, struct range rows);

void pace_note(struct pace *pace, struct range piece, int64_t bytes);

/* For a piece that did not fit, so that the next is half as large. False if it is a single row. */
bool pace_step_back(struct pace *pace, struct range piece);

#endif
