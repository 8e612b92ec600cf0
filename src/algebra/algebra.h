/* Types, operators, monoids and semirings. Built-in ones come from the tables in semirings/, and
 * differ from a user's only in being static. */
#ifndef ALGEBRA_ALGEBRA_H
#define ALGEBRA_ALGEBRA_H

#include "GraphBLAS/built_ins.h"
#include "base/handle.h"
#include "common/operands.h"
#include "jit/tenants.h"

struct buffer;

/* What the JIT knows of a type or an operator. */
struct source {
    const char *name; /* a C identifier, or NULL */
    const char *text; /* its definition; NULL for a built-in type, or when the user gave none */
    uint64_t id;      /* equal ids compile to the same code */
};

enum type_code {
    TYPE_BOOL,
    TYPE_INT8,
    TYPE_UINT8,
    TYPE_INT16,
    TYPE_UINT16,
    TYPE_INT32,
    TYPE_UINT32,
    TYPE_INT64,
    TYPE_UINT64,
    TYPE_FP32,
    TYPE_FP64,
    TYPE_FC32,
    TYPE_FC64,
    TYPE_USER, /* it and the rest have no built-in operators */
    TYPE_FP16,
    TYPE_BF16,
    TYPE_CODES
};

/* Room for a value of any built-in type. */
typedef GxB_FC64_t built_in_value;

struct type {
    struct handle handle;
    enum type_code code;
    _Atomic int holders; /* besides the program */
    size_t size;
    struct source source;
    any_function *print; /* a GxB_print_function, or NULL */
    struct tenant tenant;
};

/* Unary, binary, index-unary or index-binary: the handle says which the user sees, and `shape` how
 * the function is called. They differ for positional operators. */
struct op {
    struct handle handle;
    enum op_shape shape;
    const struct type *z;
    const struct type *x;   /* NULL takes any type */
    const struct type *y;   /* NULL for a unary operator */
    any_function *function; /* NULL when there is only text */
    run_function *run;      /* of a built-in on reals that reads no index, or else NULL */
    struct source source;
    bool reads_x;
    bool reads_y;
    bool positional;
    bool is_light;                 /* built in, and a few instructions long */
    const struct op *mirror;       /* the same with x and y swapped, or NULL */
    const struct type *theta_type; /* of an index-binary operator */
    struct buffer *theta;          /* its value, once bound */
    struct tenant tenant;
    _Atomic int holders;          /* besides the program */
    _Atomic bool was_compiled[2]; /* by side; of a user's */
};

/* Any binary operator on one type can fold a list in order: such a monoid has no identity. */
struct monoid {
    struct handle handle;
    const struct op *op;
    const void *identity;
    const void *terminal; /* or NULL */
    const void *neutral;  /* or NULL: see semirings/monoids.txt */
    enum shared_sum sum;
    uint64_t id;
    struct tenant tenant;
};

struct semiring {
    struct handle handle;
    const struct monoid *add;
    const struct op *multiply;
};

/* For a loop of which the loader picks the build that suits the processor. It does so before a
 * sanitizer has started. */
#if defined __x86_64__ && !defined __clang__ && !defined __SANITIZE_ADDRESS__ && \
    !defined __SANITIZE_THREAD__
#define ALSO_FOR_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define ALSO_FOR_AVX2
#endif

struct cast {
    cast_function *function; /* NULL when there is no such cast */
    const char *text;        /* an expression in x */
    run_function *run;       /* between reals, or else NULL */
};

struct labelled {
    const char *label;
    const struct handle *handle;
};

extern const struct type built_in_types[TYPE_CODES]; /* but for TYPE_USER */
extern const struct cast built_in_casts[TYPE_CODES][TYPE_CODES];
extern const struct labelled built_in_labels[];

/* A float of 16 bits. It casts like any built-in type, and is otherwise handled as a user's is. */
static inline bool is_half(const struct type *type)
{
    return type->code > TYPE_USER;
}

/* The type whose operators serve for this one. */
static inline const struct type *widened_half(const struct type *type)
{
    return is_half(type) ? &built_in_types[TYPE_FP32] : type;
}

/* WEFT_FP16 or WEFT_BF16 by that name, or NULL. */
const struct type *half_named(const char *name);

/* A built-in operator or monoid by a label such as "plus.fp32", in any letter case; or NULL. */
const void *built_in_labelled(enum handle_kind kind, const char *label);

/* The built-in monoid over an operator, or NULL. */
const struct monoid *built_in_monoid_of(const struct op *op);

/* Built-in types cast to one another, and a user's type only to itself. */
bool can_cast(const struct type *to, const struct type *from);
struct cast cast_between(const struct type *to, const struct type *from);
void cast_value(void *to, const struct type *to_type, const void *from,
                const struct type *from_type);

/* The handle's name if it has one, and else the best that can be said. */
const char *type_name(const struct type *type);
const char *op_name(const struct op *op);

/* Whether the JIT has all that it needs: the text, and that of every type involved. */
bool type_has_text(const struct type *type);
bool op_has_text(const struct op *op);

/* `name` and `text` may be NULL. They are copied. */
GrB_Info type_new(struct type **type, size_t size, const char *name, const char *text);
void type_free(struct type *type);

/* Copies the kind, shape, types, function, name, text and theta from `model`. */
GrB_Info op_new(struct op **op, const struct op *model);
void op_free(struct op *op);

/* Each keeps a user's type, or an operator and its types, past the program's freeing it. All accept
 * NULL. */
void type_retain(const struct type *type);
void type_release(const struct type *type);
void op_retain(const struct op *op);
void op_release(const struct op *op);

/* Replaces whichever of the name and the text is not NULL. Call the refresh function afterwards. */
GrB_Info source_set(struct source *source, const char *name, const char *text);
void type_refresh(struct type *type);
void op_refresh(struct op *op);

/* Whether a binary operator has one type for x, y and z, and reads no positions. */
bool op_can_fold(const struct op *op);

/* `terminal` may be NULL. Over a built-in operator, the monoid learns what the tables know of it.
 */
GrB_Info monoid_new(struct monoid **monoid, const struct op *op, const void *identity,
                    const void *terminal);
void monoid_free(struct monoid *monoid);
struct monoid monoid_for_folding(const struct op *op);

/* What a kernel's sums start from, or NULL. */
static inline const void *monoid_start(const struct monoid *monoid)
{
    return monoid->neutral ? monoid->neutral : monoid->identity;
}

/* Whether threads can add to one place without a lock. */
bool monoid_is_atomic(const struct monoid *monoid);

/* Whether the order of a sum's terms can show in its bits: with reals, and with users' operators.
 * ANY on integers may give any of its terms, which is no matter of rounding. */
bool monoid_minds_order(const struct monoid *monoid);

/* Whether a sum is likely to end early: ANY, or a Boolean one with a terminal value. */
bool monoid_stops_early(const struct monoid *monoid);

GrB_Info semiring_new(struct semiring **semiring, const struct monoid *add,
                      const struct op *multiply);

#endif
