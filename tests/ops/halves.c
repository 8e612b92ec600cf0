/* WEFT_FP16 and WEFT_BF16: their casts against the formats' definitions, and what is done with
 * matrices of them. */
#include "io/files.h"

#include <math.h>

FILE_SUITE(halves);

enum { PATTERNS = 1 << 16, SIGN = 0x8000, ANY_NAN = 0x7fff };

struct half {
    GrB_Type type;
    int fraction_bits;
    int bias;
};

static struct half half_numbered(int k)
{
    return k ? (struct half){WEFT_BF16, 7, 127} : (struct half){WEFT_FP16, 10, 15};
}

static unsigned infinity_of(struct half half)
{
    return (unsigned)(2 * half.bias + 1) << half.fraction_bits;
}

/* Infinity's bits give the power of two that it takes the place of. */
static double magnitude_of(struct half half, unsigned bits)
{
    int exponent = (int)(bits >> half.fraction_bits);
    double fraction = ldexp(bits & ((1U << half.fraction_bits) - 1), -half.fraction_bits);
    return exponent ? ldexp(1 + fraction, exponent - half.bias) : ldexp(fraction, 1 - half.bias);
}

static double value_of(struct half half, unsigned bits)
{
    unsigned rest = bits & ~(unsigned)SIGN;
    double magnitude = rest < infinity_of(half)    ? magnitude_of(half, rest)
                       : rest == infinity_of(half) ? INFINITY
                                                   : NAN;
    return bits & SIGN ? -magnitude : magnitude;
}

static uint16_t nearest(struct half half, double real)
{
    if (isnan(real))
        return ANY_NAN;
    unsigned low = 0;
    for (unsigned step = SIGN / 2; step; step /= 2)
        if (low + step < infinity_of(half) && magnitude_of(half, low + step) <= fabs(real))
            low += step;
    double middle = (magnitude_of(half, low) + magnitude_of(half, low + 1)) / 2;
    low += fabs(real) > middle || (fabs(real) == middle && low % 2);
    return (uint16_t)(low | (signbit(real) ? SIGN : 0));
}

static size_t size_of(GrB_Type type)
{
    size_t size;
    OK(GxB_Type_size(&size, type));
    return size;
}

/* By a kernel, from one array to another. */
static void cast_array(void *to, GrB_Type to_type, const void *from, GrB_Type from_type,
                       GrB_Index count)
{
    GrB_Vector u;
    GrB_Vector w;
    GrB_Index bytes = count * size_of(from_type);
    void *values = memcpy(malloc(bytes), from, bytes);
    OK(GrB_Vector_new(&u, from_type, count));
    OK(GrB_Vector_new(&w, to_type, count));
    OK(GxB_Vector_pack_Full(u, &values, bytes, false, NULL));
    OK(GrB_Vector_assign(w, NULL, NULL, u, GrB_ALL, count, NULL));
    check_ran_on_path();
    OK(GxB_Vector_unpack_Full(w, &values, &bytes, NULL, NULL));
    memcpy(to, values, count * size_of(to_type));
    free(values);
    OK(GrB_free(&u));
    OK(GrB_free(&w));
}

Test(halves, widen_exactly)
{
    static uint16_t bits[PATTERNS];
    static float reals[PATTERNS];
    for (unsigned k = 0; k < PATTERNS; k++)
        bits[k] = (uint16_t)k;
    for (int h = 0; h < 2; h++) {
        struct half half = half_numbered(h);
        cast_array(reals, GrB_FP32, bits, half.type, PATTERNS);
        for (unsigned k = 0; k < PATTERNS; k++) {
            float wanted = (float)value_of(half, k);
            uint32_t words[2];
            memcpy(&words[0], &reals[k], sizeof *words);
            memcpy(&words[1], &wanted, sizeof *words);
            if (isnan(wanted))
                words[1] = h ? k << 16 : INT32_MAX;
            if (words[0] != words[1])
                cr_assert_fail("%#x gives %#x, not %#x", k, words[0], words[1]);
        }
    }
}

/* Each value, each tie, and the nearest numbers on both sides of the tie. */
Test(halves, round_once_to_the_nearest_or_to_even)
{
    enum { MOST = 2 * PATTERNS };
    static double doubles[MOST];
    static float floats[MOST];
    static uint16_t from_doubles[MOST];
    static uint16_t from_floats[MOST];
    for (int h = 0; h < 2; h++) {
        struct half half = half_numbered(h);
        const double extremes[] = {NAN, -NAN, INFINITY, -1e300, 1e-300, 3.4e38, -0.0};
        GrB_Index count = 0;
        for (; count < COUNT_OF(extremes); count++)
            floats[count] = (float)(doubles[count] = extremes[count]);
        for (unsigned k = 0; k < infinity_of(half); k++, count += 4) {
            double sign = k % 3 ? 1 : -1;
            double value = sign * magnitude_of(half, k);
            double tie = (value + sign * magnitude_of(half, k + 1)) / 2;
            memcpy(doubles + count,
                   (double[]){value, tie, nextafter(tie, 0), nextafter(tie, 2 * tie)},
                   4 * sizeof *doubles);
            memcpy(floats + count,
                   (float[]){(float)value, (float)tie, nextafterf((float)tie, 0),
                             nextafterf((float)tie, (float)(2 * tie))},
                   4 * sizeof *floats);
        }
        cast_array(from_doubles, half.type, doubles, GrB_FP64, count);
        cast_array(from_floats, half.type, floats, GrB_FP32, count);
        for (GrB_Index k = 0; k < count; k++)
            if (from_doubles[k] != nearest(half, doubles[k]) ||
                from_floats[k] != nearest(half, floats[k]))
                cr_assert_fail("%a gives %#x, and %a gives %#x", doubles[k], from_doubles[k],
                               floats[k], from_floats[k]);
    }
}

Test(halves, cast_to_and_from_every_type)
{
    on_one_path();
    for (int h = 0; h < 2; h++) {
        struct half half = half_numbered(h);
        const uint16_t bits[] = {nearest(half, -2.5), nearest(half, 300), SIGN, ANY_NAN};
        uint16_t halves[4];
        int8_t bytes[4];
        bool truths[4];
        double parts[4][2];
        cast_array(bytes, GrB_INT8, bits, half.type, 4);
        cr_assert_arr_eq(bytes, ((int8_t[]){-2, 127, 0, 0}), sizeof bytes);
        cast_array(truths, GrB_BOOL, bits, half.type, 4);
        cr_assert_arr_eq(truths, ((bool[]){true, true, false, true}), sizeof truths);
        cast_array(parts, GxB_FC64, bits, half.type, 4);
        cr_assert(parts[0][0] == -2.5 && parts[0][1] == 0);
        cast_array(halves, half.type, parts, GxB_FC64, 4);
        cr_assert_arr_eq(halves, bits, sizeof bits);
        cast_array(halves, half.type, (int64_t[]){-3, 70001}, GrB_INT64, 2);
        cr_assert(halves[0] == nearest(half, -3) && halves[1] == nearest(half, 70001));
        cast_array(halves, half_numbered(!h).type, bits, half.type, 4);
        cr_assert(halves[1] == nearest(half_numbered(!h), 300) && halves[2] == SIGN);
    }
}

enum { HEIGHT = 40, INNER = 40000, MOST_WIDTH = 70 };

/* Row 0 is cut among many shares, and every fourth is empty. */
static GrB_Index row_length(GrB_Index i)
{
    return i == 0 ? INNER : i % 4 == 1 ? 0 : i == 7 ? 9000 : 13 * i;
}

static double left_value(GrB_Index i, GrB_Index k)
{
    return (double)((i + k) % 3) + 1;
}

/* Sums of these are exact in fp32, in any order, but not in a half. */
static double right_value(GrB_Index k, GrB_Index j)
{
    return (double)((k * 7 + j * k / 5 + j) % 31) / 32 - 0.25;
}

static GrB_Matrix new_left(GrB_Type type)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, type, HEIGHT, INNER));
    OK(GrB_set(A, GxB_SPARSE, GxB_SPARSITY_CONTROL));
    for (GrB_Index i = 0; i < HEIGHT; i++)
        for (GrB_Index k = 0; k < row_length(i); k++)
            OK(GrB_Matrix_setElement_FP64(A, left_value(i, k), i, k));
    return A;
}

static GrB_Matrix new_right(struct half half, GrB_Index width)
{
    GrB_Matrix B;
    uint16_t table[31];
    for (int k = 0; k < 31; k++)
        table[k] = nearest(half, k / 32.0 - 0.25);
    uint16_t *bits = malloc(INNER * width * sizeof *bits);
    for (GrB_Index p = 0; p < INNER * width; p++)
        bits[p] = table[(int)(32 * right_value(p / width, p % width) + 8)];
    OK(GrB_Matrix_new(&B, half.type, INNER, width));
    OK(GxB_Matrix_pack_FullR(B, (void **)&bits, INNER * width * sizeof *bits, false, NULL));
    return B;
}

static void check_product(struct half half, GrB_Index width, bool is_max, GrB_Type result_type)
{
    GrB_Matrix A = new_left(half.type);
    GrB_Matrix B = new_right(half, width);
    GrB_Matrix C;
    OK(GrB_Matrix_new(&C, result_type, HEIGHT, width));
    OK(GrB_mxm(C, NULL, NULL, is_max ? GrB_MAX_TIMES_SEMIRING_FP32 : GrB_PLUS_TIMES_SEMIRING_FP32,
               A, B, NULL));
    check_ran_on_path();
    cr_assert(kernel_ran("sparse_dense") && !kernel_ran("apply_to_entries"), "no pass only casts");
    for (GrB_Index p = 0; p < HEIGHT * width; p++) {
        GrB_Index i = p / width;
        double sum = is_max ? -INFINITY : 0;
        double found = NAN;
        for (GrB_Index k = 0; k < row_length(i); k++) {
            double term = left_value(i, k) * right_value(k, p % width);
            sum = is_max ? fmax(sum, term) : sum + term;
        }
        GrB_Info info = GrB_Matrix_extractElement_FP64(&found, C, i, p % width);
        cr_assert_eq(info, row_length(i) ? GrB_SUCCESS : GrB_NO_VALUE);
        sum = result_type == half.type ? value_of(half, nearest(half, sum)) : sum;
        cr_assert(!row_length(i) || found == sum, "at %d of width %d: %g, not %g", (int)p,
                  (int)width, found, sum);
    }
    OK(GrB_free(&A));
    OK(GrB_free(&B));
    OK(GrB_free(&C));
}

Test(halves, sparse_times_dense_sums_in_fp32_and_rounds_once)
{
    check_product(half_numbered(0), 64, false, WEFT_FP16);
    check_product(half_numbered(1), 6, false, WEFT_BF16);
    if (test_path() != PATH_GENERIC && test_path() != PATH_GPU && !long_tests())
        return;
    check_product(half_numbered(0), MOST_WIDTH, true, WEFT_FP16);
    check_product(half_numbered(0), 3, false, WEFT_FP16);
    check_product(half_numbered(1), 32, false, WEFT_BF16);
    check_product(half_numbered(1), 8, false, GrB_FP32);
}

/* 2048 + 1 + 1 is 2048 if each step is rounded to fp16. */
static GrB_Matrix new_sample(void)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, WEFT_FP16, 2, 3));
    OK(GrB_Matrix_build_FP32(A, (GrB_Index[]){0, 0, 0, 1, 1}, (GrB_Index[]){0, 0, 0, 1, 2},
                             (float[]){2048, 1, 1, -0.0F, 0.1F}, 5, GrB_PLUS_FP32));
    return A;
}

static void check_sample(GrB_Matrix A)
{
    uint16_t bits[3];
    GrB_Index count = 3;
    OK(GrB_Matrix_extractTuples_UDT(NULL, NULL, bits, &count, A));
    cr_assert_arr_eq(bits, ((uint16_t[]){0x6801, SIGN, 0x2e66}), sizeof bits);
}

Test(halves, serve_in_other_operations)
{
    GrB_Matrix A = new_sample();
    GrB_Matrix C;
    GrB_Vector best;
    GrB_Index count;
    float sum;
    int64_t column;
    check_sample(A);
    OK(GrB_Matrix_reduce_FP32(&sum, NULL, GrB_MAX_MONOID_FP32, A, NULL));
    cr_assert_eq(sum, 2050);
    OK(GrB_Matrix_new(&C, WEFT_FP16, 2, 3));
    OK(GrB_Matrix_assign(C, A, NULL, A, GrB_ALL, 2, GrB_ALL, 3, NULL));
    OK(GrB_Matrix_nvals(&count, C));
    cr_assert_eq(count, 2, "-0 is false in a mask");
    OK(GxB_Matrix_select(C, NULL, NULL, GxB_EQ_ZERO, A, NULL, NULL));
    OK(GrB_Matrix_nvals(&count, C));
    cr_assert_eq(count, 1);
    OK(GrB_Matrix_eWiseAdd_BinaryOp(C, NULL, NULL, GrB_MAX_FP32, A, A, NULL));
    check_sample(C);
    OK(GrB_Vector_new(&best, GrB_INT64, 2));
    OK(weft_matrix_argmax(best, NULL, NULL, A, NULL));
    OK(GrB_Vector_extractElement_INT64(&column, best, 1));
    cr_assert_eq(column, 2);
    OK(GrB_free(&best));
    OK(GrB_free(&A));
    OK(GrB_free(&C));
}

Test(halves, are_printed_and_serialized_but_not_written_to_files)
{
    on_one_path();
    GrB_Matrix A = new_sample();
    GrB_Matrix copy;
    GrB_Type type;
    void *blob;
    GrB_Index size;
    char text[1024] = "";
    FILE *file = fmemopen(text, sizeof text - 1, "w");
    OK(GxB_Matrix_fprint(A, "A", GxB_COMPLETE, file));
    fclose(file);
    cr_assert(strstr(text, "WEFT_FP16") && strstr(text, "2050") && strstr(text, "0.0999756"), "%s",
              text);

    OK(GxB_Matrix_serialize(&blob, &size, A, NULL));
    OK(GxB_deserialize_type_name(text, blob, size));
    OK(GxB_Type_from_name(&type, text));
    cr_assert_eq(type, WEFT_FP16);
    FAILS(GrB_DOMAIN_MISMATCH, GrB_Matrix_deserialize(&copy, WEFT_BF16, blob, size));
    FAILS(GrB_DOMAIN_MISMATCH, GrB_Matrix_deserialize(&copy, GrB_UINT16, blob, size));
    OK(GrB_Matrix_deserialize(&copy, NULL, blob, size));
    check_sample(copy);
    FAILS_SAYING(GrB_DOMAIN_MISMATCH, "cast it to GrB_FP32", weft_write_matrix_market("a.mtx", A));
    free(blob);
    OK(GrB_free(&copy));
    OK(GrB_free(&A));
}
