/* What the rows of an embedding are called, and the labels that colour them. */
#ifndef CLI_POINTS_LABELS_H
#define CLI_POINTS_LABELS_H

#include "tables.h"

/* A text for each row or column. Where there are none, it is all zeros. */
struct names {
    const char *kind; /* such as "barcode" */
    GrB_Index count;
    char **texts;
    uint32_t *numbers; /* from 0 up */
};

/* The caller sets each text to one from formatted(). */
struct names names_new(const char *kind, GrB_Index count);
enum status names_of_vertices(struct names *names, const weft_ids *ids, GrB_Index count);
void free_names(struct names *names);

weft_column column_of_names(const struct names *names);

/* For each wanted text, the place of a name that has it, or else names->count. To be freed. */
GrB_Index *find_names(const struct names *names, const char *const *wanted, GrB_Index count);

/* One column of a table, in the order of an embedding's rows. */
struct labels {
    char *name;
    double *values;
    uint32_t *places; /* the same, of a text column */
    const char *const *texts;
};

/* A row past the table's end gives no label. Free the labels even if this fails. */
enum status gather_labels(struct labels *labels, const weft_table *table, int column,
                          const GrB_Index *rows, GrB_Index count);
void free_labels(struct labels *labels);

/* Colours the scatter by them, and returns them as a column. */
weft_column use_labels(struct scatter *scatter, const struct labels *labels);

/* A table of labels, and its row for each of an embedding's. */
struct label_file {
    weft_table table;
    GrB_Index *rows;
    GrB_Index count;
};

/* Rows go by name if they have names and the table has several columns, and else by place. `what`
 * they are is for messages. Free the file even if this fails. */
enum status read_label_file(struct label_file *file, const char *path, const struct names *names,
                            GrB_Index count, const char *what);
void free_label_file(struct label_file *file);

/* By default the column is the second, or the only one. */
enum status take_labels(struct labels *labels, const struct label_file *file, const char *column);

#endif
