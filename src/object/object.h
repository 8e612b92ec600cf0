/* The object behind a Scalar, a Vector or a Matrix: a stored matrix, with its orientation, its
 * delta and its cached transpose. A vector of size n is n x 1 by column, which is to say
 * one stored row. */
#ifndef OBJECT_OBJECT_H
#define OBJECT_OBJECT_H

#include "base/locks.h"
#include "matrix/matrix.h"
#include "weft/settings.h"

/* Updates that wait beside the stored matrix: see delta.h. */
struct delta {
    int64_t count;
    int64_t capacity;
    int64_t removals;
    int64_t *rows;
    int64_t *columns;
    bool *alive; /* false for a removal */
    char *values;

    /* Under the object's lock. */
    int64_t indexed;
    int64_t places;   /* of each table */
    int32_t *tables;  /* the last update of each position, and then of each row */
    int32_t *earlier; /* by update: the one before in its row; and then, at its position */
    int64_t counted;
    int64_t gained; /* entries, by those counted */
    int64_t lost;   /* time, as entries that a merge would have moved */
};

/* How an object chooses its format. The fields are SuiteSparse's, and mean what they do there. */
struct format_policy {
    int allowed; /* a sum of formats */
    float hyper_switch;
    float bitmap_switch;
};

enum { ANY_FORMAT = HYPERSPARSE | SPARSE | BITMAP | FULL, BITMAP_SWITCHES = 8 };

/* The kinds of integer whose width a program may ask for: 32 or 64, or 0 if it has not. */
enum index_hint { HINT_ROWS, HINT_COLUMNS, HINT_OFFSETS, HINTS };

/* What new objects start with. */
extern struct object_defaults {
    bool by_column;
    float hyper_switch;
    float bitmap_switches[BITMAP_SWITCHES]; /* by the smaller dimension: 1, 2, 4, ... 64, more */
    int8_t hints[HINTS];
} object_defaults;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order of its topics */
struct object {
    struct handle handle;
    struct matrix stored;
    bool by_column;         /* `stored` is the transpose of what the user sees */
    bool jumbled;           /* stored rows are not yet sorted */
    _Atomic bool symmetric; /* vouched for by the user or found to be, until the next change */
    struct format_policy policy;
    struct delta delta;
    struct work_lock finishing;

    /* A deferred call that is to give its contents, or NULL: see ops/deferred. Meanwhile `stored`
     * has the format of the result, but no buffers. */
    struct record *_Atomic producer;
    struct sequence *sequence;
    bool is_scratch;

    struct distribution *distribution; /* see ops/distributed; usually NULL */

    struct loan *_Atomic loan; /* see loans.h; usually NULL */
    int8_t hints[HINTS];
    int8_t hints_when_written[HINTS]; /* the global ones */
    bool forgoes_hyper_hash;          /* SuiteSparse's option, kept only to be read back */

    _Atomic int64_t regret[2]; /* by side: picoseconds lost for want of a copy there */
    _Atomic int64_t work_without_transpose;
    int64_t entries_rewritten; /* by small updates, for want of a bitmap */

    /* Under the lock in transposes.c. */
    struct matrix transpose;
    _Atomic bool has_transpose;
    struct object *next_with_transpose;
    struct object **link_with_transpose; /* what points to it in that list */
};

static inline bool is_distributed(const void *handle)
{
    return handle && ((const struct handle *)handle)->kind == HANDLE_DISTRIBUTED;
}

static inline int64_t object_height(const struct object *object)
{
    return object->by_column ? object->stored.width : object->stored.height;
}

static inline int64_t object_width(const struct object *object)
{
    return object->by_column ? object->stored.height : object->stored.width;
}

static inline bool object_is_finished(const struct object *object)
{
    return !object->producer && !object->jumbled && object->delta.count == 0;
}

/* What ops/deferred does for an object that has a producer. Each leaves it with none, unless it
 * fails. */
struct producer_actions {
    GrB_Info (*deliver)(struct object *object);
    void (*abandon)(struct object *object);
};

extern struct producer_actions producer_actions;

/* object.c */

void object_reset_defaults(void);

/* Empty. A single column is stored by column, a single row by row, and the rest by the default. */
GrB_Info object_new(struct object **object, const struct type *type, int64_t height, int64_t width);

/* Shares the original's buffers, so it takes constant time. */
GrB_Info object_duplicate(struct object **copy, struct object *original);
GrB_Info object_clear(struct object *object);
void object_free(struct object *object);

/* A with a copy of each array that was lent to some other object than `keeper`: a lender frees its
 * memory once that object is gone. */
struct matrix matrix_without_loans(struct job *job, struct matrix a, const struct object *keeper);

/* Replaces the stored matrix alone: its loan and its delta stay. */
void object_store(struct object *object, const struct matrix *matrix);

/* Makes `matrix` the object's contents, just as it is, unless the job has failed. */
void object_adopt(struct job *job, struct object *object, const struct matrix *matrix);

/* Drops the object's contents, for a producer to give it others of this format. */
void object_await(struct object *object, const struct matrix *format);

/* `matrix` in the format that the object's policy asks for, and with no other object's loans. */
struct matrix object_fitted(struct job *job, const struct object *object,
                            const struct matrix *matrix);

/* Adopts that. The last thing that a call does. */
void object_commit(struct job *job, struct object *object, const struct matrix *matrix);

/* conform.c */

struct matrix matrix_conform(struct job *job, const struct matrix *a, struct format_policy policy);

/* Whether that would leave a large matrix as it is. It says no rather than count anything. */
bool matrix_surely_conforms(const struct matrix *a, struct format_policy policy);

/* elements.c: positions are the user's, and within bounds; values are of the object's type. */

GrB_Info object_set(struct object *object, int64_t i, int64_t j, const void *value);
GrB_Info object_remove(struct object *object, int64_t i, int64_t j);

/* GrB_NO_VALUE if there is no entry. `value` may be NULL. */
GrB_Info object_get(struct object *object, int64_t i, int64_t j, void *value);

/* The number of entries, which may leave the object unfinished. */
GrB_Info object_entries(struct object *object, int64_t *entries);

/* finish.c */

/* Forces a deferred call, takes in a lender's edits, sorts jumbled rows and merges the
 * delta. Every reader that cannot read through the delta calls it first. */
GrB_Info object_finish(struct object *object);

/* Finishes it, and gives the number of entries, saturated at INT64_MAX. */
GrB_Info object_count(struct object *object, int64_t *entries);

/* transposes.c */

/* A finished object, or its transpose, as the user sees it. */
struct operand {
    struct object *object;
    bool transposed;
};

static inline struct operand operand_turned(struct operand operand, bool turn)
{
    return (struct operand){operand.object, operand.transposed != turn};
}

static inline int64_t operand_height(struct operand operand)
{
    return operand.transposed ? object_width(operand.object) : object_height(operand.object);
}

static inline int64_t operand_width(struct operand operand)
{
    return operand_height(operand_turned(operand, true));
}

/* Whether it is stored by rows. Unlike the next, that does not depend on earlier calls. */
static inline bool operand_is_by_rows(struct operand operand)
{
    return operand.transposed == operand.object->by_column;
}

/* The same, or it is its own transpose. */
static inline bool operand_is_stored_by_rows(struct operand operand)
{
    return operand_is_by_rows(operand) || operand.object->symmetric;
}

/* Whether its rows can be had without transposing anything. */
bool operand_is_ready(struct operand operand);

/* The operand by rows. A transpose that is needed a second time is kept with the object. */
struct matrix operand_rows(struct job *job, struct operand operand);

/* Notes that `work` was lost for want of the operand's rows, and says whether the losses have now
 * reached the cost of a transpose. */
bool operand_deserves_transpose(struct operand operand, int64_t work);

void object_drop_transpose(struct object *object);

/* placement.c */

enum { PLACED_OBJECTS = 6 };

/* Whether a call's body takes a job that streams, should the GPU be too small for it. */
enum streaming { CANNOT_STREAM, STREAMS_IF_FORCED, STREAMS_IF_FASTER };

struct placement {
    const char *name;                       /* of the call, for the trace */
    struct object *objects[PLACED_OBJECTS]; /* what it reads; any may be NULL */
    struct buffer *const *arrays;           /* that it also reads, on the first object's account */
    int array_count;
    int64_t work;       /* about one for each entry read or product formed */
    int64_t host_bytes; /* of the user's arrays, read or written */
    bool is_one_launch; /* on the GPU, with nothing to count */
    enum streaming streaming;
};

/* Finishes each of its objects. */
GrB_Info finish_placed(const struct placement *placement);

typedef void job_body(struct job *job, void *context);

/* Chooses a side and runs the body in a job there. If the device cannot do it, runs the body again,
 * streaming or on the host, as far as the settings allow. So a body must change nothing before it
 * fails. */
GrB_Info run_placed(const struct placement *placement, job_body *body, void *context);

/* Around the making of an object on the host. If it is large, the GPU is started meanwhile, and the
 * time that this has hidden is not held against the first call that would use it. */
void placement_begin_making(int64_t entries);
void placement_end_making(int64_t entries);

/* Keeps the calling thread's calls on one side, whatever the settings. AUTO lifts that. */
void placement_override(weft_backend backend);

/* The back end of the calling thread's calls. */
weft_backend placement_backend(void);

/* Runs the body on a given side, with no second try. */
GrB_Info run_on(enum side side, const char *name, job_body *body, void *context);

#endif
