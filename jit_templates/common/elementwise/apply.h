#ifndef COMMON_ELEMENTWISE_APPLY_H
#define COMMON_ELEMENTWISE_APPLY_H

#include "common/operands.h"

extern const struct step apply_to_entries;

#endif
