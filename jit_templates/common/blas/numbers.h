/* Arithmetic for the sparse BLAS's own kernels. It is all in double precision, and rounds on a
 * store. Once the traits are a constant, nothing is left of a real number's imaginary part. */
#ifndef COMMON_BLAS_NUMBERS_H
#define COMMON_BLAS_NUMBERS_H

#include "common/blas/blas.h"

#define GB_TRAITS (GB_CONSTANT(BLAS_TRAITS) ? (unsigned)GB_CONSTANT(BLAS_TRAITS) : k->traits)

GB_INLINE struct number number_of(double re, double im)
{
    struct number z = {re, im};
    return z;
}

GB_INLINE int64_t size_of_number(unsigned traits)
{
    return (int64_t)(traits & NUMBERS_SINGLE ? 4 : 8) << (traits & NUMBERS_COMPLEX ? 1 : 0);
}

GB_INLINE double load_part(unsigned traits, const void *values, int64_t p)
{
    return traits & NUMBERS_SINGLE ? ((const float *)values)[p] : ((const double *)values)[p];
}

GB_INLINE void store_part(unsigned traits, void *values, int64_t p, double part)
{
    if (traits & NUMBERS_SINGLE)
        ((float *)values)[p] = (float)part;
    else
        ((double *)values)[p] = part;
}

GB_INLINE struct number load_number(unsigned traits, const void *values, int64_t p)
{
    if (traits & NUMBERS_COMPLEX)
        return number_of(load_part(traits, values, 2 * p), load_part(traits, values, 2 * p + 1));
    return number_of(load_part(traits, values, p), 0);
}

GB_INLINE void store_number(unsigned traits, void *values, int64_t p, struct number z)
{
    store_part(traits, values, traits & NUMBERS_COMPLEX ? 2 * p : p, z.re);
    if (traits & NUMBERS_COMPLEX)
        store_part(traits, values, 2 * p + 1, z.im);
}

GB_INLINE struct number load_at(unsigned traits, struct strided from, int64_t i, int64_t j)
{
    return load_number(traits, from.values, i * from.row_stride + j * from.column_stride);
}

GB_INLINE void store_at(unsigned traits, struct strided to, int64_t i, int64_t j, struct number z)
{
    store_number(traits, to.values, i * to.row_stride + j * to.column_stride, z);
}

GB_INLINE bool is_zero(struct number z)
{
    return z.re == 0 && z.im == 0;
}

GB_INLINE bool is_one(struct number z)
{
    return z.re == 1 && z.im == 0;
}

GB_INLINE struct number conjugate_if(bool wanted, struct number z)
{
    return number_of(z.re, wanted ? -z.im : z.im);
}

GB_INLINE struct number plus(struct number x, struct number y)
{
    return number_of(x.re + y.re, x.im + y.im);
}

GB_INLINE struct number minus(struct number x, struct number y)
{
    return number_of(x.re - y.re, x.im - y.im);
}

GB_INLINE struct number times(unsigned traits, struct number x, struct number y)
{
    if (traits & NUMBERS_COMPLEX)
        return number_of(x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re);
    return number_of(x.re * y.re, 0);
}

/* A real factor turns no infinity into a NaN. */
GB_INLINE struct number scaled(unsigned traits, struct number factor, struct number z)
{
    if (traits & NUMBERS_COMPLEX && factor.im == 0)
        return number_of(factor.re * z.re, factor.re * z.im);
    return times(traits, factor, z);
}

/* Dividing through by the larger part of y keeps its square from overflowing. */
GB_INLINE struct number divided(unsigned traits, struct number x, struct number y)
{
    if (!(traits & NUMBERS_COMPLEX))
        return number_of(x.re / y.re, 0);
    if (y.im == 0)
        return number_of(x.re / y.re, x.im / y.re);
    bool steep = (y.im < 0 ? -y.im : y.im) > (y.re < 0 ? -y.re : y.re);
    struct number turn = steep ? number_of(y.re / y.im, -1) : number_of(1, -y.im / y.re);
    double scale = times(traits, y, turn).re;
    x = times(traits, x, turn);
    return number_of(x.re / scale, x.im / scale);
}

/* A solve's unknown, from what is left of its right side. */
GB_INLINE struct number unknown_of(unsigned traits, const struct solve_arguments *k,
                                   struct number rest, struct number pivot)
{
    if (!(traits & READ_UNIT))
        rest = divided(traits, rest, pivot);
    return traits & SOLVE_RELAXED ? scaled(traits, number_of(k->relaxation, 0), rest) : rest;
}

/* y(i, j) = term + beta y(i, j). */
GB_INLINE void update_at(unsigned traits, struct strided y, int64_t i, int64_t j,
                         struct number term, struct number beta)
{
    if (!is_zero(beta))
        term = plus(term, scaled(traits, beta, load_at(traits, y, i, j)));
    store_at(traits, y, i, j, term);
}

GB_INLINE int64_t signed_at(const void *indices, bool wide, int64_t p)
{
    return wide ? ((const int64_t *)indices)[p] : ((const int32_t *)indices)[p];
}

GB_INLINE bool is_below(int64_t index, int64_t limit)
{
    return (uint64_t)index < (uint64_t)limit;
}

/* Whether a reading takes the entry stored at (i, j). */
GB_INLINE bool is_read(unsigned traits, int64_t block, int64_t i, int64_t j)
{
    if (traits & READ_BY_BLOCKS) {
        i /= block;
        j /= block;
    }
    return (traits & READ_ALL) == READ_ALL || (traits & READ_BELOW && j < i) ||
           (traits & READ_DIAGONAL && j == i) || (traits & READ_ABOVE && j > i);
}

#endif
