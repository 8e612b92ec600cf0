/* MKL's older products and solves, which take a matrix's arrays in every call. */
#include "blas/mkl/handles.h"

#include <ctype.h>
#include <string.h>

/* Either case will do. */
static GrB_Info letter_given(int *place, char letter, const char *choices, const char *what)
{
    const char *found = letter ? strchr(choices, toupper((unsigned char)letter)) : NULL;
    if (!found)
        return fail(GrB_INVALID_VALUE, "%s must be one of the letters %s", what, choices);
    *place = (int)(found - choices);
    return GrB_SUCCESS;
}

/* Of an antisymmetric matrix, it is the half that is stored. */
static GrB_Info reading_given(unsigned *reading, const struct mkl_array_call *call)
{
    int type;
    int operation;
    int upper = 0;
    int unit = 0;
    CHECK(letter_given(&operation, call->operation, "NTC", "the operation"));
    CHECK(letter_given(&type, call->description[0], "GSHTDA", "the matrix's type"));
    char letter = "GSHTDA"[type];
    if (!strchr("GD", letter))
        CHECK(letter_given(&upper, call->description[1], "LU", "the triangle"));
    if (!strchr("GA", letter))
        CHECK(letter_given(&unit, call->description[2], "NU", "the diagonal"));
    struct matrix_descr descr = {SPARSE_MATRIX_TYPE_GENERAL + (unsigned)type,
                                 upper ? SPARSE_FILL_MODE_UPPER : SPARSE_FILL_MODE_LOWER,
                                 unit ? SPARSE_DIAG_UNIT : SPARSE_DIAG_NON_UNIT};
    CHECK(reading_of_descriptor(reading, descr, false));
    if (letter == 'A')
        *reading &= ~(unsigned)READ_DIAGONAL;
    *reading |= reading_of_operation(operation > 0, operation == 2);
    return GrB_SUCCESS;
}

/* These routines count places from the first line's start, whatever that is. */
static void count_from_base(struct job *job, struct mkl_arrays *given, bool wide)
{
    int64_t lines = given->form.format == FORMAT_CSC ? given->columns : given->rows;
    if (given->form.format == FORMAT_COO || lines < 1 || !given->starts || !given->ends)
        return;
    int64_t origin = signed_at(given->starts, wide, 0);
    if (origin == given->form.base)
        return;
    struct scheme scheme = {.base = given->form.base, .wide = wide};
    void *starts = host_array(job, lines, sizeof(int64_t));
    void *ends = host_array(job, lines, sizeof(int64_t));
    for (int64_t k = 0; job_ok(job) && k < lines; k++) {
        put_index(scheme, starts, k, signed_at(given->starts, wide, k) - origin);
        put_index(scheme, ends, k, signed_at(given->ends, wide, k) - origin);
    }
    given->starts = starts;
    given->ends = ends;
}

static GrB_Info multiply_antisymmetric(struct term half, struct update update)
{
    CHECK(term_check((struct term){half.matrix, READ_MIRRORED}));
    CHECK(sparse_multiply(half, &update));
    half.reading ^= READ_TRANSPOSED;
    update.alpha = minus(number_of(0, 0), update.alpha);
    update.beta = number_of(1, 0);
    return sparse_multiply(half, &update);
}

static GrB_Info update_with(struct sparse *matrix, const struct mkl_array_call *call)
{
    struct term a = {matrix, 0};
    struct field field = matrix->field;
    CHECK(reading_given(&a.reading, call));
    struct update update = {.alpha = number_or(field, call->alpha, 1),
                            .beta = number_or(field, call->beta, 0)};
    struct dense_layout of_x = {matrix->scheme.base == 1, call->x_leading};
    struct dense_layout of_y = {matrix->scheme.base == 1, call->y_leading};
    if (call->has_columns) {
        CHECK(dense_matrix(&update.x, field, call->x, term_width(a), call->columns, of_x, "b"));
        CHECK(dense_matrix(&update.y, field, call->y, term_height(a), call->columns, of_y, "c"));
    } else {
        CHECK(dense_vector(&update.x, field, call->x, term_width(a), 1, "x"));
        CHECK(dense_vector(&update.y, field, call->y, term_height(a), 1, "y"));
    }
    bool antisymmetric = !(a.reading & (READ_DIAGONAL | READ_UNIT));
    if (call->solves && antisymmetric)
        return fail(GrB_INVALID_VALUE, "an antisymmetric matrix cannot be solved");
    if (antisymmetric)
        return multiply_antisymmetric(a, update);
    return call->solves ? sparse_solve(a, &update) : sparse_multiply(a, &update);
}

/* The matrix lasts until the job ends, or sparse_free. */
static struct sparse *matrix_for_call(struct job *job, struct mkl_variant variant,
                                      struct mkl_arrays given)
{
    struct sparse *a = NULL;
    count_from_base(job, &given, variant.wide);
    if (job_ok(job))
        job_check(job, borrow_given(&a, variant, given, true));
    return a;
}

GrB_Info weft_mkl_on_arrays(struct mkl_variant variant, const struct mkl_array_call *call)
{
    struct mkl_arrays given = call->a;
    bool from_zero = toupper((unsigned char)call->description[3]) == 'C';
    given.form.base = from_zero ? SPARSE_INDEX_BASE_ZERO : SPARSE_INDEX_BASE_ONE;
    given.form.block_layout = from_zero ? SPARSE_LAYOUT_ROW_MAJOR : SPARSE_LAYOUT_COLUMN_MAJOR;
    struct job job;
    job_begin(&job, HOST);
    struct sparse *a = matrix_for_call(&job, variant, given);
    if (a)
        job_check(&job, update_with(a, call));
    sparse_free(a);
    return job_end(&job);
}

static GrB_Info multiply_into(struct sparse *a, struct sparse *b, bool transposed,
                              struct mkl_dense c)
{
    struct combination what = {PRODUCT_OF_BOTH,
                               {a, READ_ALL | reading_of_operation(transposed, false)},
                               {b, READ_ALL},
                               .alpha = {1, 0}};
    struct dense dense;
    CHECK(dense_given(&dense, a->field, c, term_height(what.a), b->width, "c"));
    return combine_into_dense(&dense, &what, number_of(0, 0));
}

GrB_Info weft_mkl_multiply_arrays(struct mkl_variant variant, char operation, struct mkl_arrays a,
                                  struct mkl_arrays b, struct mkl_dense c)
{
    int transposed;
    CHECK(letter_given(&transposed, operation, "NTC", "the operation"));
    b.rows = transposed ? a.rows : a.columns;
    struct job job;
    job_begin(&job, HOST);
    struct sparse *left = matrix_for_call(&job, variant, a);
    struct sparse *right = matrix_for_call(&job, variant, b);
    if (right)
        job_check(&job, multiply_into(left, right, transposed, c));
    sparse_free(left);
    sparse_free(right);
    return job_end(&job);
}
