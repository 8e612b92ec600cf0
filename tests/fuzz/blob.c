/* Serialized matrices and vectors. */
#include "fuzz.h"

static void add_blobs(GrB_Matrix A)
{
    static const int methods[] = {GxB_COMPRESSION_NONE, GxB_COMPRESSION_LZ4, GxB_COMPRESSION_ZSTD};
    GrB_Descriptor descriptor;
    OK(GrB_Descriptor_new(&descriptor));
    for (size_t k = 0; k < sizeof methods / sizeof *methods; k++) {
        void *blob;
        GrB_Index size;
        OK(GrB_Descriptor_set_INT32(descriptor, methods[k], GxB_COMPRESSION));
        OK(GxB_Matrix_serialize(&blob, &size, A, descriptor));
        add_seed(blob, size);
        free(blob);
    }
    OK(GrB_free(&descriptor));
}

static void blob_seeds(void)
{
    static const int formats[] = {GxB_HYPERSPARSE, GxB_SPARSE, GxB_BITMAP, GxB_FULL};
    static const char *const recipes[] = {"grid2d:5", "lap3d:2"};
    for (int k = 0; k < 8; k++) {
        GrB_Matrix A;
        OK(weft_generate(&A, recipes[k % 2], 1));
        OK(GrB_Matrix_set_String(A, "seed", GrB_NAME));
        if (k == 2)
            OK(GrB_Matrix_resize(A, 25, 1));
        OK(GrB_Matrix_set_INT32(A, formats[k / 2], GxB_SPARSITY_CONTROL));
        add_blobs(A);
        OK(GrB_free(&A));
    }
}

/* A blob states its own size first, which few mutations would keep right. */
static void run_blob(struct input input)
{
    uint8_t *blob = malloc(input.count + !input.count);
    memcpy(blob, input.bytes, input.count);
    for (int mended = 0; mended < 2; mended++) {
        GrB_Matrix A;
        GrB_Vector v;
        size_t size;
        int32_t number;
        char name[GxB_MAX_NAME_LEN];
        if (mended && input.count >= sizeof(uint64_t))
            memcpy(blob, &(uint64_t){input.count}, sizeof(uint64_t));
        accepted(GxB_deserialize_type_name(name, blob, input.count));
        accepted(GxB_Serialized_get_INT32(blob, &number, GxB_SPARSITY_STATUS, input.count));
        if (accepted(GxB_Serialized_get_SIZE(blob, &size, GrB_NAME, input.count))) {
            char *text = malloc(size);
            OK(GxB_Serialized_get_String(blob, text, GrB_NAME, input.count));
            free(text);
        }
        if (accepted(GrB_Matrix_deserialize(&A, NULL, blob, input.count))) {
            use_matrix(A);
            OK(GrB_free(&A));
        }
        if (accepted(GxB_Vector_deserialize(&v, NULL, blob, input.count, NULL))) {
            OK(GxB_Vector_fprint(v, "v", GxB_SILENT, stderr));
            OK(GrB_free(&v));
        }
    }
    free(blob);
}

const struct target blob_target = {blob_seeds, run_blob};
