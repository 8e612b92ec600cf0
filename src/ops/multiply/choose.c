/* Choosing a method for a product, from the shape of its work and the orientations at hand.
 *
 * Costs are in products of a plain SpMV. Mean row lengths only say which way to look first: one hub
 * can put such an estimate out by orders of magnitude, so the work is counted before much is spent.
 */
#include "ops/multiply/planner.h"

#include "runtime/cpu/threads.h"

enum {
    PUSH_COST = 3,  /* a product added by an atomic, against one in a row's own sum */
    SORT_COST = 12, /* and one that goes through a sort */
    SEARCHED_STEPS_PER_PRODUCT = 2, /* of a dot product by searches, while one product is pushed */
    STREAMED_STEPS_PER_PRODUCT = 4, /* and of one that streams a row past a table */
    DOT_PAIR_STEPS = 4,             /* to find a dot product's two rows */
    DOT_UNCHECKED_STEPS = 256,      /* per entry of the inputs, before products are counted */
    SCALED_PER_FACTOR = 2,          /* entries, for a look at whether an operand is a diagonal */
    HOST_SMALL_PRODUCT = 4096,      /* terms; 16 x 16 under a mask: 1.3 to 2.4 us, against 3 to 4 */
    SOME_ROWS = 512, /* H100, a search from 64 sources: 10 ms, against 312 a row at a time */
    FEW_PRODUCTS_SPREAD = 16, /* positions for each, beyond which a dense result takes longer */
};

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

/* Of one product. Few threads lose little to atomics or bins, and a pull from an operand with gaps
 * must test for them. Only one that stops early is then ahead. */
static int64_t push_cost(const struct problem *problem)
{
    const struct product *product = &problem->product;
    if (!can_scatter(product))
        return SORT_COST;
    bool pulls_quickly = stored(problem->a)->format == FULL ||
                         (operand_height(problem->a) == 1 && monoid_stops_early(product->add));
    return product->job->side == DEVICE || pulls_quickly ? PUSH_COST
                                                         : smaller(PUSH_COST, thread_limit());
}

static bool can_use_dots(const struct problem *problem)
{
    const struct mask *mask = problem->product.mask;
    return mask && !mask->complemented && mask->matrix.slots < INT64_MAX;
}

static enum method choose_rows(const struct problem *problem)
{
    return problem->declined[METHOD_ROWS] ? METHOD_SORT : METHOD_ROWS;
}

/* Where the products go: into a dense result, or else in order into a sparse one. */
static enum method choose_push(struct problem *problem)
{
    const struct product *product = &problem->product;
    const struct expansion *expansion = expanded(problem);
    int64_t area = saturating_product(expansion->a.height, expansion->b.width);
    if (expansion->products == 0)
        return METHOD_EMPTY;
    if (is_forced(WEFT_STRATEGY_SORT))
        return METHOD_SORT;
    bool is_dense = area / SCATTER_AREA_PER_PRODUCT <= expansion->products ||
                    (is_forced(WEFT_STRATEGY_PUSH) && area <= INT32_MAX / 16);
    if (product->job->side == HOST && !is_forced(WEFT_STRATEGY_PUSH) &&
        are_few_products(expansion) && area / FEW_PRODUCTS_SPREAD > expansion->products)
        return METHOD_TASK_PUSH;
    return is_dense && can_scatter(product) ? METHOD_SCATTER : METHOD_SORT;
}

static bool may_push_in_one_block(const struct problem *problem, int64_t entries, int64_t products)
{
    return !problem->declined[METHOD_BLOCK_PUSH] && operand_height(problem->a) == 1 &&
           operand_width(problem->b) <= INT32_MAX &&
           may_fit_one_block(&problem->product, entries, products);
}

static bool may_pull_allowed(const struct problem *problem)
{
    const struct mask *mask = problem->product.mask;
    return !problem->declined[METHOD_PULL_ALLOWED] && mask && mask->matrix.height > 1 &&
           matrix_area(&mask->matrix) < problem->most_work;
}

/* The way may change from call to call, but the bits must not. The CPU's two ways can sum in one
 * order. The GPU's cannot, so it pulls whatever is full, as in a sum of columns. */
static bool must_pull(struct problem *problem)
{
    const struct matrix *a = stored(problem->a);
    bool minds_order = monoid_minds_order(problem->product.add);
    bool only_pulls = a->format == FULL && operand_is_by_rows(turned(problem->b));
    problem->product.keeps_rows_whole = minds_order && !only_pulls;
    return a->format == FULL &&
           (operand_is_ready(turned(problem->b)) || !is_affordable(a->slots, problem->b) ||
            (minds_order && problem->product.job->side == DEVICE));
}

/* For an `a` that is dense or has few rows, and a sparse b: pushes the rows of b that a selects, or
 * pulls from all of b's columns (Beamer, Asanovic and Patterson, 2012). The better way is taken
 * once its transpose has been earned. */
static enum method choose_push_or_pull(struct problem *problem)
{
    const struct matrix *a = stored(problem->a);
    bool push_ready = operand_is_ready(problem->b);
    bool pull_ready = operand_is_ready(turned(problem->b));
    if (!can_pull(problem))
        return choose_push(problem);
    if (must_pull(problem))
        return METHOD_PULL;

    int64_t entries = matrix_count(problem->product.job, a);
    double fill = (double)entries / (double)operand_width(problem->a);
    int64_t products = (int64_t)(fill * (double)stored(problem->b)->slots);
    if (push_ready && may_push_in_one_block(problem, entries, products))
        return METHOD_BLOCK_PUSH;
    /* A few entries may select the longest rows, so theirs are counted. */
    if (push_ready && entries < matrix_area(a) / 4)
        products = expanded(problem)->products;
    int64_t push = saturating_product(products, push_cost(problem));
    int64_t pull = pull_work(problem, push);
    problem->most_work = smaller(push, pull);
    if (pull_ready && may_pull_allowed(problem))
        return METHOD_PULL_ALLOWED;
    bool pulls = pull < push;
    if (pulls && !pull_ready)
        pulls = operand_deserves_transpose(turned(problem->b), push - pull);
    else if (!pulls && !push_ready)
        pulls = !operand_deserves_transpose(problem->b, pull - push);
    return pulls ? METHOD_PULL : choose_push(problem);
}

bool dots_are_cheaper(struct problem *problem, int64_t steps)
{
    int64_t entries = matrix_count(problem->product.job, &problem->product.mask->matrix) +
                      entries_at_most(problem->a) + entries_at_most(problem->b);
    return steps / DOT_UNCHECKED_STEPS <= entries ||
           steps / STREAMED_STEPS_PER_PRODUCT <= expanded(problem)->products;
}

static int64_t transposing_work(const struct problem *problem, struct operand operand)
{
    return is_at_hand(problem, operand) ? 0 : TRANSPOSE_WORK_PER_ENTRY * entries_at_most(operand);
}

/* For sparse operands. Both ways need memory only for the mask's entries. */
static enum method choose_under_mask(struct problem *problem)
{
    enum method push = can_scatter(&problem->product) ? METHOD_MASKED_PUSH : METHOD_SORT;
    if (problem->declined[METHOD_REVIEWED_DOTS])
        return push;
    int64_t wanted = matrix_count(problem->product.job, &problem->product.mask->matrix);
    int64_t length = smaller(entries_at_most(problem->a) / operand_height(problem->a),
                             entries_at_most(problem->b) / operand_width(problem->b));
    int64_t dots = saturating_product(wanted, DOT_PAIR_STEPS + length) / SEARCHED_STEPS_PER_PRODUCT;
    dots -= transposing_work(problem, problem->b);
    bool tries_dots =
        dots <= estimated_products(problem->a, problem->b) || dots <= expanded(problem)->products;
    return tries_dots ? METHOD_REVIEWED_DOTS : push;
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
    else
        read += (double)transposing_work(problem, turned(problem->b));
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

/* Whether it has few enough entries to be one, and the other operand enough to repay a look. */
static bool may_be_diagonal(struct operand operand, struct operand other)
{
    const struct matrix *d = stored(operand);
    return !matrix_is_dense(d) && d->height == d->width && d->slots <= d->height &&
           d->slots >= d->height / SCALED_PER_FACTOR && stored(other)->slots < INT64_MAX &&
           stored(other)->slots / SCALED_PER_FACTOR >= d->slots;
}

/* METHODS if the setting forces none that can do this product. */
static enum method choose_as_forced(struct problem *problem)
{
    const struct matrix *b = stored(problem->b);
    if (stored(problem->a)->slots == INT64_MAX || b->slots == INT64_MAX)
        return METHODS;
    switch (settings.strategy) {
    case WEFT_STRATEGY_AUTO:
        break;
    case WEFT_STRATEGY_DOT_MERGE:
    case WEFT_STRATEGY_DOT_SEARCH:
    case WEFT_STRATEGY_DOT_HASH:
    case WEFT_STRATEGY_DOT_DENSE:
        return can_use_dots(problem) ? METHOD_DOTS : METHODS;
    case WEFT_STRATEGY_SPARSE_DENSE:
        if (is_affordable(matrix_area(b) / 64, problem->b))
            return METHOD_SPMM;
        /* fall through */
    case WEFT_STRATEGY_PULL_ROWS:
    case WEFT_STRATEGY_PULL_TILES:
        return can_pull(problem) ? METHOD_PULL : METHODS;
    case WEFT_STRATEGY_PUSH:
    case WEFT_STRATEGY_SORT:
        return choose_push(problem);
    case WEFT_STRATEGY_ROW_HASH:
    case WEFT_STRATEGY_ROW_BITMAP:
        return choose_rows(problem);
    }
    return METHODS;
}

static bool is_full_and_indexable(const struct matrix *a)
{
    return a->format == FULL && larger(a->height, a->width) <= INT32_MAX / 2;
}

/* For a mask that bounds the work; or METHODS. */
static enum method choose_by_mask(struct problem *problem)
{
    const struct matrix *a = stored(problem->a);
    const struct matrix *b = stored(problem->b);
    if (!matrix_is_dense(a) && !matrix_is_dense(b) && operand_height(problem->a) > FEW_ROWS)
        return choose_under_mask(problem);
    if (!prefers_dots(problem))
        return METHODS;
    return is_full_and_indexable(a) && is_full_and_indexable(b) ? METHOD_SDDMM : METHOD_DOTS;
}

/* Whether A has too few rows to fill the machine a row at a time. More of them count as few if
 * their products repay a dense result, on the GPU or in a batch of searches, whose masks rule out
 * most. */
static bool has_few_rows(struct problem *problem)
{
    const struct product *product = &problem->product;
    int64_t height = operand_height(problem->a);
    if (height > SOME_ROWS || stored(problem->b)->slots <= HOST_FEW_PRODUCTS)
        return false;
    if (height <= FEW_ROWS)
        return true;
    int64_t least = saturating_product(height, operand_width(problem->b)) / FEW_PRODUCTS_SPREAD;
    bool is_search = product->mask && product->mask->complemented;
    return (product->job->side == DEVICE || is_search) && can_scatter(product) &&
           least / height <= stored(problem->b)->slots && least <= expanded(problem)->products;
}

static enum method choose_by_shape(struct problem *problem)
{
    int64_t height = operand_height(problem->a);
    bool dense_a = matrix_is_dense(stored(problem->a));
    if (!problem->declined[METHOD_DIAGONAL_B] && may_be_diagonal(problem->b, problem->a))
        return METHOD_DIAGONAL_B;
    if (!problem->declined[METHOD_DIAGONAL_A] && may_be_diagonal(problem->a, problem->b))
        return METHOD_DIAGONAL_A;
    if (matrix_is_dense(stored(problem->b))) {
        bool gathers = height == 1 && dense_a && is_at_hand(problem, turned(problem->b)) &&
                       !is_tile_of_spmm(&problem->product);
        return gathers ? METHOD_PULL : METHOD_SPMM;
    }
    return height == 1 || dense_a || has_few_rows(problem) ? choose_push_or_pull(problem)
                                                           : choose_rows(problem);
}

enum method choose_method(struct problem *problem)
{
    if (stored(problem->a)->entries == 0 || stored(problem->b)->entries == 0 ||
        !job_ok(problem->product.job))
        return METHOD_EMPTY;
    enum method method = choose_as_forced(problem);
    if (method == METHODS && is_small_and_dense(problem))
        method = METHOD_SMALL_DENSE;
    if (method == METHODS && can_use_dots(problem))
        method = choose_by_mask(problem);
    return method == METHODS ? choose_by_shape(problem) : method;
}
