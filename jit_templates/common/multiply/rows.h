#ifndef COMMON_MULTIPLY_ROWS_H
#define COMMON_MULTIPLY_ROWS_H

#include "common/operands.h"

/* The general product, a row of C at a time (Gustavson, 1978). A survey finds each row's products
 * and the span of columns that they fall in, and from those its bin. Each bin is then counted and
 * filled. On the GPU the bins are also the shapes of the launches. */
enum row_bin {
    BIN_BITMAP_HUGE_WIDE, /* the longest go first */
    BIN_BITMAP_HUGE_NARROW,
    BIN_BITMAP_LONG_WIDE,
    BIN_BITMAP_LONG_NARROW,
    BIN_BITMAP_SHORT_WIDE,
    BIN_BITMAP_SHORT_NARROW,
    BIN_HASH_LARGE,
    BIN_HASH_MEDIUM,
    BIN_ONE_WARP, /* GPU: it was found to have few entries, and is counted already */
    BIN_UNFIT,    /* too many products for a table, and too far apart for a bitmap */
    BIN_EMPTY,
    ROW_BINS
};

enum {
    ROW_WARP_ENTRIES = 256,
    ROW_HASH_MEDIUM = 512, /* products */
    ROW_HASH_LARGE = 4096,
    ROW_SHORT_PRODUCTS = 2048,
    ROW_LONG_PRODUCTS = 16384,
    ROW_NARROW_SPAN = 1 << 16, /* columns */
    ROW_WIDE_SPAN = 1 << 18,   /* a wider row takes several windows of this */
    ROW_MAX_THREADS = 1024
};

enum { MOST_HASH_PRODUCTS, MOST_BITMAP_SPAN, ROW_MAXIMA };

/* What a sample says of the rows that one warp might sum. They are doubtful if they have more
 * products than it has room for entries. */
struct row_sample {
    int64_t sure_entries;
    int64_t doubtful_entries; /* of those that fit */
    int64_t votes;            /* those that fit, less those that do not */
};

struct rows_arguments {
    /* A row goes to a bitmap if it has at most so many columns to a product. */
    int64_t cached_span;
    int64_t cached_spread; /* where its span is no more than cached_span */
    int64_t spread;
    int64_t unfit_spread; /* where it has more products than hash_products */
    int64_t hash_products;

    int64_t longest_row; /* of A; a longer one counts as empty */

    /* By stored row of A. On the CPU, `products` is then scanned. */
    int64_t *products;
    int64_t *firsts;
    int64_t *spans;
    uint32_t *bins;
    int64_t *maxima;

    /* GPU: the rows in order of bin, and what a block's shared memory has room for. */
    uint32_t *queue;
    int64_t capacity; /* CPU too: the columns of a bitmap, or the places of a table */
    int64_t shared_values;

    /* GPU: for the rows that one warp sums. */
    struct row_sample *sample;
    int64_t sample_stride;
    int64_t most_products;    /* of a row that is tried */
    int64_t *staged;          /* entries so far; there is room for `capacity` */
    uint32_t *staged_columns; /* their values are in `sums`, and a row's begin at its `firsts` */

    /* CPU: for each worker, capacity / 32 words of bits or 2 * capacity keys, and capacity sums. */
    uint64_t *words;
    void *sums;
};

extern const struct step survey_rows;
extern const struct step row_bitmap_count, row_bitmap_fill, row_hash_count, row_hash_fill; /* CPU */
extern const struct step clear_sums;                                                       /* CPU */

#endif
