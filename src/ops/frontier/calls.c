/* A frontier loop as ordinary calls. It works on copies of its vectors, which share their buffers
 * until they change, so that a failure changes nothing. */
#include "ops/frontier/frontier.h"

#include "base/thresholds.h"
#include "ops/parts.h"
#include "ops/table.h"

#include "cpu/dialect.h"

#include "common/multiply/frontier.h"

struct matrix compute_comparison(struct computation *computation)
{
    struct job *job = computation->job;
    const struct call *call = computation->call;
    struct matrix a = matrix_as_sparse(job, &call->a.object->stored);
    struct matrix b = call->b.object->stored;
    struct compare_arguments k = {*(const bool *)call->details};
    if (k.keeps_within) {
        struct matrix all = matrix_everywhere(a.height, a.width);
        b = matrix_with_value(&all, &b);
    }
    struct matrix list = slot_list_new(job, &a, matrix_shape(a.type, 0, 0), false);
    struct kernel kernel = {.a = &a, .b = &b, .c = &list, .add = call->add};
    LAUNCH(job, compare_offers, &kernel, a.slots, k);
    return slot_list_placed(job, &list, &a);
}

int64_t comparison_work(const struct call *call)
{
    return saturating_product(call->a.object->stored.slots, ENTRIES_PER_SEARCH);
}

enum { VALUES, STEPS, OFFERS, PILE, HORIZON, STRIDE, OBJECTS };

struct state {
    const struct frontier_loop *loop;
    int64_t size;
    int64_t step; /* those that are done */
    struct bucket bucket;
    struct object *objects[OBJECTS]; /* OFFERS is the frontier, with its values, between steps */
};

static GrB_Info run_step(const struct state *state, enum operation kind, struct call call)
{
    call.name = state->loop->name;
    return run_call(kind, &call);
}

/* output<the offers' pattern> = the offers, or the scalar. */
static GrB_Info store_offers(const struct state *state, int output, struct scalar scalar)
{
    struct object *offers = state->objects[OFFERS];
    struct index_lists all = {{state->size, .step = 1}, {1, .step = 1}};
    return run_step(state, OP_ASSIGN,
                    (struct call){.output = state->objects[output],
                                  .mask.object = offers,
                                  .mask_structural = true,
                                  .a.object = scalar.type ? NULL : offers,
                                  .lists = &all,
                                  .details = &(struct assignment){.scalar = scalar}});
}

/* The offers become their gains on the values, or those of `a` that are within a bound. */
static GrB_Info keep_offers(const struct state *state, struct object *a, struct object *bound)
{
    return run_step(state, OP_COMPARE,
                    (struct call){.output = state->objects[OFFERS],
                                  .a.object = a,
                                  .b.object = bound ? bound : state->objects[VALUES],
                                  .add = state->loop->add,
                                  .details = &(bool){bound != NULL}});
}

/* output = a, where the mask has entries or where it has none. */
static GrB_Info copy_part(const struct state *state, int output, int a, struct object *mask,
                          bool complemented)
{
    return run_step(state, OP_COPY,
                    (struct call){.output = state->objects[output],
                                  .mask.object = mask,
                                  .mask_structural = true,
                                  .mask_complemented = complemented,
                                  .replace = true,
                                  .a.object = state->objects[a]});
}

/* Turns one frontier into the next. */
static GrB_Info take_step(struct state *state)
{
    const struct frontier_loop *loop = state->loop;
    struct object *offers = state->objects[OFFERS];
    bool is_masked = !loop->accumulates;
    CHECK(run_step(state, OP_MULTIPLY_TRANSPOSED,
                   (struct call){.output = offers,
                                 .mask.object = is_masked ? state->objects[VALUES] : NULL,
                                 .mask_structural = true,
                                 .mask_complemented = is_masked,
                                 .replace = true,
                                 .a = {offers, true},
                                 .b = loop->a,
                                 .op = loop->multiply,
                                 .add = loop->add}));
    if (loop->accumulates) {
        int64_t count;
        CHECK(object_count(offers, &count));
        state->bucket.offers += count;
        state->bucket.steps++;
        CHECK(keep_offers(state, offers, NULL));
    }
    int64_t number = loop->first_step + ++state->step;
    if (loop->steps)
        CHECK(store_offers(state, STEPS, (struct scalar){loop->steps->stored.type, &number, NULL}));
    return store_offers(state, VALUES, (struct scalar){0});
}

/* With a horizon, each new frontier goes on the pile, and only what is within it goes on. */
static GrB_Info take_steps(struct state *state, struct object *horizon)
{
    struct object *offers = state->objects[OFFERS];
    for (int64_t count; state->step < state->loop->most_steps;) {
        CHECK(object_count(offers, &count));
        if (count == 0)
            break;
        CHECK(take_step(state));
        if (horizon) {
            CHECK(store_offers(state, PILE, (struct scalar){0}));
            CHECK(keep_offers(state, offers, horizon));
        }
    }
    return GrB_SUCCESS;
}

/* x = op(x, y), for scalars. */
static GrB_Info combine(const struct state *state, const struct op *op, int x, struct object *y)
{
    struct object *output = state->objects[x];
    return run_step(state, OP_INTERSECT,
                    (struct call){.output = output, .a.object = output, .b.object = y, .op = op});
}

static GrB_Info find_horizon(const struct state *state)
{
    const struct frontier_loop *loop = state->loop;
    struct object *const *objects = state->objects;
    CHECK(run_step(
        state, OP_SUM,
        (struct call){.output = objects[HORIZON], .a.object = objects[PILE], .add = loop->add}));
    CHECK(run_step(state, OP_COPY,
                   (struct call){.output = objects[STRIDE], .a.object = loop->stride}));
    for (int n = 0; n < state->bucket.doublings; n++)
        CHECK(combine(state, loop->multiply, STRIDE, objects[STRIDE]));
    CHECK(combine(state, loop->multiply, HORIZON, objects[STRIDE]));
    return loop->limit ? combine(state, loop->add->op, HORIZON, loop->limit) : GrB_SUCCESS;
}

/* What is within the horizon has made its offers, unless the steps ran out first. */
static GrB_Info take_off_pile(struct state *state, struct object *horizon)
{
    struct object *unfinished = NULL;
    GrB_Info info = GrB_SUCCESS;
    CHECK(object_duplicate(&unfinished, state->objects[OFFERS]));
    TRY(keep_offers(state, state->objects[PILE], horizon));
    TRY(copy_part(state, OFFERS, OFFERS, unfinished, true));
    TRY(copy_part(state, PILE, PILE, state->objects[OFFERS], true));
done:
    object_free(unfinished);
    return info;
}

/* The frontier waits in a pile, and goes a bucket at a time. What is left becomes the offers. */
static GrB_Info empty_buckets(struct state *state)
{
    const struct frontier_loop *loop = state->loop;
    struct object *horizon = loop->stride ? state->objects[HORIZON] : loop->limit;
    int64_t waiting;
    CHECK(copy_part(state, PILE, OFFERS, NULL, false));
    CHECK(object_count(state->objects[PILE], &waiting));
    while (waiting > 0 && state->step < loop->most_steps) {
        state->bucket = next_bucket(state->bucket, waiting);
        if (loop->stride)
            CHECK(find_horizon(state));
        CHECK(keep_offers(state, state->objects[PILE], horizon));
        CHECK(take_steps(state, horizon));
        if (state->bucket.steps == 0)
            break;
        CHECK(take_off_pile(state, horizon));
        CHECK(object_count(state->objects[PILE], &waiting));
    }
    return copy_part(state, OFFERS, PILE, NULL, false);
}

static GrB_Info make_objects(struct state *state)
{
    const struct frontier_loop *loop = state->loop;
    const struct type *type = loop->add->op->z;
    CHECK(object_duplicate(&state->objects[VALUES], loop->values));
    if (loop->steps)
        CHECK(object_duplicate(&state->objects[STEPS], loop->steps));
    for (int k = OFFERS; k < (loop->limit || loop->stride ? OBJECTS : PILE); k++)
        CHECK(object_new(&state->objects[k], type, k < HORIZON ? state->size : 1, 1));
    return GrB_SUCCESS;
}

static GrB_Info commit(const struct state *state)
{
    struct matrix results[3] = {0};
    for (int k = VALUES; k <= OFFERS; k++) {
        if (state->objects[k]) {
            CHECK(object_finish(state->objects[k]));
            results[k] = state->objects[k]->stored;
        }
    }
    struct job job;
    job_begin(&job, HOST);
    struct matrix flag = matrix_of_value(&job, &built_in_types[TYPE_BOOL], &(bool){true});
    results[OFFERS] = matrix_with_value(&results[OFFERS], &flag);
    commit_frontier_loop(&job, state->loop, results);
    return job_end(&job);
}

GrB_Info run_frontier_calls(const struct frontier_loop *loop)
{
    struct state state = {loop, .size = operand_height(loop->a)};
    GrB_Info info = GrB_SUCCESS;
    TRY(make_objects(&state));
    TRY(copy_part(&state, OFFERS, VALUES, loop->frontier, false));
    TRY(loop->limit || loop->stride ? empty_buckets(&state) : take_steps(&state, NULL));
    TRY(commit(&state));
done:
    for (int k = 0; k < OBJECTS; k++)
        if (state.objects[k])
            object_free(state.objects[k]);
    return info;
}
