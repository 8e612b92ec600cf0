/* A user's algebra on a 24-byte struct. Its sum keeps the least cost and counts the ways to it. Its
 * product does not commute, so swapped operands show. */
#include "values.h"

const struct triple triple_identity = {INT64_MAX, 0, 0};

const char triple_text[] = "typedef struct { int64_t cost; uint64_t ways; double weight; } triple;";

const char triple_plus_text[] =
    "void triple_plus(triple *z, const triple *x, const triple *y) {\n"
    "    int64_t cost = x->cost < y->cost ? x->cost : y->cost;\n"
    "    z->ways = (x->cost == cost ? x->ways : 0) + (y->cost == cost ? y->ways : 0);\n"
    "    z->weight = x->weight + y->weight;\n"
    "    z->cost = cost;\n"
    "}";

void triple_plus(void *sum, const void *left, const void *right)
{
    const struct triple *x = left;
    const struct triple *y = right;
    int64_t cost = x->cost < y->cost ? x->cost : y->cost;
    uint64_t ways = (x->cost == cost ? x->ways : 0) + (y->cost == cost ? y->ways : 0);
    *(struct triple *)sum = (struct triple){cost, ways, x->weight + y->weight};
}

const char triple_times_text[] =
    "void triple_times(triple *z, const triple *x, const triple *y) {\n"
    "    z->cost = (int64_t)((uint64_t)x->cost + 2 * (uint64_t)y->cost);\n"
    "    z->ways = x->ways * y->ways;\n"
    "    z->weight = x->weight - y->weight;\n"
    "}";

void triple_times(void *product, const void *left, const void *right)
{
    const struct triple *x = left;
    const struct triple *y = right;
    *(struct triple *)product =
        (struct triple){(int64_t)((uint64_t)x->cost + 2 * (uint64_t)y->cost), x->ways * y->ways,
                        x->weight - y->weight};
}

const char triple_ainv_text[] = "void triple_ainv(triple *z, const triple *x) {\n"
                                "    z->cost = -x->cost;\n"
                                "    z->ways = x->ways + 1;\n"
                                "    z->weight = -x->weight;\n"
                                "}";

void triple_ainv(void *inverse, const void *operand)
{
    const struct triple *x = operand;
    *(struct triple *)inverse = (struct triple){-x->cost, x->ways + 1, -x->weight};
}

const char triple_valuegt_text[] =
    "void triple_valuegt(bool *z, const triple *x, GrB_Index i, GrB_Index j, const triple *y) {\n"
    "    *z = x->cost + (int64_t)(i % 3) > y->cost + (int64_t)(j % 2);\n"
    "}";

void triple_valuegt(void *answer, const void *entry, GrB_Index i, GrB_Index j, const void *scalar)
{
    const struct triple *x = entry;
    const struct triple *y = scalar;
    *(bool *)answer = x->cost + (int64_t)(i % 3) > y->cost + (int64_t)(j % 2);
}
