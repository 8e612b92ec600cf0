/* Asking early for memory, or for one slot of a sparse matrix. It may be past the end. */
#ifndef CPU_PREFETCH_H
#define CPU_PREFETCH_H

#include "common/kernel.h"

GB_INLINE void prefetch_lines(const void *first, size_t bytes)
{
    enum { LINE_BYTES = 64 };
    for (size_t offset = 0; offset < bytes; offset += LINE_BYTES)
        GB_PREFETCH((const char *)first + offset);
}

GB_INLINE void prefetch_column(const struct view *view, int64_t p)
{
    GB_PREFETCH((const char *)view->columns + p * (is_wide(view) ? 8 : 4));
}

GB_INLINE void prefetch_value(const struct view *view, int64_t p)
{
    if (view->value_size && !(view->layout & LAYOUT_ISO))
        GB_PREFETCH((const char *)view->values + p * view->value_size);
}

#endif
