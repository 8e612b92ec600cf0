/* MKL's products, solves, sums and conversions: from its arguments to the shared routines'. */
#include "blas/mkl/handles.h"

GrB_Info dense_given(struct dense *dense, struct field field, struct mkl_dense given,
                     int64_t height, int64_t width, const char *what)
{
    struct dense_layout layout = {.leading = given.leading};
    CHECK(layout_given(&layout.by_column, given.layout));
    return dense_matrix(dense, field, given.values, height, width, layout, what);
}

static GrB_Info finish_update(struct term a, struct update *update, const struct mkl_update *call)
{
    update->alpha = number_or(a.matrix->field, call->alpha, 1);
    update->beta = number_or(a.matrix->field, call->beta, 0);
    return call->beta ? sparse_multiply(a, update) : sparse_solve(a, update);
}

/* Where the result is Hermitian, MKL takes any transpose for the conjugate one. */
static struct mkl_term as_hermitian_factor(struct mkl_term a)
{
    if (a.op == SPARSE_OPERATION_TRANSPOSE)
        a.op = SPARSE_OPERATION_CONJUGATE_TRANSPOSE;
    return a;
}

GrB_Info weft_mkl_on_vectors(struct mkl_variant variant, struct mkl_update call, const void *x,
                             void *y, void *const *dot)
{
    struct term a;
    struct update update = {0};
    CHECK(find_term(&a, call.a, variant.letter));
    CHECK(dense_vector(&update.x, a.matrix->field, x, term_width(a), 1, "x"));
    CHECK(dense_vector(&update.y, a.matrix->field, y, term_height(a), 1, "y"));
    if (dot)
        CHECK(dense_vector(&update.dot, a.matrix->field, *dot, 1, 1, "d"));
    return finish_update(a, &update, &call);
}

GrB_Info weft_mkl_on_matrices(struct mkl_variant variant, struct mkl_update call, int64_t columns,
                              struct mkl_dense x, struct mkl_dense y)
{
    struct term a;
    struct update update = {0};
    CHECK(find_term(&a, call.a, variant.letter));
    CHECK(dense_given(&update.x, a.matrix->field, x, term_width(a), columns, "x"));
    CHECK(dense_given(&update.y, a.matrix->field, y, term_height(a), columns, "y"));
    return finish_update(a, &update, &call);
}

GrB_Info weft_mkl_congruence(struct mkl_variant variant, struct mkl_update call, struct mkl_dense b,
                             struct mkl_dense c)
{
    struct term a;
    CHECK(find_term(&a, as_hermitian_factor(call.a), variant.letter));
    struct field field = a.matrix->field;
    struct update update = {.alpha = number_or(field, call.alpha, 1),
                            .beta = number_or(field, call.beta, 0)};
    CHECK(dense_given(&update.x, field, b, term_width(a), term_width(a), "B"));
    CHECK(dense_given(&update.y, field, c, term_height(a), term_height(a), "C"));
    return sparse_congruence(a, &update);
}

static GrB_Info smoothing_given(struct smoothing *smoothing, char letter, struct mkl_update call,
                                const void *b, void *x)
{
    CHECK(find_term(&smoothing->a, call.a, letter));
    struct field field = smoothing->a.matrix->field;
    smoothing->alpha = number_or(field, call.alpha, 1);
    CHECK(dense_vector(&smoothing->b, field, b, term_height(smoothing->a), 1, "b"));
    return dense_vector(&smoothing->x, field, x, term_width(smoothing->a), 1, "x");
}

/* Whatever the type, MKL reads one half here, the upper unless told otherwise, and its diagonal. */
GrB_Info weft_mkl_symgs(struct mkl_variant variant, struct mkl_update call, const void *b, void *x,
                        void *const *y)
{
    struct matrix_descr *descr = &call.a.descr;
    if (descr->type != SPARSE_MATRIX_TYPE_HERMITIAN)
        descr->type = SPARSE_MATRIX_TYPE_SYMMETRIC;
    if (descr->mode != SPARSE_FILL_MODE_LOWER)
        descr->mode = SPARSE_FILL_MODE_UPPER;
    descr->diag = SPARSE_DIAG_NON_UNIT;
    struct smoothing smoothing = {.forward = true, .backward = true, .relaxation = 1};
    CHECK(smoothing_given(&smoothing, variant.letter, call, b, x));
    if (y)
        CHECK(dense_vector(&smoothing.y, smoothing.x.field, *y, smoothing.b.height, 1, "y"));
    return sparse_smooth(&smoothing);
}

GrB_Info weft_mkl_sor(struct mkl_variant variant, struct mkl_update call, sparse_sor_type_t type,
                      double omega, const void *b, void *x)
{
    if (type < SPARSE_SOR_FORWARD || type > SPARSE_SOR_SYMMETRIC)
        return fail(GrB_INVALID_VALUE, "%d is not a sparse_sor_type_t", type);
    if (omega == 0)
        return fail(GrB_INVALID_VALUE, "omega must not be 0");
    struct smoothing smoothing = {.forward = type != SPARSE_SOR_BACKWARD,
                                  .backward = type != SPARSE_SOR_FORWARD,
                                  .relaxation = omega};
    CHECK(smoothing_given(&smoothing, variant.letter, call, b, x));
    if (call.a.descr.type != SPARSE_MATRIX_TYPE_GENERAL && call.a.descr.diag == SPARSE_DIAG_UNIT)
        smoothing.a.reading = reading_with_unit_diagonal(smoothing.a.reading);
    smoothing.a.reading &= ~(unsigned)READ_BY_BLOCKS;
    return sparse_smooth(&smoothing);
}

static GrB_Info check_place(const sparse_matrix_t *made)
{
    return made ? GrB_SUCCESS : fail(GrB_NULL_POINTER, "the place for the result is NULL");
}

/* A result is written as its first operand is. */
static struct scheme scheme_like(const struct sparse *a, struct mkl_variant variant)
{
    struct scheme scheme = a->scheme;
    scheme.wide = variant.wide;
    return scheme;
}

GrB_Info weft_mkl_convert(struct mkl_variant variant, struct mkl_term a,
                          const struct mkl_form *form, sparse_matrix_t *made)
{
    struct term term;
    struct sparse *c;
    CHECK(find_pattern(&term, a, 0));
    CHECK(check_place(made));
    struct scheme scheme = scheme_like(term.matrix, variant);
    if (form)
        CHECK(scheme_given(&scheme, *form, variant.wide));
    scheme.base = term.matrix->scheme.base;
    CHECK(sparse_convert(&c, term, scheme, !form));
    c->lacks_values = term.matrix->lacks_values;
    return publish_sparse(made, c);
}

GrB_Info weft_mkl_from_dense(struct mkl_variant variant, int64_t rows, int64_t columns,
                             struct mkl_dense a, struct matrix_descr descr, struct mkl_form form,
                             sparse_matrix_t *made)
{
    struct dense dense;
    struct scheme scheme;
    struct sparse *c;
    CHECK(check_place(made));
    if (descr.type != SPARSE_MATRIX_TYPE_GENERAL)
        return fail(GrB_INVALID_VALUE, "the descriptor's type must be general");
    CHECK(dense_given(&dense, field_named(variant.letter), a, rows, columns, "A"));
    CHECK(scheme_given(&scheme, form, variant.wide));
    CHECK(sparse_of_dense(&c, &dense, scheme));
    return publish_sparse(made, c);
}

static GrB_Info combination_given(struct combination *what, struct mkl_combination call,
                                  char letter, bool needs_values)
{
    GrB_Info (*find)(struct term *, struct mkl_term, char) =
        needs_values ? find_term : find_pattern;
    bool halved = call.formula == FORMULA_GRAM || call.formula == FORMULA_SANDWICH;
    if (halved)
        call.a = as_hermitian_factor(call.a);
    *what = (struct combination){.kind = call.formula == FORMULA_SANDWICH ? B_BETWEEN_AS
                                                                          : PRODUCT_OF_BOTH,
                                 .upper_only = halved};
    CHECK(find(&what->a, call.a, letter));
    what->alpha = number_or(what->a.matrix->field, call.alpha, 1);
    if (call.formula == FORMULA_A || call.formula == FORMULA_SUM)
        what->kind = call.formula == FORMULA_A ? JUST_A : SUM_OF_BOTH;
    if (call.formula != FORMULA_A && call.formula != FORMULA_GRAM)
        return find(&what->b, call.b, letter);
    what->b = call.formula == FORMULA_GRAM ? adjoint_of(what->a) : what->a;
    return GrB_SUCCESS;
}

/* Every stage forms the values too. The last two need not find the pattern again. */
GrB_Info weft_mkl_into_sparse(struct mkl_variant variant, struct mkl_combination call,
                              sparse_request_t stage, sparse_matrix_t *c)
{
    struct combination what;
    struct sparse *earlier = NULL;
    struct sparse *result;
    CHECK(
        combination_given(&what, call, variant.letter,
                          stage == SPARSE_STAGE_FULL_MULT || stage == SPARSE_STAGE_FINALIZE_MULT));
    CHECK(check_place(c));
    if (stage < SPARSE_STAGE_FULL_MULT || stage > SPARSE_STAGE_FINALIZE_MULT_NO_VAL)
        return fail(GrB_INVALID_VALUE, "%d is not a sparse_request_t", stage);
    if (stage == SPARSE_STAGE_FINALIZE_MULT || stage == SPARSE_STAGE_FINALIZE_MULT_NO_VAL)
        CHECK(find_sparse(&earlier, *c, 0));
    struct scheme scheme = scheme_like(what.a.matrix, variant);
    what.earlier = earlier;
    CHECK(combine_into_sparse(&result, &what, scheme));
    return earlier ? sparse_replace(earlier, result) : publish_sparse(c, result);
}

GrB_Info weft_mkl_into_dense(struct mkl_variant variant, struct mkl_combination call,
                             struct mkl_dense c)
{
    struct combination what;
    struct dense dense;
    CHECK(combination_given(&what, call, variant.letter, true));
    struct field field = what.a.matrix->field;
    CHECK(dense_given(&dense, field, c, term_height(what.a), term_width(what.b), "C"));
    return combine_into_dense(&dense, &what, number_or(field, call.beta, 0));
}
