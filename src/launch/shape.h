/* The value that stands for a matrix, and the ways to make one from others' buffers. They are
 * inline because copying such values in and out of calls is much of the cost of a small call. */
#ifndef LAUNCH_SHAPE_H
#define LAUNCH_SHAPE_H

#include "algebra/algebra.h"
#include "base/settings.h"
#include "base/sizes.h"
#include "runtime/buffer.h"

/* The values are those of GxB_HYPERSPARSE and the rest. */
enum format { HYPERSPARSE = 1, SPARSE = 2, BITMAP = 4, FULL = 8 };

struct matrix {
    const struct type *type; /* NULL for a pattern, whose values no kernel reads */
    enum format format;
    bool iso;  /* `values` holds one value, which every entry has */
    bool wide; /* `columns` has 64 bits, not 32 */
    int64_t height;
    int64_t width;
    int64_t row_count; /* stored rows: the height, unless hypersparse */
    int64_t slots;     /* entries if sparse, else height * width, saturated */
    int64_t entries;   /* UNKNOWN for a bitmap that has not been counted */
    union {            /* an array may have room to spare */
        struct {
            struct buffer *starts;  /* int64_t[row_count + 1]; sparse and hypersparse */
            struct buffer *rows;    /* int64_t[row_count], rising; hypersparse. Some may be empty */
            struct buffer *columns; /* [slots], rising within a row; sparse and hypersparse */
            struct buffer *present; /* uint8_t[slots], 0 or 1; bitmap */
            struct buffer *values;  /* [slots] or [1] */
        };
        struct buffer *buffers[5];
    };
};

static inline bool matrix_is_dense(const struct matrix *a)
{
    return a->format == BITMAP || a->format == FULL;
}

/* Whether a lender may change any of its arrays between calls. */
static inline bool matrix_is_editable(const struct matrix *a)
{
    for (size_t k = 0; k < LENGTH(a->buffers); k++)
        if (buffer_is_editable(a->buffers[k]))
            return true;
    return false;
}

static inline int64_t matrix_bytes(const struct matrix *a)
{
    int64_t bytes = 0;
    for (size_t k = 0; k < LENGTH(a->buffers); k++)
        bytes += a->buffers[k] ? (int64_t)a->buffers[k]->bytes : 0;
    return bytes;
}

static inline size_t matrix_column_size(const struct matrix *a)
{
    return a->wide ? sizeof(int64_t) : sizeof(uint32_t);
}

static inline int64_t matrix_area(const struct matrix *a)
{
    return saturating_product(a->height, a->width);
}

static inline bool needs_wide_columns(int64_t width)
{
    return width > INT32_MAX || settings.wide_indices;
}

/* Only the type, height and width. */
static inline struct matrix matrix_shape(const struct type *type, int64_t height, int64_t width)
{
    return (struct matrix){.type = type,
                           .format = HYPERSPARSE,
                           .wide = needs_wide_columns(width),
                           .height = height,
                           .width = width};
}

/* A dense matrix around these buffers: a bitmap if it has `present`, and otherwise full. It names
 * every field, since a compiler would first clear the whole struct, which shows in tiny calls. */
static inline struct matrix matrix_of_slots(const struct type *type, struct buffer *values,
                                            bool iso, struct buffer *present, int64_t height,
                                            int64_t width)
{
    int64_t slots = saturating_product(height, width);
    return (struct matrix){.type = type,
                           .format = present ? BITMAP : FULL,
                           .iso = iso,
                           .wide = needs_wide_columns(width),
                           .height = height,
                           .width = width,
                           .row_count = height,
                           .slots = slots,
                           .entries = present ? UNKNOWN : slots,
                           .starts = NULL,
                           .rows = NULL,
                           .columns = NULL,
                           .present = present,
                           .values = values};
}

/* A pattern with every position. */
static inline struct matrix matrix_everywhere(int64_t height, int64_t width)
{
    return matrix_of_slots(NULL, NULL, false, NULL, height, width);
}

static inline struct matrix matrix_pattern(const struct matrix *a)
{
    struct matrix c = *a;
    c.type = NULL;
    c.values = NULL;
    c.iso = false;
    return c;
}

/* A's pattern without its columns, so that those need not travel. */
static inline struct matrix matrix_row_starts(const struct matrix *a)
{
    struct matrix c = matrix_pattern(a);
    c.columns = NULL;
    return c;
}

/* A's pattern, with every entry the first value of `scalar`, which must be iso or of one slot. */
static inline struct matrix matrix_with_value(const struct matrix *a, const struct matrix *scalar)
{
    struct matrix c = *a;
    c.type = scalar->type;
    c.values = scalar->values;
    c.iso = true;
    return c;
}

/* A pattern with the values of a matrix that has as many slots. */
static inline struct matrix matrix_with_values_of(const struct matrix *pattern,
                                                  const struct matrix *values)
{
    struct matrix c = matrix_with_value(pattern, values);
    c.iso = values->iso;
    return c;
}

/* A shape with A's type, and with its value if it is iso. */
static inline struct matrix matrix_shape_like(const struct matrix *a, int64_t height, int64_t width)
{
    struct matrix shape = matrix_shape(a->type, height, width);
    return a->iso ? matrix_with_value(&shape, a) : shape;
}

/* A full 1 x count matrix around a buffer of values. */
static inline struct matrix matrix_of_list(const struct type *type, struct buffer *values,
                                           int64_t count)
{
    return matrix_of_slots(type, values, false, NULL, 1, count);
}

/* A's values, slot by slot, as a full row. */
static inline struct matrix matrix_value_list(const struct matrix *a)
{
    return matrix_of_slots(a->type, a->values, a->iso, NULL, 1, a->slots);
}

/* The same with A's gaps. With no positions to find, a kernel needs no rows or columns. */
static inline struct matrix matrix_values_only(const struct matrix *a)
{
    return matrix_of_slots(a->type, a->values, a->iso, a->present, 1, a->slots);
}

/* The one value of an iso matrix, as a full 1 x 1 matrix. */
static inline struct matrix matrix_iso_value(const struct matrix *a)
{
    return matrix_of_slots(a->type, a->values, true, NULL, 1, 1);
}

/* A structural mask is a pattern. A NULL `const struct mask *` allows everything. */
struct mask {
    struct matrix matrix;
    bool complemented;
};

/* The operator of an element-wise step or a product, and how a plan has turned its operands. */
struct turned_op {
    const struct op *op; /* or NULL */
    bool swap_operands;  /* the kernel's A is the operator's y */
    bool swap_indices;   /* the kernel's rows are the user's columns */
};

/* For a plan that exchanges its A and B. */
static inline struct turned_op op_swapped(struct turned_op op)
{
    if (op.op->mirror)
        op.op = op.op->mirror;
    else
        op.swap_operands = !op.swap_operands;
    return op;
}

static inline const struct type *op_type_of_a(struct turned_op op)
{
    return op.swap_operands ? op.op->y : op.op->x;
}

static inline const struct type *op_type_of_b(struct turned_op op)
{
    return op.swap_operands ? op.op->x : op.op->y;
}

static inline bool op_reads_a(struct turned_op op)
{
    return op.swap_operands ? op.op->reads_y : op.op->reads_x;
}

static inline bool op_reads_b(struct turned_op op)
{
    return op.swap_operands ? op.op->reads_x : op.op->reads_y;
}

#endif
