/* Over the mask's slots: dot products of sparse rows of A with dense rows of B, a team of lanes to
 * each. A pair costs the length of A's row, or less if its sum settles. */
#include "common/bitmaps.h"
#include "common/multiply/dot_pairs.h"

GB_KERNEL(dot_dense, struct dense_dot_arguments)
{
    struct walk walk = {0};
    for (int64_t p = slice.first + GB_LANE / GB_TEAM; p < slice.end; p += GB_LANES / GB_TEAM) {
        int64_t column = walk_to(&on->mask, &walk, p);
        int64_t i = k->mask_turned ? column : walk.i;
        int64_t j = k->mask_turned ? walk.i : column;
        struct span row = find_row(&on->a, i);
        GB_DECLARE_SUM(cij);
        bool looks_ahead = GB_LANES == 1 && on->b.layout & LAYOUT_BITMAP && !GB_STOPS_EARLY;
        for (; looks_ahead && row.begin < row.end; row.begin += PICKS) {
            uint8_t picks[PICKS];
            int64_t offset = j * k->outer_stride;
            int count = pick_meetings(on, picks, row.begin, row.end, k->inner_stride, offset);
            for (int n = 0; n < count; n++) {
                int64_t pa = row.begin + picks[n];
                GB_DOT_MERGE(pa, sparse_column(&on->a, pa) * k->inner_stride + offset);
            }
        }
        for (int64_t pa = row.begin + GB_LANE % GB_TEAM; pa < row.end; pa += GB_TEAM) {
            int64_t pb = sparse_column(&on->a, pa) * k->inner_stride + j * k->outer_stride;
            if (!holds_entry(&on->b, pb))
                continue;
            GB_DOT_MERGE(pa, pb);
            if (GB_SETTLED(cij, true))
                break;
        }
        GB_SUM_LANES(cij, cij_exists, GB_TEAM);
        if (GB_LANE % GB_TEAM == 0)
            store_dot(on, on->c.values, on->c.present, p, cij, cij_exists);
    }
}
