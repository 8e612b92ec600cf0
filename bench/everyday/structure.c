/* Rows that make, rearrange or hand over whole objects. */
#include "everyday.h"

#include <stdlib.h>

enum { TILES = 64 };

static void build(const struct tuple_list *list)
{
    OK(GrB_Matrix_clear(square_result()));
    OK(GrB_Matrix_build_FP64(square_result(), list->rows, list->columns, list->values, list->count,
                             GrB_PLUS_FP64));
}

static void extract_tuples(struct tuple_list *list)
{
    OK(GrB_Matrix_nvals(&list->count, input(SKEWED)));
    if (!list->rows) {
        list->rows = allocate((int64_t)list->count, sizeof *list->rows);
        list->columns = allocate((int64_t)list->count, sizeof *list->columns);
        list->values = allocate((int64_t)list->count, sizeof *list->values);
    }
    OK(GrB_Matrix_extractTuples_FP64(list->rows, list->columns, list->values, &list->count,
                                     input(SKEWED)));
}

static void time_tuples(void)
{
    struct tuple_list sorted = {0};
    GrB_Index *zeros = NULL;
    ROW("build/shuffled")
        build(drawn_tuples());
    ROW("build/sorted") {
        if (!sorted.count)
            extract_tuples(&sorted);
        build(&sorted);
    }
    ROW("build/one-position") {
        zeros = zeros ? zeros : allocate((int64_t)n, sizeof *zeros);
        build(&(struct tuple_list){zeros, zeros, drawn_tuples()->values, n});
    }
    ROW("build/vector") {
        OK(GrB_Vector_clear(vector_result(n)));
        OK(GrB_Vector_build_FP64(vector_result(n), drawn_tuples()->rows, drawn_tuples()->values, n,
                                 GrB_PLUS_FP64));
    }
    ROW("exchange/extract-tuples") {
        extract_tuples(&sorted);
        note((double)sorted.columns[sorted.count - 1] + sorted.values[sorted.count - 1]);
    }
    free(zeros);
    free(sorted.rows);
    free(sorted.columns);
    free(sorted.values);
}

static void export_and_import(GrB_Matrix *C, GrB_Matrix A)
{
    GrB_Index lengths[3];
    OK(GrB_Matrix_exportSize(&lengths[0], &lengths[1], &lengths[2], GrB_CSR_FORMAT, A));
    GrB_Index *starts = allocate((int64_t)lengths[0], sizeof *starts);
    GrB_Index *columns = allocate((int64_t)lengths[1], sizeof *columns);
    double *values = allocate((int64_t)lengths[2], sizeof *values);
    OK(GrB_Matrix_export_FP64(starts, columns, values, &lengths[0], &lengths[1], &lengths[2],
                              GrB_CSR_FORMAT, A));
    OK(GrB_Matrix_import_FP64(C, GrB_FP64, n, n, starts, columns, values, lengths[0], lengths[1],
                              lengths[2], GrB_CSR_FORMAT));
    free(starts);
    free(columns);
    free(values);
}

static void unpack_and_pack(GrB_Matrix A)
{
    GrB_Index *starts;
    GrB_Index *columns;
    void *values;
    GrB_Index bytes[3];
    bool iso;
    OK(GxB_Matrix_unpack_CSR(A, &starts, &columns, &values, &bytes[0], &bytes[1], &bytes[2], &iso,
                             NULL, NULL));
    OK(GxB_Matrix_pack_CSR(A, &starts, &columns, &values, bytes[0], bytes[1], bytes[2], iso, false,
                           NULL));
}

static void time_exchanges(void)
{
    void *blob = NULL;
    GrB_Index size = 0;
    ROW("exchange/export-and-import")
        export_and_import(replaced_result(), input(SKEWED));
    ROW_OF(10, "exchange/unpack-and-pack")
        unpack_and_pack(updated(SKEWED));
    ROW("exchange/serialize") {
        free(blob);
        OK(GxB_Matrix_serialize(&blob, &size, input(SKEWED), NULL));
    }
    ROW("exchange/deserialize") {
        if (!blob)
            OK(GxB_Matrix_serialize(&blob, &size, input(SKEWED), NULL));
        OK(GxB_Matrix_deserialize(replaced_result(), GrB_FP64, blob, size, NULL));
    }
    free(blob);
}

static void time_objects(void)
{
    ROW_OF(1000, "object/new-set-free") {
        GrB_Vector v;
        OK(GrB_Vector_new(&v, GrB_FP64, n));
        OK(GrB_Vector_setElement_FP64(v, 1, random_index(n)));
        OK(GrB_Vector_wait(v, GrB_MATERIALIZE));
        OK(GrB_Vector_free(&v));
    }
    ROW("object/copy-and-change") {
        OK(GrB_Matrix_dup(replaced_result(), input(SKEWED)));
        OK(GrB_Matrix_setElement_FP64(current_result(), 9, 0, 0));
    }
    GrB_Index size = n;
    ROW_OF(10, "object/grow-and-set") {
        size++;
        OK(GrB_Matrix_resize(updated(SKEWED), size, size));
        OK(GrB_Matrix_setElement_FP64(updated(SKEWED), 1, size - 1, 0));
    }
    ROW("object/shrink") {
        OK(GrB_Matrix_dup(replaced_result(), input(SKEWED)));
        OK(GrB_Matrix_resize(current_result(), n / 2, n / 2));
    }
    ROW("object/store-by-columns") {
        OK(GrB_Matrix_dup(replaced_result(), input(SKEWED)));
        OK(GrB_Matrix_set_INT32(current_result(), GrB_COLMAJOR, GrB_STORAGE_ORIENTATION_HINT));
    }
}

static void free_tiles(GrB_Matrix tiles[TILES])
{
    for (int k = 0; k < TILES; k++)
        OK(GrB_Matrix_free(&tiles[k]));
}

/* Into `down` x `across` of them. */
static void split(GrB_Matrix tiles[TILES], GrB_Index down, GrB_Index across)
{
    GrB_Index heights[TILES];
    GrB_Index widths[TILES];
    for (int k = 0; k < TILES; k++) {
        heights[k] = n / down;
        widths[k] = n / across;
    }
    free_tiles(tiles);
    OK(GxB_Matrix_split(tiles, down, across, heights, widths, input(SKEWED), NULL));
}

static void time_concat(const char *name, GrB_Index down, GrB_Index across)
{
    GrB_Matrix tiles[TILES] = {0};
    ROW(name) {
        if (!tiles[0])
            split(tiles, down, across);
        OK(GxB_Matrix_concat(square_result(), tiles, down, across, NULL));
    }
    free_tiles(tiles);
}

static void time_rearrangements(void)
{
    GrB_Matrix tiles[TILES] = {0};
    ROW("transpose/sparse")
        OK(GrB_transpose(square_result(), NULL, NULL, fresh(SKEWED), NULL));
    ROW("transpose/full")
        OK(GrB_transpose(result(GrB_FP64, BLOCK, n), NULL, NULL, fresh(TALL), NULL));
    ROW("reshape/by-rows")
        OK(GxB_Matrix_reshapeDup(replaced_result(), fresh(SKEWED), false, n / 2, 2 * n, NULL));
    ROW("reshape/by-columns")
        OK(GxB_Matrix_reshapeDup(replaced_result(), fresh(SKEWED), true, n / 2, 2 * n, NULL));
    ROW("diag/from-vector")
        OK(GrB_Matrix_diag(replaced_result(), input_vector(FULL_VECTOR), 0));
    ROW("diag/from-matrix")
        OK(GxB_Vector_diag(vector_result(n), input(SKEWED), 0, NULL));
    ROW("sort/skewed-rows")
        OK(GxB_Matrix_sort(square_result(), NULL, GrB_LT_FP64, input(SKEWED), NULL));
    ROW("sort/short-rows")
        OK(GxB_Matrix_sort(NULL, result(GrB_INT64, n, n), GrB_GT_FP64, input(UNIFORM), NULL));
    ROW("sort/vector")
        OK(GxB_Vector_sort(vector_result(n), NULL, GrB_LT_FP64, input_vector(FULL_VECTOR), NULL));
    ROW("tiles/split") {
        split(tiles, 8, 8);
        OK(GrB_Matrix_dup(replaced_result(), tiles[TILES - 1]));
    }
    free_tiles(tiles);
    time_concat("tiles/concat-grid", 8, 8);
    time_concat("tiles/concat-stack", TILES, 1);
}

void time_structure(void)
{
    time_tuples();
    time_exchanges();
    time_objects();
    time_rearrangements();
}
