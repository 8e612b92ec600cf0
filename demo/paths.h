/* Shortest paths and their number, as a semiring for `weft multiply --semiring demo/paths.h`. */
#include <math.h>
#include <stdint.h>

typedef struct {
    double length;
    double count;
} paths;

static inline void paths_identity(paths *z)
{
    z->length = INFINITY;
    z->count = 0;
}

/* Of two sets of paths, keep the shorter; if they tie, keep both. */
static inline void paths_add(paths *z, const paths *x, const paths *y)
{
    double length = fmin(x->length, y->length);
    z->count = (x->length == length ? x->count : 0) + (y->length == length ? y->count : 0);
    z->length = length;
}

/* One path after another. */
static inline void paths_multiply(paths *z, const paths *x, const paths *y)
{
    z->length = x->length + y->length;
    z->count = x->count * y->count;
}

/* An edge is one path, as long as its weight. */
static inline void paths_read(paths *z, double weight, uint64_t from, uint64_t to)
{
    (void)from;
    (void)to;
    z->length = weight;
    z->count = 1;
}

#define paths_columns "length,count"

static inline void paths_write(double *columns, const paths *x)
{
    columns[0] = x->length;
    columns[1] = x->count;
}
