/* What the commands on clouds and tables share. */
#ifndef CLI_POINTS_TABLES_H
#define CLI_POINTS_TABLES_H

#include "../plot/plot.h"

/* tables.c */

extern const struct flag table_flags[];

/* A file, and the columns of it that are computed with. */
struct dataset {
    const char *source;
    weft_table table;
    weft_selection chosen;
    GrB_Index *offsets; /* of a batch: where each cloud starts */
};

/* Whether `info` should read the source as a cloud or a table. */
enum status find_source_kind(weft_source_kind *kind, const char *source);

/* The chosen points, as one cloud or as a batch. */
static inline weft_cloud cloud_of(const struct dataset *cloud)
{
    return (weft_cloud){cloud->chosen.matrix, cloud->table.clouds, cloud->offsets, NULL};
}

/* The points of one cloud. */
static inline GrB_Index cloud_size(const struct dataset *cloud)
{
    return cloud->offsets ? cloud->offsets[1] : cloud->table.rows;
}

enum status read_dataset(struct dataset *dataset, const char *source);
void free_dataset(struct dataset *dataset);

/* As checked(), with the source before the message. */
enum status checked_on(const char *source, GrB_Info info);

/* These follow --use and --ignore. The type may be NULL, and a label's column -1. */
enum status choose_points(struct dataset *dataset, GrB_Type type);
enum status choose_features(struct dataset *dataset, const int *labels, int label_count);

/* The halves of choose_points, which print nothing: the library's choice, and whether no other is
 * plausible. */
GrB_Info try_points(struct dataset *dataset, GrB_Type type);
bool coordinates_are_clear(const struct dataset *dataset);

bool columns_were_given(void);
bool columns_were_listed(void); /* by --use */

/* The caller frees what these give. A column with no name goes by its number. */
char *column_name(const weft_table *table, int column);
char *column_names(const weft_table *table, const int *columns, int count);
enum status column_values(double **values, const weft_table *table, int column);

/* The values of a matrix that has every entry, row by row, in GrB_INT64, GrB_FP32 or GrB_FP64. */
enum status dense_values(void **values, GrB_Matrix A, GrB_Type type);

void report_columns(const char *key, const weft_table *table, const int *columns, int count);

#define COLUMN(name, type, array) ((weft_column){(name), (type), (array), sizeof *(array), NULL})

const char *file_name(const char *path);

/* Whether it can be read twice, as a pipe cannot. */
bool is_plain_file(const char *path);

/* Writes to -o, leaving out with a warning any text that the format cannot hold. */
enum status write_columns(const weft_table *table, const GrB_Index *rows, GrB_Index count);

/* The same for rows of GrB_FP32 or GrB_INT64, which are a batch unless `clouds` is 0. */
enum status write_array(const void *values, GrB_Type type, GrB_Index clouds, GrB_Index rows,
                        GrB_Index width);

/* report_run, for the latest call of the library. Its many kernels are only in the JSON. */
enum status report_latest_run(const struct timing *timing);

/* clouds.c */

extern const struct flag cloud_flags[];

enum status check_cloud_flags(void);

/* In the type that --type gives, or else in one that holds the file's values exactly. */
enum status read_cloud(struct dataset *cloud, const char *source);

/* The same, with the coordinates that match the cloud's. Both get the wider of their types. */
enum status read_queries(struct dataset *queries, const char *source, struct dataset *cloud);

enum status report_cloud(const struct dataset *cloud);
void report_coordinates(const struct dataset *cloud, const char *key, const char *label);

/* Writes the points to -o, if it is given, with their properties and some new ones. */
enum status write_cloud(const struct dataset *cloud, const weft_column *added, int added_count,
                        const GrB_Index *rows, GrB_Index count);

/* Draws the points to --plot, if it is given. It fills in the scatter's title and coordinates. */
enum status plot_cloud(const struct dataset *cloud, struct scatter scatter);

/* The least and the greatest of each coordinate, over the finite points. The caller frees them. */
enum status bound_cloud(double **least, double **most, const struct dataset *cloud);

/* describe.c: `weft info` of a cloud or a table. */
enum status describe_dataset(const char *source);

#endif
