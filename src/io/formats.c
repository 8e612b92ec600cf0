/* The formats, in the order in which their signatures are tried. */
#include "io/formats.h"

#include "api/entry.h"
#include "base/sizes.h"
#include "io/text/cells.h"

#include <fnmatch.h>

enum { OPENING_CHARS = 1024, TAR_MAGIC_AT = 257, LIBSVM_LINES = 100 };

static bool is_tar(struct span head)
{
    return span_length(head) > TAR_MAGIC_AT + 8 && memchr(head.at, '\0', TAR_MAGIC_AT) &&
           memcmp(head.at + TAR_MAGIC_AT, "ustar", 5) == 0;
}

static bool is_workbook(struct span head)
{
    return span_begins_with(head, "PK\3\4") &&
           (memmem(head.at, span_length(head), "xl/worksheets/", 14) ||
            memmem(head.at, span_length(head), "opendocument.spreadsheet", 24));
}

/* LIBSVM's lines are a label and then pairs such as 7:0.5, whose indices rise. */
static bool is_libsvm(struct span head)
{
    int most_pairs = 0;
    for (int lines = 0; lines < LIBSVM_LINES && !span_is_empty(head); lines++) {
        struct span line = take_line(&head);
        struct span label = take_word(&line);
        if (!is_comment(label) && strspn(label.at, "0123456789+-.,e") < span_length(label))
            return false;
        uint64_t least = 0;
        for (int pairs = 1; !is_comment(label) && !is_comment(line); pairs++) {
            struct span word = take_word(&line);
            uint64_t index;
            if (span_begins_with(word, "qid:"))
                continue;
            if (is_padded(word) || !take_digits(&word, &index) || index < least ||
                *word.at++ != ':' || !parse_decimal(word, '.', &(struct decimal){0}))
                return false;
            least = index + 1;
            most_pairs = (int)larger(most_pairs, pairs);
        }
    }
    return most_pairs > 1;
}

#define IN_PYTHON "convert it in Python: "
#define BY_PANDAS(read) IN_PYTHON "pandas." read ".to_csv('out.csv', index=False)"
#define BY_NETWORKX(read)                                                                       \
    IN_PYTHON "networkx.to_pandas_edgelist(networkx." read ").to_csv('out.csv', index=False); " \
              "if it is undirected, then give --undirected"
#define BY_PIPE(unpack) "unpack it first, or pipe it in: " unpack " | weft COMMAND -"

const struct file_format delimited_text = {.name = "text",
                                           .as_matrix = WEFT_FORMAT_EDGE_LIST,
                                           .read_matrix = read_edge_list,
                                           .as_table = WEFT_TABLE_TEXT,
                                           .read_table = read_text_table};

/* clang-format off */
static const struct file_format formats[] = {
    {"Matrix Market", ".mtx", .opens = has_market_banner, .load = load_market,
     .as_matrix = WEFT_FORMAT_MATRIX_MARKET, .as_table = WEFT_TABLE_MATRIX},
    {"NPZ", ".npz", .binary = true, .opens = is_npz, .load = load_npz,
     .as_matrix = WEFT_FORMAT_NPZ, .as_table = WEFT_TABLE_MATRIX},
    {"serialized GraphBLAS", ".grb", .binary = true, .opens = is_grb, .load = load_grb,
     .as_matrix = WEFT_FORMAT_GRB, .as_table = WEFT_TABLE_MATRIX},
    {"DIMACS", ".gr .col .clq .max .dimacs", .opens = is_dimacs,
     .as_matrix = WEFT_FORMAT_DIMACS, .read_matrix = read_dimacs},
    {"METIS", ".graph .metis .mgraph .chaco",
     .as_matrix = WEFT_FORMAT_METIS, .read_matrix = read_metis},
    {"NPY", ".npy", .binary = true, .magic = "\223NUMPY",
     .as_matrix = WEFT_FORMAT_NPY, .read_matrix = read_npy_edges,
     .as_table = WEFT_TABLE_NPY, .read_table = read_npy},
    {"NPY", .binary = true, .as_matrix = WEFT_FORMAT_EDGE_INDEX, .read_matrix = read_npy_edges},
    {"LAZ", ".laz", .binary = true, .opens = is_laz,
     .way_out = IN_PYTHON "laspy.read(FILE).write('out.las'), with the package laspy[lazrs]"},
    {"LAS", ".las", .binary = true, .opens = is_las,
     .as_table = WEFT_TABLE_LAS, .read_table = read_las},
    {"OFF", ".off", .opens = is_off, .as_table = WEFT_TABLE_OFF, .read_table = read_off},
    {"OBJ", ".obj", .opens = is_obj, .as_table = WEFT_TABLE_OBJ, .read_table = read_obj},
    {"CSV or TSV", ".csv .tsv", .ending_is_weak = true},
    {"XYZ or PTS", ".xyz .pts", .ending_is_weak = true},
    {"PLY", ".ply", .opens = is_ply, .as_table = WEFT_TABLE_PLY, .read_table = read_ply},
    {"PCD", ".pcd", .opens = is_pcd, .as_table = WEFT_TABLE_PCD, .read_table = read_pcd},
    {"nuScenes", ".pcd.bin", .binary = true,
     .as_table = WEFT_TABLE_NUSCENES, .read_table = read_nuscenes},
    {"KITTI", ".bin", .binary = true, .as_table = WEFT_TABLE_KITTI, .read_table = read_kitti},

    {"in another program's format", ".7z .avro .db .dta .e57 .glb .gltf .nc .orc .pt .pth .rar .rda "
     ".rdata .rds .safetensors .sav .tif .tiff .toml .vtk .vtp .yaml .yml .zarr .zstd",
     .ending_is_weak = true},

    {"STL", ".stl",
     .way_out = IN_PYTHON "trimesh.load(FILE).export('out.ply')"},
    {"Parquet", ".parquet .pq", .binary = true, .magic = "PAR1\025",
     .way_out = BY_PANDAS("read_parquet(FILE)")},
    {"Arrow or Feather", ".arrow .feather", .binary = true, .openings = "ARROW1",
     .way_out = BY_PANDAS("read_feather(FILE)")},
    {"HDF5", ".h5 .hdf5 .hdf .h5ad .loom", .binary = true, .magic = "\211HDF",
     .way_out = IN_PYTHON "numpy.save('out.npy', h5py.File(FILE)['DATASET'])"},
    {"MATLAB's MAT", ".mat", .binary = true, .openings = "MATLAB?.?MAT-file*",
     .way_out = IN_PYTHON "scipy.io.mmwrite('out.mtx', scipy.io.loadmat(FILE)['VARIABLE'])"},
    {"an Excel or OpenDocument workbook", ".xlsx .xls .ods", .binary = true,
     .magic = "\320\317\021\340", .opens = is_workbook,
     .way_out = "save it as CSV, or " BY_PANDAS("read_excel(FILE)")},
    {"a Python pickle", ".pkl .pickle .gpickle", .binary = true,
     .magic = "\200\2c \200\3c \200\2} \200\3} \200\2] \200\3] \200\4\225 \200\5\225",
     .way_out = "if you trust it and it holds a DataFrame, " BY_PANDAS("read_pickle(FILE)")},
    {"an SQLite database", ".sqlite .sqlite3", .binary = true, .openings = "SQLiteformat3",
     .way_out = "export a table: sqlite3 -csv -header FILE 'select * from TABLE'"},
    {"a zip archive", ".zip", .binary = true, .magic = "PK\3\4 PK\5\6",
     .way_out = BY_PIPE("unzip -p FILE MEMBER")},
    {"a tar archive", ".tar .tgz", .binary = true, .opens = is_tar,
     .way_out = BY_PIPE("tar -xOf FILE MEMBER")},
    {"compressed by bzip2", ".bz2", .binary = true, .openings = "BZh[1-9]1AY&SY*",
     .way_out = BY_PIPE("bzcat FILE")},
    {"compressed by xz", ".xz", .binary = true, .magic = "\3757zXZ",
     .way_out = BY_PIPE("xzcat FILE")},
    {"compressed by LZ4", ".lz4", .binary = true, .magic = "\4\"M\030",
     .way_out = BY_PIPE("lz4cat FILE")},
    {"an image or a document", ".png .svg .jpg .jpeg .pdf .html", .binary = true,
     .magic = "\211PNG %PDF-1.", .way_out = "Weft reads no pictures"},

    {"GraphML", ".graphml", .openings = "<graphml* <[?!]*<graphml*",
     .way_out = BY_NETWORKX("read_graphml(FILE)")},
    {"GEXF", ".gexf", .openings = "<gexf* <[?!]*<gexf*", .way_out = BY_NETWORKX("read_gexf(FILE)")},
    {"XML", ".xml", .openings = "<[?]xml*", .way_out = BY_PANDAS("read_xml(FILE, parser='etree')")},
    {"GML", ".gml", .openings = "graph[[]* Creator\"*graph[[]*",
     .way_out = BY_NETWORKX("read_gml(FILE, label='id')")},
    {"Pajek", ".net .paj", .ending_is_weak = true,
     .openings = "[*]Vertices[0-9]* [*]Network*[*]Vertices*",
     .way_out = "make an edge list of its vertices' numbers, and for *Edges give --undirected: "
                "awk '/^\\*/ {on = tolower($1) ~ /^.(arcs|edges)$/; next} on {print $1, $2, $3}' FILE"
                "; or with their labels, " BY_NETWORKX("read_pajek(FILE)")},
    {"Graphviz's DOT", ".dot .gv",
     .openings = "graph{* digraph{* strictgraph*{* strictdigraph*{* graph*{*--* digraph*{*->*",
     .way_out = BY_NETWORKX("nx_pydot.read_dot(FILE)")},
    {"TGF", ".tgf", .way_out = "keep the lines of edges: sed '1,/^#/d' FILE"},
    {"GDF", ".gdf", .openings = "nodedef>*",
     .way_out = "keep the lines of edges: sed '1,/^edgedef>/d' FILE"},
    {"Cytoscape's SIF", ".sif",
     .way_out = "make an edge list of it, with -F'\\t' if it has tabs: "
                "awk '{for (i = 3; i <= NF; i++) print $1 \"\\t\" $i}' FILE"},
    {"LGL's lists of neighbours", ".lgl",
     .way_out = IN_PYTHON "igraph.Graph.Read_Lgl(FILE).write_ncol('out.txt'); then give --undirected"},
    {"Weka's ARFF", ".arff", .openings = "@relation*@attribute*",
     .way_out = IN_PYTHON "pandas.DataFrame(scipy.io.arff.loadarff(FILE)[0]).to_csv('out.csv', index=False)"},
    {"LIBSVM's sparse text", ".libsvm .svm .svmlight", .opens = is_libsvm,
     .way_out = IN_PYTHON "scipy.sparse.save_npz('out.npz', sklearn.datasets.load_svmlight_file(FILE)[0])"},
    {"JSON", ".json .jsonl .ndjson", .openings = "{\"* [[]{* [[][[]*",
     .way_out = BY_PANDAS("read_json(FILE)") ", with lines=True for a record on each line; or for "
                "nodes and links, pandas.DataFrame(json.load(open(FILE))['links']), or ['edges']"},
    {"Rutherford-Boeing or Harwell-Boeing", ".rb .hb .rua .rsa .psa .pua",
     .openings = "*[0-9]I[0-9])([0-9]* *[0-9]I1[0-9])([0-9]*",
     .way_out = "get the matrix as Matrix Market, or " IN_PYTHON
                "scipy.io.mmwrite('out.mtx', scipy.io.hb_read(FILE))"},
};
/* clang-format on */

const struct file_format *matrix_format(weft_format format)
{
    for (size_t k = 0; format && k < LENGTH(formats); k++)
        if (formats[k].as_matrix == format)
            return &formats[k];
    return format == WEFT_FORMAT_EDGE_LIST ? &delimited_text : NULL;
}

const struct file_format *table_format(weft_table_format format)
{
    for (size_t k = 0; format && k < LENGTH(formats); k++)
        if (formats[k].read_table && formats[k].as_table == format)
            return &formats[k];
    return format == WEFT_TABLE_TEXT ? &delimited_text : NULL;
}

/* Whether the test holds between the text and any word of a list, which may be NULL. */
static bool any_word(const char *list, bool (*test)(const char *text, const char *word),
                     const char *text)
{
    for (struct span rest = span_of(list ? list : ""); !span_is_empty(rest);) {
        char word[32] = "";
        struct span next = take_word(&rest);
        memcpy(word, next.at, span_length(next));
        if (test(text, word))
            return true;
    }
    return false;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool fits_pattern(const char *text, const char *pattern)
{
    return fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

const struct file_format *format_by_name(const char *path)
{
    for (size_t k = 0; k < LENGTH(formats); k++)
        if (any_word(formats[k].endings, has_ending, path))
            return &formats[k];
    return NULL;
}

/* The first characters that are neither blank nor in a comment, in ASCII. A NUL ends them. */
static void copy_opening(char *to, struct span head)
{
    const char *limit = to + OPENING_CHARS;
    for (char before = '\n'; !span_is_empty(head) && to < limit; before = *head.at++) {
        bool comment = before == '\n' && (*head.at == '#' || *head.at == '%' || *head.at == '/');
        if (comment && !(head.at = memchr(head.at, '\n', span_length(head))))
            break;
        if (*head.at != '\n' && !is_blank(*head.at))
            *to++ = (char)(*head.at & 0x80 ? '?' : *head.at);
    }
    *to = '\0';
}

const struct file_format *format_by_content(struct span head, bool binary)
{
    char first[16] = "";
    char opening[OPENING_CHARS + 1];
    memcpy(first, head.at, (size_t)smaller(sizeof first - 1, (int64_t)span_length(head)));
    copy_opening(opening, head);
    for (const struct file_format *format = formats; format < formats + LENGTH(formats); format++)
        if (format->binary == binary && (any_word(format->magic, starts_with, first) ||
                                         any_word(format->openings, fits_pattern, opening) ||
                                         (format->opens && format->opens(head))))
            return format;
    return NULL;
}

GrB_Info check_output_name(const char *path, const char *endings, const char *what)
{
    CHECK(check_pointer(path, "the path"));
    const struct file_format *promised = format_by_name(path);
    if (!promised || any_word(endings, has_ending, path))
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE,
                "cannot write %s: its name says that it is %s, but %s can only be written as: %s",
                path, promised->name, what, endings);
}

GrB_Info weft_output_check(const char *path, const char *endings)
{
    return ENTER(NULL, check_output_name(path, endings, "this result"));
}
