#ifndef COMMON_MULTIPLY_BY_DIAGONAL_H
#define COMMON_MULTIPLY_BY_DIAGONAL_H

#include "common/operands.h"

extern const struct step scale_rows, scale_columns; /* no arguments */

#endif
