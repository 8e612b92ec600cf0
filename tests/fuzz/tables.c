/* Clouds and tables, in each format and in none. */
#include "fuzz.h"

static void read_and_use(const char *path, weft_table_options options)
{
    weft_table table;
    if (!accepted(weft_table_read(&table, path, &options)))
        return;
    for (int points = 0; points < 2; points++) {
        weft_selection chosen;
        if (!accepted((points ? weft_table_points : weft_table_features)(&chosen, &table, NULL)))
            continue;
        MUST(chosen.complete_rows <= table.rows);
        use_matrix(chosen.matrix);
        weft_selection_free(&chosen);
    }
    if (table.column_count)
        OK(weft_table_write("/dev/null", &table, NULL, 0));
    weft_table_free(&table);
}

static void add_written(const char *ending)
{
    weft_table table;
    OK(weft_table_read(&table, "uniform:5", NULL));
    OK(weft_table_write(next_seed(ending), &table, NULL, 0));
    weft_table_free(&table);
}

static void text_seeds(void)
{
    add_text_seed("Title,,\nname,x,y\n,mm,mm\n\"a, \"\"b\"\"\",1.5,NA\n#c,\"1,234.5\",-2e3\n,,\n");
    add_text_seed("sep=;\n;0;1;2\n0;1,5;2,25;3,5\n1;4,5;#N/A;1 234,5\n");
    add_text_seed("// X Y Z\n2\n1.5 2 3\r\n4  5\t6\r\n");
    add_text_seed("\"a\"\t\"b\"\n\"1\"\t9007199254740993\t2\t\n\"2\"\t3\tinf\t\n");
}

/* The input's length picks the options, so that mutations reach them all. */
static void run_text(struct input input)
{
    static const weft_table_options choices[] = {
        {0},
        {0},
        {.as_text = "0,-1"},
        {.header = WEFT_HEADER_PRESENT, .decimal_mark = ','},
        {.header = WEFT_HEADER_ABSENT, .separator = ' ', .as_text = "x,1-2"}};
    weft_table_options options = choices[input.count % (sizeof choices / sizeof *choices)];
    options.format = WEFT_TABLE_TEXT;
    read_and_use(input.path, options);
}

static void ply_seeds(void)
{
    add_text_seed(
        "ply\nformat ascii 1.0\ncomment c\nelement vertex 2\nproperty float x\nproperty double y\n"
        "property list uchar int n\nproperty int8 z\nelement face 1\nproperty list uchar int v\n"
        "end_header\n1 2 0 3\n4.5 5 2 7 7 -6\n3 0 1 1\n");
    ADD_SEED("ply\nformat binary_big_endian 1.0\nelement edge 1\nproperty list short uint16 v\n"
             "element vertex 2\nproperty short x\nproperty list char float n\nproperty uchar y\n"
             "end_header\n\0\1ab"
             "cd\0e"
             "fg\1hijkl");
    add_written(".ply");
    add_written(".ply.gz");
}

static void run_ply(struct input input)
{
    read_and_use(input.path, (weft_table_options){.format = WEFT_TABLE_PLY});
}

#define PCD_HEADER                                                                   \
    "# .PCD v0.7\nVERSION 0.7\nFIELDS x y rgb _ h\nSIZE 4 2 4 1 1\nTYPE F I F U U\n" \
    "COUNT 1 1 1 2 2\nWIDTH 2\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 2\n"

static void pcd_seeds(void)
{
    add_text_seed(PCD_HEADER "DATA ascii\nnan 2 4278190335 0 0 1 2\n1.5 -3 2.3e-38 0 0 3 4\n");
    ADD_SEED(PCD_HEADER "DATA binary\nabcdefghijklmnopqrstuvwxyz01");
    ADD_SEED(PCD_HEADER "DATA binary_compressed\n\12\0\0\0\30\0\0\0\3abcd\40\3\340\10\1");
}

static void run_pcd(struct input input)
{
    read_and_use(input.path, (weft_table_options){.format = WEFT_TABLE_PCD});
}

static void npy_seeds(void)
{
    ADD_SEED(
        "\223NUMPY\2\0\67\0\0\0{'descr': '>f2', 'fortran_order': True, 'shape': (2,2)}abcdefgh");
    ADD_SEED("\223NUMPY\1\0\66\0{'descr': [('x', '<i2'), ('y', '|b1')], 'shape': (2,)}abcdef");
    add_written(".npy");
    add_written(".npy.gz");
}

static void run_npy(struct input input)
{
    read_and_use(input.path, (weft_table_options){.format = WEFT_TABLE_NPY});
}

static void kitti_seeds(void)
{
    add_seed((const float[]){1, 2, 3, 0.5F, NAN, 5, 6, 0}, 8 * sizeof(float));
    add_text_seed("sixteen bytes...");
}

static void run_kitti(struct input input)
{
    read_and_use(input.path, (weft_table_options){.format = WEFT_TABLE_KITTI});
}

static void all_seeds(void)
{
    text_seeds();
    ply_seeds();
    pcd_seeds();
    npy_seeds();
}

static void run_guess(struct input input)
{
    bool is_table;
    OK(weft_source_is_table(&is_table, input.path, NULL));
    read_and_use(input.path, (weft_table_options){0});
}

const struct target text_target = {text_seeds, run_text};
const struct target ply_target = {ply_seeds, run_ply};
const struct target pcd_target = {pcd_seeds, run_pcd};
const struct target npy_target = {npy_seeds, run_npy};
const struct target kitti_target = {kitti_seeds, run_kitti};
const struct target guess_target = {all_seeds, run_guess};
