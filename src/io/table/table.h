/* Reading clouds and tables. Each format's header becomes a list of properties, which lay out a
 * record; the body is then read into records, and the public columns point into those. */
#ifndef IO_TABLE_TABLE_H
#define IO_TABLE_TABLE_H

#include "io/bytes.h"
#include "io/edges/ids.h"
#include "io/formats.h"
#include "io/text/layout.h"
#include "io/text/records.h"
#include "io/text/values.h"

enum property_kind {
    PROPERTY_NUMBER,
    PROPERTY_TEXT,    /* its first four bytes are the number of one of the table's texts */
    PROPERTY_COLOUR,  /* PCD's four bytes, which become a column each */
    PROPERTY_PADDING, /* has room in a record, but no column */
    PROPERTY_LIST     /* PLY's: has neither */
};

struct property {
    enum property_kind kind;
    const struct type *type;
    const struct type *length_type; /* of a list */
    int count;                      /* of values, each with a column; 0 stands for 1 */
    uint32_t name;                  /* among the table's texts */
    size_t offset;
};

struct schema {
    struct property *properties;
    size_t capacity; /* in bytes */
    int count;
    int value_count;
    size_t record_size;
    bool has_lists;
};

struct weft_table_storage {
    struct schema schema;
    char *records;
    size_t capacity; /* in bytes */
    int64_t rows;
    int64_t clouds;   /* of a batch, and else 0 */
    bool was_text;    /* a saved matrix, which was converted from delimited text */
    bool by_property; /* all values of one property come together, and not those of one row */
    struct name_table texts;

    const char *encoding;
    int64_t header_lines;
    const char **text_list;
    weft_column *columns;
};

typedef struct weft_table_storage table_storage;

static inline size_t property_bytes(const struct property *property)
{
    return property->kind == PROPERTY_LIST ? 0 : (size_t)property->count * property->type->size;
}

static inline const struct type *type_of(const weft_column *column)
{
    return (const struct type *)column->type;
}

static inline const char *cell_at(const weft_column *column, int64_t row)
{
    return (const char *)column->values + (size_t)row * column->stride;
}

static inline double column_value(const weft_column *column, int64_t row)
{
    return real_value(cell_at(column, row), type_of(column));
}

static inline bool is_from_text(const weft_table *table)
{
    return table->format == WEFT_TABLE_TEXT ||
           (table->format == WEFT_TABLE_MATRIX && table->storage->was_text);
}

/* storage.c */

/* Lays a property out after the schema's others. Its name goes among the table's texts. */
GrB_Info schema_add(struct schema *schema, table_storage *table, struct property property,
                    struct field name);
GrB_Info table_add(table_storage *table, enum property_kind kind, enum type_code type,
                   const char *name);

/* The number is a uint32_t, and need not be aligned. */
GrB_Info table_add_text(table_storage *table, struct field text, void *number);
const char *table_text(const table_storage *table, uint32_t number);

/* Makes room for this many records in all. */
GrB_Info table_reserve(table_storage *table, int64_t rows);

/* Makes the public columns. The storage is then the table's. */
GrB_Info table_publish(weft_table *result, table_storage *table, weft_table_format format);
void table_free(table_storage *table);

/* body.c: the rows that a header promised. A NULL `table` passes over them. */

struct element {
    const char *name; /* for messages, such as "points" */
    int64_t rows;
    struct schema schema;
};

/* The next line of a header, which must all be in input->rest. */
GrB_Info take_header_line(struct text_input *input, struct span *line);

/* False, with the message set, if the word is no number of the property's type. */
bool parse_property_value(struct span word, const struct property *property, char *value);

/* After the header: what follows a binary one goes back to the stream. */
GrB_Info start_body(struct text_input *input, bool binary);

GrB_Info read_text_rows(table_storage *table, struct text_input *input,
                        const struct element *element);
GrB_Info check_text_ends(struct text_input *input);
GrB_Info append_records(void *store, const struct harvest *harvest);

/* Reads up to `bytes` into the table's records, which grow only as the bytes come. */
GrB_Info read_bytes(table_storage *table, struct text_input *input, size_t bytes, size_t *got);
GrB_Info read_binary_rows(table_storage *table, struct text_input *input,
                          const struct element *element, bool big_endian);
void swap_bytes(table_storage *table, const struct property *property, bool big_endian);

/* Only zeros and blanks may be left. */
GrB_Info check_binary_ends(struct text_input *input);

/* The formats. A binary file's first bytes are in input->rest, and its stream gives them again. */

extern const char *const ply_type_names[TYPE_FC32];

bool is_table_recipe(const char *source);

/* read.c */
bool is_named_xyz(const char *path);
GrB_Info check_table_arguments(const void *result, const char *source,
                               const weft_table_options *options);

GrB_Info generate_table(table_storage *table, const char *recipe, uint64_t seed);

/* rows.c, write.c and saved/table.c */

/* The rows listed, or the first `count` if `rows` is NULL, and how they are to be written. */
struct table_rows {
    const weft_table *table;
    const GrB_Index *rows;
    int64_t count;
    char separator;            /* of text; 0 for little-endian bytes */
    const struct type *common; /* of all values in an NPY file or a matrix, and else NULL */
    uint64_t vertex_columns;   /* a bit for each column whose values are written as their ids */
    const weft_ids *ids;
};

static inline int64_t row_at(const struct table_rows *chosen, int64_t k)
{
    return chosen->rows ? (int64_t)chosen->rows[k] : k;
}

static inline const char *column_text(const weft_column *column, int64_t row)
{
    return column->texts[(uint32_t)column_value(column, row)];
}

int64_t column_vertex(const weft_column *column, int64_t row);

/* Of a column's bytes. PLY has no integers of 64 bits. */
const struct type *stored_type(const struct table_rows *chosen, const weft_column *column);

GrB_Info write_rows(weft_output *output, const struct text *header,
                    const struct table_rows *chosen);

/* 0 unless the table is a batch, and the rows divide evenly among its clouds. */
static inline int64_t clouds_among(const struct table_rows *chosen)
{
    GrB_Index clouds = chosen->table->clouds;
    return clouds && chosen->count && (GrB_Index)chosen->count % clouds == 0 ? (int64_t)clouds : 0;
}

GrB_Info write_saved_table(const char *path, const struct table_rows *chosen);

/* columns.c */

/* Takes a name, a number or a range off a list of them. After the last, list->at is NULL. */
typedef const char *column_namer(const void *context, int column);
GrB_Info take_columns(int range[2], struct span *list, int count, column_namer *name_of,
                      const void *context);

GrB_Info take_table_columns(int range[2], struct span *list, const weft_table *table);

/* -1 if there is none. */
int column_named(const weft_table *table, const char *name);

GrB_Info check_table(const weft_table *table);

#endif
