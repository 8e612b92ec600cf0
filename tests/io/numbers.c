/* Decimal numbers round as the C library rounds them. */
#include "io/files.h"

FILE_SUITE(numbers);

enum { NUMBER_BYTES = 1200 };

/* A tie between two neighbours, whole or cut short; or random digits at any scale. */
static void draw_number(char *text, struct random *random, bool single)
{
    if (random_chance(random, 0.3)) {
        int bits = single ? 24 : 53;
        uint64_t odd = random_next(random) >> (63 - bits) | (uint64_t)1 << bits | 1;
        int scale =
            (int)(single ? random_between(random, -175, 100) : random_between(random, -1130, 960));
        int digits = random_chance(random, 0.1) ? 900 : (int)random_between(random, 15, 25);
        snprintf(text, NUMBER_BYTES, "%.*Le", digits, ldexpl((long double)odd, scale));
        return;
    }
    int length = (int)random_between(random, 1, 24);
    int point = (int)random_between(random, 0, length);
    if (random_chance(random, 0.5))
        *text++ = '-';
    for (int k = 0; k < length; k++) {
        if (k == point)
            *text++ = '.';
        *text++ = (char)('0' + random_below(random, 10));
    }
    int largest = (single ? 38 : 308) - point;
    snprintf(text, 16, "e%d", (int)random_between(random, single ? -70 : -350, largest));
}

static void check_rounding(bool single, GrB_Index count)
{
    struct random random = {single};
    double *expected = calloc(2 * count, sizeof *expected);
    double *values = expected + count;
    char text[NUMBER_BYTES];
    FILE *file = fopen("a.mtx", "w");
    cr_assert(expected && file);
    fprintf(file,
            "%%%%MatrixMarket matrix array real general\n%%%%GraphBLAS type %s\n1 %" PRIu64 "\n",
            single ? "float" : "double", count);
    for (GrB_Index k = 0; k < count; k++) {
        draw_number(text, &random, single);
        expected[k] = single ? strtof(text, NULL) : strtod(text, NULL);
        fprintf(file, "%s\n", text);
    }
    fclose(file);
    weft_input input;
    OK(weft_read(&input, "a.mtx", NULL));
    OK(GrB_Matrix_extractTuples_FP64(NULL, NULL, values, &count, input.matrix));
    GrB_Index k = 0;
    while (k + 1 < count && values[k] == expected[k] &&
           !signbit(values[k]) == !signbit(expected[k]))
        k++;
    cr_assert(k + 1 == count && values[k] == expected[k], "number %" PRIu64 " is %a, not %a", k,
              values[k], expected[k]);
    weft_input_free(&input);
    free(expected);
}

Test(numbers, round_correctly)
{
    on_one_path();
    check_rounding(false, (GrB_Index)case_count(200000, 0, 0, 0));
    check_rounding(true, (GrB_Index)case_count(200000, 0, 0, 0));
}
