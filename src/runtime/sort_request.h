/* A stable sort of unsigned keys, as both back ends take it. */
#ifndef RUNTIME_SORT_REQUEST_H
#define RUNTIME_SORT_REQUEST_H

#include <stddef.h>
#include <stdint.h>

/* Each array comes as a pair: [0] holds the input and [1] is as much room. The sort moves back and
 * forth between them and leaves `sorted` naming the one that holds the result. */
struct sort_request {
    void *keys[2];
    void *payloads[2];
    int64_t count;
    size_t key_size;     /* 4 or 8 */
    size_t payload_size; /* 0, 4 or 8 */
    int first_bit;       /* only the bits first_bit .. end_bit - 1 are compared */
    int end_bit;
    int sorted;
};

#endif
