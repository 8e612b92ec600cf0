#include "ops/streaming/pace.h"

#include <math.h>

static double weight_of(const struct pace *pace, struct range rows)
{
    const int64_t *starts = pace->starts;
    return (double)(rows.count +
                    (starts ? starts[rows.first + rows.count] - starts[rows.first] : 0));
}

struct pace pace_through(struct job *job, struct operand rows, double factor)
{
    const struct matrix *a = &rows.object->stored;
    bool has_starts = a->format == SPARSE && operand_is_stored_by_rows(rows);
    struct pace pace = {has_starts ? job_read_at_home(job, a->starts) : NULL, .unit = 1};
    pace.bytes_per_weight = factor * (double)(1 + matrix_bytes(a)) /
                            fmax(1, weight_of(&pace, all_of(operand_height(rows))));
    return pace;
}

struct range pace_next(const struct pace *pace, struct range rows)
{
    double whole = weight_of(pace, rows);
    double most = ceil(whole / ceil(whole * pace->bytes_per_weight / (double)pace->budget));
    struct range piece = {rows.first, 1};
    for (int64_t longest = rows.count; piece.count < longest;) {
        struct range middle = {rows.first, longest - (longest - piece.count) / 2};
        if (weight_of(pace, middle) <= most)
            piece = middle;
        else
            longest = middle.count - 1;
    }
    if (piece.count > pace->unit && piece.count < rows.count)
        piece.count -= piece.count % pace->unit;
    return piece;
}

/* Pieces grow to twice the size at most, since the rows ahead may be unlike these. */
void pace_note(struct pace *pace, struct range piece, int64_t bytes)
{
    double weight = weight_of(pace, piece);
    double doubling = fmin(pace->bytes_per_weight, (double)pace->budget / (2 * weight));
    pace->bytes_per_weight = fmax((double)bytes / weight, doubling);
}

bool pace_step_back(struct pace *pace, struct range piece)
{
    pace->budget -= pace->budget / 4;
    pace->bytes_per_weight = 2 * (double)pace->budget / weight_of(pace, piece);
    return piece.count > 1;
}
