/* The usual GPU kernels for points of three floats: a block for each cloud's farthest points, and a
 * thread for each ball that looks at every point. Each function takes host arrays, and returns the
 * kernel's own milliseconds, or -1 if CUDA failed. */
#include <cstddef>
#include <cstdint>

namespace
{

constexpr int sample_threads = 1024;
constexpr int ball_threads = 256;

/* Not fused, so that the results can be compared with Weft's. */
__device__ float distance(float3 a, float3 b)
{
    float x = a.x - b.x;
    float y = a.y - b.y;
    float z = a.z - b.z;
    return __fadd_rn(__fadd_rn(__fmul_rn(x, x), __fmul_rn(y, y)), __fmul_rn(z, z));
}

/* The greatest is the farthest point, and of those the first. */
__device__ unsigned long long ranked(float reach, int point)
{
    return (unsigned long long)__float_as_uint(reach) << 32 | ~(unsigned)point;
}

__global__ void __launch_bounds__(sample_threads)
    sample(const float3 *__restrict__ points, float *__restrict__ reaches, int size, int k,
           int *picks)
{
    __shared__ unsigned long long leaders[sample_threads];
    points += (size_t)blockIdx.x * size;
    reaches += (size_t)blockIdx.x * size;
    int last = 0;
    for (int step = 0; step < k; step++) {
        if (threadIdx.x == 0)
            picks[(size_t)blockIdx.x * k + step] = last;
        float3 from = points[last];
        unsigned long long leader = 0;
        for (int point = threadIdx.x; point < size; point += sample_threads) {
            float reach = fminf(step ? reaches[point] : INFINITY, distance(points[point], from));
            reaches[point] = reach;
            leader = max(leader, ranked(reach, point));
        }
        leaders[threadIdx.x] = leader;
        __syncthreads();
        for (int half = sample_threads / 2; half; half /= 2) {
            if (threadIdx.x < half)
                leaders[threadIdx.x] = max(leaders[threadIdx.x], leaders[threadIdx.x + half]);
            __syncthreads();
        }
        last = ~(int)leaders[0];
        __syncthreads();
    }
}

__global__ void ball(const float3 *__restrict__ points, int size, const float3 *queries,
                     int query_count, float squared_radius, int cap, int *indices, int64_t *counts)
{
    int query = blockIdx.x * ball_threads + threadIdx.x;
    if (query >= query_count)
        return;
    float3 centre = queries[query];
    int count = 0;
    for (int point = 0; point < size; point++) {
        if (distance(points[point], centre) < squared_radius) {
            if (count < cap)
                indices[(size_t)query * cap + count] = point;
            count++;
        }
    }
    counts[query] = count;
}

template <typename Item> struct DeviceArray {
    Item *items = nullptr;
    size_t bytes;

    explicit DeviceArray(size_t count, const Item *host = nullptr) : bytes(count * sizeof(Item))
    {
        if (cudaMalloc(&items, bytes) == cudaSuccess && host)
            cudaMemcpy(items, host, bytes, cudaMemcpyHostToDevice);
    }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray()
    {
        cudaFree(items);
    }
    void download(Item *host) const
    {
        cudaMemcpy(host, items, bytes, cudaMemcpyDeviceToHost);
    }
};

template <typename Launch> float timed(Launch launch)
{
    cudaEvent_t start;
    cudaEvent_t end;
    float milliseconds = -1;
    if (cudaEventCreate(&start) || cudaEventCreate(&end) || cudaGetLastError())
        return -1;
    cudaEventRecord(start);
    launch();
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&milliseconds, start, end);
    cudaEventDestroy(start);
    cudaEventDestroy(end);
    return cudaGetLastError() ? -1 : milliseconds;
}

} // namespace

extern "C" float sample_by_blocks(const float3 *xyz, int clouds, int size, int k, int *picks)
{
    DeviceArray<float3> points((size_t)clouds * size, xyz);
    DeviceArray<float> reaches((size_t)clouds * size);
    DeviceArray<int> picked((size_t)clouds * k);
    auto launch = [&](int steps) {
        sample<<<clouds, sample_threads>>>(points.items, reaches.items, size, steps, picked.items);
    };
    timed([&] { launch(1); });
    float milliseconds = timed([&] { launch(k); });
    picked.download(picks);
    return milliseconds;
}

extern "C" float count_by_brute_force(const float3 *xyz, int size, const float3 *centres,
                                      int query_count, float squared_radius, int64_t *counts)
{
    const int cap = 128;
    DeviceArray<float3> points(size, xyz);
    DeviceArray<float3> queries(query_count, centres);
    DeviceArray<int> indices((size_t)query_count * cap);
    DeviceArray<int64_t> counted(query_count);
    auto launch = [&](int looked_at) {
        ball<<<(query_count + ball_threads - 1) / ball_threads, ball_threads>>>(
            points.items, looked_at, queries.items, query_count, squared_radius, cap, indices.items,
            counted.items);
    };
    timed([&] { launch(1); });
    float milliseconds = timed([&] { launch(size); });
    counted.download(counts);
    return milliseconds;
}
