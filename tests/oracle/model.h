/* The oracle's matrix, which is asked position by position as a dense one is. A small one has a
 * cell for every position. A larger one hashes positions to cells, so any size will do. */
#ifndef ORACLE_MODEL_H
#define ORACLE_MODEL_H

#include "values.h"

struct entry {
    int64_t i, j;
    struct value value;
};

struct model {
    enum type type;
    int64_t height, width;
    int64_t count;
    struct entry *entries; /* in the order they were put */
    int32_t *cells;        /* an entry's number from 1, or 0 */
    int64_t capacity;      /* of entries */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): x is declared */
#define EACH_ENTRY(x, model) \
    for (const struct entry *x = (model)->entries; (x) < (model)->entries + (model)->count; (x)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Zeroed memory that lasts until scratch_clear, which each case ends with. */
void *scratch_new(int64_t count, size_t size);
void scratch_clear(void);

struct model *model_new(enum type type, int64_t height, int64_t width);

/* Empty, with the type and shape of another and as much room. */
struct model *model_like(const struct model *model);

/* NULL where there is no entry. */
struct value *model_at(const struct model *model, int64_t i, int64_t j);

/* Sets or replaces an entry, cast to the model's type. */
void model_put(struct model *model, int64_t i, int64_t j, struct value value);

/* The transpose, or the model itself. */
const struct model *model_turned(const struct model *model, bool transpose);

/* The numbers from 0 to count - 1, grouped by a key for each. */
struct groups {
    struct model *firsts;
    int64_t *next; /* -1 ends a group */
};

struct groups groups_new(int64_t count);
void groups_add(struct groups *groups, int64_t key, int64_t number);
int64_t groups_first(const struct groups *groups, int64_t key);

#endif
