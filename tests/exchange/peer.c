/* Blobs go to SuiteSparse and come back. WEFT_TEST_PEER names its shared library. */
#include "samples.h"

#include <dlfcn.h>

WEFT_SUITE(peer_blobs);

#define PEER(name) ((__typeof__(name) *)dlsym(peer, #name))

/* The peer checks what it has read, and writes it again by the same method. */
static void exchange_with(void *peer, GrB_Matrix matrix, struct sample sample, int method)
{
    struct blob ours = blob_of(matrix, method);
    struct blob theirs;
    GrB_Matrix read;
    GrB_Matrix copy;
    GrB_Descriptor descriptor;
    GrB_Index entries;
    if (PEER(GrB_Matrix_deserialize)(&read, NULL, ours.bytes, ours.size) != GrB_SUCCESS)
        cr_assert_fail("the peer refuses %" PRIu64 " x %" PRIu64 " in format %d by method %d",
                       sample.height, sample.width, property_of(matrix, GxB_SPARSITY_STATUS),
                       method);
    OK(PEER(GxB_Matrix_fprint)(read, "", GxB_SILENT, NULL));
    OK(PEER(GrB_Matrix_nvals)(&entries, read));
    cr_assert_eq(entries, sample_entries(sample));

    /* In a result of its own, version 10 has 32-bit indices. */
    OK(PEER(GrB_Matrix_dup)(&copy, read));
    OK(PEER(GrB_Matrix_clear)(copy));
    GrB_BinaryOp second = *(GrB_BinaryOp *)dlsym(peer, "GrB_SECOND_FP64");
    OK(PEER(GrB_Matrix_eWiseAdd_BinaryOp)(copy, NULL, NULL, second, copy, read, NULL));
    OK(PEER(GrB_Descriptor_new)(&descriptor));
    OK(PEER(GrB_Descriptor_set_INT32)(descriptor, method, GxB_COMPRESSION));
    OK(PEER(GxB_Matrix_serialize)(&theirs.bytes, &theirs.size, copy, descriptor));
    OK(PEER(GrB_Descriptor_free)(&descriptor));
    OK(PEER(GrB_Matrix_free)(&read));
    OK(PEER(GrB_Matrix_free)(&copy));

    OK(GrB_Matrix_deserialize(&copy, GrB_FP64, theirs.bytes, theirs.size));
    expect_sample(copy, sample);
    GrB_free(&copy);
    free(ours.bytes);
    free(theirs.bytes);
}

Test(peer_blobs, go_there_and_come_back)
{
    const char *path = getenv("WEFT_TEST_PEER");
    if (!path)
        cr_skip_test("WEFT_TEST_PEER is not set");
    /* Deep binding keeps the peer's references to names that Weft also has within the peer. */
    void *peer = dlopen(path, RTLD_NOW | RTLD_DEEPBIND);
    cr_assert_not_null(peer, "%s", dlerror());
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    OK(PEER(GrB_init)(GrB_NONBLOCKING));
    const int methods[] = {GxB_COMPRESSION_NONE, GxB_COMPRESSION_DEFAULT, GxB_COMPRESSION_LZ4,
                           GxB_COMPRESSION_LZ4HC + 2, GxB_COMPRESSION_ZSTD + 3};
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        struct stored_sample stored;
        bool more = true;
        for (size_t k = 0; more; k++) {
            more = stored_sample(&stored, k);
            if (!more) /* last, one whose arrays have several blocks */
                stored = (struct stored_sample){{601, 499, 90, false}, GxB_SPARSE, GrB_ROWMAJOR};
            GrB_Matrix matrix = stored_matrix(stored);
            exchange_with(peer, matrix, stored.sample, methods[m]);
            GrB_free(&matrix);
        }
    }
    OK(PEER(GrB_finalize)());
}
