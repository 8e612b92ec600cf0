/* Matrices and graphs from generators and from files; docs/formats.md describes the formats. When a
 * call fails, weft_last_error says why. A file that is missing or malformed gives
 * GrB_INVALID_VALUE, and the message has its name, the line and the cause. */
#ifndef WEFT_IO_H
#define WEFT_IO_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a new matrix that depends on the recipe and the seed alone. Graphs are symmetric and
 * simple, and every entry is the GrB_BOOL value true.
 *
 *   kron:S    Graph500's R-MAT graph: 2^S shuffled vertices, 16 * 2^S edges drawn
 *   urand:S   as many vertices and edges, drawn uniformly
 *   grid2d:N  the graph of an N x N grid with four neighbours
 *   lap3d:N   the 27-point stencil on N^3 points, in GrB_FP64: 26 on the diagonal, -1 elsewhere */
GrB_Info weft_generate(GrB_Matrix *A, const char *recipe, uint64_t seed);

typedef enum {
    WEFT_FORMAT_AUTO, /* by the file's signature, or else its name */
    WEFT_FORMAT_MATRIX_MARKET,
    WEFT_FORMAT_EDGE_LIST,
    WEFT_FORMAT_GENERATOR,
    WEFT_FORMAT_DIMACS,
    WEFT_FORMAT_METIS,
    WEFT_FORMAT_NPY,        /* an array of edges */
    WEFT_FORMAT_EDGE_INDEX, /* the same, where each column is known to be an edge */
    WEFT_FORMAT_NPZ,        /* SciPy's */
    WEFT_FORMAT_GRB         /* a serialized matrix */
} weft_format;

typedef enum { WEFT_HEADER_AUTO, WEFT_HEADER_PRESENT, WEFT_HEADER_ABSENT } weft_header;

/* Zero in any field leaves the choice to the reader. */
typedef struct {
    weft_format format;
    uint64_t seed; /* of a generator */

    /* Of an edge list. */
    const char *columns;  /* "FROM,TO" or "FROM,TO,WEIGHT", by name or by number from 1 */
    weft_header header;   /* whether the first line that is no comment names the columns */
    char separator;       /* ' ' for any run of blanks */
    char decimal_mark;    /* '.' or ',' */
    bool names;           /* ids are text, even where they look like numbers */
    bool ignore_weights;  /* GrB_BOOL, as if there were none; for coordinate Matrix Market too */
    GrB_BinaryOp repeats; /* joins the GrB_FP64 weights of a repeated edge; by default, plus */
    bool bipartite;       /* each column has its own vertices, named as left:7 and right:7 */
} weft_read_options;

/* The ids of an edge list's vertices. Vertex 0 has the least number, or the first name in byte
 * order. Wherever ids are asked for, NULL stands for the numbers from 1, as in Matrix Market. */
typedef struct weft_ids weft_ids;

typedef struct {
    GrB_Matrix matrix;
    weft_ids *ids; /* of an edge list, and else NULL */
    weft_format format;
    bool symmetric;          /* the source vouches that the pattern is */
    bool undirected;         /* it is an undirected graph, so the values are symmetric too */
    bool named;              /* the ids are text, not numbers */
    GrB_Index data_lines;    /* lines that held an entry or an edge */
    GrB_Index header_lines;  /* of an edge list: titles and column names that were passed over */
    const char *format_name; /* such as "Matrix Market" */

    /* Of an edge list or an array of edges: the columns that gave the two ids and the weight, each
     * by its name, cut to fit, or else by its number from 1. The last is empty if there are no
     * weights. */
    char columns[3][64];

    /* The first line was taken for an edge, but is 0,1 or 0,1,2, as pandas names columns. */
    bool may_have_header;
} weft_input;

/* Reads a file, plain, gzip or zstd; the standard input, for "-"; or a generator's recipe.
 * `options` may be NULL. */
GrB_Info weft_read(weft_input *input, const char *source, const weft_read_options *options);

/* Frees the matrix and the ids. To keep the matrix, set the field to NULL first. */
GrB_Info weft_input_free(weft_input *input);

/* Renumbers those inputs that are edge lists, so that each has all of their vertices and one index
 * means one id throughout. */
GrB_Info weft_share_ids(weft_input *inputs, int count);

/* The id of a vertex as text, which lasts until this thread asks for another. */
GrB_Info weft_id_of_vertex(const char **id, const weft_ids *ids, GrB_Index vertex);

/* GrB_NO_VALUE if no vertex has the id. */
GrB_Info weft_vertex_of_id(GrB_Index *vertex, const weft_ids *ids, const char *id);

/* Writes a matrix of any built-in type so that weft_read gives back the same type and values. */
GrB_Info weft_write_matrix_market(const char *path, GrB_Matrix A);

/* Writes the matrix with its ids and its symmetry, so that weft_read gives them back. The path's
 * ending gives the format: .grb, .npz, or else Matrix Market. */
GrB_Info weft_write(const char *path, const weft_input *input);

/* weft_read and then weft_write. The file keeps the least weight of each repeated edge beside the
 * sum, so that it can be read with GrB_MIN_FP64 for `repeats` as the source could. */
GrB_Info weft_convert(weft_input *input, const char *source, const char *path,
                      const weft_read_options *options);

/* Writes CSV with the columns source, target and then one for each of `count` matrices, which have
 * one pattern and built-in types. `names` is the rest of the header, such as "length,paths".
 * A name that starts with @ marks a matrix of vertices, which are written as their ids. */
GrB_Info weft_write_edge_list(const char *path, const GrB_Matrix *values, int count,
                              const char *names, const weft_ids *ids);

/* The same for vectors: a line for each entry, under the column id. */
GrB_Info weft_write_vertex_list(const char *path, const GrB_Vector *values, int count,
                                const char *names, const weft_ids *ids);

/* In every text file that Weft writes, a text that opens with =, +, - or @ gets a leading
 * apostrophe, so that a spreadsheet does not run it. The readers take it off. True leaves it out.
 */
GrB_Info weft_set_verbatim(bool verbatim);

/* A file that appears whole or not at all, as all that Weft writes do: until it is closed with
 * `publish` true, a file of that name stays as it was. A name that ends in .gz or .zst compresses
 * it, and
 * "-" is the standard output. After a failed write, closing fails too and publishes nothing. */
typedef struct weft_output weft_output;

GrB_Info weft_output_open(weft_output **output, const char *path);
GrB_Info weft_output_write(weft_output *output, const void *bytes, size_t count);
GrB_Info weft_output_close(weft_output **output, bool publish);

/* Refuses a path whose ending promises a format, such as .parquet, unless the ending is among those
 * listed, as in ".csv .npy". Weft's writers do this, and a program can do it before its work. */
GrB_Info weft_output_check(const char *path, const char *endings);

#ifdef __cplusplus
}
#endif

#endif
