/* On the GPU, with the dense arguments there too: a product against the same one through GraphBLAS,
 * which has no alpha or beta to apply, and a solve against cuSPARSE's. */
#include "blas.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct engine {
    GrB_Semiring semiring;
    GrB_Matrix a;
    GrB_Matrix x;
    GrB_Matrix c;
};

static GrB_Type type_of(const struct row *row)
{
    return row->single ? GrB_FP32 : GrB_FP64;
}

static size_t dense_bytes(const struct row *row, const struct input *input)
{
    return (size_t)input->dense_count * size_of_value(row);
}

/* A full matrix with x's values. */
static bool dense_new(GrB_Matrix *x, const struct row *row, const struct input *input)
{
    size_t bytes = dense_bytes(row, input);
    void *values = memcpy(allocate((int64_t)bytes, 1), input->x, bytes);
    bool made = succeeded(GrB_Matrix_new(x, type_of(row), (GrB_Index)input->size,
                                         (GrB_Index)row->columns)) &&
                succeeded(GxB_Matrix_pack_FullR(*x, &values, bytes, false, NULL));
    free(values);
    return made;
}

/* An array on the GPU that starts as x. Nothing else shares it. */
static bool upload(weft_array *array, const struct row *row, const struct input *input)
{
    GrB_Matrix x = NULL;
    weft_dense dense = {0};
    bool made = dense_new(&x, row, input) && succeeded(weft_matrix_borrow_dense(&dense, x, NULL));
    GrB_free(&x);
    *array = dense.values;
    return made;
}

static bool download(void **values, weft_array array, const struct row *row,
                     const struct input *input)
{
    GrB_Vector y = NULL;
    weft_dense dense = {
        type_of(row), (GrB_Index)input->dense_count, 1, {array.address, array.bytes, NULL}, true};
    GrB_Index count = dense.rows;
    *values = allocate(input->dense_count, size_of_value(row));
    bool read = succeeded(weft_vector_from_dense(&y, &dense, NULL)) &&
                succeeded(row->single ? GrB_Vector_extractTuples_FP32(NULL, *values, &count, y)
                                      : GrB_Vector_extractTuples_FP64(NULL, *values, &count, y));
    GrB_free(&y);
    return read;
}

static bool engine_begin(struct engine *engine, const struct row *row, const struct input *input)
{
    GrB_Index size = (GrB_Index)input->size;
    GrB_Index entries = (GrB_Index)input->starts[size];
    GxB_Container container = NULL;
    void *arrays[] = {input->starts, input->columns, input->values};
    engine->semiring = row->single ? GrB_PLUS_TIMES_SEMIRING_FP32 : GrB_PLUS_TIMES_SEMIRING_FP64;
    if (!succeeded(GxB_Container_new(&container)))
        return false;
    container->nrows = container->ncols = size;
    container->nvals = entries;
    container->format = GxB_SPARSE;
    container->orientation = GrB_ROWMAJOR;
    container->iso = container->jumbled = false;
    bool made = succeeded(GxB_Vector_load(container->p, &arrays[0], GrB_UINT32, size + 1,
                                          4 * (size + 1), GxB_IS_READONLY, NULL)) &&
                succeeded(GxB_Vector_load(container->i, &arrays[1], GrB_UINT32, entries,
                                          4 * entries, GxB_IS_READONLY, NULL)) &&
                succeeded(GxB_Vector_load(container->x, &arrays[2], type_of(row), entries,
                                          entries * size_of_value(row), GxB_IS_READONLY, NULL)) &&
                succeeded(GrB_Matrix_new(&engine->a, type_of(row), 0, 0)) &&
                succeeded(GxB_load_Matrix_from_Container(engine->a, container, NULL)) &&
                succeeded(GrB_Matrix_new(&engine->c, type_of(row), size,
                                         row->routine == SPMM ? size : (GrB_Index)row->columns));
    GxB_Container_free(&container);
    return made && (row->routine == SPMM || dense_new(&engine->x, row, input));
}

static bool engine_reset(void *state)
{
    return succeeded(GrB_Matrix_clear(((struct engine *)state)->c));
}

static bool engine_run(void *state)
{
    const struct engine *engine = state;
    return succeeded(GrB_mxm(engine->c, NULL, NULL, engine->semiring, engine->a,
                             engine->x ? engine->x : engine->a, NULL)) &&
           succeeded(weft_synchronize());
}

static bool layer_run(void *state)
{
    return trial_run(state) && (!((struct trial *)state)->product || succeeded(weft_synchronize()));
}

/* Compares a sample of y's rows, made from y = x, with plain sums. */
static bool product_is_right(struct trial *trial)
{
    const struct row *row = trial->row;
    const struct input *input = trial->input;
    weft_array y = {0};
    void *result = NULL;
    bool right = upload(&y, row, input);
    trial->y = y.address;
    right = right && trial_run(trial) && download(&result, y, row, input);
    for (int64_t q = 0; right && q < input->dense_count; q += 1 + input->dense_count / 10007) {
        int64_t i = q / row->columns;
        double sum = 0;
        for (int p = input->starts[i]; p < input->starts[i + 1]; p++)
            sum += value_at(row, input->values, p) *
                   value_at(row, input->x,
                            (int64_t)input->columns[p] * row->columns + q % row->columns);
        sum = alpha_of(row) * sum + row->beta * value_at(row, input->x, q);
        right = results_agree(row, (char *)result + (size_t)q * size_of_value(row),
                              row->single ? (void *)&(float){(float)sum} : &sum, 1);
    }
    free(result);
    weft_array_release(&y, NULL);
    return right;
}

/* The sum of A A is that of each entry of A times the row that it selects. */
static bool square_is_right(const struct trial *trial)
{
    const struct row *row = trial->row;
    const struct input *input = trial->input;
    double *row_sums = allocate(input->size, sizeof *row_sums);
    double sums[2] = {0, 0};
    for (int i = 0; i < input->size; i++)
        for (int p = input->starts[i]; p < input->starts[i + 1]; p++)
            row_sums[i] += value_at(row, input->values, p);
    for (int p = 0; p < input->starts[input->size]; p++)
        sums[0] += value_at(row, input->values, p) * row_sums[input->columns[p]];
    free(row_sums);
    struct exported c;
    if (!export_product(trial, &c))
        return false;
    for (int p = 0; p < c.ends[input->size - 1]; p++)
        sums[1] += value_at(row, c.values, p);
    return (sums[1] > 0.9999 * sums[0] && sums[1] < 1.0001 * sums[0]) ||
           fail("the product's sum is %g, not %g", sums[1], sums[0]);
}

static bool race_engine(struct trial *trial)
{
    struct engine engine = {0};
    struct contender contenders[] = {{layer_run, trial_reset, trial, 0},
                                     {engine_run, engine_reset, &engine, 0}};
    bool ok = engine_begin(&engine, trial->row, trial->input) && race(contenders, 2) &&
              (trial->product ? square_is_right(trial) : product_is_right(trial));
    if (ok)
        report(trial->row, contenders[0].seconds, "GrB_mxm", contenders[1].seconds);
    GrB_free(&engine.a);
    GrB_free(&engine.x);
    GrB_free(&engine.c);
    return ok;
}

static bool solve_is_right(const struct trial *trial, weft_array solution)
{
    const struct input *input = trial->input;
    const double *values = input->values;
    double *expected = allocate(input->size, sizeof *expected);
    for (int i = 0; i < input->size; i++) {
        int pivot = input->starts[i + 1] - 1;
        double rest = ((const double *)input->x)[i];
        for (int p = input->starts[i]; p < pivot; p++)
            rest -= values[p] * expected[input->columns[p]];
        expected[i] = rest / values[pivot];
    }
    void *result = NULL;
    bool right = download(&result, solution, trial->row, input) &&
                 results_agree(trial->row, result, expected, input->size);
    free(result);
    free(expected);
    return right;
}

static bool race_cusparse(struct trial *trial, weft_array y)
{
    struct contender contenders[2] = {{.run = trial_run, .state = trial}};
    weft_array theirs = {0};
    bool has_peer = false;
#ifdef CUSPARSE_PATH
    has_peer = upload(&theirs, trial->row, trial->input) &&
               cusparse_begin(&contenders[1], trial->input, (void *)trial->x, theirs.address);
    if (!has_peer)
        fprintf(stderr, "cuSPARSE is left out: %s\n", failure());
#endif
    bool ok = race(contenders, 1 + has_peer) && solve_is_right(trial, y) &&
              (!has_peer || solve_is_right(trial, theirs));
    if (ok)
        report(trial->row, contenders[0].seconds, has_peer ? "cuSPARSE" : NULL,
               contenders[1].seconds);
#ifdef CUSPARSE_PATH
    cusparse_end(&contenders[1]);
#endif
    weft_array_release(&theirs, NULL);
    return ok;
}

bool run_on_gpu(const struct row *row, const struct input *input, const struct library *weft)
{
    weft_array x = {0}, y = {0};
    bool ok = upload(&x, row, input) && upload(&y, row, input);
    struct trial trial = {weft, row, input, .x = x.address, .y = y.address};
    ok = ok && trial_begin(&trial, true) &&
         (row->routine == TRSV ? race_cusparse(&trial, y) : race_engine(&trial));
    trial_end(&trial);
    weft_array_release(&x, NULL);
    weft_array_release(&y, NULL);
    return ok;
}
