/* New values for a product whose pattern is known: Gustavson's method, with no counting and no
 * sorting. A row of C first says where each of its columns is, and every term is added there. A
 * term that finds no place shows that the pattern has grown. */
#include "common/blas/blas.h"

#include "common/kernel.h"

#include "common/blas/numbers.h"

/* C's current row. */
struct target {
    void *values;    /* from its first */
    int64_t *places; /* by column, a slot of C */
    int64_t first;
    int64_t length;
};

GB_INLINE struct target begin_row(unsigned traits, const struct plain_rows *c, int64_t *places,
                                  int64_t i)
{
    struct target row = {c->values, places, c->starts[i], c->starts[i + 1] - c->starts[i]};
    const uint32_t *columns = c->columns;
    for (int64_t p = row.first; p < row.first + row.length; p++) {
        places[columns[p]] = p;
        store_number(traits, row.values, p, number_of(0, 0));
    }
    return row;
}

/* Adds a multiple of B's row j. False if a term has no place. */
GB_INLINE bool add_row(unsigned traits, struct target row, struct number factor,
                       struct plain_rows b, int64_t j)
{
    for (int64_t p = b.starts[j], end = b.starts[j + 1]; p < end; p++) {
        int64_t q = row.places[b.columns[p]];
        if (__builtin_expect(!is_below(q - row.first, row.length), false))
            return false;
        struct number term = times(traits, factor, load_number(traits, b.values, p));
        store_number(traits, row.values, q, plus(load_number(traits, row.values, q), term));
    }
    return true;
}

/* Over C's rows: C = A B. */
GB_KERNEL(refill_product, struct refill_arguments)
{
    unsigned traits = GB_TRAITS;
    const struct plain_rows a = k->a;
    const struct plain_rows b = k->b;
    int64_t *places = k->places + slice.worker * k->width;
    bool fits = true;
    GB_EACH(i) {
        struct target row = begin_row(traits, &k->c, places, i);
        for (int64_t p = a.starts[i], end = a.starts[i + 1]; p < end; p++)
            fits &= add_row(traits, row, load_number(traits, a.values, p), b, a.columns[p]);
    }
    if (!fits)
        raise_flag(k->faulty);
}

/* Sums row i of A M into `sums`, and lists the columns that it meets. Returns how many they are. */
GB_INLINE int64_t spread_row(unsigned traits, const struct refill_arguments *k, int64_t i,
                             void *sums, uint8_t *is_met, uint32_t *met)
{
    const struct plain_rows a = k->a;
    const struct plain_rows m = k->middle;
    int64_t count = 0;
    for (int64_t pa = a.starts[i], last = a.starts[i + 1]; pa < last; pa++) {
        struct number factor = load_number(traits, a.values, pa);
        for (int64_t p = m.starts[a.columns[pa]], end = m.starts[a.columns[pa] + 1]; p < end; p++) {
            uint32_t j = met[count] = m.columns[p];
            count += !is_met[j];
            is_met[j] = true;
            struct number term = times(traits, factor, load_number(traits, m.values, p));
            store_number(traits, sums, j, plus(load_number(traits, sums, j), term));
        }
    }
    return count;
}

/* Over C's rows: C = A M B, with only one row of A M at a time. */
GB_KERNEL(refill_triple_product, struct refill_arguments)
{
    unsigned traits = GB_TRAITS;
    const struct plain_rows b = k->b;
    int64_t *places = k->places + slice.worker * k->width;
    int64_t offset = slice.worker * k->inner_room;
    void *sums = (char *)k->sums + offset * size_of_number(traits);
    uint8_t *is_met = k->is_met + offset;
    uint32_t *met = k->met + offset;
    bool fits = true;
    GB_EACH(i) {
        struct target row = begin_row(traits, &k->c, places, i);
        for (int64_t n = 0, count = spread_row(traits, k, i, sums, is_met, met); n < count; n++) {
            uint32_t j = met[n];
            fits &= add_row(traits, row, load_number(traits, sums, j), b, j);
            store_number(traits, sums, j, number_of(0, 0));
            is_met[j] = false;
        }
    }
    if (!fits)
        raise_flag(k->faulty);
}
