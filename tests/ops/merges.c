/* Unions and intersections on both sides of the sizes up to which the GPU has a shorter way. */
#include "grid.h"

#include <stdlib.h>

WEFT_SUITE(merges);

enum { IN_A = 1, IN_B = 2, IN_BOTH = IN_A | IN_B, A_FILLER = 7, B_FILLER = 11 };
enum operation { ADD, FILLED_UNION, MULTIPLY, MULTIPLY_FOR_ROWS, OPERATIONS };

struct shape {
    GrB_Index height;
    GrB_Index width;
    int entries[2];
    bool is_small;
};

/* The value of a place is the set of matrices that have it. Some stretches of rows stay empty. */
static size_t draw_places(struct triplet *places, const struct shape *shape, struct random *random)
{
    int left[] = {shape->entries[0], shape->entries[1]};
    GrB_Index gap = shape->height * shape->width / (GrB_Index)(left[0] + left[1]) / 4;
    size_t count = 0;
    for (GrB_Index at = 0; left[0] || left[1];) {
        int in = (int)random_between(random, IN_A, IN_BOTH) & (!!left[0] * IN_A | !!left[1] * IN_B);
        if (!in)
            continue;
        places[count++] = (struct triplet){at / shape->width, at % shape->width, in};
        left[0] -= !!(in & IN_A);
        left[1] -= !!(in & IN_B);
        at += 1 + random_below(random, random_chance(random, 0.01) ? 100 * gap : gap);
    }
    return count;
}

static double value_in(int matrix, size_t place)
{
    return (double)(matrix == IN_A ? 3 * place : place + 1);
}

static GrB_Matrix operand_of(int matrix, const struct shape *shape, const struct triplet *places,
                             size_t count)
{
    GrB_Matrix A = EMPTY(shape->height, shape->width);
    OK(GrB_Matrix_set_INT32(A, GxB_SPARSE, GxB_SPARSITY_CONTROL));
    for (size_t p = 0; p < count; p++)
        if ((int)places[p].value & matrix)
            OK(GrB_Matrix_setElement_FP64(A, value_in(matrix, p), places[p].i, places[p].j));
    OK(GrB_wait(A, GrB_MATERIALIZE));
    return A;
}

static void combine(GrB_Matrix C, enum operation operation, GrB_Matrix A, GrB_Matrix B)
{
    GrB_Scalar fillers[2];
    for (int k = 0; k < 2; k++) {
        OK(GrB_Scalar_new(&fillers[k], GrB_FP64));
        OK(GrB_Scalar_setElement_FP64(fillers[k], k ? B_FILLER : A_FILLER));
        OK(GrB_wait(fillers[k], GrB_MATERIALIZE));
    }
    if (operation == ADD)
        OK(GrB_eWiseAdd(C, NULL, NULL, GrB_MINUS_FP64, A, B, NULL));
    else if (operation == FILLED_UNION)
        OK(GxB_eWiseUnion(C, NULL, NULL, GrB_MINUS_FP64, A, fillers[0], B, fillers[1], NULL));
    else
        OK(GrB_eWiseMult(C, NULL, NULL, operation == MULTIPLY ? GrB_MINUS_FP64 : GxB_FIRSTI_INT64,
                         A, B, NULL));
    OK(GrB_free(&fillers[0]));
    OK(GrB_free(&fillers[1]));
}

static void expect_combined(GrB_Matrix C, enum operation operation, const struct triplet *places,
                            size_t count)
{
    struct triplet *expected = calloc(count + 1, sizeof *expected);
    size_t kept = 0;
    for (size_t p = 0; p < count; p++) {
        int in = (int)places[p].value;
        double x = in & IN_A ? value_in(IN_A, p) : A_FILLER;
        double y = in & IN_B ? value_in(IN_B, p) : B_FILLER;
        expected[kept] = places[p];
        expected[kept].value = operation == MULTIPLY_FOR_ROWS      ? (double)places[p].i
                               : operation == ADD && in != IN_BOTH ? value_in(in, p)
                                                                   : x - y;
        kept += operation < MULTIPLY || in == IN_BOTH;
    }
    expect_triplets(C, expected, kept);
    free(expected);
}

static void check_shape(struct shape shape)
{
    struct random random = {shape.height};
    struct triplet *places =
        calloc((size_t)shape.entries[0] + (size_t)shape.entries[1], sizeof *places);
    size_t count = draw_places(places, &shape, &random);
    GrB_Matrix A = operand_of(IN_A, &shape, places, count);
    GrB_Matrix B = operand_of(IN_B, &shape, places, count);
    for (enum operation operation = ADD; operation < OPERATIONS; operation++) {
        GrB_Matrix C = EMPTY(shape.height, shape.width);
        combine(C, operation, A, B);
        check_ran_on_path();
        cr_assert_eq(kernel_ran("fill_small_merge"), on_device() && shape.is_small);
        expect_combined(C, operation, places, count);
    }
    OK(GrB_free(&A));
    OK(GrB_free(&B));
    free(places);
}

Test(merges, of_many_rows)
{
    check_shape((struct shape){16384, 40, {3000, 1096}, true});
    check_shape((struct shape){16385, 40, {3000, 1096}, false});
}

Test(merges, of_wide_columns)
{
    check_shape((struct shape){3, (GrB_Index)1 << 40, {700, 1500}, true});
    check_shape((struct shape){16385, (GrB_Index)1 << 40, {700, 1500}, false});
}

Test(merges, of_many_entries)
{
    check_shape((struct shape){300, 9000, {65536, 65535}, true});
    check_shape((struct shape){300, 9000, {65536, 65536}, false});
}

Test(merges, that_are_small_make_one_round_trip)
{
    if (!on_device())
        cr_skip_test("only with a GPU or the stand-in");
    static struct triplet places[2000];
    struct shape shape = {50, 900, {1000, 1000}, true};
    size_t count = draw_places(places, &shape, &(struct random){1});
    GrB_Matrix A = operand_of(IN_A, &shape, places, count);
    GrB_Matrix B = operand_of(IN_B, &shape, places, count);
    for (int call = 0; call < 3; call++) {
        weft_call_report report;
        GrB_Matrix C = EMPTY(shape.height, shape.width);
        combine(C, call < 2 ? ADD : MULTIPLY, A, B);
        OK(weft_last_call(&report));
        cr_assert_str_eq(report.kernels, "mark_small_merge fill_small_merge");
        cr_assert(call == 0 || report.bytes_copied == 2 * sizeof(int64_t));
        OK(GrB_free(&C));
    }
    OK(GrB_free(&A));
    OK(GrB_free(&B));
}
