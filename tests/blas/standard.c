/* The standard's Sparse BLAS, against the oracle. */
#include "model.h"

#include <blas_sparse.h>

BLAS_SUITE(blas_standard);

/* Evaluates to what the routine for that letter returns. SCALAR passes a number as it wants it. */
#define BLAS(letter, name, ...)                                             \
    ((letter) == 's'   ? BLAS_AS(s, float, *(float *), name, __VA_ARGS__)   \
     : (letter) == 'd' ? BLAS_AS(d, double, *(double *), name, __VA_ARGS__) \
     : (letter) == 'c' ? BLAS_AS(c, void *, , name, __VA_ARGS__)            \
                       : BLAS_AS(z, void *, , name, __VA_ARGS__))
#define BLAS_AS(X, Scalar, read, name, ...)                                        \
    __extension__({                                                                \
        __attribute__((unused)) Scalar scalar = read one_value(*#X, given_scalar); \
        BLAS_##X##name(__VA_ARGS__);                                               \
    })
#define WORKS(call) check_call((GrB_Info)(call), GrB_SUCCESS, NULL, #call, __FILE__, __LINE__)
#define REFUSES(words, call) \
    check_call((GrB_Info)(call), (GrB_Info)-1, words, #call, __FILE__, __LINE__)

static number given_scalar; /* what `scalar` stands for in such a call */

enum builder { BY_ENTRY, BY_ENTRIES, BY_ROWS, BY_COLUMNS, BY_CLIQUES, BY_BLOCKS, BY_UNEVEN_BLOCKS };

static const int uneven_sizes[] = {1, 3, 2, 1, 3, 2, 1, 3, 2, 1, 3, 2};

struct building {
    char letter;
    blas_sparse_matrix handle;
    int base;
    struct sheet a;
};

static void insert_lines(struct building b, enum builder builder)
{
    bool turned = builder == BY_COLUMNS;
    struct sheet a = sheet_operated(b.a, turned, false);
    void *values = scratch(a.width, sizeof(number));
    int *rows = scratch(a.width, sizeof(int));
    int *columns = scratch(a.width, sizeof(int));
    for (int i = a.height - 1; i >= 0; i--) {
        int count = 0;
        for (int j = 0; j < a.width; j++) {
            if ((given_scalar = CELL(a, i, j)) == 0)
                continue;
            if (builder == BY_ENTRY)
                WORKS(BLAS(b.letter, uscr_insert_entry, b.handle, scalar, i + b.base, j + b.base));
            put_value(b.letter, values, count, CELL(a, i, j));
            rows[count] = i + b.base;
            columns[count++] = j + b.base;
        }
        if (builder == BY_ENTRIES)
            WORKS(BLAS(b.letter, uscr_insert_entries, b.handle, count, values, rows, columns));
        else if (builder == BY_ROWS)
            WORKS(BLAS(b.letter, uscr_insert_row, b.handle, i + b.base, count, values, columns));
        else if (turned)
            WORKS(BLAS(b.letter, uscr_insert_col, b.handle, i + b.base, count, values, columns));
    }
}

/* Cliques go in twice, at half their value. */
static void insert_patches(struct building b, enum builder builder)
{
    struct sheet a = sheet_sum(builder == BY_CLIQUES ? 0.5 : 1, b.a, 0, b.a);
    struct argument all =
        argument_of(b.letter, a, (struct argument_form){.by_column = true, .gap = 1});
    bool uneven = builder == BY_UNEVEN_BLOCKS;
    for (int bi = 0, i = 0, height = 0; i < a.height; bi++, i += height) {
        height = uneven ? uneven_sizes[bi] : 2;
        for (int bj = 0, j = 0, width = 0; j < a.width; bj++, j += width) {
            width = uneven ? uneven_sizes[bj] : 3;
            void *corner =
                (char *)all.address + (size_t)(j * all.leading + i) * value_size(b.letter);
            int rows[] = {i + b.base, i + b.base + 1};
            int columns[] = {j + b.base, j + b.base + 1, j + b.base + 2};
            for (int times = 0; builder == BY_CLIQUES && times < 2; times++)
                WORKS(BLAS(b.letter, uscr_insert_clique, b.handle, 2, 3, corner, 1, all.leading,
                           rows, columns));
            if (builder != BY_CLIQUES)
                WORKS(BLAS(b.letter, uscr_insert_block, b.handle, corner, 1, all.leading,
                           bi + b.base, bj + b.base));
        }
    }
}

static blas_sparse_matrix build(struct random *random, char letter, struct sheet stored,
                                struct description how)
{
    static const int symmetries[][2] = {{blas_general, blas_general},
                                        {blas_lower_symmetric, blas_upper_symmetric},
                                        {blas_lower_hermitian, blas_upper_hermitian},
                                        {blas_lower_triangular, blas_upper_triangular}};
    enum builder builder = (enum builder)random_below(random, BY_UNEVEN_BLOCKS + 1);
    struct description half = {.shape = how.shape ? TRIANGULAR : GENERAL, .upper = how.upper};
    struct building b = {letter, 0, (int)random_below(random, 2), sheet_described(stored, half)};
    int m = stored.height;
    int n = stored.width;
    b.handle = builder == BY_BLOCKS          ? BLAS(letter, uscr_block_begin, m / 2, n / 3, 2, 3)
               : builder == BY_UNEVEN_BLOCKS ? BLAS(letter, uscr_variable_block_begin, m / 2, n / 2,
                                                    uneven_sizes, uneven_sizes)
                                             : BLAS(letter, uscr_begin, m, n);
    WORKS(BLAS_ussp(b.handle, b.base ? blas_one_base : blas_zero_base));
    WORKS(BLAS_ussp(b.handle, symmetries[how.shape][how.upper]));
    WORKS(BLAS_ussp(b.handle, how.unit ? blas_unit_diag : blas_non_unit_diag));
    if (builder < BY_CLIQUES)
        insert_lines(b, builder);
    else
        insert_patches(b, builder);
    WORKS(BLAS_uscr_end(b.handle));
    return b.handle;
}

static struct sheet reversed_if(bool wanted, struct sheet a)
{
    struct sheet c = sheet_zeros(a.height, 1);
    for (int i = 0; wanted && i < a.height; i++)
        c.cells[i] = a.cells[a.height - 1 - i];
    return wanted ? c : a;
}

static void try_call(char letter, int seed)
{
    struct random *random = &(struct random){(uint64_t)seed};
    bool solves = random_chance(random, 0.4);
    bool varied = test_path() == PATH_GENERIC;
    struct description how = {solves ? TRIANGULAR : (enum shape)random_below(random, 4),
                              random_chance(random, 0.5), random_chance(random, 0.3), 0};
    how.unit = how.unit && how.shape;
    int height = varied ? 6 * (int)random_between(random, 0, 4) : 6;
    int width = how.shape || !varied ? height : 6 * (int)random_between(random, 0, 4);
    struct sheet stored = sheet_random(random, letter, height, width, 0.3);
    if (solves)
        sheet_set_pivots(random, letter, stored);
    blas_sparse_matrix handle = build(random, letter, stored, how);
    enum blas_trans_type op = (enum blas_trans_type)(blas_no_trans + random_below(random, 3));
    struct sheet a =
        sheet_operated(sheet_described(stored, how), op != blas_no_trans, op == blas_conj_trans);

    /* A vector is a column of a matrix by rows, whose leading dimension is its increment. */
    int columns = random_chance(random, 0.5) ? 1 : 4;
    struct argument_form forms[] = {random_form(random), random_form(random)};
    forms[0].by_column = forms[1].by_column = forms[0].by_column && columns > 1;
    enum blas_order_type order = forms[0].by_column ? blas_colmajor : blas_rowmajor;
    bool backwards = columns == 1 && random_chance(random, 0.3);
    int sign = backwards ? -1 : 1;
    struct sheet x = sheet_random(random, letter, a.width, columns, 1);
    struct sheet y =
        solves ? sheet_product(a, x) : sheet_random(random, letter, a.height, columns, 1);
    struct argument in = argument_of(letter, reversed_if(backwards, x), forms[0]);
    struct argument out = argument_of(letter, reversed_if(backwards, y), forms[1]);
    number alpha = given_scalar = random_factor(random, letter);
    if (columns == 1)
        WORKS(solves ? BLAS(letter, ussv, op, scalar, handle, out.address, sign * out.leading)
                     : BLAS(letter, usmv, op, scalar, handle, in.address, sign * in.leading,
                            out.address, sign * out.leading));
    else
        WORKS(solves
                  ? BLAS(letter, ussm, order, op, columns, scalar, handle, out.address, out.leading)
                  : BLAS(letter, usmm, order, op, columns, scalar, handle, in.address, in.leading,
                         out.address, out.leading));
    if (height)
        check_ran_on_path();
    struct sheet expected =
        solves ? sheet_sum(alpha, x, 0, x) : sheet_sum(alpha, sheet_product(a, x), 1, y);
    check_argument(out, reversed_if(backwards, expected), solves ? "solve" : "product", seed);
    WORKS(BLAS_usds(handle));
}

Test(blas_standard, products_and_solves_match_the_oracle)
{
    for (const char *letter = swept_letters(); *letter; letter++)
        for (int seed = 0; seed < case_count(150, 40, 40, 100) / (long_tests() ? 5 : 1); seed++)
            try_call(*letter, 1000 * *letter + seed);
}

static void try_level_one(char letter, int seed)
{
    struct random *random = &(struct random){(uint64_t)seed};
    int count = seed % 5 ? (int)random_below(random, 40) : 1100;
    int base = (int)random_below(random, 2);
    enum blas_base_type from = base ? blas_one_base : blas_zero_base;
    struct sheet x = sheet_random(random, letter, count, 1, 1);
    struct sheet y = sheet_random(random, letter, 2 * count, 1, 1);
    struct sheet spread = sheet_zeros(2 * count, 1), picked = sheet_zeros(count, 1);
    int *indices = scratch(count, sizeof *indices);
    for (int p = 0; p < count; p++) {
        int i = 2 * (count - 1 - p) + (int)random_below(random, 2);
        indices[p] = i + base;
        spread.cells[i] = x.cells[p];
        picked.cells[p] = y.cells[i];
    }
    struct argument_form form = {false, (int)random_below(random, 3), random_form(random).on_gpu};
    struct argument dense = argument_of(letter, y, form);
    struct argument packed =
        argument_of(letter, x, (struct argument_form){.on_gpu = random_form(random).on_gpu});
    if (random_form(random).on_gpu)
        indices = copy_to_gpu(indices, (size_t)count * sizeof *indices);
    struct argument sum = argument_of(letter, sheet_unset(1, 1), random_form(random));
    bool conjugated = seed % 2;
    WORKS(BLAS(letter, usdot, conjugated ? blas_conj : blas_no_conj, count, packed.address, indices,
               dense.address, dense.leading, sum.address, from));
    check_argument(sum, sheet_product(sheet_operated(x, true, conjugated), picked), "usdot", seed);

    number alpha = given_scalar = random_factor(random, letter);
    WORKS(BLAS(letter, usaxpy, count, scalar, packed.address, indices, dense.address, dense.leading,
               from));
    check_argument(dense, sheet_sum(alpha, spread, 1, y), "usaxpy", seed);
    WORKS(BLAS(letter, usga, count, dense.address, dense.leading, packed.address, indices, from));
    check_argument(packed, sheet_sum(alpha, x, 1, picked), "usga", seed);

    struct argument fresh = argument_of(letter, x, (struct argument_form){0});
    for (int i = 0; i < 2 * count; i++)
        y.cells[i] = spread.cells[i] == 0 ? y.cells[i] : 0;
    WORKS(BLAS(letter, ussc, count, fresh.address, dense.address, dense.leading, indices, from));
    check_argument(dense, sheet_sum(1, spread, 1, y), "ussc", seed);
    WORKS(BLAS(letter, usgz, count, dense.address, dense.leading, packed.address, indices, from));
    check_argument(packed, x, "usgz", seed);
    check_argument(dense, y, "usgz", seed);
}

Test(blas_standard, level_one_matches_the_oracle)
{
    for (const char *letter = "sdcz"; *letter; letter++)
        for (int seed = 0; seed < 8; seed++)
            try_level_one(*letter, 1000 * *letter + seed);
}

Test(blas_standard, a_repeated_index_gets_every_update_in_order)
{
    enum { COUNT = 600, HEIGHT = 97 };
    struct random *random = &(struct random){1};
    struct sheet x = sheet_random(random, 'd', COUNT, 1, 1);
    struct sheet sums = sheet_zeros(HEIGHT, 1), lasts = sheet_zeros(HEIGHT, 1);
    int indices[COUNT];
    for (int p = 0; p < COUNT; p++) {
        int i = p < HEIGHT ? p : (int)random_below(random, HEIGHT);
        indices[p] = i + 1;
        sums.cells[i] += 2 * x.cells[p];
        lasts.cells[i] = x.cells[p];
    }
    struct argument_form form = {false, 2, on_device()};
    struct argument packed = argument_of('d', x, (struct argument_form){.on_gpu = on_device()});
    struct argument y = argument_of('d', sheet_zeros(HEIGHT, 1), form);
    WORKS(BLAS_dusaxpy(COUNT, 2, packed.address, indices, y.address, y.leading, blas_one_base));
    check_argument(y, sums, "usaxpy", 1);
    WORKS(BLAS_dussc(COUNT, packed.address, y.address, y.leading, indices, blas_one_base));
    check_argument(y, lasts, "ussc", 1);
}

Test(blas_standard, properties_follow_a_handles_life)
{
    blas_sparse_matrix a = BLAS_cuscr_begin(3, 3);
    WORKS(BLAS_ussp(a, blas_upper_hermitian));
    WORKS(BLAS_ussp(a, blas_one_base));
    cr_assert_eq(BLAS_usgp(a, blas_new_handle), 1);

    /* A whole element matrix may go into a symmetric one, which keeps its own half. */
    float complex clique[] = {1, 2, 2, 3};
    WORKS(BLAS_cuscr_insert_clique(a, 2, 2, clique, 2, 1, (int[]){3, 1}, (int[]){3, 1}));
    WORKS(BLAS_cuscr_insert_entry(a, clique, 1, 1));
    cr_assert(BLAS_usgp(a, blas_open_handle) == 1 && BLAS_usgp(a, blas_new_handle) == 0);
    WORKS(BLAS_cuscr_end(a));
    const int answers[][2] = {{blas_num_rows, 3},
                              {blas_num_cols, 3},
                              {blas_num_nonzeros, 3},
                              {blas_complex, 1},
                              {blas_real, 0},
                              {blas_single_precision, 1},
                              {blas_double_precision, 0},
                              {blas_general, 0},
                              {blas_symmetric, 0},
                              {blas_hermitian, 1},
                              {blas_upper_hermitian, 1},
                              {blas_triangular, 0},
                              {blas_lower_triangular, 0},
                              {blas_one_base, 1},
                              {blas_zero_base, 0},
                              {blas_unit_diag, 0},
                              {blas_valid_handle, 1},
                              {blas_invalid_handle, 0},
                              {blas_trans, -1}};
    for (size_t k = 0; k < COUNT_OF(answers); k++)
        cr_assert_eq(BLAS_usgp(a, answers[k][0]), answers[k][1], "property %d", answers[k][0]);
    WORKS(BLAS_usds(a));
    cr_assert(BLAS_usgp(a, blas_invalid_handle) == 1 && BLAS_usgp(a, blas_valid_handle) == 0);
}

Test(blas_standard, many_handles_stay_apart)
{
    blas_sparse_matrix handles[300];
    for (int k = 0; k < 300; k++) {
        handles[k] = BLAS_suscr_begin(k, 1);
        if (k % 3 == 2)
            WORKS(BLAS_usds(handles[k - 1]));
    }
    for (int k = 0; k < 300; k++) {
        cr_assert_eq(BLAS_usgp(handles[k], blas_num_rows), k % 3 == 1 ? -1 : k);
        cr_assert_eq(BLAS_usds(handles[k]), k % 3 == 1 ? -1 : 0);
    }
}

Test(blas_standard, bad_arguments_change_nothing)
{
    double x[] = {1, 2, 3, 4}, y[] = {5, 6, 7, 8};
    REFUSES("cannot be -1", BLAS_duscr_begin(-1, 2));
    REFUSES("does not fit", BLAS_duscr_block_begin(1 << 20, 1, 1 << 20, 1));
    REFUSES("size is 0", BLAS_duscr_variable_block_begin(2, 1, (int[]){1, 0}, (int[]){1}));
    blas_sparse_matrix a = BLAS_duscr_begin(2, 2);
    WORKS(BLAS_ussp(a, blas_lower_symmetric));
    REFUSES("excludes", BLAS_ussp(a, blas_upper_triangular));
    REFUSES("not a property", BLAS_ussp(a, blas_num_rows));
    REFUSES("(2, 0) is outside", BLAS_duscr_insert_entries(a, 2, x, (int[]){0, 2}, (int[]){0, 0}));
    REFUSES("outside the half", BLAS_duscr_insert_row(a, 0, 2, x, (int[]){0, 1}));
    REFUSES("block (0, 2)", BLAS_duscr_insert_block(a, x, 1, 1, 0, 2));
    REFUSES("NULL", BLAS_duscr_insert_col(a, 0, 1, NULL, (int[]){0}));
    REFUSES("GrB_FP32", BLAS_suscr_insert_entry(a, 1, 0, 0));
    cr_assert(BLAS_usgp(a, blas_num_nonzeros) == 0 && BLAS_usgp(a, blas_new_handle) == 1);
    WORKS(BLAS_duscr_insert_entry(a, 1, 1, 0));
    REFUSES("before the first", BLAS_ussp(a, blas_one_base));
    REFUSES("BLAS_uscr_end first", BLAS_dusmv(blas_no_trans, 1, a, x, 1, y, 1));
    WORKS(BLAS_uscr_end(a));
    REFUSES("already ended", BLAS_uscr_end(a));
    REFUSES("has ended", BLAS_duscr_insert_entry(a, 1, 1, 0));
    REFUSES("increment of y", BLAS_dusmv(blas_no_trans, 1, a, x, 1, y, 0));
    REFUSES("blas_trans_type", BLAS_dusmv((enum blas_trans_type)0, 1, a, x, 1, y, 1));
    REFUSES("leading dimension of c", BLAS_dusmm(blas_colmajor, blas_trans, 2, 1, a, x, 2, y, 1));
    REFUSES("triangular", BLAS_dussv(blas_no_trans, 1, a, y, 1));
    REFUSES("start at 1", BLAS_dusaxpy(2, 1, x, (int[]){1, 0}, y, 1, blas_one_base));
    REFUSES("negative", BLAS_dussc(1, x, y, -1, (int[]){1}, blas_one_base));
    WORKS(BLAS_usds(a));
    REFUSES("BLAS_dusmv: the handle", BLAS_dusmv(blas_no_trans, 1, a, x, 1, y, 1));
    REFUSES("destroyed", BLAS_usds(a));
    REFUSES("destroyed", BLAS_usds(0));
    cr_assert(y[0] == 5 && y[1] == 6 && y[2] == 7 && y[3] == 8);
}
