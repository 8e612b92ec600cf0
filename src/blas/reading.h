/* Readings: the READ_ bits of common/blas/blas.h, which say how a call makes its matrix of the
 * entries that are stored. */
#ifndef BLAS_READING_H
#define BLAS_READING_H

#include "common/blas/blas.h"

static inline unsigned reading_of_operation(bool transposed, bool conjugated)
{
    return (transposed ? READ_TRANSPOSED : 0U) | (conjugated ? READ_CONJUGATED : 0U);
}

static inline unsigned reading_of_other_half(unsigned reading)
{
    unsigned both = READ_BELOW | READ_ABOVE;
    return (reading & both) == both || !(reading & both) ? reading : reading ^ both;
}

/* The one way of writing what a reading means for a type. */
static inline unsigned reading_simplified(unsigned reading, unsigned numbers)
{
    if (reading & READ_HERMITIAN && reading & READ_TRANSPOSED)
        reading ^= READ_CONJUGATED;
    if (reading & READ_MIRRORED)
        reading &= ~(unsigned)READ_TRANSPOSED;
    if (!(numbers & NUMBERS_COMPLEX))
        reading &= ~(unsigned)(READ_HERMITIAN | READ_CONJUGATED);
    return reading;
}

/* The reading that makes the same matrix of the transpose of what is stored. */
static inline unsigned reading_turned(unsigned reading, unsigned numbers)
{
    return reading_simplified(reading_of_other_half(reading) ^ READ_TRANSPOSED, numbers);
}

static inline unsigned reading_with_unit_diagonal(unsigned reading)
{
    return (reading & ~(unsigned)READ_DIAGONAL) | READ_UNIT;
}

static inline bool reading_has_pivot_blocks(unsigned reading)
{
    return reading & READ_BY_BLOCKS && reading & READ_DIAGONAL;
}

/* Whether the matrix of a triangular reading has nothing above its diagonal. */
static inline bool reading_is_lower(unsigned reading)
{
    return !(reading & (reading & READ_TRANSPOSED ? READ_BELOW : READ_ABOVE));
}

#endif
