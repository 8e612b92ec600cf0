/* Reading as a team gives what one process reads, or the same refusal. */
#include "ranks.h"

#include <stdio.h>

/* Rank 0 takes a file's first 4 MB whole, so only a larger one is split. Lines are padded, to make
 * that of few edges. */
enum { LINES = 60000, VERTICES = 5000, PADDING = 200 };

struct sample {
    const char *name;
    const char *header;
    const char *line; /* it takes two vertices and a weight, or the first of them */
    const char *last_line;
    const char *refusal; /* or NULL */
};

#define MARKET "%%MatrixMarket matrix coordinate real "

static const struct sample samples[] = {
    {"numbers.txt", "# ids with gaps\n", "%d0 %d0 %d", "", NULL},
    {"names.csv", "source,target,weight\r\n", "v%d,\"v%d\",%d", "last,v1,1", NULL},
    {"general.mtx", MARKET "general\n5000 5000 60000\n", "%d %d %d", "", NULL},
    {"symmetric.mtx", MARKET "symmetric\n5000 5000 60000\n", "%d %d %d", "", NULL},
    {"array.mtx", "%%MatrixMarket matrix array integer general\n200 300\n", "%d", "", NULL},
    {"packed.txt.gz", "", "%d %d %d", "", NULL},
    {"roads.gr", "p sp 5000 60000\n", "a %d %d %d", "", NULL},
    {"bad.txt", "", "%d %d %d", "1 2 heavy\n", "bad.txt:60001: "},
    {"short.mtx", MARKET "general\n5000 5000 60001\n", "%d %d %d", "", "the file holds 60000"},
};

static void write_sample(const struct sample *sample)
{
    weft_output *output;
    struct random random = {1};
    OK(weft_output_open(&output, sample->name));
    OK(weft_output_write(output, sample->header, strlen(sample->header)));
    for (int k = 0; k < LINES; k++) {
        char line[2 * PADDING];
        int from = (int)random_between(&random, 1, VERTICES);
        int to = (int)random_between(&random, 1, from);
        int length = snprintf(line, PADDING, sample->line, from, to, k % 7 + 1);
        length += snprintf(line + length, PADDING, "%*s\n", PADDING - 30 - k % 50, "");
        OK(weft_output_write(output, line, (size_t)length));
    }
    OK(weft_output_write(output, sample->last_line, strlen(sample->last_line)));
    OK(weft_output_close(&output, true));
}

/* A row of sources and a row of targets. */
static void write_edge_index(const char *name)
{
    char header[128] =
        "\223NUMPY\1\0\166\0{'descr': '<i4', 'fortran_order': False, 'shape': (2, 999), }";
    char *text = header + 10;
    weft_output *output;
    memset(text + strlen(text), ' ', sizeof header - 10 - strlen(text));
    header[sizeof header - 1] = '\n';
    OK(weft_output_open(&output, name));
    OK(weft_output_write(output, header, sizeof header));
    for (int32_t k = 0; k < 2 * 999; k++)
        OK(weft_output_write(output, &(int32_t){k * k % 701 * 3}, sizeof k));
    OK(weft_output_close(&output, true));
}

/* By this process so far, or 0 if the system does not say. */
static int64_t bytes_read(void)
{
    char line[64] = "rchar: 0";
    FILE *file = fopen("/proc/self/io", "r");
    cr_assert(!file || (fgets(line, sizeof line, file) && fclose(file) == 0));
    return strtoll(line + strlen("rchar:"), NULL, 10);
}

static void check_ids(const weft_input *shared, const weft_input *alone, GrB_Index count)
{
    for (GrB_Index vertex = 0; alone->ids && vertex < count; vertex += 1 + vertex / 16) {
        const char *id;
        GrB_Index found;
        OK(weft_id_of_vertex(&id, alone->ids, vertex));
        OK(weft_vertex_of_id(&found, shared->ids, id));
        cr_assert_eq(found, vertex);
    }
}

static void check_balance(GrB_Matrix A, const char *source)
{
    GrB_Matrix block;
    GrB_Index own;
    GrB_Index all;
    OK(weft_own_rows(&block, NULL, NULL, A));
    OK(GrB_Matrix_nvals(&own, block));
    OK(GrB_Matrix_nvals(&all, A));
    cr_assert_leq((double)own, 1.25 * (double)all / ranks + 2, "%s: %lu of %lu", source, own, all);
    OK(GrB_free(&block));
}

/* Returns the bytes that this rank has read from files as one of the team. */
static int64_t compare_readings(const char *source, const char *refusal)
{
    weft_input alone;
    weft_input shared;
    char message[500];
    GrB_Index count;
    OK(weft_mpi_finalize());
    GrB_Info info = weft_read(&alone, source, NULL);
    snprintf(message, sizeof message, "%s", last_message());
    OK(weft_mpi_init(MPI_COMM_WORLD));
    cr_assert(refusal ? strstr(message, refusal) != NULL : info == GrB_SUCCESS, "%s", message);
    int64_t earlier = bytes_read();
    FAILS_SAYING(info, message, weft_read(&shared, source, NULL));
    int64_t bytes = bytes_read() - earlier;
    check_agreed(info);
    if (refusal)
        return 0;
    cr_assert(shared.symmetric == alone.symmetric && shared.undirected == alone.undirected &&
                  shared.named == alone.named && shared.data_lines == alone.data_lines,
              "%s", source);
    OK(GrB_Matrix_nrows(&count, alone.matrix));
    check_same(shared.matrix, alone.matrix, source);
    check_ids(&shared, &alone, count);
    check_balance(shared.matrix, source);
    OK(weft_input_free(&alone));
    OK(weft_input_free(&shared));
    return bytes;
}

static GrB_Matrix scattered(GrB_Index height)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_INT16, height, height + 5));
    for (GrB_Index k = 0; k < VERTICES; k++)
        OK(GrB_Matrix_setElement(A, k, k * k % 997 * (height / 997), k * 7 % 1003));
    return A;
}

/* Each value tells its place. Unless the matrix is full, some diagonals are left out. */
static GrB_Matrix numbered(GrB_Index height, GrB_Index width, int format)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_INT64, height, width));
    OK(GrB_assign(A, NULL, NULL, 0, GrB_ALL, height, GrB_ALL, width, NULL));
    OK(GrB_apply(A, NULL, NULL, GrB_ROWINDEX_INT64, A, 1, NULL));
    OK(GrB_apply(A, NULL, GrB_TIMES_INT64, GrB_COLINDEX_INT64, A, 2, NULL));
    for (int64_t k = -3; k < 3 && format != GxB_FULL; k++)
        OK(GrB_select(A, NULL, NULL, GrB_OFFDIAG, A, k * 50, NULL));
    OK(GrB_set(A, format, GxB_SPARSITY_CONTROL));
    return A;
}

/* As another program would save it: with no notes, and so no checksum. */
static void serialize_on_first(const char *name, GrB_Matrix A, int orientation, int method)
{
    GrB_Descriptor descriptor;
    void *blob;
    void (*release)(void *);
    GrB_Index bytes;
    weft_output *output;
    OK(GrB_set(A, orientation, GrB_STORAGE_ORIENTATION_HINT));
    OK(GrB_Descriptor_new(&descriptor));
    OK(GrB_set(descriptor, method, GxB_COMPRESSION));
    OK(GxB_Matrix_serialize(&blob, &bytes, A, descriptor));
    if (rank == 0) {
        OK(weft_output_open(&output, name));
        OK(weft_output_write(output, blob, bytes));
        OK(weft_output_close(&output, true));
    }
    OK(GrB_Global_get_VOID(GrB_GLOBAL, (void *)&release, GxB_FREE_FUNCTION));
    release(blob);
    OK(GrB_free(&descriptor));
    OK(GrB_free(&A));
    sum_of_ranks(0);
}

static void damage_on_first(const char *name, long offset, int whence)
{
    sum_of_ranks(0);
    FILE *file = rank == 0 ? fopen(name, "r+") : NULL;
    cr_assert(rank > 0 ||
              (file && fseek(file, offset, whence) == 0 &&
               fputs("\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f", file) >= 0 && fclose(file) == 0));
    sum_of_ranks(0);
}

/* Only some ranks see the damage, so the words need not be those of one process. */
static void check_refused(const char *name)
{
    weft_input input;
    FAILS_SAYING(GrB_INVALID_VALUE, "damaged", weft_read(&input, name, NULL));
    check_agreed(GrB_INVALID_VALUE);
}

static void compare_saved_matrices(void)
{
    static char *const names[] = {"saved.grb", "saved.npz"};
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        convert_on_first("names.csv", names[k]);
        compare_readings(names[k], NULL);
        damage_on_first(names[k], -(LINES * 4), SEEK_END);
        compare_readings(names[k], "damaged");
    }
    for (int k = 0; k < 4; k++) {
        serialize_on_first("bare.grb", scattered(k < 2 ? 1000 : 1000000000000),
                           k % 2 ? GrB_COLMAJOR : GrB_ROWMAJOR, GxB_COMPRESSION_NONE);
        compare_readings("bare.grb", NULL);
        damage_on_first("bare.grb", k % 2 ? 400 : -(VERTICES * 3), k % 2 ? SEEK_SET : SEEK_END);
        check_refused("bare.grb");
    }
}

/* The larger have several compressed blocks, and the smallest leaves a rank no rows. */
static void compare_packed_and_dense_matrices(void)
{
    static const int formats[] = {GxB_HYPERSPARSE, GxB_SPARSE, GxB_BITMAP, GxB_FULL};
    static const int methods[] = {GxB_COMPRESSION_LZ4, GxB_COMPRESSION_NONE, GxB_COMPRESSION_ZSTD};
    for (size_t k = 0; k < 2 * COUNT_OF(formats); k++) {
        bool is_large = k < COUNT_OF(formats);
        serialize_on_first("packed.grb",
                           numbered(is_large ? 400 : 2, is_large ? 700 : 3, formats[k % 4]),
                           k % 3 == 1 ? GrB_COLMAJOR : GrB_ROWMAJOR, methods[k % 3]);
        compare_readings("packed.grb", NULL);
        if (!is_large || methods[k % 3] != GxB_COMPRESSION_ZSTD)
            continue;
        damage_on_first("packed.grb", -1000, SEEK_END);
        check_refused("packed.grb");
    }
}

static void gives_what_one_process_reads(void)
{
    static const char *const recipes[] = {"kron:12", "urand:10", "grid2d:50", "lap3d:9"};
    for (size_t k = 0; k < COUNT_OF(recipes); k++)
        compare_readings(recipes[k], NULL);
    for (size_t k = 0; k < COUNT_OF(samples); k++) {
        if (rank == 0)
            write_sample(&samples[k]);
        sum_of_ranks(0);
        int64_t bytes = compare_readings(samples[k].name, samples[k].refusal);
        if (!strstr(samples[k].name, ".gz"))
            cr_assert_leq(bytes, (9 << 19) + LINES * PADDING / ranks, "%s", samples[k].name);
    }
    compare_saved_matrices();
    compare_packed_and_dense_matrices();
    if (rank == 0)
        write_edge_index("edges.npy");
    sum_of_ranks(0);
    compare_readings("edges.npy", NULL);
    compare_readings(write_on_first("ring.graph", "4 4\n2 4\n1 3\n2 4\n3 1\n"), NULL);
    compare_readings(write_on_first("counts.txt", "4 3\n1 2\n2 3\n3 4\n"), "numbers of vertices");
    compare_readings("missing.txt", "missing.txt");
}

RANKS_TEST(reading, gives_what_one_process_reads)
