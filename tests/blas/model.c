#include "model.h"

#include <math.h>
#include <string.h>

enum { GAP_VALUE = 777, MOST_BLOCKS = 1 << 18, MOST_SHARES = 1 << 13 };

static void *blocks[MOST_BLOCKS];
static int block_count;
static weft_array shares[MOST_SHARES];
static int share_count;

void finish_blas_test(void)
{
    while (share_count)
        OK(weft_array_release(&shares[--share_count], NULL));
    while (block_count)
        free(blocks[--block_count]);
    finish_counted_library();
}

void *scratch(int64_t count, size_t size)
{
    void *block = block_count < MOST_BLOCKS ? calloc((size_t)count + 1, size) : NULL;
    if (!block)
        abort();
    return blocks[block_count++] = block;
}

const char *swept_letters(void)
{
    return test_path() == PATH_GENERIC || long_tests() ? "sdcz" : "c";
}

static bool is_complex(char letter)
{
    return letter == 'c' || letter == 'z';
}

static bool is_single(char letter)
{
    return letter == 's' || letter == 'c';
}

size_t value_size(char letter)
{
    return (is_single(letter) ? sizeof(float) : sizeof(double)) * (is_complex(letter) ? 2 : 1);
}

void put_value(char letter, void *values, int64_t p, number z)
{
    if (letter == 's')
        ((float *)values)[p] = (float)creal(z);
    else if (letter == 'd')
        ((double *)values)[p] = creal(z);
    else if (letter == 'c')
        ((float complex *)values)[p] = (float complex)z;
    else
        ((number *)values)[p] = z;
}

number get_value(char letter, const void *values, int64_t p)
{
    if (is_complex(letter))
        return is_single(letter) ? ((const float complex *)values)[p] : ((const number *)values)[p];
    return is_single(letter) ? ((const float *)values)[p] : ((const double *)values)[p];
}

void *one_value(char letter, number z)
{
    void *value = scratch(1, sizeof z);
    put_value(letter, value, 0, z);
    return value;
}

number random_number(struct random *random, char letter)
{
    double re = (double)random_between(random, 1, 3) * (random_chance(random, 0.5) ? 1 : -1);
    return re + (is_complex(letter) ? (double)random_between(random, -2, 2) * I : 0);
}

number random_factor(struct random *random, char letter)
{
    uint64_t kind = random_below(random, 4);
    return kind < 2 ? (double)kind : random_number(random, letter);
}

struct sheet sheet_zeros(int height, int width)
{
    return (struct sheet){height, width, scratch((int64_t)height * width, sizeof(number))};
}

struct sheet sheet_unset(int height, int width)
{
    struct sheet c = sheet_zeros(height, width);
    for (int p = 0; p < height * width; p++)
        c.cells[p] = NAN;
    return c;
}

struct sheet sheet_random(struct random *random, char letter, int height, int width, double fill)
{
    struct sheet c = sheet_zeros(height, width);
    for (int p = 0; p < height * width; p++)
        c.cells[p] = random_chance(random, fill) ? random_number(random, letter) : 0;
    return c;
}

struct sheet sheet_operated(struct sheet a, bool transposed, bool conjugated)
{
    struct sheet c = transposed ? sheet_zeros(a.width, a.height) : sheet_zeros(a.height, a.width);
    for (int i = 0; i < c.height; i++) {
        for (int j = 0; j < c.width; j++) {
            number z = transposed ? CELL(a, j, i) : CELL(a, i, j);
            CELL(c, i, j) = conjugated ? conj(z) : z;
        }
    }
    return c;
}

struct sheet sheet_product(struct sheet a, struct sheet b)
{
    struct sheet c = sheet_zeros(a.height, b.width);
    for (int i = 0; i < a.height; i++)
        for (int k = 0; k < a.width; k++)
            for (int j = 0; j < b.width && CELL(a, i, k) != 0; j++)
                CELL(c, i, j) += CELL(a, i, k) * CELL(b, k, j);
    return c;
}

struct sheet sheet_sum(number alpha, struct sheet a, number beta, struct sheet b)
{
    struct sheet c = sheet_zeros(a.height, a.width);
    for (int p = 0; p < a.height * a.width; p++)
        c.cells[p] = alpha * a.cells[p] + (beta == 0 ? 0 : beta * b.cells[p]);
    return c;
}

void sheet_set_pivots(struct random *random, char letter, struct sheet a)
{
    const number pivots[] = {1, -2, 4, 2 * I, 1 + I, 2 - 2 * I};
    for (int i = 0; i < a.height; i++)
        CELL(a, i, i) = pivots[random_below(random, is_complex(letter) ? COUNT_OF(pivots) : 3)];
}

static number described_cell(struct sheet stored, struct description how, int i, int j)
{
    int block = how.block ? how.block : 1;
    if (i / block == j / block && how.unit)
        return i == j;
    if (i / block == j / block)
        return how.shape == HERMITIAN ? creal(CELL(stored, i, j)) : CELL(stored, i, j);
    if (how.shape != DIAGONAL && (j > i) == how.upper)
        return CELL(stored, i, j);
    if (how.shape == SYMMETRIC)
        return CELL(stored, j, i);
    return how.shape == HERMITIAN ? conj(CELL(stored, j, i)) : 0;
}

struct sheet sheet_described(struct sheet stored, struct description description)
{
    if (description.shape == GENERAL)
        return stored;
    struct sheet c = sheet_zeros(stored.height, stored.width);
    for (int i = 0; i < c.height; i++)
        for (int j = 0; j < c.width; j++)
            CELL(c, i, j) = described_cell(stored, description, i, j);
    return c;
}

/* Through the library alone: a vector is lent the bytes, and then lends them out on the GPU. */
void *copy_to_gpu(const void *host, size_t bytes)
{
    GrB_Vector vector;
    weft_dense dense;
    void *array = memcpy(scratch((int64_t)bytes + 16, 1), host, bytes);
    OK(GrB_Vector_new(&vector, GrB_UINT8, 0));
    OK(GxB_Vector_load(vector, &array, GrB_UINT8, bytes + 16, bytes + 16, GxB_IS_READONLY, NULL));
    OK(weft_vector_borrow_dense(&dense, vector, NULL));
    GrB_free(&vector);
    cr_assert_lt(share_count, MOST_SHARES);
    shares[share_count++] = dense.values;
    return dense.values.address;
}

void *copy_from_gpu(void *address, size_t bytes)
{
    GrB_Vector vector;
    size_t skipped = (uintptr_t)address % 16;
    weft_dense dense = {
        GrB_UINT8, bytes + skipped, 1, {(char *)address - skipped, bytes + skipped, NULL}, true};
    uint8_t *host = scratch((int64_t)(bytes + skipped), 1);
    OK(weft_vector_from_dense(&vector, &dense, NULL));
    OK(GrB_Vector_extractTuples_UINT8(NULL, host, &(GrB_Index){bytes + skipped}, vector));
    GrB_free(&vector);
    return host + skipped;
}

struct argument_form random_form(struct random *random)
{
    return (struct argument_form){random_chance(random, 0.5), random_chance(random, 0.5) ? 0 : 3,
                                  random_chance(random, 0.5) && on_device()};
}

static int64_t place_of(const struct argument *a, int i, int j)
{
    return a->by_column ? (int64_t)j * a->leading + i : (int64_t)i * a->leading + j;
}

/* With gaps, it also starts one value into its allocation, so that no vector load would be aligned.
 */
struct argument argument_of(char letter, struct sheet a, struct argument_form form)
{
    struct argument made = {letter,
                            a.height,
                            a.width,
                            form.by_column,
                            (form.by_column ? a.height : a.width) + form.gap,
                            .on_gpu = form.on_gpu};
    made.length = (int64_t)made.leading * (form.by_column ? a.width : a.height) + 1;
    size_t skipped = form.gap ? value_size(letter) : 0;
    size_t bytes = (size_t)made.length * value_size(letter) + skipped;
    char *block = scratch((int64_t)bytes, 1);
    for (int64_t p = 0; p < made.length; p++)
        put_value(letter, block + skipped, p, GAP_VALUE);
    for (int i = 0; i < a.height; i++)
        for (int j = 0; j < a.width; j++)
            put_value(letter, block + skipped, place_of(&made, i, j), CELL(a, i, j));
    made.address = (char *)(form.on_gpu ? copy_to_gpu(block, bytes) : block) + skipped;
    return made;
}

void check_argument(struct argument actual, struct sheet expected, const char *what, int seed)
{
    size_t bytes = (size_t)actual.length * value_size(actual.letter);
    const void *values = actual.on_gpu ? copy_from_gpu(actual.address, bytes) : actual.address;
    for (int64_t p = 0; p < actual.length; p++) {
        int64_t outer = actual.leading ? p / actual.leading : INT32_MAX;
        int64_t inner = p - outer * actual.leading;
        int64_t i = actual.by_column ? inner : outer;
        int64_t j = actual.by_column ? outer : inner;
        number wanted = i < actual.height && j < actual.width ? CELL(expected, i, j) : GAP_VALUE;
        number found = get_value(actual.letter, values, p);
        if (found != wanted)
            cr_assert_fail("%c %s, seed %d: (%ld, %ld) is %g%+gi, not %g%+gi", actual.letter, what,
                           seed, i, j, creal(found), cimag(found), creal(wanted), cimag(wanted));
    }
}
