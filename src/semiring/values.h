/* Lists of a semiring's values on the host: combining, comparing and showing them. */
#ifndef SEMIRING_VALUES_H
#define SEMIRING_VALUES_H

#include "algebra/algebra.h"
#include "base/text.h"
#include "weft/semiring.h"

/* The values of one type, with all that the options say of them. */
struct domain {
    const struct type *type;
    const weft_algebra *algebra; /* or NULL */
    double tolerance;
    bool (*equal)(const void *x, const void *y); /* or NULL */
};

static inline char *value_at(const struct domain *domain, const void *values, int64_t k)
{
    return (char *)values + (size_t)k * domain->type->size;
}

/* x[k] = op(x[k], y[k]), by a call of the library, so that it is the kernel that is tried. */
GrB_Info combine_values(const struct domain *domain, const struct op *op, void *x, void *y,
                        int64_t count);

/* The entries of a vector, or the default numbers for NULL, as values of the domain, with room for
 * `spare` more. The caller frees them. */
GrB_Info read_samples(char **values, int64_t *count, const struct domain *domain,
                      GrB_Vector samples, int64_t spare);

bool values_agree(const struct domain *domain, const void *x, const void *y);
void show_value(struct text *text, const struct domain *domain, const void *value);

#endif
