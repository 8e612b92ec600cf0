/* Forms every product of sparse A and B, in equal shares whatever the rows' lengths. Here they are
 * listed for a sort; each back end's own push adds them into a dense result. Linear in the
 * products. */
#include "common/marks.h"
#include "common/multiply/products.h"

/* Over A's slots. */
GB_KERNEL(count_products, struct push_arguments)
{
    GB_EACH(pa) {
        struct span row = find_row(&on->b, sparse_column(&on->a, pa));
        k->starts[pa] = row.end - row.begin;
    }
}

/* Over C's slots. */
GB_KERNEL(fill_identity, struct no_arguments)
{
    GB_EACH(q)
        GB_IDENTITY(GB_AT(z, on->c.values, q));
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
