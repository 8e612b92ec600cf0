/* Putting a chain together. */
#include "launch/chain.h"

#include <string.h>

void chain_begin(struct chain *chain)
{
    chain->count = 0;
    chain->arrays.count = chain->scalars.count = chain->flags.count = 0;
    chain->is_too_long = false;
    chain->outputs = (struct chain_outputs){.summed = NO_VALUE};
}

static int add_value(struct chain *chain, struct chain_value value)
{
    if (chain->count == MOST_CHAIN_VALUES) {
        chain->is_too_long = true;
        return 0;
    }
    chain->values[chain->count] = value;
    return chain->count++;
}

static int8_t add_buffer(struct chain *chain, struct chain_buffers *buffers, int capacity,
                         struct buffer *buffer, size_t size)
{
    if (buffers->count == capacity) {
        chain->is_too_long = true;
        return 0;
    }
    buffers->list[buffers->count] = buffer;
    buffers->sizes[buffers->count] = size;
    return buffers->count++;
}

int chain_read(struct chain *chain, const struct matrix *a)
{
    struct chain_value value = {a->type,
                                .verb = CHAIN_READ,
                                .array = NO_VALUE,
                                .scalar = NO_VALUE,
                                .present = NO_VALUE,
                                .has_gaps = a->format == BITMAP};
    if (a->type && a->iso && a->type->size > CHAIN_SCALAR_BYTES)
        chain->is_too_long = true;
    if (a->type && a->iso)
        value.scalar = add_buffer(chain, &chain->scalars, CHAIN_SCALARS, a->values, a->type->size);
    else if (a->type)
        value.array = add_buffer(chain, &chain->arrays, CHAIN_ARRAYS, a->values, a->type->size);
    if (value.has_gaps)
        value.present = add_buffer(chain, &chain->flags, CHAIN_ARRAYS, a->present, 1);
    return add_value(chain, value);
}

static bool has_gaps(const struct chain *chain, int x)
{
    return x != NO_VALUE && chain->values[x].has_gaps;
}

static int add_step(struct chain *chain, enum chain_verb verb, const struct type *type, int x,
                    int y, bool gaps)
{
    return add_value(chain, (struct chain_value){type, .verb = (uint8_t)verb, .x = (int8_t)x,
                                                 .y = (int8_t)y, .has_gaps = gaps});
}

int chain_cast(struct chain *chain, int x, const struct type *type)
{
    if (x == NO_VALUE || chain->values[x].type == type)
        return x;
    return add_step(chain, CHAIN_CAST, type, x, NO_VALUE, has_gaps(chain, x));
}

int chain_apply(struct chain *chain, const struct op *op, int x, int y)
{
    x = chain_cast(chain, x, op->x);
    y = chain_cast(chain, y, op->y);
    int z = add_step(chain, CHAIN_APPLY, op->z, x, y, has_gaps(chain, x) || has_gaps(chain, y));
    chain->values[z].op = op;
    return z;
}

static int either(struct chain *chain, int x, int y)
{
    return add_step(chain, CHAIN_ELSE, chain->values[x].type, x, y,
                    has_gaps(chain, x) && has_gaps(chain, y));
}

int chain_union(struct chain *chain, const struct op *op, int x, int y, const struct type *type)
{
    int both = op ? chain_cast(chain, chain_apply(chain, op, x, y), type) : NO_VALUE;
    if (op && !has_gaps(chain, both))
        return both;
    int first = chain_cast(chain, x, type);
    int alone = either(chain, first, chain_cast(chain, y, type));
    return op ? either(chain, both, alone) : alone;
}

int chain_where(struct chain *chain, int x, struct chain_mask mask)
{
    int y =
        mask.structural ? mask.value : chain_cast(chain, mask.value, &built_in_types[TYPE_BOOL]);
    int z = add_step(chain, mask.complemented ? CHAIN_UNLESS : CHAIN_WHERE, chain->values[x].type,
                     x, y, true);
    chain->values[z].reads_y = !mask.structural;
    return z;
}

void chain_assume_present(struct chain *chain, int x)
{
    chain->values[x].has_gaps = false;
}

void chain_store(struct chain *chain, int x, bool with_gaps)
{
    struct chain_outputs *outputs = &chain->outputs;
    outputs->stored[outputs->store_count] = (int8_t)x;
    outputs->stores_gaps[outputs->store_count++] = with_gaps;
}

void chain_sum(struct chain *chain, int x, const struct monoid *add, bool with_gaps)
{
    chain->outputs.summed = (int8_t)chain_cast(chain, x, add->op->z);
    chain->outputs.sums_gaps = with_gaps;
}

void chain_fill_arguments(struct job *job, struct chain_arguments *k, const struct chain *chain)
{
    for (int n = 0; n < chain->arrays.count; n++)
        k->values[n] = job_read(job, chain->arrays.list[n]);
    for (int n = 0; n < chain->flags.count; n++)
        k->present[n] = job_read(job, chain->flags.list[n]);
    for (int n = 0; n < chain->scalars.count; n++) {
        const void *value = job_read_at_home(job, chain->scalars.list[n]);
        if (value)
            memcpy(k->scalars[n], value, chain->scalars.sizes[n]);
    }
}
