/* Between another library's CSR arrays and the engine's matrix. Each step is one pass. */
#include "common/blas/guest.h"

#include "common/kernel.h"

#include "common/blas/numbers.h"

GB_INLINE int64_t offset_at(const struct guest_csr &csr, int64_t i)
{
    return signed_at(csr.offsets, csr.wide_offsets, i) - csr.base;
}

GB_INLINE int64_t column_at(const struct guest_csr &csr, int64_t p)
{
    return signed_at(csr.indices, csr.wide_indices, p) - csr.base;
}

GB_INLINE void put_signed(void *indices, bool wide, int64_t p, int64_t index)
{
    if (wide)
        ((int64_t *)indices)[p] = index;
    else
        ((int32_t *)indices)[p] = (int32_t)index;
}

GB_INLINE void note_fault(const struct guest_arguments *k, bool is_faulty)
{
    if (is_faulty)
        k->findings[FOUND_FAULT] = 1;
}

/* Over C's rows and one more. Offsets must rise from the first entry to the last. */
GB_KERNEL(import_offsets, struct guest_arguments)
{
    GB_EACH(i) {
        int64_t start = on->c.starts[i] = offset_at(k->csr, i);
        note_fault(k, i == 0 ? start != 0 : start < offset_at(k->csr, i - 1));
        note_fault(k, i == k->csr.rows && start != k->csr.entries);
    }
}

/* Over C's slots. */
GB_KERNEL(import_indices, struct guest_arguments)
{
    prefetch_range(k->csr.indices, k->csr.wide_indices ? 8 : 4, slice.first, slice.end);
    GB_EACH(p) {
        int64_t j = column_at(k->csr, p);
        note_fault(k, !is_below(j, k->csr.columns));
        set_column(&on->c, p, j);
    }
}

/* Over A's slots: each row's columns must rise. With a B, it also counts the products of A B. */
GB_KERNEL(survey_guest, struct guest_arguments)
{
    struct walk walk = {0};
    int64_t products = 0;
    GB_EACH(p) {
        int64_t j = walk_to(&on->a, &walk, p);
        note_fault(k, p > 0 && p > walk.begin && j <= sparse_column(&on->a, p - 1));
        if (j < on->b.row_count)
            products += on->b.starts[j + 1] - on->b.starts[j];
    }
    products = lanes_total(products);
    if (GB_LANE == 0 && products)
        atomic_increase(k->findings + FOUND_PRODUCTS, products);
}

/* Over the more of A's offsets and its slots: the arrays must still be what A was made of. */
GB_KERNEL(compare_guest, struct guest_arguments)
{
    size_t size = size_of_number(k->traits);
    GB_EACH(p) {
        note_fault(k, p <= k->csr.rows && offset_at(k->csr, p) != on->a.starts[p]);
        if (p < k->csr.entries)
            note_fault(k,
                       column_at(k->csr, p) != sparse_column(&on->a, p) ||
                           load_word(k->csr.values, size, p) != load_word(on->a.values, size, p));
    }
}

/* Over the same: the arrays take A's pattern, and alpha times its values plus beta times theirs. */
GB_KERNEL(export_guest, struct guest_arguments)
{
    const struct guest_csr &csr = k->csr;
    prefetch_columns(&on->a, slice.first, least_of(slice.end, csr.entries));
    prefetch_values(&on->a, slice.first, least_of(slice.end, csr.entries));
    GB_EACH(p) {
        if (p <= csr.rows)
            put_signed(csr.offsets, csr.wide_offsets, p, on->a.starts[p] + csr.base);
        if (p >= csr.entries)
            continue;
        put_signed(csr.indices, csr.wide_indices, p, sparse_column(&on->a, p) + csr.base);
        double value = k->alpha * load_part(k->traits, on->a.values, p);
        if (k->beta != 0)
            value += k->beta * load_part(k->traits, csr.values, p);
        store_part(k->traits, csr.values, p, value);
    }
}
