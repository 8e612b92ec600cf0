/* Recipes such as "kron:20". */
#include "weft/io.h"

#include "api/entry.h"
#include "io/generators.h"
#include "io/shares/shares.h"

#include <stdlib.h>
#include <string.h>

struct generator {
    const char *prefix;
    int largest; /* keeps the number of vertices below 2^31 */
    GrB_Info (*make)(struct object **object, int size, uint64_t seed, bool is_shared);
};

static const struct generator generators[] = {
    {"kron:", 30, generate_kron},
    {"urand:", 30, generate_urand},
    {"grid2d:", 46340, generate_grid2d},
    {"lap3d:", 1290, generate_lap3d},
};

static const struct generator *find_generator(const char *recipe)
{
    for (size_t k = 0; k < LENGTH(generators); k++)
        if (strncmp(recipe, generators[k].prefix, strlen(generators[k].prefix)) == 0)
            return &generators[k];
    return NULL;
}

bool is_recipe(const char *text)
{
    return find_generator(text) != NULL;
}

GrB_Info generate(struct object **object, const char *recipe, uint64_t seed, bool is_shared)
{
    CHECK(check_pointer(object, "A"));
    CHECK(check_pointer(recipe, "the recipe"));
    const struct generator *generator = find_generator(recipe);
    if (!generator)
        return fail(GrB_INVALID_VALUE, "%s is not one of kron:S, urand:S, grid2d:N and lap3d:N",
                    recipe);
    const char *digits = recipe + strlen(generator->prefix);
    long size = strtol(digits, NULL, 10);
    if (digits[strspn(digits, "0123456789")] || size < 1 || size > generator->largest)
        return fail(GrB_INVALID_VALUE, "%s: the size must be a whole number from 1 to %d", recipe,
                    generator->largest);
    if (is_shared) {
        team_insist(generator - generators);
        team_insist((int64_t)size);
        team_insist((int64_t)seed);
    }
    return generator->make(object, (int)size, seed, is_shared);
}

static GrB_Info generate_as_team(struct object **object, const char *recipe, uint64_t seed)
{
    struct object *made = NULL;
    team_begin("generate");
    CHECK(end_sharing(&made, generate(object ? &made : NULL, recipe, seed, true)));
    if (object)
        *object = made;
    return GrB_SUCCESS;
}

GrB_Info weft_generate(GrB_Matrix *A, const char *recipe, uint64_t seed)
{
    struct object **object = (struct object **)A;
    return ENTER(NULL, team.size ? generate_as_team(object, recipe, seed)
                                 : generate(object, recipe, seed, false));
}
