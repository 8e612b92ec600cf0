/* What libweft.so shows to the programs that load it. */
#include <criterion/criterion.h>
#include <dlfcn.h>

Test(exports, internal_names_cannot_clash_with_a_programs)
{
    void *library = dlopen(WEFT_BUILD_DIR "/libweft.so", RTLD_NOW);
    cr_assert_not_null(library, "%s", dlerror());
    cr_expect_not_null(dlsym(library, "GrB_PLUS_FP64"));
    cr_expect_null(dlsym(library, "launch"));
    cr_expect_null(dlsym(library, "settings"));
    dlclose(library);
}
