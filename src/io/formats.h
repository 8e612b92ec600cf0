/* The one table of file formats, for graphs and tables alike: how each is known, and who reads it.
 */
#ifndef IO_FORMATS_H
#define IO_FORMATS_H

#include "base/text.h"
#include "io/text/input.h"
#include "weft/table.h"

typedef GrB_Info matrix_reader(weft_input *result, struct text_input *input,
                               const weft_read_options *options);
typedef GrB_Info table_reader(struct weft_table_storage *table, struct text_input *input,
                              const weft_table_options *options);

/* Of the formats in saved/saved.h, which serve as both. */
struct saved;
typedef GrB_Info saved_loader(struct saved *saved, struct text_input *input, bool ignore_values);

/* Lists of texts have a blank between them. */
struct file_format {
    const char *name;
    const char *endings; /* of a file's name */
    bool ending_is_weak; /* other files have it too, so that only their content counts */
    bool binary;

    /* A signature is any of these three. */
    const char *magic;    /* first bytes */
    const char *openings; /* fnmatch patterns for the first text, without blanks and comments */
    bool (*opens)(struct span head);

    weft_format as_matrix;
    weft_table_format as_table;
    matrix_reader *read_matrix;
    table_reader *read_table;
    saved_loader *load;
    const char *way_out; /* what to do with a file that has no reader */
};

/* Edge lists and tables: any file that no other format claims. */
extern const struct file_format delimited_text;

/* The format that a caller's option asks for, or NULL if it asks for none. */
const struct file_format *matrix_format(weft_format format);
const struct file_format *table_format(weft_table_format format);

/* The format that a path's ending promises, or NULL. */
const struct file_format *format_by_name(const char *path);

/* The binary format, or the one in text, whose signature a file's start has; or NULL. */
const struct file_format *format_by_content(struct span head, bool binary);

/* Opens a file, and unless *format is given, finds it by signature or else by name. The first lines
 * are then in input->rest; so are the first bytes of a binary file, which its stream gives again.
 * It refuses a format that has no reader. Close the input even if this fails. */
GrB_Info open_source(struct text_input *input, const char *path, const struct file_format **format);

/* Refuses a path that promises a format, unless it has one of the endings. `what` is to be written.
 */
GrB_Info check_output_name(const char *path, const char *endings, const char *what);

/* weft_read, for the library's own use. `notes`, unless NULL, gets those of a saved matrix. */
GrB_Info read_source(weft_input *result, const char *source, const weft_read_options *options,
                     struct text *notes, bool is_shared);

/* The caller zeroes a result beforehand, and frees it after a failure. */
matrix_reader read_edge_list, read_dimacs, read_metis, read_npy_edges;
table_reader read_text_table, read_ply, read_pcd, read_npy, read_kitti, read_nuscenes, read_las,
    read_obj, read_off;
saved_loader load_market, load_npz, load_grb;

GrB_Info read_saved_graph(weft_input *result, struct text_input *input, saved_loader *load,
                          const weft_read_options *options, struct text *notes);
GrB_Info read_saved_table(struct weft_table_storage *table, struct text_input *input,
                          saved_loader *load);

/* Each judges a file by its first lines or bytes. */
typedef bool signature(struct span head);
signature has_market_banner, is_dimacs, is_npz, is_grb, is_ply, is_pcd, is_las, is_laz, is_obj,
    is_off, npy_looks_like_edges;

#endif
