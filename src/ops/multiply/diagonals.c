/* A plan for the CPU's product of a matrix that is mostly diagonals with a few vectors. It costs a
 * second copy of the values. See jit_templates/cpu/multiply/pull_diagonals.c. */
#include "ops/multiply/plans.h"
#include "ops/multiply/pull.h"
#include "runtime/cpu/threads.h"

#include "cpu/dialect.h"

#include "common/view.h"
#include "cpu/multiply/packed_rows.h"

enum {
    DIAGONALS_MIN_ENTRIES = 1 << 15, /* smaller products share a kernel that would not be vectors */
    DIAGONALS_PERCENT = 60,     /* of the entries, for a plan to be worth a copy of their values */
    DIAGONALS_SUMS_BYTES = 384, /* lap3d:64 by 20 columns: 9.0 ms, and 9.7 with twice the rows */
};

struct planning {
    struct view a;
    uint8_t *follows;          /* by row: it is the row before, moved one to the right */
    struct stretch *stretches; /* NULL while they are counted */
    int64_t count;
    int64_t packed_slots;
    int64_t loose_entries; /* outside any run */
    struct view packed;
};

static bool follows_row_before(const struct view *a, int64_t i)
{
    struct span row = stored_row(a, i);
    int64_t length = row.end - row.begin;
    if (i == 0 || length == 0 || row.begin - a->starts[i - 1] != length)
        return false;
    for (int64_t p = row.begin; p < row.end; p++)
        if (sparse_column(a, p) != sparse_column(a, p - length) + 1)
            return false;
    return true;
}

static void compare_rows(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct planning *planning = context;
    int64_t end = smaller(planning->a.row_count, (task + 1) * HOST_SLICE);
    for (int64_t i = task * HOST_SLICE; i < end; i++)
        planning->follows[i] = follows_row_before(&planning->a, i);
}

static void add_stretch(struct planning *planning, int64_t first, int64_t packed)
{
    if (planning->stretches)
        planning->stretches[planning->count] = (struct stretch){first, packed};
    planning->count++;
}

/* A stretch ends at about a task's entries, so that tasks of equally many stretches are alike. */
static void cut_stretches(struct planning *planning)
{
    const int64_t *starts = planning->a.starts;
    int64_t rows = planning->a.row_count;
    int64_t loose_room = 0;
    planning->count = planning->packed_slots = planning->loose_entries = 0;
    for (int64_t first = 0, end; first < rows; first = end) {
        int64_t length = starts[first + 1] - starts[first];
        int64_t most = divide_up(HOST_SLICE, (length + 1) * DIAGONAL_GROUP) * DIAGONAL_GROUP;
        for (end = first + 1; end < smaller(rows, first + most) && planning->follows[end];)
            end++;
        if (end - first >= DIAGONAL_GROUP) {
            add_stretch(planning, first, planning->packed_slots);
            planning->packed_slots +=
                divide_up(end - first, DIAGONAL_GROUP) * DIAGONAL_GROUP * length;
            loose_room = 0;
            continue;
        }
        if (loose_room <= 0) {
            add_stretch(planning, first, -1);
            loose_room = HOST_SLICE;
        }
        loose_room -= (length + 1) * (end - first);
        planning->loose_entries += length * (end - first);
    }
}

static void pack_stretch(const void *context, int64_t number, int worker)
{
    (void)worker;
    const struct planning *planning = context;
    const struct view a = planning->a;
    const struct view packed = planning->packed;
    struct stretch stretch = planning->stretches[number];
    int64_t end = planning->stretches[number + 1].first;
    int64_t length = a.starts[stretch.first + 1] - a.starts[stretch.first];
    int64_t q = stretch.packed;
    for (int64_t row = stretch.first; stretch.packed >= 0 && row < end; row += DIAGONAL_GROUP) {
        int64_t first = a.starts[smaller(row, end - DIAGONAL_GROUP)];
        for (int64_t n = 0; n < length; n++)
            for (int64_t v = 0; v < DIAGONAL_GROUP; v++)
                move_value(&packed, q++, &a, first + v * length + n);
    }
}

enum { STRETCHES, PACKED_VALUES };

static void make_plan(struct job *job, struct plan *plan, const struct kernel *kernel)
{
    const struct matrix *a = kernel->a;
    struct planning planning = {matrix_view(job, a), .follows = host_array(job, a->height, 1)};
    /* Without a plan, a longer row is summed in parts, which gives other bits. */
    if (matrix_row_census(job, a).longest > HOST_DENSE_SHARE || !job_ok(job))
        return;
    int threads = threads_for(a->slots);
    run_tasks(compare_rows, &planning, divide_up(a->height, HOST_SLICE), threads);
    cut_stretches(&planning);
    int64_t saved = a->slots - planning.loose_entries;
    if (saved < a->slots / 100 * DIAGONALS_PERCENT || planning.packed_slots > saved + saved / 2)
        return;
    struct buffer *stretches = job_new(job, planning.count + 1, sizeof(struct stretch));
    struct buffer *packed = job_new(job, planning.packed_slots, a->type->size);
    planning.stretches = job_write(job, stretches);
    planning.packed =
        (struct view){.values = job_write(job, packed), .value_size = planning.a.value_size};
    if (!job_ok(job))
        return;
    cut_stretches(&planning);
    planning.stretches[planning.count].first = a->height;
    run_tasks(pack_stretch, &planning, planning.count, threads);
    *plan = (struct plan){.parts = {[STRETCHES] = stretches, [PACKED_VALUES] = packed}};
}

/* It costs a few products, and saves half of each. */
static const struct plan_kind diagonals_plan = {PLAN_DIAGONALS, .uses = 4, make_plan,
                                                OF_PATTERN_AND_VALUES, &pull_diagonals};

/* Every entry of the result is a whole sum of terms, all in one type. */
static bool is_plain_arithmetic(const struct kernel *kernel)
{
    const struct op *op = kernel->op.op;
    const struct type *type = kernel->c->type;
    return !kernel->mask && !op->positional && !monoid_stops_early(kernel->add) &&
           kernel->a->format == SPARSE && kernel->b->format == FULL && kernel->c->format == FULL &&
           kernel->a->type == type && kernel->b->type == type && op->x == type && op->y == type &&
           op->z == type && !kernel->a->iso && !kernel->b->iso && type->code < TYPE_USER;
}

bool multiply_by_diagonals(const struct product *product, struct kernel kernel)
{
    struct job *job = product->job;
    const struct matrix *a = kernel.a;
    int64_t width = kernel.c->width;
    if (a->slots < DIAGONALS_MIN_ENTRIES || width == 0 || !is_plain_arithmetic(&kernel))
        return false;
    int64_t rows_held = DIAGONALS_SUMS_BYTES / (int64_t)a->type->size / width;
    kernel.constants[PULL_ROWS] =
        (int)smaller(DIAGONAL_GROUP, power_of_two_above(rows_held + 1) / 2);
    kernel.constants[PULL_VALUES] = (int)width;
    struct plan plan;
    if (rows_held < 2 || !plan_find(job, &plan, &diagonals_plan, &kernel))
        return false;
    struct scaling unscaled = {.alpha_is_one = true, .beta_is_zero = true};
    struct diagonals_arguments k = {job_read(job, plan.parts[STRETCHES]),
                                    (void *)job_read(job, plan.parts[PACKED_VALUES]),
                                    {.scaling = product->scaling ? *product->scaling : unscaled}};
    int64_t count = (int64_t)(plan.parts[STRETCHES]->bytes / sizeof(struct stretch)) - 1;
    kernel.slice_length = larger(1, count / larger(1, kernel.work / HOST_SLICE));
    LAUNCH(job, pull_diagonals, &kernel, count, k);
    return true;
}
