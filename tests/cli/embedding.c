/* The commands umap and embed. */
#include "cli/run.h"
#include "tables/tables.h"

FILE_SUITE(embedding_commands);

enum { GROUPS = 3, MEMBERS = 15, ROWS = GROUPS * MEMBERS };

/* Three distant groups, after one row that is incomplete. */
static void put_groups(void)
{
    static const char *const labels[GROUPS] = {"<b>&", "\"Zo\xc3\xab, \"\"Z\"\"\"", "caf\xe9\x01"};
    struct random random = {5};
    FILE *file = fopen("a.csv", "w");
    fputs("kind,note,a,b\nlost,x,NA,1\n", file);
    for (int row = 0; row < ROWS; row++)
        fprintf(file, "%s,x,%g,%g\n", labels[row % GROUPS],
                100 * (row % GROUPS) + random_unit(&random), random_unit(&random));
    cr_assert_eq(fclose(file), 0);
}

/* The file has `lost` rows of NaN first. */
static void read_places(double places[2][ROWS], const char *path, GrB_Index lost)
{
    weft_table table;
    OK(weft_table_read(&table, path, NULL));
    cr_assert_eq(table.rows, lost + ROWS);
    for (int axis = 0; axis < 2; axis++) {
        double values[ROWS + 1];
        OK(weft_column_values(values, &table.columns[axis], table.rows));
        cr_assert(!lost || isnan(values[0]));
        memcpy(places[axis], values + lost, sizeof *places);
    }
    weft_table_free(&table);
}

static void check_groups_stay_together(const char *path, GrB_Index lost)
{
    double places[2][ROWS];
    read_places(places, path, lost);
    for (int i = 0; i < ROWS; i++) {
        int nearest = i;
        double least = INFINITY;
        for (int j = 0; j < ROWS; j++) {
            double distance = hypot(places[0][i] - places[0][j], places[1][i] - places[1][j]);
            if (j != i && distance < least) {
                least = distance;
                nearest = j;
            }
        }
        cr_assert(nearest != i && nearest % GROUPS == i % GROUPS, "row %d of %s", i, path);
    }
}

Test(embedding_commands, umap_says_what_it_leaves_out_and_keeps_labels_as_text)
{
    put_groups();
    struct printed printed =
        WEFT(0, "umap", "a.csv", "--label", "KIND", "--n_neighbors", "5", "--n-epochs", "50",
             "--json", "-o", "b.csv", "--plot", "b.svg", "--save-model", "model");
    cr_assert_eq(json_number(printed.out, "rows"), ROWS);
    check_contains(printed.out, "\"features\": [\"a\", \"b\"]");
    check_contains(printed.error, "these text columns are left out: note\n");
    check_contains(printed.error, "1 of 46 rows are dropped");
    check_groups_stay_together("b.csv", 1);
    check_file_contains("b.csv", "x,y,row,kind\n");
    check_file_contains("b.csv", ",0,lost\n");
    check_file_contains("b.csv", ",2,\"Zo\xc3\xab, \"\"Z\"\"\"\n");
    check_file_contains("b.svg", ">&#60;b&#62;&#38;</text>");
    check_file_contains("b.svg", ">Zo\xc3\xab, &#34;Z&#34;</text>");
    check_file_contains("b.svg", ">caf&#233;&#xfffd;</text>");
    WEFT(0, "umap", "a.csv", "--model", "model", "-o", "c.npy", "--label", "0", "--plot", "c.png");
    check_groups_stay_together("c.npy", 1);
}

Test(embedding_commands, one_seed_gives_one_result)
{
    static const char *const seeds[] = {"7", "7", "8"};
    double places[3][2][ROWS];
    put_groups();
    for (int k = 0; k < 3; k++) {
        WEFT(0, "umap", "a.csv", "--standardize", "--seed", seeds[k], "--n-epochs", "10", "-o",
             "b.npy");
        read_places(places[k], "b.npy", 1);
    }
    cr_assert_arr_eq(places[0], places[1], sizeof *places);
    cr_assert_arr_neq(places[0], places[2], sizeof *places);
}

/* The groups differ in the column "time", which is seconds since 1970. `order` has a digit for each
 * column that is written. */
static const char *put_times(const char *path, const char *header, const char *order)
{
    struct random random = {6};
    FILE *file = fopen(path, "w");
    fputs(header, file);
    for (int row = 0; row < ROWS; row++) {
        double values[] = {1.7e9 + 8 * (row % GROUPS) + random_unit(&random) / 8,
                           (row % GROUPS == 1) + random_unit(&random) / 8, random_unit(&random)};
        for (const char *column = order; *column; column++)
            fprintf(file, "%.3f%c", values[*column - '0'], column[1] ? ',' : '\n');
    }
    cr_assert_eq(fclose(file), 0);
    return path;
}

Test(embedding_commands, large_values_keep_their_digits)
{
    put_times("a.csv", "time\n", "0");
    WEFT(0, "umap", "a.csv", "--n-neighbors", "5", "--n-epochs", "40", "-o", "b.npy");
    check_groups_stay_together("b.npy", 0);
    WEFT(0, "umap", "a.csv", "--n-neighbors", "5", "--n-epochs", "40", "--standardize",
         "--save-model", "model");
    WEFT(0, "umap", "a.csv", "--model", "model", "-o", "b.npy");
    check_groups_stay_together("b.npy", 0);
    put_text("a.csv", "a,b\n1e40,1\n3e40,2\n7e40,4\n");
    cr_assert_eq(json_number(WEFT(0, "umap", "a.csv", "--n-epochs", "2", "--json").out, "rows"), 3);
}

Test(embedding_commands, new_rows_are_matched_to_a_model_by_name)
{
    static const struct {
        const char *header;
        const char *order;
        const char *use;
    } files[] = {{"time,level\n", "01", NULL},        {"level,time\n", "10", NULL},
                 {"extra,Level,TIME\n", "210", NULL}, {"", "01", NULL},
                 {"level,time\n", "10", "0-1"},       {"height,when\n", "10", "when,height"}};
    double places[2][2][ROWS];
    WEFT(0, "umap", put_times("a.csv", "time,level\n", "01"), "--n-epochs", "6", "--save-model",
         "model");
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        put_times("b.csv", files[k].header, files[k].order);
        WEFT(0, "umap", "b.csv", "--model", "model", "-o", "b.npy", files[k].use ? "--use" : NULL,
             files[k].use);
        read_places(places[k > 0], "b.npy", 0);
        cr_assert_arr_eq(places[0], places[k > 0], sizeof *places, "file %zu", k);
    }
    put_times("b.csv", "time,height\n", "01");
    check_contains(WEFT(1, "umap", "b.csv", "--model", "model").error,
                   "b.csv has no column \"level\", which model has");
    put_text("b.csv", "time,level\n1,high\n2,low\n");
    check_contains(WEFT(1, "umap", "b.csv", "--model", "model").error,
                   "\"level\" must hold numbers");
}

enum { GENES = 300 };

/* As Cell Ranger writes them. A cell has counts of the genes of its own group. */
static void put_cells(const char *prefix, bool genes_are_reversed)
{
    static char text[1 << 14];
    char path[64];
    struct random random = {7};
    char *end = text + sprintf(text,
                               "%%%%MatrixMarket matrix coordinate integer general\n"
                               "%%metadata_json: {\"format_version\": 2}\n%d %d %d\n",
                               GENES, ROWS, ROWS * 10);
    for (int entry = 0; entry < ROWS * 10; entry++) {
        int gene = entry / 10 % GROUPS * 100 + entry % 10 * 2 + (int)random_below(&random, 2);
        end += sprintf(end, "%d %d %d\n", genes_are_reversed ? GENES - gene : gene + 1,
                       entry / 10 + 1, 2 + (int)random_below(&random, 3));
    }
    sprintf(path, "%smatrix.mtx.gz", prefix);
    put_gzip(path, text, 1);
    end = text;
    for (int gene = 0; gene < GENES; gene++)
        end += sprintf(end, "ENSG%d\tNA\tGene Expression\n",
                       genes_are_reversed ? GENES - 1 - gene : gene);
    sprintf(path, "%sfeatures.tsv.gz", prefix);
    put_gzip(path, text, 1);
    end = text;
    for (int cell = 0; cell < ROWS; cell++)
        end += sprintf(end, "ACGT%d-1\n", cell);
    sprintf(path, "%sbarcodes.tsv", prefix);
    put_text(path, text);
}

Test(embedding_commands, umap_reads_10x_files_and_matches_their_genes_to_a_model)
{
    double places[2][2][ROWS];
    put_cells("", false);
    put_cells("GSM1_", true);
    put_text("types.csv", "ACGT4-1,B cell\nTTTT-1,lost\n");
    struct printed printed =
        WEFT(0, "umap", ".", "--transpose", "--n-neighbors", "5", "--n-epochs", "30", "--labels",
             "types.csv", "--standardize", "--save-model", "model", "--json", "-o", "b.csv");
    check_contains(printed.out, "\"numeric_columns\": 300, \"entries\": 450");
    check_contains(printed.error, "labels 1 of the 45 rows");
    check_groups_stay_together("b.csv", 0);
    check_file_contains("b.csv", "x,y,row,barcode,label\n");
    check_file_contains("b.csv", ",4,ACGT4-1,\"B cell\"\n");
    for (int k = 0; k < 2; k++) {
        WEFT(0, "umap", k ? "GSM1_matrix.mtx.gz" : "matrix.mtx.gz", "--transpose", "--model",
             "model", "-o", "b.npy");
        read_places(places[k], "b.npy", 0);
    }
    cr_assert_arr_eq(places[0], places[1], sizeof *places);
    printed = WEFT(0, "umap", "matrix.mtx.gz", "--n-epochs", "0", "--init", "random", "--json");
    cr_assert_eq(json_number(printed.out, "rows"), GENES);
    check_contains(printed.error, "--transpose embeds the cells");
    put_text("barcodes.tsv", "ACGT-1\n");
    check_contains(WEFT(1, "umap", ".", "--transpose").error, "barcodes.tsv has 1 lines");
}

Test(embedding_commands, clusters_are_numbered_by_size_and_leave_the_picture_as_it_is)
{
    double places[2][2][ROWS];
    put_groups();
    WEFT(0, "umap", "a.csv", "--n-epochs", "5", "-o", "b.npy");
    read_places(places[0], "b.npy", 1);
    check_contains(WEFT(0, "umap", "a.csv", "--n-epochs", "5", "--cluster", "--resolution", "0.5",
                        "--json", "-o", "b.csv", "--plot", "b.svg")
                       .out,
                   "\"sizes\": [15, 15, 15]");
    read_places(places[1], "b.csv", 1);
    for (int row = 0; row < ROWS; row++)
        cr_assert_eq((float)places[0][0][row], (float)places[1][0][row]);
    check_file_contains("b.csv", "x,y,row,cluster\n");
    check_file_contains("b.csv", ",45,2\n");
    check_file_contains("b.svg", ">cluster<");
}

/* The rows lie along a line, on which their classes take turns. */
Test(embedding_commands, a_target_draws_its_classes_together)
{
    FILE *file = fopen("a.csv", "w");
    fputs("place,class,dose\n", file);
    for (int row = 0; row < ROWS; row++)
        fprintf(file, "%d.5,%c,%d.5\n", row, 'a' + row % GROUPS, row % GROUPS);
    cr_assert_eq(fclose(file), 0);
    check_contains(WEFT(0, "umap", "a.csv", "--target", "class", "--target-weight", "1", "--ignore",
                        "dose", "--n-epochs", "30", "--json", "-o", "b.csv")
                       .out,
                   "\"target\": \"class\", \"target_metric\": \"categorical\"");
    check_groups_stay_together("b.csv", 0);
    struct printed printed = WEFT(0, "umap", "a.csv", "--target", "dose", "--label", "class",
                                  "--n-epochs", "2", "--json");
    check_contains(printed.out, "\"features\": [\"place\"]");
    check_contains(printed.out, "\"continuous\"");
    check_contains(
        WEFT(1, "umap", "a.csv", "--target", "class", "--target-metric", "continuous").error,
        "is text");
}

Test(embedding_commands, a_list_of_labels_goes_by_place)
{
    put_text("a.csv", "a,b\n1,2\n3,4.5\n5,7\n");
    for (int k = 0; k < 2; k++) {
        put_text("kinds", &"kind\nT cell\nB cell\nNK, bright\n"[5 * k]);
        WEFT(0, "umap", "a.csv", "--labels", "kinds", "--n-epochs", "0", "-o", "b.csv");
        check_file_contains("b.csv", ",0,\"T cell\"\n");
        check_file_contains("b.csv", ",2,\"NK, bright\"\n");
    }
    check_contains(WEFT(1, "umap", "a.csv", "--labels", put_text("kinds", "a\nb\n")).error,
                   "there are 3 rows");
}

Test(embedding_commands, given_neighbours_need_no_table)
{
    put_groups();
    WEFT(0, "neighbors", "a.csv", "-k", "6", "-o", "pairs.csv");
    WEFT(0, "umap", "--neighbors", "pairs.csv", "--n-epochs", "30", "-o", "b.csv");
    check_groups_stay_together("b.csv", 0);
    check_file_contains("b.csv", "x,y,row,id\n");
    WEFT(0, "neighbors", "a.csv", "-k", "45", "-o", "pairs.csv");
    WEFT(0, "umap", "a.csv", "--neighbors", "pairs.csv", "--n-epochs", "30", "-o", "b.npy");
    check_groups_stay_together("b.npy", 1);
    check_contains(WEFT(1, "umap", "blobs:9", "--neighbors", "pairs.csv").error, "of 45 points");
    put_text("pairs.csv", "from,to,distance\n5,6,0.5\n6,7,0.5\n");
    check_contains(WEFT(1, "umap", "blobs:3", "--neighbors", "pairs.csv").error, "numbers of the");
    check_contains(WEFT(1, "umap", "--neighbors", "grid2d:3").error, "has no distances");
    check_contains(WEFT(2, "umap").error, "needs a TABLE");
}

Test(embedding_commands, embed_draws_a_graph_under_its_ids)
{
    FILE *file = fopen("a.edges", "w");
    for (int i = 0; i < ROWS; i++)
        for (int j = i + GROUPS; j < ROWS; j += GROUPS)
            fprintf(file, "%d %d\n", 100 + i, 100 + j);
    cr_assert_eq(fclose(file), 0);
    put_text("labels.csv", "id,team\n101,reds\n999,strangers\n");
    struct printed printed = WEFT(0, "embed", "a.edges", "--n-epochs", "50", "--labels",
                                  "labels.csv", "-o", "b.csv", "--plot", "b.svg");
    check_contains(printed.error, "labels 1 of the 45 vertices");
    check_groups_stay_together("b.csv", 0);
    check_file_contains("b.csv", "x,y,id\n");
    check_file_contains("b.csv", ",144\n");
    check_file_contains("b.svg", "45 vertices and 315 edges");
    check_file_contains("b.svg", ">reds<");
    WEFT(0, "embed", "a.edges", "--method", "spectral", "-o", "b.npy", "--plot", "b.png");
    check_groups_stay_together("b.npy", 0);
}

Test(embedding_commands, refuse_what_cannot_be_embedded)
{
    check_contains(WEFT(1, "umap", put_text("a.csv", "a,b\n1,2\n3\n4,5\n")).error,
                   "a.csv:3: the table is ragged");
    check_contains(WEFT(1, "umap", put_text("a.csv", "a,b\n1,2\n3,\n4,5\n")).error,
                   "too few complete rows");
    check_contains(WEFT(1, "umap", "a.csv", "--label", "c").error, "there is no column \"c\"");
    check_contains(WEFT(2, "umap", "a.csv", "--metric", "l7").error,
                   "euclidean, cosine, manhattan, correlation, jaccard or hamming");
    check_contains(WEFT(1, "embed", put_text("a.edges", "1 2 1\n2 3 -1\n")).error, "--unweighted");
}
