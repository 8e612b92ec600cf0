/* nanoflann's k-d tree on points of three floats. Each function builds the tree and searches it. */
#include <nanoflann.hpp>

#include <cstdint>
#include <vector>

namespace
{

struct Points {
    const float *xyz;
    size_t count;

    size_t kdtree_get_point_count() const
    {
        return count;
    }
    float kdtree_get_pt(size_t point, size_t axis) const
    {
        return xyz[3 * point + axis];
    }
    template <typename Box> bool kdtree_get_bbox(Box &) const
    {
        return false;
    }
};

using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Points>,
                                                 Points, 3, uint32_t>;

constexpr size_t leaf_size = 16;

#if NANOFLANN_VERSION >= 0x150
using Found = nanoflann::ResultItem<uint32_t, float>;
const nanoflann::SearchParameters unsorted(0, false);
#else
using Found = std::pair<uint32_t, float>;
const nanoflann::SearchParams unsorted(32, 0, false);
#endif

} // namespace

extern "C" void nearest(const float *xyz, size_t count, size_t k, int threads, uint32_t *indices,
                        float *distances)
{
    Points points{xyz, count};
    Tree tree(3, points, leaf_size);
#pragma omp parallel for num_threads(threads) schedule(dynamic, 256)
    for (size_t query = 0; query < count; query++)
        tree.knnSearch(xyz + 3 * query, k, indices + k * query, distances + k * query);
}

/* The neighbours are neither sorted nor kept, which spares the peer work that Weft does. */
extern "C" void within(const float *xyz, size_t count, const float *queries, size_t query_count,
                       float squared_radius, int threads, int64_t *counts)
{
    Points points{xyz, count};
    Tree tree(3, points, leaf_size);
#pragma omp parallel num_threads(threads)
    {
        std::vector<Found> found;
#pragma omp for schedule(dynamic, 256)
        for (size_t query = 0; query < query_count; query++)
            counts[query] = static_cast<int64_t>(
                tree.radiusSearch(queries + 3 * query, squared_radius, found, unsorted));
    }
}
