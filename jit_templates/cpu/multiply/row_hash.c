/* Rows of A * B whose products are spread too thinly for a bitmap: gathered in a hash table sized
 * to the row, and then sorted. */
#include "cpu/multiply/rows.h"

enum { INSERTION_RUN = 8 };

struct table {
    uint64_t *keys; /* a column plus one, or 0 */
    void *sums;
    int shift; /* 64 less the log of the places in use */
};

GB_INLINE struct table empty_table(const struct operands *on, const struct rows_arguments *k,
                                   int worker, int64_t entries)
{
    (void)on;
    int bits = bit_length(2 * entries - 1);
    struct table table = {k->words + 2 * k->capacity * worker,
                          GB_AT(z, k->sums, k->capacity * worker), 64 - bits};
    memset(table.keys, 0, sizeof *table.keys << bits);
    return table;
}

/* The place that holds a column, or else the vacant one where it belongs. */
GB_INLINE uint64_t place_of(struct table table, uint64_t column)
{
    uint64_t at = column * 0x9e3779b97f4a7c15U >> table.shift;
    while (table.keys[at] && table.keys[at] != column + 1)
        at = (at + 1) & (UINT64_MAX >> table.shift);
    return at;
}

GB_INLINE bool is_hashed(const struct rows_arguments *k, int64_t row)
{
    return k->bins[row] == BIN_HASH_LARGE || k->bins[row] == BIN_HASH_MEDIUM;
}

GB_KERNEL(row_hash_count, struct rows_arguments)
{
    struct span rows = rows_of_slice(on, k, slice);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        if (!is_hashed(k, row))
            continue;
        struct table table = empty_table(on, k, slice.worker, products_of(k, row));
        int64_t count = 0;
        for (int64_t pa = on->a.starts[row]; pa < on->a.starts[row + 1]; pa++) {
            struct span b = selected_row(on, pa, false);
            for (int64_t pb = b.begin; pb < b.end; pb++) {
                uint64_t j = (uint64_t)sparse_column(&on->b, pb);
                uint64_t *key = &table.keys[place_of(table, j)];
                count += *key == 0;
                *key = j + 1;
            }
        }
        on->c.starts[row] = count;
    }
}

GB_INLINE void merge_runs(uint64_t *to, const uint64_t *from, int64_t first, int64_t middle,
                          int64_t end)
{
    int64_t left = first;
    int64_t right = middle;
    while (left < middle && right < end) {
        bool take_right = from[right] < from[left];
        to[first++] = take_right ? from[right] : from[left];
        left += !take_right;
        right += take_right;
    }
    memcpy(to + first, from + (left < middle ? left : right), (size_t)(end - first) * sizeof *to);
}

/* A merge sort, which gains from the sorted runs that B's rows leave. Returns the sorted array. */
static uint64_t *sort_columns(uint64_t *columns, uint64_t *spare, int64_t count)
{
    for (int64_t p = 1; p < count; p++) {
        uint64_t column = columns[p];
        int64_t q = p;
        for (; q % INSERTION_RUN && columns[q - 1] > column; q--)
            columns[q] = columns[q - 1];
        columns[q] = column;
    }
    for (int64_t run = INSERTION_RUN; run < count; run *= 2) {
        for (int64_t first = 0; first < count; first += 2 * run)
            merge_runs(spare, columns, first, least_of(count, first + run),
                       least_of(count, first + 2 * run));
        uint64_t *merged = spare;
        spare = columns;
        columns = merged;
    }
    return columns;
}

GB_KERNEL(row_hash_fill, struct rows_arguments)
{
    struct span rows = rows_of_slice(on, k, slice);
    GB_DECLARE(z, product);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        if (!is_hashed(k, row))
            continue;
        struct span c = stored_row(&on->c, row);
        struct table table = empty_table(on, k, slice.worker, c.end - c.begin);
        uint64_t *columns = table.keys + k->capacity;
        int64_t count = 0;
        for (int64_t pa = on->a.starts[row]; pa < on->a.starts[row + 1]; pa++) {
            struct span b = selected_row(on, pa, true);
            for (int64_t pb = b.begin; pb < b.end; pb++) {
                int64_t j = sparse_column(&on->b, pb);
                uint64_t at = place_of(table, (uint64_t)j);
                GB_PRODUCT(product, pa, pb, row_index(&on->a, row), sparse_column(&on->a, pa), j);
                if (table.keys[at]) {
                    GB_ADD(GB_AT(z, table.sums, at), product);
                } else {
                    GB_STORE(table.sums, at, product);
                    table.keys[at] = (uint64_t)j + 1;
                    columns[count++] = (uint64_t)j;
                }
            }
        }
        columns = sort_columns(columns, columns + count, count);
        for (int64_t p = 0; p < count; p++) {
            set_column(&on->c, c.begin + p, (int64_t)columns[p]);
            GB_STORE(on->c.values, c.begin + p, GB_AT(z, table.sums, place_of(table, columns[p])));
        }
    }
}
