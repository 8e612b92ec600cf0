/* Performing a described call through the public API of Weft or of a peer. Every function and
 * built-in object is found by name, so the same code drives both. */
#ifndef ORACLE_LIBRARY_H
#define ORACLE_LIBRARY_H

#include "call.h"

struct library {
    void *symbols; /* from dlopen */
    GrB_Type triple;
    GrB_BinaryOp triple_plus, triple_times;
    GrB_UnaryOp triple_ainv;
    GrB_IndexUnaryOp triple_valuegt;
    GrB_Monoid triple_monoid;
};

/* A function of the library. FOR_KIND takes a GrB_Matrix_ name and finds its twin for a vector or a
 * scalar, which must have the same parameters. */
#define API(library, name) ((__typeof__(name) *)library_symbol(library, #name))
#define FOR_KIND(library, kind, name) ((__typeof__(name) *)library_twin(library, kind, #name))

/* Ends the case unless the call succeeds. */
#define REQUIRE(call) require_success((call), #call)

void require_success(GrB_Info info, const char *call);

/* library.c */

/* The library must be running. */
struct library library_open(void *symbols);
void library_close(struct library *library);

void *library_symbol(const struct library *library, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void *library_twin(const struct library *library, enum kind kind, const char *name);

/* A function such as GxB_Vector_build_FC32, from "build". */
void *library_typed(const struct library *library, enum kind kind, const char *stem,
                    enum type type);

/* Handles. Each is NULL for no operator, and the semiring also if it is not a built-in one. */
GrB_Type library_type(const struct library *library, enum type type);
void *library_op(const struct library *library, struct op op);
GrB_Monoid library_monoid(const struct library *library, struct op add);
GrB_Semiring library_semiring(const struct library *library, struct op add, struct op multiply);

/* objects.c: vectors and scalars are held as matrices. */

struct tuples {
    GrB_Index *rows, *columns;
    char *values;
    enum type type;
    GrB_Index count;
};

struct tuples tuples_new(enum type type, int64_t capacity);
void tuples_add(struct tuples *tuples, struct entry entry);

GrB_Info object_build(const struct library *library, GrB_Matrix object, enum kind kind,
                      const struct tuples *tuples, GrB_BinaryOp duplicates);
GrB_Info object_update(const struct library *library, GrB_Matrix object, enum kind kind,
                       struct update update);
GrB_Matrix object_from(const struct library *library, const struct operand *operand);

/* The object's entries. It has the operand's kind, type and shape. */
const struct model *object_read(const struct library *library, GrB_Matrix object,
                                const struct operand *operand);
bool object_element(const struct library *library, GrB_Matrix object, enum kind kind,
                    struct entry *entry);

/* perform.c */

/* A call with its arguments made. */
struct staged {
    const struct library *library;
    const struct call *call;
    GrB_Matrix objects[ROLES];
    GrB_Matrix duplicates[ROLES]; /* of the shared operands */
    GrB_Semiring own_semiring;
};

struct staged stage(const struct library *library, const struct call *call);
GrB_Info perform(const struct staged *staged);
void unstage(struct staged *staged);

#endif
