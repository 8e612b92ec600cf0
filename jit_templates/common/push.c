/* Forms every product of sparse A and B, in equal shares whatever the rows' lengths. Products are
 * either added into a dense result, or listed for a sort. Linear in the products. */
#include "common/push.h"

#include "common/marks.h"

/* Over A's slots. */
GB_KERNEL(count_products, struct push_arguments)
{
    GB_EACH(pa) {
        struct span row = find_row(&on->b, sparse_column(&on->a, pa));
        k->starts[pa] = row.end - row.begin;
    }
}

/* Follows rising products. It starts as all zeros. */
struct product_walk {
    struct walk of_products; /* its row is A's slot */
    struct walk of_a;
    int64_t inner; /* A's column, and B's row */
    int64_t shift; /* from a product's number to B's slot */
};

/* Returns B's slot. */
GB_INLINE int64_t walk_to_product(const struct operands *on, const struct push_arguments *k,
                                  struct product_walk *walk, int64_t item)
{
    int64_t number = k->first + item;
    if (number >= walk->of_products.end) {
        walk_starts_to(k->starts, on->a.slots, &walk->of_products, number);
        walk->inner = walk_to(&on->a, &walk->of_a, walk->of_products.k);
        walk->shift = find_row(&on->b, walk->inner).begin - walk->of_products.begin;
    }
    return number + walk->shift;
}

/* Over C's slots. */
GB_KERNEL(fill_identity, struct no_arguments)
{
    GB_EACH(q)
        GB_IDENTITY(GB_AT(z, on->c.values, q));
}

/* Over the products. C is a bitmap, cleared and filled with the identity. */
GB_KERNEL(push_scatter, struct push_arguments)
{
    struct product_walk walk = {0};
    GB_DECLARE(z, product);
    GB_EACH(item) {
        int64_t pb = walk_to_product(on, k, &walk, item);
        int64_t i = walk.of_a.i;
        int64_t j = sparse_column(&on->b, pb);
        int64_t q = i * on->c.width + j;
        if (!mask_allows(on, i, j) || (GB_SUM == SUM_BY_STORE && read_flag(&on->c.present[q])))
            continue;
        GB_PRODUCT(product, walk.of_products.k, pb, i, walk.inner, j);
        if (on->alone) {
            GB_ACCUMULATE(GB_AT(z, on->c.values, q), on->c.present[q], product);
        } else {
            GB_ATOMIC_ADD(on->c.values, q, product);
            raise_flag(&on->c.present[q]);
        }
    }
}

/* Over the products. */
GB_KERNEL(mark_products, struct push_arguments)
{
    struct product_walk walk = {0};
    GB_EACH_WORD(word) {
        uint32_t bits = 0;
        GB_EACH_BIT(item, word) {
            int64_t j = sparse_column(&on->b, walk_to_product(on, k, &walk, item));
            bits |= mark_if(mask_allows(on, walk.of_a.i, j), item);
        }
        put_marks(k->allowed, word, bits);
    }
}

GB_INLINE void list_product(const struct operands *on, const struct push_arguments *k,
                            struct product_walk *walk, int64_t item, int64_t q)
{
    int64_t pb = walk_to_product(on, k, walk, item);
    int64_t j = sparse_column(&on->b, pb);
    GB_DECLARE(z, product);
    GB_PRODUCT(product, walk->of_products.k, pb, walk->of_a.i, walk->inner, j);
    GB_STORE(on->c.values, q, product);
    k->columns[q] = j;
    if (k->rows)
        k->rows[q] = walk->of_a.i;
}

/* Over the products: lists those that mark_products allowed, or with no mask all. */
GB_KERNEL(expand_products, struct push_arguments)
{
    struct product_walk walk = {0};
    if (on->masked) {
        GB_EACH_MARKED(item, q, k->allowed)
            list_product(on, k, &walk, item, q);
    } else {
        GB_EACH(item)
            list_product(on, k, &walk, item, item);
    }
}
