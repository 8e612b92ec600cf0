/* Choosing a method for a product, from the shape of its work and the orientations at hand. */
#include "ops/multiply/methods.h"
#include "ops/parts.h"

enum {
    PUSH_COST = 3,              /* a product added by an atomic, against one in a row's own sum */
    SORT_COST = 12,             /* and one that goes through a sort */
    DOT_STEPS_PER_PRODUCT = 16, /* entries that a dot product reads while one product is stored */
    DOT_PAIR_STEPS = 4,         /* and while it finds its two rows */
    DOT_UNCHECKED_STEPS = 256,  /* per entry of the inputs, before products are counted */
    MASKED_PRODUCTS_PER_ENTRY = 8, /* of the inputs, for a product to be stored before its mask */
    HOST_SMALL_PRODUCT = 4096,     /* terms; 16 x 16 under a mask: 1.3 to 2.4 us, against 3 to 4 */
    HOST_ROW_PRODUCTS_MAX = 32768, /* one thread gathers this before others could start */
};

/* T = a * b, to be returned by rows. */
struct problem {
    struct product product;
    struct operand a;
    struct operand b;
};

static const struct matrix *stored(struct operand operand)
{
    return &operand.object->stored;
}

static struct operand turned(struct operand operand)
{
    return operand_turned(operand, true);
}

/* Whether the operand's rows need no transposing. A choice between methods that sum in different
 * orders must not depend on which transposes earlier calls have left. */
static bool is_at_hand(const struct problem *problem, struct operand operand)
{
    return monoid_minds_order(problem->product.add) ? operand_is_by_rows(operand)
                                                    : operand_is_ready(operand);
}

/* Whether an array with a place for each of `count` things is in proportion to an operand. */
static bool is_affordable(int64_t count, struct operand operand)
{
    return count / SPARSE_ROWS_PER_ENTRY <= saturating_sum(stored(operand)->slots, HOST_SLICE);
}

int64_t estimated_products(struct operand a, struct operand b)
{
    /* A hypersparse graph uses few of its indices, and the same ones for rows and columns. */
    int64_t inner = operand_width(a);
    if (stored(b)->format == HYPERSPARSE && stored(b)->height == stored(b)->width)
        inner = stored(b)->row_count;
    double products =
        (double)entries_at_most(a) * (double)entries_at_most(b) / (double)larger(1, inner);
    return products < 0x1p62 ? (int64_t)products : INT64_MAX;
}

/* An operand's rows, without its values if the multiply ignores them. */
static struct matrix rows_of(const struct problem *problem, struct operand operand, bool is_a)
{
    struct turned_op multiply = problem->product.multiply;
    struct matrix rows = operand_rows(problem->product.job, operand);
    return matrix_as_input(problem->product.job, &rows,
                           is_a ? op_type_of_a(multiply) : op_type_of_b(multiply),
                           is_a ? op_reads_a(multiply) : op_reads_b(multiply));
}

static struct matrix sparse_rows_of(const struct problem *problem, struct operand operand,
                                    bool is_a)
{
    struct matrix rows = rows_of(problem, operand, is_a);
    return matrix_as_sparse(problem->product.job, &rows);
}

/* Rows that kernels look up by index are better found by position than by search. */
static struct matrix indexed_rows_of(const struct problem *problem, struct operand operand,
                                     bool is_a, int64_t lookups)
{
    struct matrix rows = sparse_rows_of(problem, operand, is_a);
    if (rows.format == HYPERSPARSE && rows.height / 4 <= lookups)
        return matrix_as(problem->product.job, &rows, SPARSE);
    return rows;
}

static bool dots_of_sparse_rows(struct matrix *t, struct problem *problem, struct dot_review review)
{
    int64_t lookups = problem->product.mask->matrix.slots;
    struct matrix b = indexed_rows_of(problem, turned(problem->b), false, lookups);
    struct matrix a = indexed_rows_of(problem, problem->a, true, lookups);
    return dot_sparse(t, &problem->product, &a, &b, review);
}

static struct matrix by_dot_products(struct problem *problem)
{
    struct product *product = &problem->product;
    bool dense_a = matrix_is_dense(stored(problem->a));
    bool dense_b = matrix_is_dense(stored(problem->b));
    if (is_forced(WEFT_STRATEGY_DOT_MERGE) || is_forced(WEFT_STRATEGY_DOT_SEARCH) ||
        is_forced(WEFT_STRATEGY_DOT_HASH)) {
        dense_a = dense_a && stored(problem->a)->slots == INT64_MAX;
        dense_b = dense_b && stored(problem->b)->slots == INT64_MAX;
    }
    int64_t lookups = product->mask->matrix.slots;
    if (dense_b) {
        struct matrix a = indexed_rows_of(problem, problem->a, true, lookups);
        bool by_column = operand_is_ready(turned(problem->b));
        struct matrix b = rows_of(problem, operand_turned(problem->b, by_column), false);
        return dot_with_dense(product, &a, &b, !by_column, false);
    }
    if (!dense_a) {
        struct matrix t;
        dots_of_sparse_rows(&t, problem, (struct dot_review){0});
        return t;
    }
    struct matrix b = indexed_rows_of(problem, turned(problem->b), false, lookups);
    bool by_column = !operand_is_ready(problem->a);
    struct matrix a = rows_of(problem, operand_turned(problem->a, by_column), true);
    struct product flipped = product_flipped(product);
    product->mask_applied = true;
    return dot_with_dense(&flipped, &b, &a, by_column, true);
}

/* T' = b' * a' with a made dense: each entry of T gathers its own terms. */
static struct matrix by_pulling(struct problem *problem)
{
    struct job *job = problem->product.job;
    struct product flipped = product_flipped(&problem->product);
    struct matrix b = rows_of(problem, turned(problem->b), false);
    struct matrix a = rows_of(problem, problem->a, true);
    a = matrix_as_dense(job, &a);
    if (a.height == 1 && !is_forced(WEFT_STRATEGY_SPARSE_DENSE)) {
        struct matrix t = pull_vector(&flipped, &b, &a);
        problem->product.mask_applied = flipped.mask_applied;
        return t;
    }
    a = matrix_transpose(job, &a);
    b = matrix_as_sparse(job, &b);
    struct matrix t = sparse_times_dense(&flipped, &b, &a);
    return matrix_transpose(job, &t);
}

static struct matrix by_dense_rows(struct problem *problem)
{
    struct matrix a = sparse_rows_of(problem, problem->a, true);
    struct matrix b = rows_of(problem, problem->b, false);
    b = matrix_as_dense(problem->product.job, &b);
    return sparse_times_dense(&problem->product, &a, &b);
}

static struct matrix by_pushing(struct problem *problem, const struct expansion *expansion)
{
    struct product *product = &problem->product;
    const struct matrix *a = &expansion->a;
    int64_t area = saturating_product(a->height, expansion->b.width);
    struct matrix c;
    if (expansion->products == 0)
        return matrix_empty(product->job,
                            matrix_shape(product_type(product), a->height, expansion->b.width));
    bool dense = area / SCATTER_AREA_PER_PRODUCT <= expansion->products;
    if (is_forced(WEFT_STRATEGY_PUSH))
        dense = dense || area <= INT32_MAX / 16;
    else if (settings.strategy == WEFT_STRATEGY_SORT)
        return push_by_sort(product, expansion);
    if (dense && can_scatter(product))
        return push_by_scatter(product, expansion);
    if (product->job->side == HOST && !product->mask &&
        expansion->products <= HOST_ROW_PRODUCTS_MAX &&
        multiply_by_rows(&c, product, a, &expansion->b))
        return c;
    return push_by_sort(product, expansion);
}

static struct expansion expand(const struct problem *problem)
{
    struct matrix a = sparse_rows_of(problem, problem->a, true);
    struct matrix b = indexed_rows_of(problem, problem->b, false, a.slots);
    return expansion_of(&problem->product, &a, &b);
}

static struct matrix by_pushing_all(struct problem *problem)
{
    struct expansion expansion = expand(problem);
    return by_pushing(problem, &expansion);
}

static struct matrix by_rows_of(struct product *product, const struct matrix *a,
                                const struct matrix *b)
{
    struct matrix c;
    if (multiply_by_rows(&c, product, a, b))
        return c;
    struct expansion expansion = expansion_of(product, a, b);
    return push_by_sort(product, &expansion);
}

static struct matrix by_rows(struct problem *problem)
{
    struct matrix a = sparse_rows_of(problem, problem->a, true);
    struct matrix b = indexed_rows_of(problem, problem->b, false, a.slots);
    return by_rows_of(&problem->product, &a, &b);
}

static bool can_pull(const struct problem *problem)
{
    int64_t area = saturating_product(operand_height(problem->a), operand_width(problem->a));
    return matrix_is_dense(stored(problem->a)) || is_affordable(area, problem->b) ||
           is_affordable(area, problem->a);
}

/* A pull reads the rows that the mask allows, and of those only the start if sums stop early. */
static int64_t pull_work(const struct problem *problem, int64_t push_work)
{
    const struct product *product = &problem->product;
    int64_t height = operand_height(problem->a);
    int64_t rows = smaller(operand_width(problem->b), stored(problem->b)->slots);
    /* Several rows go at once, in a vector register, unless the CPU must test each for a gap. */
    bool one_by_one = product->job->side == HOST && stored(problem->a)->format != FULL;
    double entries =
        (double)stored(problem->b)->slots * (double)divide_up(height, one_by_one ? 1 : 4);
    if (height == 1 && product->mask && push_work > rows) {
        const struct matrix *mask = &product->mask->matrix;
        double share = (double)matrix_count(product->job, mask) / (double)mask->width;
        entries *= product->mask->complemented ? 1 - share : share;
    }
    if (height == 1 && monoid_stops_early(product->add))
        entries /= EARLY_EXIT_GAIN;
    return entries < 0x1p61 ? (int64_t)entries + rows : INT64_MAX;
}

static bool pushes_in_one_block(struct matrix *t, struct problem *problem, int64_t entries,
                                int64_t products)
{
    if (operand_height(problem->a) > 1 || operand_width(problem->b) > INT32_MAX ||
        !may_fit_one_block(&problem->product, entries, products))
        return false;
    struct matrix a = sparse_rows_of(problem, problem->a, true);
    struct matrix b = sparse_rows_of(problem, problem->b, false);
    return push_in_one_block(t, &problem->product, &a, &b);
}

/* For several searches at once: a dot product for each position that the mask allows, if those read
 * less than `most_work`. In a skewed graph they often do, since the long rows are found early. */
static bool pulls_allowed_positions(struct matrix *t, struct problem *problem, int64_t most_work)
{
    struct job *job = problem->product.job;
    const struct mask *mask = problem->product.mask;
    if (!mask || mask->matrix.height == 1 || matrix_area(&mask->matrix) >= most_work)
        return false;
    struct matrix all = matrix_everywhere(mask->matrix.height, mask->matrix.width);
    struct mask allowed = {matrix_masked(job, &all, mask), false};
    struct matrix b = indexed_rows_of(problem, turned(problem->b), false, allowed.matrix.slots);
    struct product flipped = product_flipped(&problem->product);
    if (expansion_of(&flipped, &allowed.matrix, &b).products >= most_work)
        return false;
    struct matrix a = rows_of(problem, problem->a, true);
    a = matrix_as_dense(job, &a);
    flipped.mask = &allowed;
    *t = dot_with_dense(&flipped, &b, &a, false, true);
    problem->product.mask_applied = true;
    return true;
}

/* For an `a` that is dense or has few rows, and a sparse b: pushes the rows of b that a selects, or
 * pulls from all of b's columns. The better way is taken once its transpose has been earned. */
static struct matrix by_pushing_or_pulling(struct problem *problem)
{
    struct job *job = problem->product.job;
    const struct matrix *a = stored(problem->a);
    bool push_ready = operand_is_ready(problem->b);
    bool pull_ready = operand_is_ready(turned(problem->b));
    if (!can_pull(problem))
        return by_pushing_all(problem);
    /* The way may change from call to call, but the bits must not. The CPU's two ways can sum in
     * one order. The GPU's cannot, so it pulls whatever is full, as in a sum of columns. */
    bool minds_order = monoid_minds_order(problem->product.add);
    bool only_pulls = a->format == FULL && operand_is_by_rows(turned(problem->b));
    problem->product.keeps_rows_whole = minds_order && !only_pulls;
    if (a->format == FULL && (pull_ready || !is_affordable(a->slots, problem->b) ||
                              (minds_order && job->side == DEVICE)))
        return by_pulling(problem);

    int64_t entries = matrix_count(job, a);
    double fill = (double)entries / (double)operand_width(problem->a);
    int64_t products = (int64_t)(fill * (double)stored(problem->b)->slots);
    struct matrix t;
    if (push_ready && pushes_in_one_block(&t, problem, entries, products))
        return t;
    struct expansion expansion = {0};
    /* A few entries may select the longest rows, so theirs are counted. */
    if (push_ready && entries < matrix_area(a) / 4) {
        expansion = expand(problem);
        products = expansion.products;
    }
    int64_t push =
        saturating_product(products, can_scatter(&problem->product) ? PUSH_COST : SORT_COST);
    int64_t pull = pull_work(problem, push);
    if (pull_ready && pulls_allowed_positions(&t, problem, smaller(push, pull)))
        return t;
    bool pulls = pull < push;
    if (pulls && !pull_ready)
        pulls = operand_deserves_transpose(turned(problem->b), push - pull);
    else if (!pulls && !push_ready)
        pulls = !operand_deserves_transpose(problem->b, pull - push);
    if (pulls)
        return by_pulling(problem);
    return expansion.starts ? by_pushing(problem, &expansion) : by_pushing_all(problem);
}

static bool can_use_dots(const struct problem *problem)
{
    const struct mask *mask = problem->product.mask;
    return mask && !mask->complemented && mask->matrix.slots < INT64_MAX;
}

/* What is known of a masked product of sparse matrices. One hub can put any estimate from mean rows
 * out by orders of magnitude, so each way's work is counted before much is spent on the other. */
struct masked_work {
    struct problem *problem;
    int64_t entries;            /* of the operands and the mask */
    struct expansion expansion; /* once the products are counted */
};

static int64_t counted_products(struct masked_work *work)
{
    if (!work->expansion.starts)
        work->expansion = expand(work->problem);
    return work->expansion.products;
}

static bool dots_are_cheaper(void *context, int64_t steps)
{
    struct masked_work *work = context;
    return steps / DOT_UNCHECKED_STEPS <= work->entries ||
           steps / DOT_STEPS_PER_PRODUCT <= counted_products(work);
}

/* Rows of the product are stored before the mask is applied. */
static bool can_afford_rows(struct masked_work *work)
{
    return counted_products(work) / MASKED_PRODUCTS_PER_ENTRY <= work->entries;
}

static struct matrix by_cheaper_way_under_mask(struct problem *problem)
{
    struct product *product = &problem->product;
    int64_t wanted = matrix_count(product->job, &product->mask->matrix);
    int64_t a_entries = entries_at_most(problem->a);
    int64_t b_entries = entries_at_most(problem->b);
    struct masked_work work = {.problem = problem, .entries = wanted + a_entries + b_entries};
    int64_t length =
        smaller(a_entries / operand_height(problem->a), b_entries / operand_width(problem->b));
    int64_t dots = saturating_product(wanted, DOT_PAIR_STEPS + length) / DOT_STEPS_PER_PRODUCT;
    bool tries_dots = dots <= estimated_products(problem->a, problem->b) ||
                      dots <= counted_products(&work) || !can_afford_rows(&work);
    struct matrix t;
    if (tries_dots &&
        dots_of_sparse_rows(&t, problem, (struct dot_review){dots_are_cheaper, &work}))
        return t;
    if (can_afford_rows(&work))
        return by_rows_of(product, &work.expansion.a, &work.expansion.b);
    return push_by_sort(product, &work.expansion);
}

/* With a dense operand, mean rows give a true count of the products. With few rows they may not,
 * but then no way costs more than a few passes over the operands. */
static bool prefers_dots(const struct problem *problem)
{
    const struct matrix *mask = &problem->product.mask->matrix;
    int64_t wanted = matrix_count(problem->product.job, mask);
    int64_t products = estimated_products(problem->a, problem->b);
    /* Each walks a row of a if b is dense, and otherwise a column of b. */
    double b_entries = (double)entries_at_most(problem->b);
    double read = (double)wanted * b_entries / (double)mask->width;
    if (matrix_is_dense(stored(problem->b)))
        read = (double)wanted * (double)entries_at_most(problem->a) / (double)mask->height;
    else if (!is_at_hand(problem, turned(problem->b)))
        read += TRANSPOSE_WORK_PER_ENTRY * b_entries;
    return wanted < matrix_area(mask) / 4 && read < (double)products;
}

static bool is_small_and_dense(const struct problem *problem)
{
    const struct mask *mask = problem->product.mask;
    int64_t terms = saturating_product(stored(problem->a)->slots, operand_width(problem->b));
    return problem->product.job->side == HOST && terms <= HOST_SMALL_PRODUCT &&
           matrix_is_dense(stored(problem->a)) && matrix_is_dense(stored(problem->b)) && mask &&
           matrix_is_dense(&mask->matrix);
}

static bool multiply_as_forced(struct matrix *t, struct problem *problem)
{
    struct matrix (*method)(struct problem *) = NULL;
    const struct matrix *b = stored(problem->b);
    bool enumerable = stored(problem->a)->slots < INT64_MAX && b->slots < INT64_MAX;
    switch (settings.strategy) {
    case WEFT_STRATEGY_AUTO:
        break;
    case WEFT_STRATEGY_DOT_MERGE:
    case WEFT_STRATEGY_DOT_SEARCH:
    case WEFT_STRATEGY_DOT_HASH:
    case WEFT_STRATEGY_DOT_DENSE:
        method = can_use_dots(problem) ? by_dot_products : NULL;
        break;
    case WEFT_STRATEGY_PULL_ROWS:
    case WEFT_STRATEGY_PULL_TILES:
        method = can_pull(problem) ? by_pulling : NULL;
        break;
    case WEFT_STRATEGY_SPARSE_DENSE:
        if (is_affordable(matrix_area(b) / 64, problem->b))
            method = by_dense_rows;
        else if (can_pull(problem))
            method = by_pulling;
        break;
    case WEFT_STRATEGY_PUSH:
    case WEFT_STRATEGY_SORT:
        method = by_pushing_all;
        break;
    case WEFT_STRATEGY_ROW_HASH:
    case WEFT_STRATEGY_ROW_BITMAP:
        method = by_rows;
        break;
    }
    if (method && enumerable)
        *t = method(problem);
    return method && enumerable;
}

static struct matrix solve(struct problem *problem)
{
    struct matrix t;
    int64_t height = operand_height(problem->a);
    if (stored(problem->a)->entries == 0 || stored(problem->b)->entries == 0)
        return matrix_empty(problem->product.job, matrix_shape(product_type(&problem->product),
                                                               height, operand_width(problem->b)));
    if (multiply_as_forced(&t, problem))
        return t;
    if (is_small_and_dense(problem))
        return dot_small_operands(&problem->product, problem->a, problem->b);
    bool is_sparse = !matrix_is_dense(stored(problem->a)) && !matrix_is_dense(stored(problem->b));
    if (can_use_dots(problem) && is_sparse && height > FEW_ROWS)
        return by_cheaper_way_under_mask(problem);
    if (can_use_dots(problem) && prefers_dots(problem))
        return by_dot_products(problem);
    if (matrix_is_dense(stored(problem->b))) {
        bool gathers = height == 1 && matrix_is_dense(stored(problem->a)) &&
                       is_at_hand(problem, turned(problem->b));
        return gathers ? by_pulling(problem) : by_dense_rows(problem);
    }
    bool few_rows = height <= FEW_ROWS && stored(problem->b)->slots > HOST_ROW_PRODUCTS_MAX;
    if (height == 1 || few_rows || matrix_is_dense(stored(problem->a)))
        return by_pushing_or_pulling(problem);
    return by_rows(problem);
}

/* Casts an iso operand's value, if the operator reads it. False if it is not on the host. */
static bool load_at_home(void *value, const struct type *type, const struct matrix *a, bool read)
{
    const void *at_home = read ? a->values->copies[HOST] : NULL;
    if (at_home)
        cast_value(value, type, at_home, a->type);
    return at_home || !read;
}

/* If every product is the same value, and summing it changes nothing, the result is iso. */
static struct matrix with_iso_noticed(const struct problem *problem, const struct matrix *t)
{
    const struct product *product = &problem->product;
    const struct op *op = product->multiply.op;
    const struct matrix *x = stored(product->multiply.swap_operands ? problem->b : problem->a);
    const struct matrix *y = stored(product->multiply.swap_operands ? problem->a : problem->b);
    if (!monoid_stops_early(product->add) || !product->add->op->handle.built_in || op->positional ||
        (op->reads_x && !x->iso) || (op->reads_y && !y->iso) || t->entries == 0)
        return *t;
    GxB_FC64_t terms[3] = {0};
    if (op->handle.built_in && op->shape == SHAPE_BINARY &&
        load_at_home(&terms[0], op->x, x, op->reads_x) &&
        load_at_home(&terms[1], op->y, y, op->reads_y)) {
        ((void (*)(void *, const void *, const void *))op->function)(&terms[2], &terms[0],
                                                                     &terms[1]);
        struct matrix value = matrix_of_value(product->job, op->z, &terms[2]);
        return matrix_with_value(t, &value);
    }
    struct matrix values[] = {matrix_iso_value(x), matrix_iso_value(y)};
    if (!op->reads_y)
        values[1] = matrix_pattern(&values[1]);
    struct matrix value =
        matrix_apply(product->job, &values[0], (struct turned_op){.op = op}, &values[1]);
    return matrix_with_value(t, &value);
}

struct matrix multiply_operands(struct product *product, struct operand a, struct operand b)
{
    struct problem problem = {*product, a, b};
    struct matrix t = solve(&problem);
    product->mask_applied = problem.product.mask_applied;
    return with_iso_noticed(&problem, &t);
}
