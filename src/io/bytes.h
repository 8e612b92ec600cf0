/* Blocks of bytes, and numbers in them that need not be aligned or in this machine's byte order. */
#ifndef IO_BYTES_H
#define IO_BYTES_H

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>
#include <string.h>

/* Makes a block from memory_new, or NULL, hold so many bytes. It grows by doubling at least. */
static inline GrB_Info reserve_bytes(void **block, size_t *capacity, size_t bytes)
{
    if (*block && bytes <= *capacity)
        return GrB_SUCCESS;
    bytes = bytes > 2 * *capacity ? bytes : 2 * *capacity;
    void *grown = memory_grow(*block, *capacity, bytes);
    if (!grown)
        return GrB_OUT_OF_MEMORY;
    *block = grown;
    *capacity = bytes;
    return GrB_SUCCESS;
}

static inline uint64_t little_endian(const void *bytes, size_t count)
{
    uint64_t number = 0;
    while (count > 0)
        number = number << 8 | ((const unsigned char *)bytes)[--count];
    return number;
}

static inline bool is_foreign(bool big_endian)
{
    return big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

static inline void reverse_bytes(char *value, size_t size)
{
    for (size_t k = 0; k < size / 2; k++) {
        char low = value[k];
        value[k] = value[size - 1 - k];
        value[size - 1 - k] = low;
    }
}

static inline void load_value(void *to, const char *from, size_t size, bool big_endian)
{
    memcpy(to, from, size);
    if (is_foreign(big_endian))
        reverse_bytes(to, size);
}

#endif
