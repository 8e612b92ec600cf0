#ifndef COMMON_STRUCTURE_ORDER_H
#define COMMON_STRUCTURE_ORDER_H

#include "common/operands.h"

enum number_kind { NUMBER_UNSIGNED, NUMBER_SIGNED, NUMBER_REAL };

/* A built-in order on A's values. NaN comes last in either direction. */
struct key_order {
    enum number_kind kind;
    bool descending;
};

/* An order lists A's slots. Each row's are sorted, and stand where the row does. */
struct order_arguments {
    const int64_t *order; /* NULL: as they are stored */
    int64_t *next;
    uint64_t *keys;
    uint64_t *rows; /* of each slot, if that is wanted */
    struct key_order by;
    int row_shift;  /* of the row within a key; 0 if it is not there */
    int64_t length; /* of the runs that are in order; or how many of each row to mark */
    uint8_t *flags;
    uint64_t *spare_keys; /* for order_rows, with a place for each slot */
    int64_t *spare;
};

struct extreme_arguments {
    int64_t *scores;  /* for each stored row, of its best value */
    int64_t *columns; /* and the first column that has it, negated */
    struct key_order by;
};

extern const struct step key_values, key_rows, count_places, merge_runs, merge_whole_runs,
    gather_in_order, flag_leaders, place_by_column;
extern const struct step order_rows; /* CPU */
extern const struct step clear_extremes, raise_scores, raise_columns, store_extremes;

#endif
