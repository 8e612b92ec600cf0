/* weft_multiply_arrays. */
#include "support/support.h"

#include <math.h>

TestSuite(multiply_arrays, .init = start_library, .fini = finish_library);

static const double values[] = {1, 2, 4, 8};
static const double x[] = {1, 10, 100};

Test(multiply_arrays, sums_unsorted_and_repeated_entries_in_each_format)
{
    static const struct {
        weft_arrays_format format;
        int32_t offsets[4];
        double y[3];
    } cases[] = {{WEFT_ARRAYS_CSR, {0, 3, 3, 4}, {502, 0, 80}},
                 {WEFT_ARRAYS_CSC, {0, 3, 3, 4}, {2, 800, 5}},
                 {WEFT_ARRAYS_COO, {2, 0, 2, 0}, {82, 0, 500}}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        double y[] = {NAN, NAN, NAN};
        weft_sparse_arrays A = {GrB_FP64,         cases[k].format,         3,      3, 4,
                                cases[k].offsets, (int32_t[]){2, 0, 2, 1}, values, 32};
        OK(weft_multiply_arrays(y, &A, x));
        for (int i = 0; i < 3; i++)
            cr_expect_eq(y[i], cases[k].y[i], "case %zu, row %d", k, i);
    }
}

Test(multiply_arrays, refuses_unsound_arrays_and_leaves_y_alone)
{
    double y[] = {7, 7};
    int64_t offsets[] = {0, 900, 4};
    int64_t indices[] = {0, 1, 2, 3};
    weft_sparse_arrays A = {GrB_FP64, WEFT_ARRAYS_CSR, 2, 3, 4, offsets, indices, values, 64};
    FAILS_SAYING(GrB_INVALID_VALUE, "offsets must rise", weft_multiply_arrays(y, &A, x));
    offsets[1] = 2;
    FAILS_SAYING(GrB_INDEX_OUT_OF_BOUNDS, "place 3", weft_multiply_arrays(y, &A, x));
    indices[3] = 0;
    FAILS(GrB_NULL_POINTER, weft_multiply_arrays(y, &A, NULL));
    FAILS(GrB_NULL_POINTER, weft_multiply_arrays(y, NULL, x));
    A.type = GrB_INT64;
    FAILS(GrB_DOMAIN_MISMATCH, weft_multiply_arrays(y, &A, x));
    A.index_bits = 16;
    FAILS(GrB_INVALID_VALUE, weft_multiply_arrays(y, &A, x));
    cr_expect(y[0] == 7 && y[1] == 7);
}
