/* A semiring as the command line names it: ADD.MULTIPLY.TYPE, a recipe of the cookbook, or a header
 * of the user's own. */
#ifndef CLI_SEMIRING_H
#define CLI_SEMIRING_H

#include "command.h"

/* It ends with one that has no name. */
extern const struct named_recipe {
    const char *name;
    const weft_recipe *recipe;
} cookbook[];

/* For ADD.MULTIPLY.TYPE, the algebra has no recipe. Free it with weft_algebra_free. */
enum status semiring_named(weft_algebra *named, const char *name);

#endif
