/* The tuning thresholds that several files share; any other stands beside its only user. None
 * changes which entries a result has. Times are from an H200; a threshold with no time beside it is
 * reasoned, not measured. */
#ifndef BASE_THRESHOLDS_H
#define BASE_THRESHOLDS_H

/* Host memory and threads. */
enum {
    HOST_SLICE = 8192, /* fixed, so that sums have the same bits on any thread count */
    STAGED_COPY_MIN_BYTES = 4 << 20, /* two of the shortest chunks */
    STAGING_CHUNK_BYTES = 4 << 20,   /* with 2 MB, a product on 33 MB was a third slower */
};

/* Common templates on the GPU. */
enum {
    DEVICE_SLICES_WANTED = 1 << 14, /* two warps for each that an H100 can hold */
    DEVICE_SLICE_MAX = 512,         /* select on kron:22 was 4% slower at 256 and at 1024 */
};

/* When to compile, in units of work: about one entry read or one product formed. */
enum {
    JIT_LAYOUT_WORK = 1 << 15, /* from here formats are constants; smaller calls share a kernel */
};

/* The cost model behind WEFT_BACKEND=auto, in picoseconds. */
enum {
    COPY_PS_PER_BYTE = 40,
};

/* Choosing how to multiply. */
enum {
    EARLY_EXIT_GAIN = 4,           /* how much of a pull a sum that stops early saves */
    FEW_ROWS = 32,                 /* so few rows of A cannot fill a machine a row at a time */
    SCATTER_AREA_PER_PRODUCT = 64, /* clearing a dense result is this much cheaper than sorting */
    DEVICE_BLOCK_PUSH_ITEMS = 8, /* results for each of a block's threads: what its memory holds */
};

/* Masked dot products. Times are for the triangles of kron:22 by degree, or else shuffled. */
enum {
    DEVICE_DOT_HASH_LANES = 16, /* shuffled: 71 ms, against 81 with 8 */
    DEVICE_DOT_HASH_BATCH = 4,  /* loads in flight for a lane; 8 was 5% slower */
};

/* Products with a dense operand. Times are for kron:22 in fp32 unless they say otherwise. */
enum {
    PULL_TILE_RUN = 8,      /* entries for a lane; 4 was 30% slower on lap3d:160 */
    PULL_TILE_SHARE = 2048, /* 1024 and 4096 were within 5%, and 256 was 11% slower */
    HOST_DENSE_SHARE = HOST_SLICE / 4,
    HOST_DENSE_RUN_BYTES = 256, /* of sums that a CPU keeps in vector registers */
};

/* Point clouds. The figures for the GPU are estimates, unless they are times. */
enum {
    QUERY_WORK = 64,              /* a walk down the tree takes a CPU about 200 ns */
    STREAMED_TERMS_PER_WORK = 16, /* that a CPU sums in 3 ns, reading each from memory */
    DEVICE_SAMPLE_THREADS = 256,  /* 32 clouds of 16,384: 2.0 ms, against 2.2 with 512 (H100) */
    HOST_QUERY_SLICE = 256,
    DEVICE_QUERY_SLICE = 4, /* a block's 32 queries then share a few leaves */
};

/* Formats. */
enum {
    EXACT_FORMAT_MAX_SLOTS = 1 << 14, /* up to here, entries are counted just to choose a format */
    SPARSE_ROWS_PER_ENTRY = 16,   /* with more rows than this, row starts cost more than a list */
    TRANSPOSE_WORK_PER_ENTRY = 4, /* a transpose costs about four products with a vector */
    ENTRIES_PER_SEARCH = 8, /* a search for one entry costs about as much as a pass over these */
};

#endif
