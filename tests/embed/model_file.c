/* The model's file. Those that are checked in must open for ever, so never replace them. */
#include "embed/samples.h"

#include "io/files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define KEPT(name) WEFT_SOURCE_DIR "/tests/embed/" name ".umap"

enum { MOST_BYTES = 1024, VERSION_1_HEADER = 120, VERSION_2_HEADER = 144 };

FILE_SUITE(embed_model_file);

struct file {
    char bytes[MOST_BYTES];
    size_t count;
};

static struct file file_at(const char *path)
{
    struct file file = {0};
    FILE *stream = fopen(path, "rb");
    cr_assert_not_null(stream);
    file.count = fread(file.bytes, 1, MOST_BYTES - 1, stream);
    cr_assert_eq(fclose(stream), 0);
    return file;
}

static weft_umap_model *saved_and_loaded(weft_umap_model *model)
{
    OK(weft_umap_model_save("again", model));
    OK(weft_umap_model_free(&model));
    OK(weft_umap_model_load(&model, "again"));
    return model;
}

static void check_options(const weft_umap_model *model, weft_umap_options expected)
{
    weft_umap_options found;
    OK(weft_umap_model_contents(NULL, NULL, &found, model));
    if (expected.a == WEFT_UMAP_AUTO)
        OK(weft_umap_curve(&expected.a, &expected.b, expected.min_dist, expected.spread));
#define SAME(field) \
    cr_assert_float_eq((double)found.field, (double)expected.field, 1e-12, #field " differs")
    SAME(signature);
    SAME(n_components);
    SAME(seed);
    SAME(standardize);
    SAME(n_neighbors);
    SAME(metric);
    SAME(knn_method);
    SAME(local_connectivity);
    SAME(set_op_mix_ratio);
    SAME(init);
    SAME(n_epochs);
    SAME(min_dist);
    SAME(spread);
    SAME(a);
    SAME(b);
    SAME(learning_rate);
    SAME(repulsion_strength);
    SAME(negative_sample_rate);
}

/* The table and the embedding must be those in a file of version 1, to the bit. */
static void check_contents(const weft_umap_model *model, const struct file *file)
{
    GrB_Matrix matrices[2];
    size_t at = VERSION_1_HEADER + sizeof(uint64_t);
    OK(weft_umap_model_contents(&matrices[0], &matrices[1], NULL, model));
    for (int k = 0; k < 2; k++) {
        struct sheet sheet = sheet_from_matrix(matrices[k]);
        size_t bytes = sizeof(float) * (size_t)sheet.height * (size_t)sheet.width;
        cr_assert_arr_eq(sheet.cells, file->bytes + at, bytes);
        at += bytes + sizeof(uint64_t);
        sheet_free(sheet);
    }
    cr_assert_eq(at, file->count);
}

/* A real GPU's exponentials differ in their last bits, and with them its random pushes. */
static void check_places(const weft_umap_model *model, const float *expected)
{
    float rows[] = {1.5F, 2, 0.5F, 41, 3.25F, 2, 20, 1, 1};
    struct sheet places = sheet_placed(model, (struct sheet){3, 3, rows});
    for (int p = 0; p < 3 * places.width; p++)
        cr_assert_leq(fabsf(places.cells[p] - expected[p]), test_path() == PATH_GPU ? 2 : 0);
    sheet_free(places);
}

/* Weft 0.1 wrote these files, and gave these places on the CPU. */
Test(embed_model_file, those_of_the_first_release_open_whole)
{
    const struct {
        const char *path;
        weft_umap_options options;
        float places[9];
    } cases[] = {
        {KEPT("version-1-defaults"),
         WEFT_UMAP_DEFAULTS,
         {12.6161661F, 5.00667095F, -0.603904009F, 2.78228378F, 9.88516903F, 4.22861862F}},
        {KEPT("version-1-zeros"),
         UMAP_WITH(o.n_components = 3, o.seed = 9, o.n_neighbors = 6, o.metric = WEFT_UMAP_COSINE,
                   o.knn_method = WEFT_KNN_EXACT, o.local_connectivity = 0, o.set_op_mix_ratio = 0,
                   o.init = WEFT_INIT_PCA, o.n_epochs = 60, o.min_dist = 0, o.spread = 2,
                   o.learning_rate = 0.5, o.repulsion_strength = 0, o.negative_sample_rate = 0),
         {9.34462070F, 7.40698004F, 4.71374702F, 0.422495753F, 6.83494759F, 6.98824501F,
          0.469299078F, 3.78180575F, 5.76261663F}},
        {KEPT("version-1-no-epochs"),
         UMAP_WITH(o.n_epochs = 0, o.local_connectivity = 2.5),
         {7.38998032F, 4.55549908F, 2.27624512F, 3.28170109F, 8.47173214F, 1.82444453F}},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        struct file file = file_at(cases[k].path);
        weft_umap_model *model;
        OK(weft_umap_model_load(&model, cases[k].path));
        for (int round = 0; round < 2; round++) {
            check_options(model, cases[k].options);
            check_contents(model, &file);
            check_places(model, cases[k].places);
            model = saved_and_loaded(model);
        }
        OK(weft_umap_model_free(&model));
    }
}

static weft_umap_options described_options(void)
{
    return UMAP_WITH(o.n_neighbors = 3, o.metric = WEFT_UMAP_MANHATTAN, o.seed = 42,
                     o.n_epochs = 30, o.min_dist = 0, o.a = 1.5, o.b = 0.75,
                     o.negative_sample_rate = 4, o.knn_method = WEFT_KNN_EXACT,
                     o.init = WEFT_INIT_PCA, o.local_connectivity = 1.25, o.set_op_mix_ratio = 0.5,
                     o.spread = 2, o.learning_rate = 0.875, o.repulsion_strength = 1.125);
}

/* This file and the next two were written from the format's description. */
Test(embed_model_file, version_1_opens)
{
    struct file file = file_at(KEPT("version-1"));
    weft_umap_model *model;
    const char *const *names;
    int count;
    OK(weft_umap_model_load(&model, KEPT("version-1")));
    check_options(model, described_options());
    check_contents(model, &file);
    OK(weft_umap_model_names(&names, &count, model));
    cr_assert(!names && count == 0);
    OK(weft_umap_model_free(&model));
}

static void check_written_as(const weft_umap_model *model, const char *path)
{
    OK(weft_umap_model_save("again", model));
    struct file kept = file_at(path);
    struct file written = file_at("again");
    cr_assert_eq(written.count, kept.count);
    cr_assert_arr_eq(written.bytes, kept.bytes, kept.count);
}

Test(embed_model_file, a_sparse_table_stays_sparse)
{
    weft_umap_model *model;
    GrB_Matrix X;
    GrB_Index entries;
    double last;
    OK(weft_umap_model_load(&model, KEPT("version-2-sparse")));
    check_options(model, described_options());
    OK(weft_umap_model_contents(&X, NULL, NULL, model));
    OK(GrB_Matrix_nvals(&entries, X));
    OK(GrB_Matrix_extractElement_FP64(&last, X, 3, 500));
    cr_assert(entries == 5 && last == 5.5);
    check_written_as(model, KEPT("version-2-sparse"));
    OK(weft_umap_model_free(&model));
    OK(GrB_free(&X));
}

Test(embed_model_file, version_2_opens_and_is_what_is_written)
{
    weft_umap_options options = described_options();
    weft_umap_model *model;
    const char *const *names;
    int count;
    GrB_Matrix X;
    double last;
    options.standardize = true;
    OK(weft_umap_model_load(&model, KEPT("version-2")));
    check_options(model, options);
    OK(weft_umap_model_names(&names, &count, model));
    cr_assert(count == 3 && !strcmp(names[0], "time") && !*names[1] && !strcmp(names[2], "a,b"));
    OK(weft_umap_model_contents(&X, NULL, NULL, model));
    OK(GrB_Matrix_extractElement_FP64(&last, X, 3, 2));
    cr_assert_eq(last, 1e9 + 11);

    check_written_as(model, KEPT("version-2"));
    FAILS(GrB_INVALID_VALUE, weft_umap_model_save("no/such/folder", model));
    FAILS(GrB_NULL_POINTER,
          weft_umap_model_set_names(model, (const char *const[]){"a", "b", NULL}));
    OK(weft_umap_model_free(&model));
    OK(GrB_free(&X));
}

static void check_unreadable(const struct file *file, size_t count, const char *words)
{
    weft_umap_model *model = NULL;
    FAILS_SAYING(GrB_INVALID_VALUE, words,
                 weft_umap_model_load(&model, put_bytes("damaged", file->bytes, count)));
    cr_assert_null(model);
}

static void mend_hash(struct file *file, size_t first, size_t count)
{
    uint64_t hash = XXH64(file->bytes + first, count, 0);
    memcpy(file->bytes + first + count, &hash, sizeof hash);
}

static void check_damage(struct file file, size_t header_bytes)
{
    static const struct {
        size_t offset;
        int32_t value;
        const char *words;
    } forged[] = {{8, 3, "version 3"},          {12, INT32_MAX - 1, "ends early"},
                  {12, -4, "gives -4 points"},  {24, 1, "n_neighbors is 1"},
                  {28, 6, "metric is 6"},       {120, 2, "values of 2 bytes"},
                  {132, 1 << 30, "ends early"}, {132, -1, "names of -"},
                  {140, -2, "entries"}};
    for (size_t at = 0; at < file.count; at++) {
        check_unreadable(&file, at, at < 12 ? "not a UMAP model" : "ends early");
        file.bytes[at] ^= 4;
        check_unreadable(&file, file.count, at < 12 ? "damaged: " : "hash");
        file.bytes[at] ^= 4;
    }
    check_unreadable(&file, file.count + 1, "goes on");
    for (size_t k = 0; k < COUNT_OF(forged) && forged[k].offset < header_bytes; k++) {
        struct file copy = file;
        memcpy(copy.bytes + forged[k].offset, &forged[k].value, sizeof(int32_t));
        mend_hash(&copy, 0, header_bytes);
        check_unreadable(&copy, copy.count, forged[k].words);
    }
}

Test(embed_model_file, a_forged_sparse_pattern_is_refused)
{
    enum { STARTS = VERSION_2_HEADER + 8, COLUMNS = STARTS + 5 * 8 + 8 };
    static const int32_t forged[][2] = {{STARTS, 1},      {STARTS + 8, 9},     {STARTS + 16, 1},
                                        {STARTS + 32, 4}, {COLUMNS + 4, 1000}, {COLUMNS + 16, 7}};
    for (size_t k = 0; k < COUNT_OF(forged); k++) {
        struct file file = file_at(KEPT("version-2-sparse"));
        memcpy(file.bytes + forged[k][0], &forged[k][1], sizeof(int32_t));
        mend_hash(&file, STARTS, 5 * sizeof(int64_t));
        mend_hash(&file, COLUMNS, 5 * sizeof(uint32_t));
        check_unreadable(&file, file.count, "out of order");
    }
}

Test(embed_model_file, any_damage_is_refused)
{
    static const char lists[][10] = {
        "one\0two..", "1\0002\0003\0004..", {'a', 0, 'b', 0, 'c', 0, 'o', 'p', 'e', 'n'}};
    struct file file = file_at(KEPT("version-2"));
    check_damage(file_at(KEPT("version-1")), VERSION_1_HEADER);
    check_damage(file, VERSION_2_HEADER);
    check_damage(file_at(KEPT("version-2-sparse")), VERSION_2_HEADER);
    size_t names_at = file.count - sizeof(uint64_t) - sizeof *lists;
    for (size_t k = 0; k < COUNT_OF(lists); k++) {
        memcpy(file.bytes + names_at, lists[k], sizeof *lists);
        mend_hash(&file, names_at, sizeof *lists);
        check_unreadable(&file, file.count, "one name for each of 3 columns");
    }
}
