/* The matrices that rows run on. Each is made once and kept for as long as some row needs it. */
#ifndef BENCH_INPUTS_H
#define BENCH_INPUTS_H

#include "tuples.h"

enum family {
    NO_INPUT,
    FROM_FILE,

    /* Weft's generators, sized as in their recipes. */
    KRON,
    URAND,
    LAP3D,
    GRID2D,

    /* The shapes of shapes.c, sized by their number of rows, except where noted. */
    SCATTERED, /* by its number of entries */
    BANDED,
    WIDE, /* by its number of columns */
    TALL,
    ONE_DENSE_ROW,
    MOSTLY_EMPTY,
    HYPERSPARSE, /* by its number of rows that have entries */
    LONG_ROWS,
    TWO_PER_ROW,
};

enum form {
    AS_GIVEN,
    LOWER_TRIANGLE,
    BY_DEGREE, /* relabelled by rising degree; each row holds the neighbours that follow it */
    SHUFFLED,  /* the same tuples in a random order */
};

struct source {
    enum family family;
    int64_t size;
    enum form form;
    const char *path;
};

/* With about 2^steps times fewer entries. */
struct source source_shrunk(struct source source, int steps);

/* Whether one is the other, or another form of it. */
bool sources_are_related(struct source a, struct source b);
void source_describe(struct source source, char *text, size_t capacity);

/* Both give NULL on failure. The second passes over the source's form. */
const struct tuples *input_of(struct source source);
const struct tuples *input_as_given(struct source source);

void inputs_keep_only(bool (*is_wanted)(struct source source, const void *context),
                      const void *context);

/* shapes.c */
struct tuples shape_of(enum family family, int64_t size);

/* forms.c: a triangle needs a square matrix. */
bool form_of(struct tuples *formed, const struct tuples *a, enum form form);

#endif
