/* SDDMM: a product of full matrices, at the entries of a mask. */
#include "common/multiply/sddmm.h"

#include "ops/multiply/pull.h"

enum {
    DEVICE_LONG_SLICE = 1024,   /* kron:20 by 32 columns: 2% faster than 512 */
    HOST_WIDEST_UNROLLED = 256, /* for 64 floats, a known width is 1.4 times as fast */
    HOST_ENTRY_WORK = 16        /* what an entry costs beside its terms */
};

static const struct step gpu_sddmm = {"cuda/multiply/sddmm.cu", "sddmm", NULL};

static bool can_load_runs(struct job *job, const struct matrix *a, const struct type *type)
{
    return widened_half(a->type) == type && !a->iso && is_aligned(job, a->values);
}

/* As many values as a vector holds, if the operands are as the multiply takes them, or halves. */
static int run_length(const struct product *product, const struct matrix *a, const struct matrix *b)
{
    size_t size = widened_half(a->type)->size;
    int run = size == 4 || size == 8 ? VECTOR_BYTES / (int)size : 1;
    bool suits = a->type == b->type && a->width % run == 0 &&
                 can_load_runs(product->job, a, op_type_of_a(product->multiply)) &&
                 can_load_runs(product->job, b, op_type_of_b(product->multiply));
    return suits ? run : 1;
}

static void sample_on_device(const struct product *product, struct kernel kernel)
{
    int run = run_length(product, kernel.a, kernel.b);
    kernel.constants[SDDMM_RUN] = run;
    kernel.team = team_for(product->job, larger(SDDMM_BATCH, divide_up(kernel.a->width, run)));
    if (kernel.c->slots >= (int64_t)DEVICE_LONG_SLICE * DEVICE_SLICES_WANTED)
        kernel.slice_length = DEVICE_LONG_SLICE;
    LAUNCH_PLAIN(product->job, gpu_sddmm, &kernel, kernel.c->slots);
}

/* The pack's kernel for any width serves until one for this width is compiled. */
static void sample_on_host(struct job *job, struct kernel kernel)
{
    int64_t width = kernel.a->width;
    int64_t entry_work = HOST_ENTRY_WORK + width;
    if (kernel.c->slots >= HOST_DENSE_EXACT_WORK / entry_work && width <= HOST_WIDEST_UNROLLED) {
        kernel.constants[SDDMM_WIDTH] = (int)width;
        if (!launch_is_ready(job, &sddmm, &kernel))
            kernel.constants[SDDMM_WIDTH] = 0;
    }
    kernel.slice_length = divide_up(HOST_ENTRY_WORK * (int64_t)HOST_SLICE, entry_work);
    LAUNCH_PLAIN(job, sddmm, &kernel, kernel.c->slots);
}

struct matrix sample_dense_product(struct product *product, const struct matrix *a,
                                   const struct matrix *b)
{
    struct job *job = product->job;
    struct mask wanted = wanted_by_mask(product);
    int64_t count = wanted.matrix.slots;
    struct matrix sums = matrix_new_dense(job, matrix_shape(product_type(product), 1, count), FULL);
    struct kernel kernel = product_kernel(product, a, b, &sums);
    kernel.mask = &wanted;
    kernel.work = saturating_product(count, a->width);
    if (job->side == HOST)
        sample_on_host(job, kernel);
    else
        sample_on_device(product, kernel);
    product->mask_applied = true;
    return matrix_with_values_of(&wanted.matrix, &sums);
}
