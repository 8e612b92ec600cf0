/* Recipes such as "kron:20". */
#include "io/generators.h"

#include "io/text/numbers.h"
#include "ops/distributed/team.h"

static const struct {
    const char *prefix;
    int largest; /* keeps the number of vertices below 2^31 */
} generators[] = {[KRON] = {"kron:", 30},
                  [URAND] = {"urand:", 30},
                  [GRID2D] = {"grid2d:", 46340},
                  [LAP3D] = {"lap3d:", 1290}};

static unsigned find_generator(const char *text)
{
    unsigned k = 0;
    while (k < NO_GENERATOR &&
           strncmp(text, generators[k].prefix, strlen(generators[k].prefix)) != 0)
        k++;
    return k;
}

bool is_recipe(const char *text)
{
    return find_generator(text) != NO_GENERATOR;
}

GrB_Info generate(struct object **object, const char *text, uint64_t seed, bool is_shared)
{
    unsigned kind = find_generator(text);
    int64_t size;
    if (kind == NO_GENERATOR)
        return fail(GrB_INVALID_VALUE, "%s is not one of kron:S, urand:S, grid2d:N and lap3d:N",
                    text);
    if (!parse_count(span_of(strchr(text, ':') + 1), &size) || size < 1 ||
        size > generators[kind].largest)
        return fail(GrB_INVALID_VALUE, "%s: the size must be a whole number from 1 to %d", text,
                    generators[kind].largest);
    if (is_shared) {
        team_insist(kind);
        team_insist(size);
        team_insist((int64_t)seed);
    }
    struct recipe recipe = {kind, (int)size, seed, is_shared};
    return kind <= URAND ? generate_random_graph(object, recipe) : generate_stencil(object, recipe);
}
