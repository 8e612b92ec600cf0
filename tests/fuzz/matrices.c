/* Matrix Market files and edge lists. */
#include "fuzz.h"

static void read_and_use(const char *path, weft_read_options options)
{
    weft_input input;
    if (!accepted(weft_read(&input, path, &options)))
        return;
    use_matrix(input.matrix);
    if (input.ids)
        OK(weft_write_edge_list("/dev/null", &input.matrix, 1, "weight", input.ids));
    else
        OK(weft_write_matrix_market("/dev/null", input.matrix));
    weft_input_free(&input);
}

static void market_seeds(void)
{
    add_text_seed("%%MatrixMarket matrix coordinate real general\n% note\n3 4 3\n1 1 .5\n2 3 "
                  "-1D3\n3 4 inf\n");
    add_text_seed("%%MatrixMarket matrix coordinate complex hermitian\n2 2 2\n1 1 1 0\n2 1 3 -4\n");
    add_text_seed("%%MatrixMarket matrix coordinate pattern symmetric\r\n99999999999 99999999999 "
                  "2\r\n2 1\r\n9 9\r\n");
    add_text_seed("%%MatrixMarket matrix array integer skew-symmetric\n%%GraphBLAS type int8_t\n3 "
                  "3\n1\n-2\n127\n");
    add_text_seed("%%MatrixMarket matrix array real general\n2 2\n1\n2\n3.0+100\n4\n");
}

static void run_market(struct input input)
{
    read_and_use(input.path, (weft_read_options){.format = WEFT_FORMAT_MATRIX_MARKET});
}

static void edge_seeds(void)
{
    add_text_seed("# comment\n0 1\n1 2\n2 0\n7\t18446744073709551615\n");
    add_text_seed("Title\nsource,target,weight\n\"a \"\"b\"\"\",c,1.5\nc,d,2\nd,c,#N/A\n");
    add_text_seed("sep=;\n;from;to;cost\n0;1;2;0,5\n1;2;3;1,25\n;;;\n");
    add_text_seed("% 3 3\n1 2 {'weight': 3}\n2 3 # remark\n007 3.0\n");
}

/* The input's length picks the options, so that mutations reach them all. */
static void run_edges(struct input input)
{
    static const weft_read_options choices[] = {
        {0},
        {0},
        {.names = true},
        {.columns = "2,1,3"},
        {.columns = "source,target"},
        {.header = WEFT_HEADER_PRESENT, .decimal_mark = ','},
        {.header = WEFT_HEADER_ABSENT, .separator = '\t', .ignore_weights = true}};
    weft_read_options options = choices[input.count % (sizeof choices / sizeof *choices)];
    options.format = WEFT_FORMAT_EDGE_LIST;
    read_and_use(input.path, options);
}

const struct target market_target = {market_seeds, run_market};
const struct target edges_target = {edge_seeds, run_edges};
