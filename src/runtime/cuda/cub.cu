/* Scan and radix sort from CUB. They depend on no semiring, so they are compiled ahead of time,
 * into a library of their own that is opened only on a machine with a GPU. */
#include "runtime/sort_request.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#define EXPORTED extern "C" __attribute__((visibility("default")))

template <typename Item> static cub::DoubleBuffer<Item> pair_of(void *const arrays[2])
{
    return {static_cast<Item *>(arrays[0]), static_cast<Item *>(arrays[1])};
}

template <typename Key, typename Payload>
static cudaError_t sort_as(void *scratch, size_t *scratch_bytes, sort_request *request)
{
    auto keys = pair_of<Key>(request->keys);
    auto payloads = pair_of<Payload>(request->payloads);
    cudaError_t error =
        cub::DeviceRadixSort::SortPairs(scratch, *scratch_bytes, keys, payloads, request->count,
                                        request->first_bit, request->end_bit);
    request->sorted = keys.selector;
    return error;
}

template <typename Key>
static cudaError_t sort_keys_of(void *scratch, size_t *scratch_bytes, sort_request *request)
{
    if (request->payload_size == 4)
        return sort_as<Key, uint32_t>(scratch, scratch_bytes, request);
    if (request->payload_size == 8)
        return sort_as<Key, uint64_t>(scratch, scratch_bytes, request);
    return sort_as<Key, cub::NullType>(scratch, scratch_bytes, request);
}

EXPORTED int weft_cub_sort(void *scratch, size_t *scratch_bytes, sort_request *request)
{
    return request->key_size == 4 ? sort_keys_of<uint32_t>(scratch, scratch_bytes, request)
                                  : sort_keys_of<uint64_t>(scratch, scratch_bytes, request);
}

EXPORTED int weft_cub_scan(void *scratch, size_t *scratch_bytes, int64_t *numbers, int64_t count)
{
    return cub::DeviceScan::ExclusiveSum(scratch, *scratch_bytes, numbers, count);
}
