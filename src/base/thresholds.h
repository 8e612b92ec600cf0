/* Every tuning threshold. None changes which entries a result has. Times are from an H200; a
 * threshold with no time beside it is reasoned, not measured. */
#ifndef BASE_THRESHOLDS_H
#define BASE_THRESHOLDS_H

/* Freed blocks of host memory that are kept for the next call. */
enum {
    RECYCLED_MIN_BYTES = 4 << 20,
    RECYCLED_MAX_BYTES = 1 << 30, /* in all */
    RECYCLED_PER_USED = 2,        /* bytes; a union and its marks outweigh its two inputs */
    RECYCLED_BLOCKS = 8,          /* a result's arrays, and its call's workspace */
    RECYCLED_SLACK = 16,          /* a block serves for one part in so many less */
};

/* Host memory and threads. */
enum {
    HUGE_PAGE_MIN_BYTES = 4 << 20, /* the least that is sure to hold an aligned 2 MB page */
    WORK_PER_THREAD = 16384,       /* about 20 us of work, against 2-5 us to wake a thread */
    HOST_SLICE = 8192,             /* fixed, so that sums have the same bits on any thread count */
    INSERTION_SORT_MAX = 48,       /* below this, clearing a radix histogram costs more */
    HOST_BUCKET_ENTRIES = 1 << 14, /* of a transpose: with its copy, within the second cache */
    HOST_BUCKET_BITS = 9,          /* kron:18: 47 ms on one thread, against 59 with 7 */
    STAGED_COPY_MIN_BYTES = 4 << 20, /* two of the shortest turns */
    STAGING_CHUNK_BYTES = 4 << 20,   /* a turn; with 2 MB, a product on 33 MB was a third slower */
    STAGING_UNCACHED_MAX_BYTES = 64 << 20, /* uploads: 33 MB gain a third; a gigabyte loses 12% */
    RELAY_MIN_BYTES = 64 << 20, /* at 32 MB, a download into used pages took 1.8 times as long */
    RELAY_WHOLE_CHUNKS_BYTES = 256
                               << 20, /* halves were 10% faster at 128 MB, and 8% slower at 512 */
};

/* Common templates on the GPU. */
enum {
    DEVICE_SLICES_WANTED = 1 << 14, /* two warps for each that an H100 can hold */
    DEVICE_SLICE_MAX = 512,         /* select on kron:22 was 4% slower at 256 and at 1024 */
    DEVICE_MERGE_SLICE = 128, /* on kron:22, filling was 9% slower at 256, and marking 10% at 32 */
};

/* Giving the GPU's freed memory back to the driver. */
enum {
    TRIM_HELD_FRACTION = 4,   /* Weft holds little at a quarter of its peak */
    TRIM_MIN_BYTES = 4 << 20, /* below this, the small blocks kept for reuse are most of it */
    TRIM_MAX_REGROWTHS = 2,   /* all that a loop pays for */
    TRIM_IDLE_SECONDS = 1,    /* beside which the milliseconds of a regrowth hardly count */
    TRIM_RINGS_MAX_HELD_BYTES = 32 << 20, /* with more on the GPU, a large copy is likely */
};

/* The fixed cost of a call on the GPU. */
enum {
    DEVICE_SHORT_SCAN =
        1 << 13, /* two tiles, which one block does in the time of a second launch */
    DEVICE_SMALL_MERGE_ROWS = 1 << 14, /* whose starts one block finds */
};

/* When to compile, in units of work: about one entry read or one product formed. */
enum {
    JIT_COUNTED_WORK = 16,     /* less is not worth a look in the table of kernels */
    JIT_LAYOUT_WORK = 1 << 15, /* from here formats are constants; smaller calls share a kernel */
};

/* The cost model behind WEFT_BACKEND=auto, in picoseconds. */
enum {
    HOST_PS_PER_WORK = 3000, /* on one thread */
    DEVICE_PS_PER_WORK = 15,
    COPY_PS_PER_BYTE = 40,
    FRONTIER_SAMPLES = 32, /* rows measured to estimate a product with a sparse vector */
    FRONTIER_SAMPLE_MIN_ENTRIES = 1 << 16, /* a smaller matrix stays on the host anyway */
    EARLY_START_ENTRIES = 1 << 23,   /* an algorithm on fewer seldom outlasts the GPU's start */
    MAKING_PS_PER_ENTRY = 25000,     /* reading or drawing it, and sorting it into place */
    COPY_PS = 8000000,               /* of an object, however small */
    DEVICE_CALL_PS = 40000000,       /* a select of 1,000 entries takes 36 to 50 us */
    DEVICE_ONE_LAUNCH_PS = 13000000, /* and their product with a dense vector 10 to 13 */
};
#define DEVICE_START_PS 4e11 /* a context, and the first kernels loaded */

/* Choosing how to multiply. */
enum {
    PUSH_COST = 3,       /* a product added by an atomic, against one in a row's own sum */
    SORT_COST = 12,      /* and one that goes through a sort */
    EARLY_EXIT_GAIN = 4, /* how much of a pull a sum that stops early saves */
    FEW_ROWS = 32,       /* so few rows of A cannot fill a machine a row at a time */
    SCATTER_AREA_PER_PRODUCT = 64, /* clearing a dense result is this much cheaper than sorting */
    DOT_STEPS_PER_PRODUCT = 16, /* entries that a dot product reads while one product is stored */
    DOT_PAIR_STEPS = 4,         /* and while it finds its two rows */
    DOT_UNCHECKED_STEPS =
        256, /* for each entry of the inputs; fewer do not repay counting products */
    MASKED_PRODUCTS_PER_ENTRY = 8, /* of the inputs, for a product to be stored before its mask */
    HOST_BINNED_THREADS = 2,     /* for a push of reals; on kron:20 two are 1.3 to 1.8 times one */
    HOST_BINNED_BATCH = 1 << 20, /* products, so that the bins stay in the last cache */
    HOST_BIN_LEAST_SLOTS = 64,   /* a cache line of flags */
    HOST_SMALL_PRODUCT = 4096,   /* terms; 16 x 16 under a mask: 1.3 to 2.4 us, against 3 to 4 */
    HOST_ROW_PRODUCTS_MAX = 32768, /* one thread gathers this before others could start */
    HOST_SORT_BATCH = 1 << 20,     /* products, at about 60 bytes each */
    DEVICE_SORT_BATCH = 1 << 24,
    DEVICE_BLOCK_PUSH_ITEMS = 8, /* results for each of a block's threads: what its memory holds */
    DEVICE_BLOCK_PUSH_PRODUCTS = 1 << 15, /* about 40 us in one block, or five round trips */
    FUSED_BAND_ENTRIES = 1 << 20, /* a smaller band costs more to cut out than to multiply */
};

/* Masked dot products. Times are for the triangles of kron:22 by degree, or else shuffled. */
enum {
    DOT_DIRECT_WORK = 200,     /* steps of a search; 100 and 400 were within 2% */
    DOT_LEAST_GROUP = 4,       /* 16 was 9% slower */
    DOT_HELD_STREAM = 1 << 14, /* a longer partner would keep one team busy while the rest wait */
    DOT_MERGE_RATIO = 6,       /* at 1, merging is 1.5x faster than searching */
    DOT_LOOSE_PIECE = 2048,    /* long enough to repay the searches that find its ends */
    HOST_DOT_DIRECT_WORK = 48, /* a band of 17 a row: 87 ms, against 166 with 200 */
    HOST_DOT_TABLE_BITS = 1 << 23, /* 1 MB, about a core's second cache */
    HOST_DOT_HASH_SLICE = 2048,    /* pairs; a longer group holds its row again in each slice */
    DEVICE_DOT_HASH_LANES = 16,    /* shuffled: 71 ms, against 81 with 8 */
    DEVICE_DOT_HASH_BATCH = 4,     /* loads in flight for a lane; 8 was 5% slower */
    DEVICE_DOT_PLACES = 4096,      /* shuffled: 79 ms, against 96 with 2048; 8192 gained 3% */
    DEVICE_DOT_PIECE = 1024,       /* shuffled: 79 ms, against 85 with 2048 */
};

/* Products with a dense operand. Times are for kron:22 in fp32 unless they say otherwise. */
enum {
    PULL_SHORT_ROW = 64,              /* no team falls far behind on rows this short */
    PULL_TILES_MIN_ENTRIES = 1 << 20, /* below this, two more launches outweigh the gain */
    PULL_TILE_RUN = 8,                /* entries for a lane; 4 was 30% slower on lap3d:160 */
    PULL_TILE_SHARE = 2048,           /* 1024 and 4096 were within 5%, and 256 was 11% slower */
    PULL_ROW_BATCH = 4,               /* loads in flight for a lane */
    PULL_ROW_MOST_BATCH =
        8,              /* lap3d:160 in fp64: 0.36 ms with 4 lanes of 7, and 0.40 with 8 of 4 */
    PULL_PLAN_MIN_ENTRIES = 1 << 23,  /* fewer do not repay filling every block's shared memory */
    PULL_PLAN_SAMPLE = 1 << 24,       /* entries counted to find the hot columns */
    PULL_HOT_BYTES = 195 << 10,       /* 100 KB was 4% slower */
    PULL_HOT_PERCENT = 25,            /* of the entries, for a plan to be kept */
    DEVICE_DENSE_PROCESSORS = 132,    /* an H100's; fixed, so that sums agree on any GPU */
    DEVICE_DENSE_SHORTEST_SHARE = 64, /* kron:12 by 32 columns: 26 us, against 35 with 256 */
    DEVICE_DENSE_LONGEST_SHARE = 768, /* kron:20 by 32: 512 and 1100 were within 2% */
    DEVICE_DENSE_ROW_WEIGHT = 6,      /* entries; a short row takes a team as long as eight */
    DEVICE_DENSE_WHOLE_ROW = 64,      /* there, 16 and 256 were within 2% */
    DEVICE_JOINED_CARRIES = 96,       /* of one row; there, joining 126 about breaks even */
    DEVICE_DENSE_LANE_ENTRIES = 4,    /* of a mean row, for a lane that B's width does not need */
    DEVICE_NARROW_LANES = 8,          /* H100, kron:20 by 4 columns: 0.41 ms; 1.25 with one */
    DEVICE_EVEN_NARROW_LANES = 2,     /* H100, lap3d:100 by 4: 0.15; 0.71 with one, 0.18 with 4 */
    DEVICE_ALIKE_LONGEST_ROW = 128,   /* for sparse x dense to share out whole rows */
    DEVICE_ALIKE_SPREAD = 6,          /* that row over the mean; near 30, a plan was 10% faster */
    DEVICE_ALIKE_LANE_SHARE = 7,      /* entries; for one lane, 32 took seven times as long as 4 */
    DEVICE_ALIKE_LONGEST_SHARE = 64,  /* lap3d:64 by 64 columns: 3 rows were 29% slower than 2 */
    DEVICE_ALIKE_MOST_ROWS = 8,       /* grid2d:1500 by 32 columns: 6 were within 2% */
    HOST_PULL_SHARES = 8,  /* in a task; the search for its first row costs a tenth of one */
    HOST_PULL_TASKS = 256, /* wanted before a task takes a second share */
    HOST_DENSE_SHARE = HOST_SLICE / 4,
    HOST_DENSE_RUN_BYTES = 256,      /* of sums that a CPU keeps in vector registers */
    HOST_DENSE_EXACT_WORK = 1 << 24, /* a few dozen such products repay a compile of their own */
};

/* Stencils times a dense operand on the GPU. Times are an H100's, in fp32. */
enum {
    STENCIL_MIN_WORK = 1 << 24, /* lap3d:24 by 32 columns gains nothing, and lap3d:50 a sixth */
    STENCIL_SAMPLES = 16,       /* rows, of which half must be regular */
    STENCIL_MOST_STEPS = 4,     /* grid2d:1500 by 32: 227 us; 262 with one, and 240 with six */
    STENCIL_THREADS_WANTED = 1 << 19, /* lap3d:24 by 8: 14 us with one step, and 20 with four */
    STENCIL_SHORTEST_LINE = 256,      /* rows, so that a block's lie side by side */
};

/* The general product. A spread is the columns that a row spans for each of its products. */
enum {
    HOST_CACHED_SPAN = 1 << 20, /* sums that stay in a core's share of the caches */
    HOST_CACHED_SPREAD = 8192,  /* the summary skips 4096 columns at a step */
    HOST_SPREAD = 12,           /* beyond the caches, a thinner row is quicker in a table */
    DEVICE_SPREAD = 512,        /* urand:18, at 256: 10 ms by bitmap and 24 by table */
    DEVICE_LONE_ROW = 1 << 14,  /* entries of A that one block walks in a few milliseconds */
    DEVICE_LONE_ROW_COST = 256, /* products sorted in the time that it takes for each */
    DEVICE_UNFIT_SPREAD = 4096, /* a thinner row would spend its time clearing windows */
};

/* Point clouds. The figures for the GPU are estimates, unless they are times. */
enum {
    UNORDERED_CLOUD_MAX = 256, /* a sort of so few points costs more than measuring them all */
    CURVE_SPARE_BITS = 16,     /* cells for each point, so that uneven clouds rarely sort twice */
    CURVE_ROUNDS = 12,         /* each magnifies what is crowded about a thousand times */
    CURVE_WORK_PER_POINT = 4,
    QUERY_WORK = 64,              /* a walk down the tree takes a CPU about 200 ns */
    GAP_TERMS_PER_WORK = 128,     /* and it sums about this many terms in 3 ns */
    STREAMED_TERMS_PER_WORK = 16, /* or this many, if it must read each from memory */
    DEVICE_SAMPLE_ROUNDS = 8,    /* between asking whether they have ended, which costs about one */
    DEVICE_SAMPLE_THREADS = 256, /* 32 clouds of 16,384: 2.0 ms, against 2.2 with 512 (H100) */
    DEVICE_SAMPLE_LARGE = 1 << 17, /* points, for twice as many; 2^20: 6.9 ms against 9.2 (H100) */
    DEVICE_SAMPLE_PARTS = 2048, /* enough warps to keep memory busy, and few for one to compare */
    HOST_QUERY_SLICE = 256,
    DEVICE_QUERY_SLICE = 4,          /* a block's 32 queries then share a few leaves */
    HOST_GAP_ENTRIES = 1 << 22,      /* the table stays in the last cache */
    DEVICE_GAP_ENTRIES = 1 << 26,    /* a band of 70,000 points has queries for every warp */
    DEVICE_GAP_BLOCKS = 1 << 13,     /* thirty waves, so that the last one matters little */
    CLOUD_SCRATCH_ENTRIES = 1 << 24, /* for all workers together, unless the cloud is large */
};

/* Embedding. Times are for 70,000 points of 50 coordinates on one CPU thread. */
enum {
    EMBED_DEVICE_POINTS = 50000, /* an estimate: 16 cores embed fewer before a GPU has started */
    DESCENT_SPARE = 10,    /* entries beyond those wanted; round clusters: 2.8 s, and 5.3 with 6 */
    DESCENT_TREES = 8,     /* 4 was 13% slower */
    DESCENT_LONGEST = 256, /* entries; a GPU lane holds eight */
    DESCENT_ENTRY_PAIRS = 600, /* a point costs as much as this many exact pairs for each entry */
    DESCENT_JOIN_PAIRS = 8,    /* and this many for each pair of entries */
    DESCENT_SAMPLE = 512,      /* points whose recall is measured, to within about 0.005 */
    START_PRODUCTS = 600,      /* a start need not converge: the layout mends it */
    LAYOUT_HUB_SIZE = 512,     /* edges that one point looks at in an epoch */
};

/* The sparse BLAS. */
enum {
    LOOSE_BANDS_MAX = 16, /* threads that a transposed product from a user's arrays can use */
    LOOSE_BAND_ENTRIES = 1 << 16, /* fewer do not repay a thread and a list of sums */
    LOOSE_ENTRIES_PER_SUM = 2, /* clearing and adding one of a band's sums costs about an entry */
    DIAGONALS_MIN_ENTRIES = 1 << 15, /* smaller products share a kernel that would not be vectors */
    DIAGONALS_PERCENT = 60,     /* of the entries, for a plan to be worth a copy of their values */
    DIAGONALS_SUMS_BYTES = 384, /* lap3d:64 by 20 columns: 9.0 ms, and 9.7 with twice the rows */
    BUNDLES_MIN_ENTRIES = 1 << 16, /* at 100,000, a plan saves a tenth */
    BUNDLES_LONGEST_MEAN = 2048,   /* rows of 1,650 gained up to 40%, and of 49,000 nothing */
    BUNDLES_SHARES = 16,    /* sorted together; on kron:19, 2 were 14% slower than 8 or 32 */
    BUNDLES_TASKS = 128,    /* wanted before a task takes a second share */
    HOST_SOLVE_CHAIN = 256, /* rows; the lines of a 2-D grid are cut so that they can overlap */
    HOST_SOLVE_TASK = 512,  /* entries solved in about the time that a level takes to hand on */
    HOST_SOLVE_LEVEL_TASKS = 64, /* more would queue at the two counters */
    DEVICE_DOT_SLICES = 1 << 12, /* their sums, 64 KB, are added on the host */
    DEVICE_LEVEL_PS = 1500000,   /* an estimate: a store and a load through the L2 cache */
};

/* Blobs. */
enum {
    BLOB_COMPRESS_MIN_BYTES = 256, /* a codec's frame and start-up outweigh what less could save */
    BLOB_BLOCK_BYTES = 1 << 20,    /* twice zstd's window at level 1; fixed, so that blobs repeat */
};

/* Formats. */
enum {
    EXACT_FORMAT_MAX_SLOTS = 1 << 14, /* up to here, entries are counted just to choose a format */
    EARNED_BITMAP_GROWTH = 2, /* times the bytes, for an object that small updates make a bitmap */
    EARNED_VECTOR_GROWTH = 256,     /* and for a vector, or a few, as a search fills them */
    EARNED_VECTOR_BYTES = 64 << 20, /* up to this size */
    SPARSE_ROWS_PER_ENTRY = 16,     /* with more rows than this, row starts cost more than a list */
    TRANSPOSE_WORK_PER_ENTRY = 4,   /* a transpose costs about four products with a vector */
};

/* Extract, assign and the element-wise operations. */
enum {
    ENTRIES_PER_SEARCH = 8,  /* a search for one entry costs about as much as a pass over these */
    COUNTED_ROW_MAX = 128,   /* up to here, comparing all pairs of a row beats a radix sort */
    SORT_WORK_PER_ENTRY = 8, /* a radix sort of 64-bit keys makes about this many passes */
    INDEX_TABLE_BITS_PER_SEARCH = 64, /* a word of the table costs about half a binary search */
};

#endif
