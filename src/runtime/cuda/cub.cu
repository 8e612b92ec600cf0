/* Scan and radix sort from CUB, and the mailbox's writer. They depend on no semiring, so they are
 * compiled ahead of time, into a library of their own that is opened only on a machine with a GPU.
 */
#include "runtime/mailbox.h"
#include "runtime/sort_request.h"

#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#define EXPORTED extern "C" __attribute__((visibility("default")))

template <typename Item> static cub::DoubleBuffer<Item> pair_of(void *const arrays[2])
{
    return {static_cast<Item *>(arrays[0]), static_cast<Item *>(arrays[1])};
}

template <typename Key, typename Payload>
static cudaError_t sort_as(void *scratch, size_t *scratch_bytes, sort_request *request,
                           cudaStream_t stream)
{
    auto keys = pair_of<Key>(request->keys);
    auto payloads = pair_of<Payload>(request->payloads);
    cudaError_t error =
        cub::DeviceRadixSort::SortPairs(scratch, *scratch_bytes, keys, payloads, request->count,
                                        request->first_bit, request->end_bit, stream);
    request->sorted = keys.selector;
    return error;
}

template <typename Key>
static cudaError_t sort_keys_of(void *scratch, size_t *scratch_bytes, sort_request *request,
                                cudaStream_t stream)
{
    if (request->payload_size == 4)
        return sort_as<Key, uint32_t>(scratch, scratch_bytes, request, stream);
    if (request->payload_size == 8)
        return sort_as<Key, uint64_t>(scratch, scratch_bytes, request, stream);
    return sort_as<Key, cub::NullType>(scratch, scratch_bytes, request, stream);
}

EXPORTED int weft_cub_sort(void *scratch, size_t *scratch_bytes, sort_request *request,
                           cudaStream_t stream)
{
    return request->key_size == 4 ? sort_keys_of<uint32_t>(scratch, scratch_bytes, request, stream)
                                  : sort_keys_of<uint64_t>(scratch, scratch_bytes, request, stream);
}

EXPORTED int weft_cub_scan(void *scratch, size_t *scratch_bytes, int64_t *numbers, int64_t count,
                           cudaStream_t stream)
{
    return cub::DeviceScan::ExclusiveSum(scratch, *scratch_bytes, numbers, count, stream);
}

static __device__ void raise_flag(mailbox *box)
{
    __threadfence_system();
    *static_cast<volatile int32_t *>(&box->is_full) = 1;
}

enum { SCAN_THREADS = 512, SCAN_RUN = 8 };

static __global__ void __launch_bounds__(SCAN_THREADS)
    scan_in_one_block(int64_t *numbers, int count, mailbox *box)
{
    using Scan = cub::BlockScan<int64_t, SCAN_THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Scan::TempStorage storage;
    int64_t total = 0;
    for (int tile = 0; tile <= count; tile += SCAN_THREADS * SCAN_RUN) {
        int first = tile + static_cast<int>(threadIdx.x) * SCAN_RUN;
        int64_t run[SCAN_RUN];
        int64_t tile_total;
        for (int k = 0; k < SCAN_RUN; k++)
            run[k] = first + k < count ? numbers[first + k] : 0;
        Scan(storage).ExclusiveSum(run, run, tile_total);
        for (int k = 0; k < SCAN_RUN; k++)
            if (first + k <= count)
                numbers[first + k] = total + run[k];
        total += tile_total;
        __syncthreads();
    }
    if (box && threadIdx.x == 0) {
        *reinterpret_cast<int64_t *>(box->bytes) = total;
        raise_flag(box);
    }
}

EXPORTED int weft_cub_scan_short(int64_t *numbers, int count, mailbox *box, cudaStream_t stream)
{
    scan_in_one_block<<<1, SCAN_THREADS, 0, stream>>>(numbers, count, box);
    return cudaGetLastError();
}

static __global__ void post(mailbox *box, const unsigned char *from, unsigned bytes)
{
    for (unsigned k = threadIdx.x; k < bytes; k += warpSize)
        box->bytes[k] = from[k];
    __syncwarp();
    if (threadIdx.x == 0)
        raise_flag(box);
}

EXPORTED int weft_cub_post(mailbox *box, const void *from, int bytes, cudaStream_t stream)
{
    post<<<1, 32, 0, stream>>>(box, static_cast<const unsigned char *>(from),
                               static_cast<unsigned>(bytes));
    return cudaGetLastError();
}
