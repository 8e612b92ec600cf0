#ifndef COMMON_REDUCE_H
#define COMMON_REDUCE_H

#include "common/operands.h"

extern const struct step reduce_slices;

#endif
