/* A row through MKL's interface, and Weft against MKL on it. */
#include "blas.h"

#include <stdlib.h>
#include <string.h>

enum { EXPECTED_CALLS = 100000 };

#define CALL(name, ...) did(#name, trial->library->name(__VA_ARGS__))
#define TYPED(name, ...) \
    (trial->row->single ? CALL(s_##name, __VA_ARGS__) : CALL(d_##name, __VA_ARGS__))

static bool did(const char *name, sparse_status_t status)
{
    const char *message = "";
    weft_last_error(&message);
    return status == SPARSE_STATUS_SUCCESS || fail("%s returned %d. %s", name, status, message);
}

static struct matrix_descr descriptor_of(const struct row *row)
{
    return (struct matrix_descr){row->type ? row->type : SPARSE_MATRIX_TYPE_GENERAL,
                                 SPARSE_FILL_MODE_LOWER, SPARSE_DIAG_NON_UNIT};
}

static sparse_operation_t operation_of(const struct row *row)
{
    return row->transposed ? SPARSE_OPERATION_TRANSPOSE : SPARSE_OPERATION_NON_TRANSPOSE;
}

static sparse_layout_t layout_of(const struct row *row)
{
    return row->by_column ? SPARSE_LAYOUT_COLUMN_MAJOR : SPARSE_LAYOUT_ROW_MAJOR;
}

bool trial_begin(struct trial *trial, bool optimizes)
{
    const struct row *row = trial->row;
    const struct input *in = trial->input;
    sparse_operation_t op = operation_of(row);
    struct matrix_descr descr = descriptor_of(row);
    if (!TYPED(create_csr, &trial->a, SPARSE_INDEX_BASE_ZERO, in->size, in->size, in->starts,
               in->starts + 1, in->columns, in->values))
        return false;
    if (!optimizes)
        return true;
    return (row->routine == MM     ? CALL(set_mm_hint, trial->a, op, descr, layout_of(row),
                                          row->columns, EXPECTED_CALLS)
            : row->routine == TRSV ? CALL(set_sv_hint, trial->a, op, descr, EXPECTED_CALLS)
                                   : CALL(set_mv_hint, trial->a, op, descr, EXPECTED_CALLS)) &&
           CALL(optimize, trial->a);
}

bool export_product(const struct trial *trial, struct exported *c)
{
    sparse_index_base_t base;
    int size;
    return TYPED(export_csr, trial->product, &base, &size, &size, &c->starts, &c->ends, &c->columns,
                 (void *)&c->values);
}

bool trial_run(void *state)
{
    struct trial *trial = state;
    const struct row *row = trial->row;
    sparse_operation_t op = operation_of(row);
    struct matrix_descr descr = descriptor_of(row);
    float alpha = alpha_of(row);
    float beta = (float)row->beta;
    int leading = row->by_column ? trial->input->size : row->columns;
    if (row->routine == MV)
        return TYPED(mv, op, alpha, trial->a, descr, trial->x, beta, trial->y);
    if (row->routine == MM)
        return TYPED(mm, op, alpha, trial->a, descr, layout_of(row), trial->x, row->columns,
                     leading, beta, trial->y, leading);
    if (row->routine == TRSV)
        return TYPED(trsv, op, alpha, trial->a, descr, trial->x, trial->y);
    return CALL(spmm, op, trial->a, trial->a, &trial->product) &&
           (!row->sorts || CALL(order, trial->product));
}

bool trial_reset(void *state)
{
    struct trial *trial = state;
    bool freed = !trial->product || CALL(destroy, trial->product);
    trial->product = NULL;
    return freed;
}

void trial_end(struct trial *trial)
{
    trial_reset(trial);
    if (trial->a)
        CALL(destroy, trial->a);
}

/* On the CPU, a product's time includes getting at its arrays. */
static bool run_and_export(void *state)
{
    const struct trial *trial = state;
    return trial_run(state) && (!trial->product || export_product(trial, &(struct exported){0}));
}

static bool products_agree(const struct trial *trials)
{
    struct exported c[2];
    for (const struct trial *trial = trials; trial < trials + 2; trial++)
        if (!CALL(order, trial->product) || !export_product(trial, &c[trial - trials]))
            return false;
    int size = trials->input->size;
    int entries = c[0].ends[size - 1];
    if (memcmp(c[0].ends, c[1].ends, (size_t)size * sizeof(int)) != 0 ||
        memcmp(c[0].columns, c[1].columns, (size_t)entries * sizeof(int)) != 0)
        return fail("the products' patterns differ");
    return results_agree(trials->row, c[0].values, c[1].values, entries);
}

/* Each starts again from y = x. */
static bool trials_agree(struct trial *trials)
{
    const struct input *input = trials->input;
    if (trials->row->routine == SPMM)
        return products_agree(trials);
    for (int k = 0; k < 2; k++) {
        memcpy(trials[k].y, input->x, (size_t)input->dense_count * size_of_value(trials->row));
        if (!trial_run(&trials[k]))
            return false;
    }
    return results_agree(trials->row, trials[0].y, trials[1].y, input->dense_count);
}

/* Where Weft is optimized, MKL has the better of its plain and optimized times. */
bool run_on_cpu(const struct row *row, const struct input *input, const struct library *weft,
                const struct library *mkl)
{
    int count = !mkl ? 1 : row->unoptimized ? 2 : 3;
    struct trial trials[3];
    struct contender contenders[3];
    bool ok = true;
    for (int k = 0; k < count; k++) {
        trials[k] = (struct trial){k ? mkl : weft, row, input, .x = input->x,
                                   .y = allocate(input->dense_count, size_of_value(row))};
        contenders[k] = (struct contender){run_and_export, trial_reset, &trials[k], 0};
        ok = ok && trial_begin(&trials[k], k < 2 && !row->unoptimized);
    }
    ok = ok && race(contenders, count) && (!mkl || trials_agree(trials));
    int best = mkl ? 1 : 0;
    if (count == 3 && contenders[2].seconds < contenders[1].seconds)
        best = 2;
    const char *name = best == 2 || row->unoptimized ? "MKL" : "MKL, optimized";
    if (ok)
        report(row, contenders[0].seconds, mkl ? name : NULL, contenders[best].seconds);
    for (int k = 0; k < count; k++) {
        trial_end(&trials[k]);
        free(trials[k].y);
    }
    return ok;
}
