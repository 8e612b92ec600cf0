/* Iterators, as macros and as functions, and the struct as compiled programs read it. */
#include "samples.h"

#include <dlfcn.h>

WEFT_SUITE(iterator);

struct by_lines {
    GrB_Info (*attach)(GxB_Iterator, GrB_Matrix, GrB_Descriptor);
    GrB_Index (*count)(GxB_Iterator);
    GrB_Info (*seek)(GxB_Iterator, GrB_Index);
    GrB_Info (*seek_stored)(GxB_Iterator, GrB_Index);
    GrB_Info (*next_line)(GxB_Iterator);
    GrB_Info (*next_entry)(GxB_Iterator);
    GrB_Index (*line)(GxB_Iterator);
    GrB_Index (*index)(GxB_Iterator);
};

static const struct by_lines by_lines[] = {
    {GxB_rowIterator_attach, GxB_rowIterator_kount, GxB_rowIterator_seekRow, GxB_rowIterator_kseek,
     GxB_rowIterator_nextRow, GxB_rowIterator_nextCol, GxB_rowIterator_getRowIndex,
     GxB_rowIterator_getColIndex},
    {GxB_colIterator_attach, GxB_colIterator_kount, GxB_colIterator_seekCol, GxB_colIterator_kseek,
     GxB_colIterator_nextCol, GxB_colIterator_nextRow, GxB_colIterator_getColIndex,
     GxB_colIterator_getRowIndex},
};

static void expect_at(GxB_Iterator iterator, struct sample sample, GrB_Index i, GrB_Index j)
{
    if (!sample_has(sample, i, j) || GxB_Iterator_get_FP64(iterator) != sample_value(sample, i, j))
        cr_assert_fail("wrong at (%" PRIu64 ", %" PRIu64 ")", i, j);
}

static void walk_lines(GxB_Iterator iterator, GrB_Matrix matrix, struct sample sample)
{
    int by_column = property_of(matrix, GrB_STORAGE_ORIENTATION_HINT);
    const struct by_lines *by = &by_lines[by_column];
    FAILS(GrB_NOT_IMPLEMENTED, by_lines[!by_column].attach(iterator, matrix, NULL));
    OK(by->attach(iterator, matrix, NULL));
    GrB_Index entries = 0;
    GrB_Index lines = 0;
    GrB_Index passed = 0;
    for (GrB_Info info = by->seek_stored(iterator, 0); info != GxB_EXHAUSTED;
         info = by->next_line(iterator), lines++) {
        GrB_Index line = by->line(iterator);
        struct GB_Iterator_opaque sought = *iterator;
        cr_assert_eq(by->seek(&sought, passed), info);
        cr_assert(by->line(&sought) == line && sought.p == iterator->p);
        passed = line + 1;
        for (; info == GrB_SUCCESS; info = by->next_entry(iterator), entries++) {
            GrB_Index index = by->index(iterator);
            expect_at(iterator, sample, by_column ? index : line, by_column ? line : index);
        }
    }
    cr_assert(entries == sample_entries(sample) && lines == by->count(iterator));
    cr_assert_eq(by->line(iterator), by_column ? sample.width : sample.height);
    cr_assert_eq(by->seek(iterator, UINT64_MAX), GxB_EXHAUSTED);
}

static void walk_entries(GxB_Iterator iterator, GrB_Matrix matrix, struct sample sample)
{
    OK(GxB_Matrix_Iterator_attach(iterator, matrix, NULL));
    GrB_Index entries = 0;
    GrB_Index i;
    GrB_Index j;
    for (GrB_Info info = GxB_Matrix_Iterator_seek(iterator, 0); info == GrB_SUCCESS;
         info = GxB_Matrix_Iterator_next(iterator), entries++) {
        GxB_Matrix_Iterator_getIndex(iterator, &i, &j);
        expect_at(iterator, sample, i, j);
    }
    cr_assert_eq(entries, sample_entries(sample));
    GrB_Index slots = GxB_Matrix_Iterator_getpmax(iterator);
    cr_assert_eq(GxB_Matrix_Iterator_getp(iterator), slots);
    for (GrB_Index p = slots; p-- > 0;) {
        if (GxB_Matrix_Iterator_seek(iterator, p) == GxB_EXHAUSTED)
            continue;
        GxB_Matrix_Iterator_getIndex(iterator, &i, &j);
        expect_at(iterator, sample, i, j);
    }
}

static void walk_vector(GxB_Iterator iterator, GrB_Vector vector, struct sample sample)
{
    OK(GxB_Vector_Iterator_attach(iterator, vector, NULL));
    GrB_Index entries = 0;
    for (GrB_Info info = (GxB_Vector_Iterator_seek)(iterator, 0); info == GrB_SUCCESS;
         info = (GxB_Vector_Iterator_next)(iterator), entries++)
        expect_at(iterator, sample, (GxB_Vector_Iterator_getIndex)(iterator), 0);
    cr_assert_eq(entries, sample_entries(sample));
    cr_assert_eq(GxB_Vector_Iterator_getp(iterator), GxB_Vector_Iterator_getpmax(iterator));
}

Test(iterator, visits_each_entry_of_every_storage)
{
    GxB_Iterator iterator;
    struct stored_sample stored;
    OK(GxB_Iterator_new(&iterator));
    for (size_t k = 0; stored_sample(&stored, k); k++) {
        GrB_Matrix matrix = stored_matrix(stored);
        walk_lines(iterator, matrix, stored.sample);
        walk_entries(iterator, matrix, stored.sample);
        if (stored.sample.width == 1 && stored.orientation == GrB_COLMAJOR)
            walk_vector(iterator, (GrB_Vector)matrix, stored.sample);
        GrB_free(&matrix);
    }
    FAILS(GrB_NULL_POINTER, GxB_Matrix_Iterator_attach(iterator, NULL, NULL));
    OK(GrB_free(&iterator));
    cr_assert_null(iterator);
}

Test(iterator, a_bitmap_vector_of_two_entries_takes_two_steps)
{
    GrB_Vector vector;
    struct GB_Iterator_opaque iterator;
    OK(GrB_Vector_new(&vector, GrB_INT32, 5));
    OK(GrB_Vector_set_INT32(vector, GxB_BITMAP, GxB_SPARSITY_CONTROL));
    OK(GrB_Vector_setElement_INT32(vector, 7, 1));
    OK(GrB_Vector_setElement_INT32(vector, 9, 3));
    OK(GxB_Vector_Iterator_attach(&iterator, vector, NULL));
    cr_assert_eq(GxB_Vector_Iterator_seek(&iterator, 0), GrB_SUCCESS);
    cr_assert(GxB_Vector_Iterator_getIndex(&iterator) == 1 &&
              GxB_Iterator_get_INT32(&iterator) == 7);
    cr_assert_eq(GxB_Vector_Iterator_next(&iterator), GrB_SUCCESS);
    cr_assert(GxB_Vector_Iterator_getIndex(&iterator) == 3 &&
              GxB_Iterator_get_INT32(&iterator) == 9);
    cr_assert_eq(GxB_Vector_Iterator_next(&iterator), GxB_EXHAUSTED);
    GrB_free(&vector);
}

static void seek_second(GxB_Iterator iterator, GrB_Vector vector, GrB_Type type, void *pair,
                        size_t bytes)
{
    OK(GxB_Vector_load(vector, &pair, type, 2, bytes, GxB_IS_READONLY, NULL));
    OK(GxB_Vector_Iterator_attach(iterator, vector, NULL));
    OK(GxB_Vector_Iterator_seek(iterator, 1));
}

#define TRY_GET(NAME, T)                                                          \
    {                                                                             \
        T pair[2] = {0, 1};                                                       \
        T copy = 0;                                                               \
        seek_second(iterator, vector, GB_PREFIX_##NAME(NAME), pair, sizeof pair); \
        GxB_Iterator_get_UDT(iterator, &copy);                                    \
        right += GxB_Iterator_get_##NAME(iterator) == pair[1];                    \
        right += (GxB_Iterator_get_##NAME)(iterator) == pair[1];                  \
        right += copy == pair[1];                                                 \
    }

Test(iterator, gets_a_value_of_each_type)
{
    GxB_Iterator iterator;
    GrB_Vector vector;
    int right = 0;
    OK(GxB_Iterator_new(&iterator));
    OK(GrB_Vector_new(&vector, GrB_BOOL, 0));
    GB_FOR_EACH_TYPE(TRY_GET)
    cr_assert_eq(right, 3 * 13);
    GrB_free(&vector);
    GrB_free(&iterator);
}

Test(iterator, reaches_the_last_row_of_the_largest_matrix)
{
    GrB_Matrix matrix;
    struct GB_Iterator_opaque iterator;
    void *value = heap_copy(&(double){5}, sizeof(double));
    OK(GxB_Matrix_import_FullR(&matrix, GrB_FP64, GxB_INDEX_MAX, GxB_INDEX_MAX, &value,
                               sizeof(double), true, NULL));
    OK(GB_Iterator_attach(&iterator, matrix, GxB_BY_ROW, NULL));
    OK(GB_Iterator_rc_seek(&iterator, GrB_INDEX_MAX, false));
    OK(GxB_rowIterator_nextCol(&iterator));
    cr_assert(GxB_rowIterator_getRowIndex(&iterator) == GrB_INDEX_MAX &&
              GxB_rowIterator_getColIndex(&iterator) == 1 && GxB_Iterator_get_FP64(&iterator) == 5);
    cr_assert_eq(GxB_rowIterator_nextRow(&iterator), GxB_EXHAUSTED);
    GrB_free(&matrix);
}

/* Programs compiled against SuiteSparse's headers read the struct at these places, in words. */
enum { START = 0, END = 1, STARTS_9 = 9, INDICES_9 = 12, VALUES_9 = 13, WORDS_9 = 16 };
_Static_assert(offsetof(struct GB_Iterator_opaque, Ap64) == 80, "as in version 10");
_Static_assert(offsetof(struct GB_Iterator_opaque, Ai32) == 104, "as in version 10");
_Static_assert(offsetof(struct GB_Iterator_opaque, Ax) == 128, "as in version 10");
_Static_assert(sizeof(struct GB_Iterator_opaque) == 152, "as in version 10");

#define FROM(library, name) ((__typeof__(name) *)dlsym(library, #name))

Test(iterator, version_9_sees_wide_indices_that_outlast_a_full_gpu)
{
    void *library = dlopen(WEFT_BUILD_DIR "/compat/libgraphblas.so.9", RTLD_NOW);
    cr_assert_not_null(library, "%s", dlerror());
    struct sample sample = {9, 37, 30, false};
    GrB_Matrix matrix = sample_matrix(sample, GxB_SPARSE, GrB_ROWMAJOR);
    union {
        GrB_Index number;
        const GrB_Index *indices;
        const double *values;
    } words[WORDS_9 + 1] = {[WORDS_9].number = 42};
    GxB_Iterator iterator = (GxB_Iterator)words;
    OK(FROM(library, GB_Iterator_attach)(iterator, matrix, GxB_BY_ROW, NULL));
    if (on_device()) {
        weft_array array;
        OK(weft_set_device_memory_limit(8));
        OK(weft_array_new(&array, 8, NULL));
        OK(weft_array_release(&array, NULL));
    }
    GrB_Index entries = 0;
    for (GrB_Index i = 0; i < sample.height; i++) {
        FROM(library, GB_Iterator_rc_seek)(iterator, i, false);
        cr_assert_eq(words[START].number, words[STARTS_9].indices[i]);
        for (GrB_Index p = words[START].number; p < words[END].number; p++, entries++)
            cr_assert_eq(words[VALUES_9].values[p],
                         sample_value(sample, i, words[INDICES_9].indices[p]));
    }
    cr_assert(entries == sample_entries(sample) && words[WORDS_9].number == 42);

    GrB_Index i;
    GrB_Index j;
    OK(FROM(library, GxB_Matrix_Iterator_attach)(iterator, matrix, NULL));
    OK(FROM(library, GxB_Matrix_Iterator_seek)(iterator, 5));
    OK(FROM(library, GxB_Matrix_Iterator_next)(iterator));
    FROM(library, GxB_Matrix_Iterator_getIndex)(iterator, &i, &j);
    cr_assert_eq(FROM(library, GxB_Iterator_get_FP64)(iterator), sample_value(sample, i, j));
    GrB_free(&matrix);
}
