/* Every pair of rows is measured, and no pair is stored. A block of the table's rows, which stays
 * sparse, is multiplied by a narrow dense panel with a query in each column, and the products are
 * offered to the lists at once:
 *
 *     block (rows x width)  x  panel (width x 64)  =  products (rows x 64)  ->  lists
 *
 * Where the table searches itself, a product serves both its rows, so a block meets only the panels
 * up to its own end. Blocks and panels are made as they are needed, on the side where the table is.
 * So the search takes a fraction of the table's memory, and on a GPU the table need not fit. A GPU
 * with room keeps all the blocks, and takes its panels from them. */
#include "embed/products.h"

#include "GraphBLAS.h"
#include "embed/band.h"
#include "object/trial.h"
#include "ops/multiply/methods.h"

/* 16 cores sum about this many while a GPU starts. */
#define DEVICE_TERMS ((int64_t)1 << 37)

enum {
    FEWEST_BLOCKS = 8, /* of the pairs within a block, half are measured for nothing */
    FEWEST_BLOCK_ROWS = 256,
    MOST_BLOCK_ROWS = 1 << 14, /* a CPU's products stay in its last cache */
    MOST_BLOCK_ENTRIES = 1 << 24,
    MOST_PANEL_BYTES = 1 << 28,
    FEWEST_PANEL_ROWS = 16,
    MOST_HALVINGS = 6,
    STRIP_BYTES = 1 << 19,
    STRIP_ENTRIES = 64,        /* of a row, at least, to repay its sums for the strip */
    DEVICE_PANEL_WIDTH = 1024, /* the most; a GPU needs so many to outweigh its launches */
    PANEL_STRIDE = 7919        /* a prime above any block's panels */
};

struct search {
    struct job *job;
    const struct inquiry *inquiry;
    const weft_umap_options *options;
    enum side home; /* of the inquiry's rows */
    bool is_mutual;
    int64_t block_rows;
    struct band *blocks; /* all of them, or NULL */
    struct op own_operator;
    struct product product;
    struct matrix panel; /* all zeros between products */
    struct offer_arguments k;
    double pairs_done;
};

/* The queries of a panel: a band of their own, or a run of a block's rows. */
struct queries {
    struct band band;
    int64_t first_row;
};

static struct queries queries_from(const struct search *search, int64_t first)
{
    const struct inquiry *inquiry = search->inquiry;
    int64_t width = search->panel.width;
    int64_t count = smaller(width, inquiry->count - first);
    if (!search->blocks) {
        struct band_order order = {
            inquiry->queries, search->home, inquiry->asked, {NULL, width, count, first}, 1,
            inquiry->type};
        return (struct queries){make_band(search->job, order), 0};
    }
    struct band band = search->blocks[first / search->block_rows];
    int64_t row = first - band.facts.first;
    band.facts = (struct band_facts){band.facts.facts + row, band.facts.stride, count, first};
    return (struct queries){band, row};
}

static void spread(const struct search *search, const struct queries *queries, bool clears)
{
    struct job *job = search->job;
    const struct matrix *rows = &queries->band.matrix;
    struct spread_arguments k = {{rows->type == DOUBLES, job_write(job, search->panel.values)},
                                 search->panel.width,
                                 queries->first_row,
                                 clears};
    struct kernel kernel = {.a = rows, .slice_length = job->side == HOST ? 0 : 1};
    LAUNCH(job, spread_rows, &kernel, queries->band.facts.count, k);
}

/* Of all the panels, end to end. */
static const int32_t *panel_points(struct job *job, const struct inquiry *inquiry, int64_t width)
{
    int64_t count = divide_up(inquiry->count, width) * width;
    struct point_arguments k = {lists_of(job, inquiry),
                                job_write(job, job_new(job, count, sizeof *k.points))};
    LAUNCH(job, list_points, &(struct kernel){0}, count, k);
    return k.points;
}

/* Within a block each pair comes twice, so it is offered one way. */
static void meet_panel(struct search *search, const struct band *block, int64_t first)
{
    struct job *job = search->job;
    size_t scope = job_enter(job);
    struct queries queries = queries_from(search, first);
    struct offer_arguments k = search->k;
    k.block = block->facts;
    k.panel = queries.band.facts;
    k.panel_points += first;
    k.offers_to_block = search->is_mutual;
    k.offers_to_panel = !search->is_mutual || first < block->facts.first;
    spread(search, &queries, false);
    struct matrix products = sparse_times_dense(&search->product, &block->matrix, &search->panel);
    spread(search, &queries, true);
    k.products = reals_of(job, &products);
    struct kernel kernel = {.work = products.slots / 8,
                            .slice_length = job->side == HOST ? HOST_SLICE / FEWEST_PANEL_ROWS : 1};
    LAUNCH(job, offer_products, &kernel, k.block.count, k);
    job_leave(job, scope, NULL, 0);
    search->pairs_done +=
        (double)(k.block.count * k.panel.count * (k.offers_to_block + k.offers_to_panel));
}

static void report_pairs(const struct search *search)
{
    const struct inquiry *inquiry = search->inquiry;
    double pairs = (double)inquiry->count * (double)inquiry->table->rows.height;
    report_progress(search->job, search->options, WEFT_STAGE_NEIGHBORS,
                    inquiry->asked ? 1 : search->pairs_done / pairs);
}

static struct band make_block(const struct search *search, int64_t first)
{
    const struct inquiry *inquiry = search->inquiry;
    int64_t rows = smaller(search->block_rows, inquiry->table->rows.height - first);
    struct band_order order = {
        inquiry->table,   search->home, NULL, {NULL, search->block_rows, rows, first},
        search->k.strips, inquiry->type};
    return make_band(search->job, order);
}

static struct band *make_blocks(const struct search *search)
{
    int64_t count = divide_up(search->inquiry->count, search->block_rows);
    struct band *blocks = host_array(search->job, count, sizeof *blocks);
    for (int64_t b = 0; b < count && job_ok(search->job); b++)
        blocks[b] = make_block(search, b * search->block_rows);
    return blocks;
}

/* Rows are often in some order, and were they met in it, each might be the nearest so far. So a
 * block meets its own panels out of order, and then those before it, going away. */
static void search_block(struct search *search, int64_t first)
{
    struct job *job = search->job;
    size_t scope = job_enter(job);
    int64_t width = search->panel.width;
    struct band block =
        search->blocks ? search->blocks[first / search->block_rows] : make_block(search, first);
    int64_t own = search->is_mutual ? divide_up(block.facts.count, width) : 0;
    int64_t others = divide_up(search->is_mutual ? first : search->inquiry->count, width);
    for (int64_t step = 0; step < own + others && job_ok(job); step++) {
        int64_t panel = step < own ? others + step * PANEL_STRIDE % own : own + others - 1 - step;
        meet_panel(search, &block, panel * width);
        if (job->side == HOST || step + 1 == own + others)
            report_pairs(search);
    }
    job_leave(job, scope, NULL, 0);
}

/* A power of two, which does not depend on the queries. */
static int64_t panel_width(const struct job *job, const struct rows *table, const struct type *type,
                           int halvings)
{
    int64_t width = job->side == HOST
                        ? HOST_PANEL_WIDTH
                        : smaller(DEVICE_PANEL_WIDTH,
                                  larger(WARP, power_of_two_above(table->height / FEWEST_BLOCKS)));
    while (width > 1 && bytes_for(width * table->width, type->size) > MOST_PANEL_BYTES)
        width /= 2;
    return larger(FEWEST_PANEL_ROWS, width >> halvings);
}

/* A multiple of the panel's width. */
static int64_t block_rows(const struct rows *table, int64_t width, int halvings)
{
    int64_t rows = smaller(MOST_BLOCK_ROWS, divide_up(table->height, FEWEST_BLOCKS));
    rows = smaller(rows, MOST_BLOCK_ENTRIES / (mean_length(table) + 1));
    return divide_up(larger(FEWEST_BLOCK_ROWS, rows) >> halvings, width) * width;
}

/* On a CPU, a block goes by strips of columns whose part of the panel stays in the second cache. On
 * 20,000 columns that are evenly used, that is 1.4 times as fast. */
static int count_strips(const struct job *job, const struct matrix *panel, const struct rows *table)
{
    int64_t bytes = (int64_t)bytes_for(panel->slots, panel->type->size);
    int64_t strips = smaller(divide_up(bytes, STRIP_BYTES), mean_length(table) / STRIP_ENTRIES);
    return job->side == HOST ? (int)larger(1, strips) : 1;
}

static void choose_semiring(struct search *search, const struct type *type)
{
    weft_umap_metric name = search->options->metric;
    const struct semiring *usual =
        (const struct semiring *)(type == FLOATS ? GrB_PLUS_TIMES_SEMIRING_FP32
                                                 : GrB_PLUS_TIMES_SEMIRING_FP64);
    search->product =
        (struct product){.job = search->job, .multiply.op = usual->multiply, .add = usual->add};
    if (search->k.form == KEY_OF_SUMS) {
        search->own_operator = metric_operator(name, type);
        search->product.multiply.op = &search->own_operator;
    }
}

struct filling {
    const struct inquiry *inquiry;
    const weft_umap_options *options;
    struct job *owner; /* of the inquiry, and of the entries */
    struct buffer *entries;
    int halvings; /* of the blocks and panels, for a GPU that is short of room */
};

static void fill_lists(struct job *job, void *context)
{
    struct filling *filling = context;
    const struct inquiry *inquiry = filling->inquiry;
    const weft_umap_options *options = filling->options;
    const struct rows *table = &inquiry->table->rows;
    int64_t width = panel_width(job, table, inquiry->type, filling->halvings);
    struct buffer *entries =
        job_filled(job, inquiry->count * inquiry->length, sizeof(int64_t), EMPTY_LIST_BYTE);
    struct search search = {
        .job = job,
        .inquiry = inquiry,
        .options = options,
        .home = filling->owner->side,
        .is_mutual = inquiry->queries == inquiry->table && !inquiry->asked,
        .block_rows = block_rows(table, width, filling->halvings),
        .panel = matrix_new_dense(job, matrix_shape(inquiry->type, table->width, width), FULL),
        .k = {.width = width,
              .panel_points = panel_points(job, inquiry, width),
              .form = inquiry->table->metric.form,
              .entries = job_write(job, entries),
              .limits =
                  job_write(job, job_filled(job, inquiry->count, sizeof(int64_t), EMPTY_LIST_BYTE)),
              .length = inquiry->length}};
    search.k.strips = count_strips(job, &search.panel, table);
    job_fill(job, search.panel.values, 0);
    choose_semiring(&search, inquiry->type);
    if (job->side == DEVICE && search.is_mutual && filling->halvings == 0)
        search.blocks = make_blocks(&search);
    for (int64_t first = 0; first < table->height && job_ok(job); first += search.block_rows)
        search_block(&search, first);
    if (job_ok(job))
        filling->entries = job_adopt(filling->owner, buffer_retain(entries));
}

static void fill_lists_in_room(struct job *job, void *context)
{
    struct filling *filling = context;
    for (filling->halvings = 0; filling->halvings < MOST_HALVINGS; filling->halvings++)
        if (has_room_for(job, fill_lists, filling))
            return;
    size_t scope = job_enter(job);
    fill_lists(job, filling);
    job_leave(job, scope, &filling->entries, 1);
}

/* Long rows can be worth a GPU when they are too few for the other stages to be. As there, the size
 * alone decides. */
struct buffer *find_candidates(struct job *job, const struct inquiry *inquiry,
                               const weft_umap_options *options)
{
    const struct rows *table = &inquiry->table->rows;
    struct filling filling = {.inquiry = inquiry, .options = options, .owner = job};
    int64_t terms = saturating_product(table->height, table->slots);
    if (job->side == DEVICE || (terms < DEVICE_TERMS && placement_backend() != WEFT_BACKEND_CUDA)) {
        fill_lists_in_room(job, &filling);
    } else if (job_ok(job)) {
        struct call_report outer = *trace_report();
        struct placement placement = {.name = outer.name, .work = INT64_MAX};
        job_check(job, run_placed(&placement, fill_lists_in_room, &filling));
        resume_report(&outer);
    }
    return filling.entries;
}
