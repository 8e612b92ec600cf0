/* Rows that change or read a part of an object: elements, assign and extract. */
#include "everyday.h"

struct position {
    GrB_Index i;
    GrB_Index j;
};

struct range {
    GrB_Index ends[2];
};

static struct position anywhere(void)
{
    GrB_Index i = random_index(n);
    return (struct position){i, random_index(n)};
}

/* Of one of SKEWED's entries. */
static struct position existing(void)
{
    const struct tuple_list *list = drawn_tuples();
    GrB_Index k = random_index(list->count);
    return (struct position){list->rows[k], list->columns[k]};
}

static struct range some_block(void)
{
    GrB_Index first = random_index(n - BLOCK);
    return (struct range){{first, first + BLOCK - 1}};
}

static void set(GrB_Matrix C, struct position at, double value)
{
    OK(GrB_Matrix_setElement_FP64(C, value, at.i, at.j));
}

static double get(GrB_Matrix A, struct position at)
{
    double value = 0;
    OK(GrB_Matrix_extractElement_FP64(&value, A, at.i, at.j));
    note(value);
    return value;
}

static void count_entries(GrB_Matrix A)
{
    GrB_Index count;
    OK(GrB_Matrix_nvals(&count, A));
    note((double)count);
}

static void time_elements(void)
{
    ROW_OF(1000, "element/get")
        get(input(SKEWED), existing());
    ROW_OF(1000, "element/get-and-set") {
        struct position at = existing();
        set(updated(SKEWED), at, get(updated(SKEWED), at) + 1);
    }
    ROW_OF(100, "element/insert")
        set(updated(SKEWED), anywhere(), 5);
    ROW_OF(20, "element/insert-and-get") {
        struct position at = anywhere();
        set(updated(SKEWED), at, 5);
        get(updated(SKEWED), at);
    }
    ROW_OF(20, "element/remove-and-count") {
        struct position at = existing();
        OK(GrB_Matrix_removeElement(updated(SKEWED), at.i, at.j));
        count_entries(updated(SKEWED));
    }
    ROW("element/fill-from-empty") {
        OK(GrB_Matrix_clear(square_result()));
        for (GrB_Index k = 0; k < n; k++)
            set(square_result(), anywhere(), 1);
    }
    ROW_OF(1000, "element/full-vector") {
        double value;
        GrB_Index i = random_index(n);
        OK(GrB_Vector_extractElement_FP64(&value, updated_vector(FULL_VECTOR), i));
        OK(GrB_Vector_setElement_FP64(updated_vector(FULL_VECTOR), value + 1, i));
    }
    ROW_OF(5, "element/insert-and-mxv") {
        set(updated(SKEWED), anywhere(), 5);
        GrB_Matrix w = temporary(n, 1);
        OK(GrB_mxv((GrB_Vector)w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, updated(SKEWED),
                   input_vector(FULL_VECTOR), NULL));
        get(w, (struct position){0, 0});
    }
}

static void time_small_assigns(void)
{
    GrB_BinaryOp plus = GrB_PLUS_FP64;
    ROW_OF(20, "assign/one-accumulated") {
        struct position at = anywhere();
        OK(GrB_Matrix_assign_FP64(updated(SKEWED), NULL, plus, 1, &at.i, 1, &at.j, 1, NULL));
    }
    ROW_OF(10, "assign/block") {
        struct range block = some_block();
        OK(GrB_Matrix_assign(updated(SKEWED), NULL, NULL, input(SMALL_BLOCK), block.ends, GxB_RANGE,
                             block.ends, GxB_RANGE, NULL));
    }
    ROW_OF(10, "assign/masked-subassign") {
        struct range block = some_block();
        OK(GxB_Matrix_subassign(updated(SKEWED), input(SMALL_BLOCK), NULL, input(FULL_BLOCK),
                                block.ends, GxB_RANGE, block.ends, GxB_RANGE, GrB_DESC_S));
    }
    ROW_OF(10, "assign/row-accumulated")
        OK(GrB_Row_assign(updated(SKEWED), NULL, plus, input_vector(TINY_VECTOR), random_index(n),
                          GrB_ALL, n, NULL));
    ROW_OF(10, "assign/tiny-accumulated")
        OK(GrB_Matrix_assign(updated(SKEWED), NULL, plus, input(TINY), GrB_ALL, n, GrB_ALL, n,
                             NULL));
    ROW_OF(10, "assign/scalar-tiny-mask")
        OK(GrB_Matrix_assign_FP64(updated(SKEWED), input(TINY), NULL, 7, GrB_ALL, n, GrB_ALL, n,
                                  NULL));
    ROW_OF(100, "assign/row-of-full")
        OK(GrB_Row_assign(updated(TALL), NULL, NULL, input_vector(BLOCK_VECTOR), random_index(n),
                          GrB_ALL, BLOCK, NULL));
    ROW_OF(100, "assign/tiny-vector-accumulated")
        OK(GrB_Vector_assign(updated_vector(FULL_VECTOR), NULL, plus, input_vector(TINY_VECTOR),
                             GrB_ALL, n, NULL));
}

static void time_large_assigns(void)
{
    ROW("assign/scalar-masked")
        OK(GrB_Matrix_assign_FP64(updated(SKEWED), input(UNIFORM), NULL, 7, GrB_ALL, n, GrB_ALL, n,
                                  NULL));
    ROW("assign/matrix-masked")
        OK(GrB_Matrix_assign(updated(SKEWED), input(UNIFORM), NULL, input(UNIFORM), GrB_ALL, n,
                             GrB_ALL, n, GrB_DESC_S));
    ROW("assign/column-of-full")
        OK(GrB_Col_assign(updated(TALL), NULL, NULL, input_vector(FULL_VECTOR), GrB_ALL, n,
                          random_index(BLOCK), NULL));
    ROW("assign/scatter")
        OK(GrB_Vector_assign(updated_vector(FULL_VECTOR), NULL, GrB_MIN_FP64,
                             input_vector(OTHER_FULL_VECTOR), shuffled_indices(), n, NULL));
    ROW("assign/vector-masked")
        OK(GrB_Vector_assign_FP64(updated_vector(FULL_VECTOR), input_vector(SPARSE_VECTOR), NULL, 7,
                                  GrB_ALL, n, GrB_DESC_S));
}

static void extract_into(GrB_Matrix C, enum operand from, const GrB_Index *rows,
                         GrB_Index row_count, const GrB_Index *columns, GrB_Index column_count)
{
    OK(GrB_Matrix_extract(C, NULL, NULL, input(from), rows, row_count, columns, column_count,
                          NULL));
}

static void time_extracts(void)
{
    const GrB_Index half[] = {n / 4, n / 4 + n / 2 - 1};
    const GrB_Index some = n / 64;
    ROW_OF(100, "extract/row") {
        OK(GrB_Col_extract(vector_result(n), NULL, NULL, input(SKEWED), GrB_ALL, n, random_index(n),
                           GrB_DESC_T0));
        count_entries(current_result());
    }
    ROW("extract/column")
        OK(GrB_Col_extract(vector_result(n), NULL, NULL, input(SKEWED), GrB_ALL, n, random_index(n),
                           NULL));
    ROW_OF(100, "extract/block") {
        struct range block = some_block();
        extract_into(result(GrB_FP64, BLOCK, BLOCK), SKEWED, block.ends, GxB_RANGE, block.ends,
                     GxB_RANGE);
    }
    ROW("extract/rows")
        extract_into(result(GrB_FP64, some, n), SKEWED, shuffled_indices(), some, GrB_ALL, n);
    ROW("extract/columns")
        extract_into(result(GrB_FP64, n, some), SKEWED, GrB_ALL, n, shuffled_indices(), some);
    ROW("extract/range")
        extract_into(result(GrB_FP64, n / 2, n / 2), SKEWED, half, GxB_RANGE, half, GxB_RANGE);
    ROW("extract/permutation")
        extract_into(square_result(), SKEWED, shuffled_indices(), n, shuffled_indices(), n);
    ROW("extract/rows-of-full")
        extract_into(result(GrB_FP64, n, BLOCK), TALL, shuffled_indices(), n, GrB_ALL, BLOCK);
    ROW("extract/gather")
        OK(GrB_Vector_extract(vector_result(n), NULL, NULL, input_vector(FULL_VECTOR),
                              shuffled_indices(), n, NULL));
}

void time_updates(void)
{
    time_elements();
    time_small_assigns();
    time_large_assigns();
    time_extracts();
}
