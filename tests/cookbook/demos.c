/* The programs in demo/ that use the cookbook. */
#include "support/shell.h"

static void start(void)
{
    make_shell_folder();
    on_one_path();
}

TestSuite(recipe_demos, .init = start, .fini = remove_shell_folder);

Test(recipe_demos, viterbi_finds_the_run_of_sixes)
{
    check_shell(0, "loaded     ............^^^^^^^^^^^^^^^^............\n", "$BUILD/demo/viterbi");
}

Test(recipe_demos, many_searches_counts_the_distances_on_a_grid)
{
    check_shell(0,
                "distance 0: 9 pairs\ndistance 1: 24 pairs\ndistance 2: 28 pairs\n"
                "distance 3: 16 pairs\ndistance 4: 4 pairs\n",
                "$BUILD/demo/many_searches grid2d:3");
}
