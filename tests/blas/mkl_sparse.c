/* MKL's routines that make one sparse matrix of others, or change one, against the oracle. */
#include "mkl_calls.h"

#include <string.h>

BLAS_SUITE(blas_mkl_sparse);

static int random_size(struct random *random)
{
    return test_path() == PATH_GENERIC ? 6 * (int)random_between(random, 0, 4) : 12;
}

static struct sheet random_matrix(struct random *random, char letter, int height, int width)
{
    return sheet_random(random, letter, height, width, 0.1);
}

/* Stores the matrix that the operation turns into `wanted`. */
static struct stored store_before(sparse_operation_t op, struct sheet wanted, struct storage how)
{
    return store(sheet_after(op, wanted), how);
}

static void sweep(void (*trial)(struct random *, char, int), int count)
{
    for (const char *letter = swept_letters(); *letter; letter++)
        for (int seed = 1000 * *letter; seed < 1000 * *letter + count; seed++)
            trial(&(struct random){(uint64_t)seed}, *letter, seed);
}

static void destroy_all(const sparse_matrix_t *handles)
{
    for (; *handles; handles++)
        DONE(mkl_sparse_destroy(*handles));
}

#define DESTROY(...) destroy_all((sparse_matrix_t[]){__VA_ARGS__, NULL})

static sparse_matrix_t converted(sparse_matrix_t a, sparse_operation_t op, struct storage to)
{
    sparse_matrix_t c = NULL;
    DONE(to.format == CSR   ? UNTYPED(to, convert_csr, a, op, &c)
         : to.format == CSC ? UNTYPED(to, convert_csc, a, op, &c)
         : to.format == COO
             ? UNTYPED(to, convert_coo, a, op, &c)
             : UNTYPED(to, convert_bsr, a, to.block, layout_of(to.blocks_by_column), op, &c));
    return c;
}

static void check_same_places(sparse_matrix_t copy, struct stored s)
{
    int64_t sizes[3] = {0};
    struct stored c = export_arrays(copy, s.how, sizes);
    bool wide = s.how.wide;
    bool listed = s.how.format == COO;
    size_t size = value_size(s.how.letter) * (size_t)(s.how.block * s.how.block);
    for (int64_t line = 0; line < sizes[listed ? 2 : s.how.format == CSC]; line++) {
        int64_t start = index_in(s.starts, wide, line);
        int64_t end = listed ? line + 1 : index_in(s.ends, wide, line) - s.how.base;
        bool same = index_in(c.starts, wide, line) == start &&
                    (listed || index_in(c.ends, wide, line) - s.how.base == end);
        for (int64_t p = listed ? line : start - s.how.base; same && p < end; p++)
            same = index_in(c.indices, wide, p) == index_in(s.indices, wide, p) &&
                   !memcmp((char *)c.values + (size_t)p * size, (char *)s.values + (size_t)p * size,
                           size);
        if (!same)
            cr_assert_fail("line %ld of the copy differs", line);
    }
}

static void try_conversions(struct random *random, char letter, int seed)
{
    struct sheet a = random_matrix(random, letter, random_size(random), random_size(random));
    struct stored s = store(a, random_storage(random, letter));
    struct storage to = random_storage(random, letter);
    to.base = s.how.base;
    sparse_operation_t op = random_operation(random);
    sparse_matrix_t turned = converted(s.handle, op, to);
    sparse_matrix_t copy;
    DONE(UNTYPED(s.how, copy, s.handle, general, &copy));
    check_same_places(copy, s);
    DONE(UNTYPED(s.how, order, s.handle));
    check_exported(s.handle, s.how, a, "order", seed);

    /* Neither may lean on the first matrix's arrays. */
    DONE(mkl_sparse_destroy(s.handle));
    memset(s.values, 0xff, (size_t)s.places * value_size(letter));
    memset(s.indices, 0xff, (size_t)s.places * 4);
    DONE(UNTYPED(to, order, turned));
    check_exported(turned, to, sheet_after(op, a), "convert", seed);
    struct argument dense =
        argument_of(letter, sheet_unset(a.height, a.width), random_form(random));
    sparse_layout_t layout = layout_of(dense.by_column);
    DONE(MKL(to, convert_dense, copy, general, layout, dense.leading, dense.address));
    check_argument(dense, a, "convert_dense", seed);
    DONE(UNTYPED(s.how, order, copy));
    check_exported(copy, s.how, a, "copy", seed);

    sparse_matrix_t back;
    struct storage csc = {letter, to.wide, CSC, to.base, .block = 1};
    DONE(MKL(to, dense2csc, a.height, a.width, layout, dense.leading, dense.address, to.base,
             general, &back));
    check_exported(back, csc, a, "dense2csc", seed);
    DESTROY(turned, copy, back);
}

Test(blas_mkl_sparse, conversions_keep_the_matrix)
{
    sweep(try_conversions, case_count(60, 12, 12, 30));
}

Test(blas_mkl_sparse, new_values_for_a_copy_go_where_the_sources_were)
{
    int starts[] = {0, 3, 4};
    int columns[] = {2, 0, 1, 1};
    double values[] = {1, 2, 3, 4};
    double fresh[] = {10, 20, 30, 40};
    double x[] = {1, 100, 10000};
    double y[2];
    sparse_matrix_t a;
    sparse_matrix_t c[2];
    DONE(mkl_sparse_d_create_csr(&a, SPARSE_INDEX_BASE_ZERO, 2, 3, starts, starts + 1, columns,
                                 values));
    for (int k = 0; k < 4; k++) {
        DONE(k % 2 ? mkl_sparse_copy(a, general, &c[0])
                   : mkl_sparse_convert_csr(a, as_it_is, &c[0]));
        if (k >= 2)
            optimize(c[0]);
        DONE(mkl_sparse_d_mv(as_it_is, 1, c[0], general, x, 0, y));
        cr_expect(y[0] == 10302 && y[1] == 400);
        DONE(mkl_sparse_d_update_values(c[0], 4, NULL, NULL, fresh));
        DONE(mkl_sparse_copy(c[0], general, &c[1]));
        for (int n = 0; n < 2; n++) {
            DONE(mkl_sparse_d_mv(as_it_is, 1, c[n], general, x, 0, y));
            cr_expect(y[0] == 103020 && y[1] == 4000, "case %d", k);
        }

        /* An edit of the exported arrays is seen, though a form was kept before. */
        struct storage csr = {'d', .format = CSR, .block = 1};
        ((double *)export_arrays(c[1], csr, (int64_t[3]){0}).values)[0] = 0;
        DONE(mkl_sparse_d_mv(as_it_is, 1, c[1], general, x, 0, y));
        cr_expect_eq(y[0], 3020);
        DESTROY(c[0], c[1]);
    }
    DESTROY(a);
}

static void try_sum(struct random *random, char letter, int seed)
{
    struct sheet a = random_matrix(random, letter, random_size(random), random_size(random));
    struct sheet b = random_matrix(random, letter, a.height, a.width);
    sparse_operation_t op = random_operation(random);
    struct stored first = store_before(op, a, random_storage(random, letter));
    struct stored second = store(b, random_storage(random, letter));
    number alpha = random_factor(random, letter);
    sparse_matrix_t c;
    DONE(MKL(first.how, add, op, first.handle, SCALAR(alpha), second.handle, &c));
    check_ran_on_path();
    check_exported(c, first.how, sheet_sum(alpha, a, 1, b), "add", seed);
    DESTROY(first.handle, second.handle, c);
}

Test(blas_mkl_sparse, sums_match_the_oracle)
{
    sweep(try_sum, case_count(30, 6, 6, 20));
}

static void try_products(struct random *random, char letter, int seed)
{
    struct sheet a = random_matrix(random, letter, random_size(random), random_size(random));
    struct sheet b = random_matrix(random, letter, a.width, a.width);
    sparse_operation_t op = random_operation(random);
    struct stored first = store_before(op, a, random_storage(random, letter));
    struct stored second = store(b, random_storage(random, letter));
    struct storage how = first.how;
    sparse_matrix_t c, staged;
    DONE(UNTYPED(how, spmm, op, first.handle, second.handle, &c));
    check_ran_on_path();
    check_exported(c, how, sheet_product(a, b), "spmm", seed);
    struct argument dense =
        argument_of(letter, sheet_unset(a.height, a.width), random_form(random));
    sparse_layout_t layout = layout_of(dense.by_column);
    DONE(MKL(how, spmmd, op, first.handle, second.handle, layout, dense.address, dense.leading));
    check_argument(dense, sheet_product(a, b), "spmmd", seed);

    struct description shape = {(enum shape)random_below(random, 5), random_chance(random, 0.5),
                                false, 0};
    struct matrix_descr descr = descriptor_of(shape);
    sparse_operation_t op_b = random_operation(random);
    struct sheet product = sheet_product(a, sheet_after(op_b, sheet_described(b, shape)));
    DONE(UNTYPED(how, sp2m, op, general, first.handle, op_b, descr, second.handle,
                 SPARSE_STAGE_NNZ_COUNT, &staged));
    if (seed % 2)
        exported(staged, how, true);
    DONE(UNTYPED(how, sp2m, op, general, first.handle, op_b, descr, second.handle,
                 SPARSE_STAGE_FINALIZE_MULT, &staged));
    check_exported(staged, how, product, "sp2m", seed);
    number alpha = random_factor(random, letter);
    number beta = random_factor(random, letter);
    DONE(MKL(how, sp2md, op, general, first.handle, op_b, descr, second.handle, SCALAR(alpha),
             SCALAR(beta), dense.address, layout, dense.leading));
    check_argument(dense, sheet_sum(alpha, product, beta, sheet_product(a, b)), "sp2md", seed);
    DESTROY(first.handle, second.handle, c, staged);
}

Test(blas_mkl_sparse, products_match_the_oracle)
{
    sweep(try_products, case_count(40, 6, 6, 20));
}

static struct sheet upper_half(struct sheet a)
{
    return sheet_described(a, (struct description){.shape = TRIANGULAR, .upper = true});
}

static void try_halves(struct random *random, char letter, int seed)
{
    struct sheet a = random_matrix(random, letter, random_size(random), random_size(random));
    struct sheet b = random_matrix(random, letter, a.width, a.width);
    sparse_operation_t op = random_operation(random);
    struct stored s =
        store(sheet_operated(a, op != as_it_is, op != as_it_is), random_storage(random, letter));
    struct stored middle = store(b, random_storage(random, letter));
    struct sheet adjoint = sheet_operated(a, true, true);
    struct sheet gram = sheet_product(a, adjoint);
    sparse_matrix_t c, sandwich;
    DONE(UNTYPED(s.how, syrk, op, s.handle, &c));
    check_exported(c, s.how, upper_half(gram), "syrk", seed);

    struct description hermitian = {.shape = HERMITIAN};
    DONE(UNTYPED(s.how, sypr, op, s.handle, middle.handle, descriptor_of(hermitian), &sandwich,
                 SPARSE_STAGE_FULL_MULT));
    struct sheet whole = sheet_product(sheet_product(a, sheet_described(b, hermitian)), adjoint);
    check_exported(sandwich, s.how, upper_half(whole), "sypr", seed);

    struct sheet old = sheet_random(random, letter, a.height, a.height, 1);
    struct argument dense = argument_of(letter, old, random_form(random));
    number alpha = random_factor(random, letter);
    number beta = random_factor(random, letter);
    DONE(MKL(s.how, syrkd, op, s.handle, SCALAR(alpha), SCALAR(beta), dense.address,
             layout_of(dense.by_column), dense.leading));
    struct sheet change = upper_half(sheet_sum(alpha, gram, beta - 1, old));
    check_argument(dense, sheet_sum(1, old, 1, change), "syrkd", seed);
    DESTROY(s.handle, middle.handle, c, sandwich);
}

Test(blas_mkl_sparse, hermitian_products_fill_the_upper_half)
{
    sweep(try_halves, case_count(40, 6, 6, 20));
}

static void check_acts_as(struct stored s, sparse_operation_t op, struct sheet a, int seed)
{
    struct sheet x = sheet_random(&(struct random){1}, s.how.letter, a.width, 1, 1);
    struct argument in = argument_of(s.how.letter, x, (struct argument_form){0});
    struct argument out = argument_of(s.how.letter, x, (struct argument_form){0});
    DONE(MKL(s.how, mv, op, SCALAR(1), s.handle, general, in.address, SCALAR(0), out.address));
    check_argument(out, sheet_product(sheet_after(op, a), x), "mv", seed);
}

static void *doubled_values(struct stored s, void *to)
{
    for (int64_t p = 0; p < s.places * s.how.block * s.how.block; p++)
        put_value(s.how.letter, to, p, 2 * get_value(s.how.letter, s.values, p));
    return to;
}

static void try_edits(struct random *random, char letter, int seed)
{
    struct sheet a = random_matrix(random, letter, 12, 12);
    CELL(a, 3, 7) = CELL(a, 11, 0) = 1;
    struct stored s = store(a, random_storage(random, letter));
    sparse_operation_t op = random_operation(random);

    /* Edits in place are seen after optimize alone, and after a hint alone. */
    for (int step = 0; step < 3; step++) {
        if (step == 1)
            DONE(mkl_sparse_optimize(s.handle));
        if (step == 2)
            DONE(mkl_sparse_set_mv_hint(s.handle, op, general, 100));
        check_acts_as(s, op, a, seed);
        doubled_values(s, s.values);
        a = sheet_sum(2, a, 0, a);
        check_acts_as(s, op, a, seed);
    }
    DONE(mkl_sparse_optimize(s.handle));
    check_acts_as(s, op, a, seed);

    /* After both they never are, even by a reading that had no hint, until optimize comes again. */
    doubled_values(s, s.values);
    check_acts_as(s, op, a, seed);
    check_acts_as(s, op == as_it_is ? SPARSE_OPERATION_TRANSPOSE : as_it_is, a, seed);
    DONE(mkl_sparse_optimize(s.handle));
    a = sheet_sum(2, a, 0, a);
    check_acts_as(s, op, a, seed);
    int base = (int)s.how.base;
    DONE(MKL(s.how, set_value, s.handle, 3 + base, 7 + base, SCALAR(CELL(a, 3, 7) = 5)));
    check_acts_as(s, op, a, seed);
    void *row = s.how.wide ? (void *)&(int64_t){11 + base} : &(int32_t){11 + base};
    void *column = s.how.wide ? (void *)&(int64_t){base} : &(int32_t){base};
    DONE(MKL(s.how, update_values, s.handle, 1, row, column,
             one_value(letter, CELL(a, 11, 0) = -3)));
    check_acts_as(s, op, a, seed);
    void *values = doubled_values(s, scratch(9 * s.places, sizeof(number)));
    DONE(MKL(s.how, update_values, s.handle, 0, NULL, NULL, values));
    check_acts_as(s, op, sheet_sum(2, a, 0, a), seed);

    /* With no memory for a copy, they always are. */
    DONE(mkl_sparse_set_memory_hint(s.handle, SPARSE_MEMORY_NONE));
    DONE(mkl_sparse_optimize(s.handle));
    doubled_values(s, s.values);
    check_acts_as(s, op, sheet_sum(4, a, 0, a), seed);
    DONE(mkl_sparse_destroy(s.handle));
}

Test(blas_mkl_sparse, edits_are_seen_as_mkl_sees_them)
{
    sweep(try_edits, case_count(30, 10, 10, 20));
}

Test(blas_mkl_sparse, only_an_optimized_matrix_stays_on_the_gpu)
{
    if (!on_device())
        cr_skip_test("this path has no GPU");
    struct storage how = {*swept_letters(), .block = 1};
    struct sheet a = random_matrix(&(struct random){2}, how.letter, 12, 12);
    struct stored s = store(a, how);
    weft_device_report device;
    weft_call_report call;
    check_acts_as(s, as_it_is, a, 0);
    OK(weft_device(&device));
    cr_assert_eq(device.bytes_in_use, 0);
    DONE(mkl_sparse_set_mv_hint(s.handle, as_it_is, general, 100));
    DONE(mkl_sparse_optimize(s.handle));
    check_acts_as(s, as_it_is, a, 0);
    check_acts_as(s, as_it_is, a, 0);
    OK(weft_last_call(&call));
    cr_assert_eq(call.bytes_copied, 2 * 12 * value_size(how.letter));
    DONE(mkl_sparse_destroy(s.handle));
}

Test(blas_mkl_sparse, a_pattern_needs_no_values_until_they_are_used)
{
    int starts[] = {0, 2, 3}, columns[] = {0, 1, 1};
    double x[] = {1, 2}, y[2];
    struct storage how = {'d', .block = 1};
    sparse_matrix_t a, c;
    DONE(mkl_sparse_d_create_csr(&a, how.base, 2, 2, starts, starts + 1, columns, NULL));
    cr_assert_null(export_arrays(a, how, (int64_t[3]){0}).values);
    REFUSED(SPARSE_STATUS_NOT_INITIALIZED, "no values",
            mkl_sparse_d_mv(as_it_is, 1, a, general, x, 0, y));
    DONE(mkl_sparse_sp2m(as_it_is, general, a, as_it_is, general, a, SPARSE_STAGE_FULL_MULT_NO_VAL,
                         &c));
    cr_assert_eq(((int *)export_arrays(c, how, (int64_t[3]){0}).ends)[1], 3);
    DONE(mkl_sparse_d_update_values(a, 3, NULL, NULL, (double[]){2, 1, 4}));
    DONE(mkl_sparse_sp2m(as_it_is, general, a, as_it_is, general, a, SPARSE_STAGE_FINALIZE_MULT,
                         &c));
    DONE(mkl_sparse_d_mv(as_it_is, 1, c, general, x, 0, y));
    cr_assert(y[0] == 16 && y[1] == 32);
    DONE(mkl_sparse_destroy(a));
    DONE(mkl_sparse_destroy(c));
}

static sparse_matrix_t stage_of(sparse_matrix_t c, sparse_request_t stage, struct stored a,
                                struct stored b, struct matrix_descr half)
{
    bool between = half.type != SPARSE_MATRIX_TYPE_GENERAL;
    DONE(between ? UNTYPED(a.how, sypr, as_it_is, a.handle, b.handle, half, &c, stage)
                 : UNTYPED(a.how, sp2m, as_it_is, general, a.handle, as_it_is, general, b.handle,
                           stage, &c));
    return c;
}

/* The last stage comes twice: with new values, and then with a B that has more entries. */
static void try_last_stage(struct random *random, char letter, int seed)
{
    struct description half = {(enum shape)(seed % 3), random_chance(random, 0.5), seed % 5 == 0,
                               0};
    struct storage how = {letter, .block = 1, .base = (unsigned)seed % 2};
    struct sheet a = sheet_random(random, letter, 12, 18, 0.15);
    struct sheet b = sheet_random(random, letter, 18, 18, 0.15);
    struct stored left = store(a, how);
    struct stored right = store(b, how);
    sparse_matrix_t c = stage_of(NULL, SPARSE_STAGE_NNZ_COUNT, left, right, descriptor_of(half));
    for (int round = 0; round < 2; round++) {
        bool is_exported = random_chance(random, 0.5);
        if (is_exported)
            export_arrays(c, how, (int64_t[3]){0});
        doubled_values(left, left.values);
        a = sheet_sum(2, a, 0, a);
        stage_of(c, SPARSE_STAGE_FINALIZE_MULT, left, right, descriptor_of(half));
        if (!on_device() && !is_exported && round == 0)
            cr_assert(!kernel_ran("survey_rows") &&
                      kernel_ran(half.shape ? "refill_triple_product" : "refill_product"));
        struct sheet expected = sheet_product(a, sheet_described(b, half));
        if (half.shape)
            expected = sheet_described(sheet_product(expected, sheet_operated(a, true, true)),
                                       (struct description){TRIANGULAR, .upper = true});
        check_exported(c, how, expected, "last stage", seed);
        DONE(mkl_sparse_destroy(right.handle));
        b = sheet_random(random, letter, 18, 18, 0.4);
        right = store(b, how);
    }
    DONE(mkl_sparse_destroy(left.handle));
    DONE(mkl_sparse_destroy(right.handle));
    DONE(mkl_sparse_destroy(c));
}

Test(blas_mkl_sparse, the_last_stage_follows_new_values_and_new_entries)
{
    sweep(try_last_stage, case_count(30, 6, 6, 20));
}
