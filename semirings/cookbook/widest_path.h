/* The widest path, each being as wide as its narrowest edge. A matrix holds capacities.
 * Every part is built in, so there is nothing to define. */
#ifndef WEFT_COOKBOOK_WIDEST_PATH_H
#define WEFT_COOKBOOK_WIDEST_PATH_H

#include <weft/recipe.h>

static const double width_none = -INFINITY;
static const double width_unbounded = INFINITY;

WEFT_RECIPE(widest_path_recipe) = {
    .type = WEFT_BUILT_IN("fp64"),
    .add = WEFT_BUILT_IN("max.fp64"),
    .multiply = WEFT_BUILT_IN("min.fp64"),
    .zero = &width_none,
    .one = &width_unbounded,
    .terminal = &width_unbounded,
};

#endif
