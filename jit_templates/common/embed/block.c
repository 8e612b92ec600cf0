/* The dense steps of the block eigensolver, of PCA and of placing a start. Long sums go by chunks
 * of a fixed size, so they have the same bits on any number of threads. */
#include "common/embed/block.h"

#include "common/embed/math.h"

/* Over C's rows, which are some of the graph A's. It writes their lengths, and the first block:
 * the roots of the degrees, which are the trivial eigenvector, and then noise. */
GB_KERNEL(start_block, struct scaling_arguments)
{
    GB_EACH(i) {
        struct span row = stored_row(&on->a, k->vertices[i]);
        double degree = 0;
        for (int64_t p = row.begin; p < row.end; p++)
            degree += ((const float *)on->a.values)[p];
        on->c.starts[i] = row.end - row.begin;
        k->block[i * k->width] = sqrt(degree);
        uint32_t stream = draw(k->stream, (uint32_t)i);
        for (int64_t c = 1; c < k->width; c++)
            k->block[i * k->width + c] = draw(stream, (uint32_t)c) * 0x1p-32 - 0.5;
    }
}

/* Over C's slots: C = D^-1/2 A D^-1/2, renumbered. Within a component the order stays the same. */
GB_KERNEL(scale_graph, struct scaling_arguments)
{
    struct walk walk = {0, 0, 0, 0};
    GB_EACH(q) {
        walk_starts_to(on->c.starts, on->c.row_count, &walk, q);
        int64_t p = on->a.starts[k->vertices[walk.k]] + q - walk.begin;
        int64_t j = k->rows[sparse_column(&on->a, p)];
        double roots = k->block[walk.k * k->width] * k->block[j * k->width];
        set_column(&on->c, q, j);
        ((double *)on->c.values)[q] = ((const float *)on->a.values)[p] / roots;
    }
}

/* Over the chunks: a step of Chebyshev's recurrence. `result` holds the step before last. */
GB_KERNEL(filter_block, struct block_arguments)
{
    for (int64_t n = slice.first; n < slice.end; n++) {
        struct chunk chunk = k->chunks[n];
        struct filter filter = k->filters[chunk.part];
        double scale = (k->step == 1 ? 2 : 4) / (2 - filter.cut);
        int64_t end = (chunk.first + chunk.rows) * k->width;
        for (int64_t p = chunk.first * k->width + GB_LANE; p < end; p += GB_LANES) {
            if (k->step > filter.degree)
                k->result[p] = k->block[p];
            else
                k->result[p] = scale * (k->product[p] + filter.cut / 2 * k->block[p]) -
                               (k->step == 1 ? 0 : k->result[p]);
        }
    }
}

/* Over the chunks: each one's share of the Gram matrices. */
GB_KERNEL(multiply_blocks, struct block_arguments)
{
    int64_t area = k->width * k->width;
    for (int64_t n = slice.first; n < slice.end; n++) {
        struct chunk chunk = k->chunks[n];
        for (int64_t cell = GB_LANE; cell < area; cell += GB_LANES) {
            int64_t p = chunk.first * k->width + cell / k->width;
            int64_t q = chunk.first * k->width + cell % k->width;
            double sums[GRAMS] = {0};
            for (int row = 0; row < chunk.rows; row++, p += k->width, q += k->width) {
                double image = k->identity * k->block[q] - k->product[q];
                sums[GRAM_PLAIN] += k->block[p] * k->block[q];
                sums[GRAM_MIXED] += k->block[p] * image;
                sums[GRAM_IMAGES] += (k->identity * k->block[p] - k->product[p]) * image;
            }
            for (int gram = 0; gram < GRAMS; gram++)
                k->result[(n * GRAMS + gram) * area + cell] = sums[gram];
        }
    }
}

/* Over the totals. */
GB_KERNEL(total_chunks, struct total_arguments)
{
    GB_EACH(p) {
        int64_t part = p / k->length;
        const double *shares = k->shares + p % k->length;
        double total = 0;
        GB_UNROLL
        for (int64_t n = k->first_chunks[part]; n < k->first_chunks[part + 1]; n++)
            total += shares[n * k->length];
        k->totals[p] = total;
    }
}

/* Over the chunks: the block times its part's rotation. */
GB_KERNEL(rotate_block, struct block_arguments)
{
    int64_t panels = k->width / BLOCK_PANEL;
    for (int64_t n = slice.first; n < slice.end; n++) {
        struct chunk chunk = k->chunks[n];
        const double *rotation = k->rotations + chunk.part * k->width * k->width;
        for (int64_t item = GB_LANE; item < chunk.rows * panels; item += GB_LANES) {
            int64_t row = (chunk.first + item / panels) * k->width;
            int64_t left = item % panels * BLOCK_PANEL;
            double sums[BLOCK_PANEL] = {0};
            for (int64_t c = 0; c < k->width; c++)
                add_multiple(sums, k->block[row + c], rotation + c * k->width + left);
            copy_panel(k->result + row + left, sums);
        }
    }
}

/* Over the block's panels: the table times the axes. */
GB_KERNEL(project_table, struct projection_arguments)
{
    GB_EACH(item) {
        const float *point = k->table + item * BLOCK_PANEL / k->width * k->dimensions;
        const double *axes = k->axes + item * BLOCK_PANEL % k->width;
        double sums[BLOCK_PANEL];
        copy_panel(sums, k->offsets + item * BLOCK_PANEL % k->width);
        for (int64_t c = 0; c < k->dimensions; c++)
            add_multiple(sums, point[c], axes + c * k->width);
        copy_panel(k->block + item * BLOCK_PANEL, sums);
    }
}

/* Over the shares' panels: each chunk's share of the table's transpose times the block. */
GB_KERNEL(project_back, struct projection_arguments)
{
    GB_EACH(item) {
        int64_t share_row = item * BLOCK_PANEL / k->width;
        int64_t first = share_row / k->dimensions * k->chunk_rows;
        const float *column = k->table + share_row % k->dimensions;
        const double *block = k->block + item * BLOCK_PANEL % k->width;
        double sums[BLOCK_PANEL] = {0};
        for (int64_t i = first; i < least_of(k->points, first + k->chunk_rows); i++)
            add_multiple(sums, column[i * k->dimensions], block + i * k->width);
        copy_panel(k->shares + item * BLOCK_PANEL, sums);
    }
}

/* Over the slots of A, whose rows are the vertices of a graph's components. They are listed anew,
 * with each component from its given place on. */
GB_KERNEL(list_by_component, struct listing_of_vertices)
{
    struct walk walk = {0, 0, 0, 0};
    GB_EACH(p) {
        int64_t vertex = walk_to(&on->a, &walk, p);
        int64_t row = k->places[walk.k] + p - walk.begin;
        k->vertices[row] = (uint32_t)vertex;
        k->rows[vertex] = (uint32_t)row;
    }
}

GB_INLINE int64_t place_of(const struct points_by_part *points, int64_t row, int64_t axis)
{
    return (points->vertices ? points->vertices[row] : row) * points->width + axis;
}

/* Over the coordinates that the block has rows for. */
GB_KERNEL(take_coordinates, struct column_arguments)
{
    GB_EACH(item) {
        int64_t row = item / k->to.width;
        int64_t axis = item % k->to.width;
        k->to.positions[place_of(&k->to, row, axis)] =
            (float)(k->block[row * k->block_width + k->first + axis] / k->divisor);
    }
}

GB_INLINE void widen_extent(struct extent *extent, struct extent by)
{
    extent->low = by.low < extent->low ? by.low : extent->low;
    extent->high = by.high > extent->high ? by.high : extent->high;
    extent->sum += by.sum;
}

/* Over the axes of each chunk. */
GB_KERNEL(measure_chunks, struct extent_arguments)
{
    GB_EACH(item) {
        struct chunk chunk = k->points.chunks[item / k->points.width];
        int64_t axis = item % k->points.width;
        struct extent extent = {0x1p1000, -0x1p1000, 0};
        for (int64_t row = chunk.first; row < chunk.first + chunk.rows; row++) {
            double value = k->points.positions[place_of(&k->points, row, axis)];
            struct extent own = {value, value, value};
            widen_extent(&extent, own);
        }
        k->shares[item] = extent;
    }
}

/* Over the axes of each part. */
GB_KERNEL(measure_parts, struct extent_arguments)
{
    GB_EACH(item) {
        const int64_t *first = k->first_chunks + item / k->points.width;
        const struct extent *shares = k->shares + item % k->points.width;
        struct extent extent = shares[first[0] * k->points.width];
        for (int64_t n = first[0] + 1; n < first[1]; n++)
            widen_extent(&extent, shares[n * k->points.width]);
        k->extents[item] = extent;
    }
}

/* Over the axes of each chunk. */
GB_KERNEL(stretch_chunks, struct stretch_arguments)
{
    GB_EACH(item) {
        struct chunk chunk = k->points.chunks[item / k->points.width];
        int64_t axis = item % k->points.width;
        struct axis_map map = k->maps[chunk.part * k->points.width + axis];
        for (int64_t row = chunk.first; row < chunk.first + chunk.rows; row++) {
            int64_t p = place_of(&k->points, row, axis);
            float moved = (float)(map.to + map.scale * (k->points.positions[p] - map.from));
            k->points.positions[p] = k->noise ? moved + k->noise[p] : moved;
        }
    }
}
