/* Point clouds and tables in files; docs/formats.md describes the formats. Both are read as a table
 * of named columns, from which a selection makes the matrix that weft/cloud.h and weft/embed.h
 * take. The other columns stay, so they can be written out again. Errors are as in weft/io.h.
 * Options may be NULL, and zero in a field is its default. */
#ifndef WEFT_TABLE_H
#define WEFT_TABLE_H

#include "weft/io.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    WEFT_TABLE_AUTO,
    WEFT_TABLE_TEXT, /* CSV, TSV, XYZ and the like */
    WEFT_TABLE_PLY,
    WEFT_TABLE_PCD,
    WEFT_TABLE_NPY,
    WEFT_TABLE_KITTI,
    WEFT_TABLE_GENERATOR,
    WEFT_TABLE_NUSCENES,
    WEFT_TABLE_LAS,
    WEFT_TABLE_OBJ,
    WEFT_TABLE_OFF,
    WEFT_TABLE_MATRIX /* Matrix Market, .npz or .grb, which is always found from the file */
} weft_table_format;

typedef struct {
    const char *name;   /* "" if it has none */
    GrB_Type type;      /* a real built-in type; a missing number is NaN */
    const void *values; /* row i's is at byte i * stride, which need not be aligned */
    size_t stride;
    const char *const *texts; /* of a text column: its GrB_UINT32 values are places in this list */
} weft_column;

/* To write your own arrays, fill in the first three fields and zero the others. */
typedef struct {
    GrB_Index rows;
    int column_count;
    weft_column *columns;

    weft_table_format format;
    const char *encoding;   /* such as "ascii" or "binary_compressed" */
    GrB_Index header_lines; /* of text: titles and column names that were passed over */
    struct weft_table_storage *storage;
    const char *format_name; /* such as "PLY" */
    GrB_Index clouds; /* of a batch, whose rows are so many clouds of one size in turn; else 0 */
} weft_table;

/* Wherever columns are listed, commas part them. Each is a name, a number from 0, a number from the
 * end such as -1, or a range such as 2-5. */
typedef struct {
    weft_table_format format; /* by default from the first bytes, or else the name */
    uint64_t seed;            /* of a generator */

    /* Of text. */
    weft_header header;
    char separator;      /* ' ' for any run of blanks */
    char decimal_mark;   /* '.' or ',' */
    const char *as_text; /* columns to read as text, even where they look like numbers */
} weft_table_options;

/* Reads a file, plain, gzip or zstd; the standard input, for "-"; or a generator's recipe:
 *
 *   uniform:N[xD]  N points in the unit cube of D dimensions, by default 3
 *   blobs:N[xD]    N points in 10 Gaussian clusters, which a text column "label" names */
GrB_Info weft_table_read(weft_table *table, const char *source, const weft_table_options *options);
GrB_Info weft_table_free(weft_table *table);

/* Lines such as "al,7,0.5" may be a table's rows or weighted edges, and both readers take them. */
typedef enum { WEFT_SOURCE_GRAPH, WEFT_SOURCE_TABLE, WEFT_SOURCE_EITHER } weft_source_kind;

/* Whether a source is for weft_read or for weft_table_read, by its name and first lines. A pipe
 * cannot be looked into, so it is taken for a graph. The second gives false for a graph alone. */
GrB_Info weft_source_find_kind(weft_source_kind *kind, const char *source,
                               const weft_table_options *options);
GrB_Info weft_source_is_table(bool *is_table, const char *source,
                              const weft_table_options *options);

/* The one column that a name or a number stands for. */
GrB_Info weft_table_find(int *column, const weft_table *table, const char *name);

/* A column's first `rows` values as doubles; of a text column, the places of its texts. */
GrB_Info weft_column_values(double *values, const weft_column *column, GrB_Index rows);

typedef struct {
    const char *columns; /* those to take, in this order */
    const char *except;  /* those to pass over */
    GrB_Type type;       /* GrB_FP32 or GrB_FP64; by default the first, if it holds them exactly */
} weft_select_options;

typedef struct {
    GrB_Matrix matrix; /* with every entry */
    int column_count;
    int *columns;            /* the table's column for each of the matrix's */
    GrB_Index *rows;         /* likewise; NULL if it has all the rows */
    GrB_Index complete_rows; /* those of the table whose selected values are all finite */
} weft_selection;

/* The coordinates of every row, finite or not. By default they are the columns named x, y and
 * perhaps z; or else the first three numeric ones, or all of them if there are more than nine. */
GrB_Info weft_table_points(weft_selection *points, const weft_table *table,
                           const weft_select_options *options);

/* The complete rows. By default it takes each numeric column, but for any that has no finite value
 * and for ids or row numbers, as docs/text-files.md describes. Points pass over those too. */
GrB_Info weft_table_features(weft_selection *features, const weft_table *table,
                             const weft_select_options *options);

GrB_Info weft_selection_free(weft_selection *selection);

/* Writes the `count` rows listed, or all of them if `rows` is NULL. The path's ending gives the
 * format: .ply, .npy, .mtx, .npz, .grb, .xyz, .tsv, or else CSV; then perhaps .gz or .zst. PLY and
 * NPY cannot hold text. */
GrB_Info weft_table_write(const char *path, const weft_table *table, const GrB_Index *rows,
                          GrB_Index count);

#ifdef __cplusplus
}
#endif

#endif
