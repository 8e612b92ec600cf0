/* Copies, sums and products of sparse matrices, with a sparse or a dense result. */
#include "blas/sparse.h"

#include "blas/products.h"
#include "ops/multiply/methods.h"
#include "ops/table.h"
struct combining {
    const struct combination *what;
    struct form *a;
    struct form *b;
    struct form *adjoint; /* of A, if B stands between the two */
    struct form *earlier;
    struct sparse **made; /* either these two */
    struct scheme scheme;
    const struct dense *c; /* or these */
    struct number beta;
};

static struct matrix scalar_of(struct job *job, struct field field, struct number value)
{
    double bytes[2];
    store_number(field.traits, bytes, 0, value);
    return matrix_of_value(job, field.type, bytes);
}

static struct matrix sum_of(struct job *job, const struct combining *combining)
{
    struct field field = combining->what->a.matrix->field;
    struct matrix a = combining->a->object.stored;
    if (!is_one(combining->what->alpha)) {
        struct matrix alpha = scalar_of(job, field, combining->what->alpha);
        a = matrix_apply(job, &a, (struct turned_op){.op = field.times}, &alpha);
    }
    return matrix_union(job, &a, &combining->b->object.stored,
                        (struct turned_op){.op = field.plus->op}, field.type);
}

/* A Hermitian B is H + H^H, where H is its stored half with half its diagonal. Then A B A^H is
 * M + M^H for M = A H A^H, which has half the terms and needs no mirror image of B. */
static bool splits_in_halves(const struct combination *what)
{
    unsigned reading = what->b.reading;
    bool is_hermitian =
        reading & READ_HERMITIAN || !(what->b.matrix->field.traits & NUMBERS_COMPLEX);
    return reading & READ_MIRRORED && reading & READ_DIAGONAL && is_hermitian;
}

static struct matrix between(struct job *job, const struct combining *combining)
{
    struct field field = combining->what->a.matrix->field;
    const struct matrix *a = &combining->a->object.stored;
    const struct matrix *b = &combining->b->object.stored;
    const struct matrix *adjoint = &combining->adjoint->object.stored;
    struct matrix c = {0};
    if (combining->earlier && job->side == HOST)
        c = plus_adjoint(job, &combining->earlier->object.stored, field);
    if (!c.starts || !refill(job, &c, field, a, b, adjoint)) {
        c = product_of(job, field, a, b);
        c = product_of(job, field, &c, adjoint);
    }
    return splits_in_halves(combining->what) ? plus_adjoint(job, &c, field) : c;
}

static struct matrix combined(struct job *job, const struct combining *combining)
{
    struct field field = combining->what->a.matrix->field;
    struct product product = {.job = job, .multiply.op = field.times, .add = field.plus};
    if (combining->what->kind == JUST_A)
        return combining->a->object.stored;
    if (combining->what->kind == SUM_OF_BOTH)
        return sum_of(job, combining);
    if (combining->what->kind == B_BETWEEN_AS)
        return between(job, combining);
    struct matrix c = combining->earlier ? combining->earlier->object.stored : (struct matrix){0};
    if (c.starts &&
        refill(job, &c, field, &combining->a->object.stored, NULL, &combining->b->object.stored))
        return c;
    return multiply_operands(&product, (struct operand){&combining->a->object, false},
                             (struct operand){&combining->b->object, false});
}

static void fill_sparse(struct job *job, void *context)
{
    const struct combining *combining = context;
    struct matrix t = combined(job, combining);
    if (combining->what->upper_only) {
        struct matrix zero = matrix_of_value(job, &built_in_types[TYPE_INT64], &(int64_t){0});
        t = matrix_select(job, &t, (struct turned_op){.op = (const struct op *)GrB_TRIU}, &zero);
    }
    sparse_hold(job, combining->made, combining->what->a.matrix->field, combining->scheme, &t);
}

static void fill_dense(struct job *job, void *context)
{
    const struct combining *combining = context;
    const struct combination *what = combining->what;
    unsigned part = what->upper_only ? READ_DIAGONAL | READ_ABOVE : READ_ALL;
    struct matrix t = combined(job, combining);
    t = matrix_as_sparse(job, &t);
    t = matrix_expand_iso(job, &t);
    matrix_view(job, &t); /* nothing may be left to fail once C has been scaled */
    bool reads = what->upper_only || !is_zero(combining->beta);
    struct staged c = stage(job, combining->c, reads ? STAGE_IN : 0);
    dense_update(job, &c.usable, what->alpha, NULL, combining->beta, part);
    struct update_dense_arguments k = {
        .traits = c.usable.field.traits | part, .to = c.usable.at, .alpha = what->alpha};
    struct kernel kernel = blas_kernel(k.traits, t.slots);
    kernel.a = &t;
    LAUNCH(job, blas_add_entries, &kernel, is_zero(what->alpha) ? 0 : t.slots, k);
    unstage(job, &c);
}

static GrB_Info check_terms(const struct combination *what)
{
    struct term a = what->a;
    struct term b = what->b;
    CHECK(term_check(a));
    if (what->kind == JUST_A)
        return GrB_SUCCESS;
    CHECK(term_check(b));
    if (a.matrix->field.type != b.matrix->field.type)
        return fail(GrB_DOMAIN_MISMATCH, "A holds %s, but B holds %s",
                    type_name(a.matrix->field.type), type_name(b.matrix->field.type));
    if (what->kind == B_BETWEEN_AS && term_height(b) != term_width(b))
        return fail(GrB_DIMENSION_MISMATCH, "B is %lld x %lld; it must be square",
                    (long long)term_height(b), (long long)term_width(b));
    bool adds = what->kind == SUM_OF_BOTH;
    if (adds ? term_height(a) == term_height(b) && term_width(a) == term_width(b)
             : term_width(a) == term_height(b))
        return GrB_SUCCESS;
    return fail(GrB_DIMENSION_MISMATCH,
                "op(A) is %lld x %lld and op(B) is %lld x %lld; the %s must match",
                (long long)term_height(a), (long long)term_width(a), (long long)term_height(b),
                (long long)term_width(b), adds ? "shapes" : "inner sizes");
}

static GrB_Info run_formed(struct combining *combining)
{
    struct object *a = &combining->a->object;
    struct object *b = combining->b ? &combining->b->object : NULL;
    struct placement placement = {.name = blas_call_name(), .objects = {a, b}};
    if (combining->what->kind >= PRODUCT_OF_BOTH)
        placement.work = multiply_work(&(struct call){.a.object = a, .b.object = b});
    else if (b)
        placement.work = a->stored.slots + b->stored.slots;
    if (combining->c) {
        placement.host_bytes = (int64_t)dense_bytes(combining->c);
        return run_beside(combining->c, combining->c, placement, fill_dense, combining);
    }
    return b ? run_placed(&placement, fill_sparse, combining)
             : run_on(HOST, placement.name, fill_sparse, combining);
}

static int64_t result_width(const struct combination *what)
{
    if (what->kind == B_BETWEEN_AS)
        return term_height(what->a);
    return term_width(what->kind == PRODUCT_OF_BOTH ? what->b : what->a);
}

static GrB_Info acquire_for_products(struct combining *combining)
{
    const struct combination *what = combining->what;
    struct sparse *earlier = what->earlier;
    if (what->kind == B_BETWEEN_AS)
        CHECK(form_acquire(&combining->adjoint, adjoint_of(what->a)));
    if (!earlier || earlier->height != term_height(what->a) ||
        earlier->width != result_width(what) || earlier->field.type != what->a.matrix->field.type)
        return GrB_SUCCESS;
    return form_acquire(&combining->earlier, (struct term){earlier, READ_ALL});
}

static GrB_Info combine(struct combining *combining)
{
    const struct combination *what = combining->what;
    GrB_Info info = GrB_SUCCESS;
    TRY(check_terms(what));
    TRY(form_acquire(&combining->a, what->a));
    struct term b = what->b;
    if (what->kind == B_BETWEEN_AS && splits_in_halves(what))
        b.reading = (b.reading & READ_ALL) | READ_HALVED;
    if (what->kind != JUST_A && what->a.matrix == b.matrix && what->a.reading == b.reading)
        (combining->b = combining->a)->references++;
    else if (what->kind != JUST_A)
        TRY(form_acquire(&combining->b, b));
    TRY(acquire_for_products(combining));
    TRY(run_formed(combining));
done:
    form_release(combining->a);
    form_release(combining->b);
    form_release(combining->adjoint);
    form_release(combining->earlier);
    return info;
}

static GrB_Info check_blocks(int64_t height, int64_t width, struct scheme scheme)
{
    if (scheme.block > 0 && height % scheme.block == 0 && width % scheme.block == 0)
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "blocks of %lld do not tile a %lld x %lld matrix",
                (long long)scheme.block, (long long)height, (long long)width);
}

GrB_Info combine_into_sparse(struct sparse **made, const struct combination *what,
                             struct scheme scheme)
{
    CHECK(check_blocks(term_height(what->a), result_width(what), scheme));
    return combine(&(struct combining){.what = what, .made = made, .scheme = scheme});
}

GrB_Info combine_into_dense(const struct dense *c, const struct combination *what,
                            struct number beta)
{
    return combine(&(struct combining){.what = what, .c = c, .beta = beta});
}

static void keep_nonzeros(struct job *job, void *context)
{
    const struct combining *combining = context;
    struct field field = combining->c->field;
    struct staged a = stage(job, combining->c, STAGE_IN | STAGE_BY_ROWS);
    struct matrix zero = scalar_of(job, field, number_of(0, 0));
    struct matrix t = matrix_select(job, &a.matrix, (struct turned_op){.op = field.differs}, &zero);
    sparse_hold(job, combining->made, field, combining->scheme, &t);
}

GrB_Info sparse_of_dense(struct sparse **made, const struct dense *a, struct scheme scheme)
{
    CHECK(check_blocks(a->height, a->width, scheme));
    struct combining combining = {.made = made, .scheme = scheme, .c = a};
    return run_on(a->on_device ? DEVICE : HOST, blas_call_name(), keep_nonzeros, &combining);
}
