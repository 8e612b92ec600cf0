/* weft kernel: the source that the JIT generates for a semiring. */
#include "report.h"
#include "semiring.h"

#include <strings.h>

static struct {
    const char *semiring;
    const char *template;
    const char *architecture;
    const char *list;
} given;

static const struct flag kernel_flags[] = {
    {"--semiring", "NAME", "the same as the operand; by default plus.times.fp32", &given.semiring},
    {"--template", "NAME", "which kernel; by default the first of --list", &given.template},
    {"--arch", "TARGET", "compile it too, for a GPU such as sm_90, or for cpu",
     &given.architecture},
    {"--list", NULL, "list the templates", &given.list},
    {0},
};

static enum status list_templates(weft_backend backend)
{
    char *all = formatted("%s", "");
    const char *name;
    for (int k = 0; weft_kernel_name(&name, backend, k) == GrB_SUCCESS; k++) {
        append(&all, " ", name);
        report_line(k ? "" : "templates", "%s", name);
    }
    report_text("templates", all);
    free(all);
    return DONE;
}

static enum status find_template(const char **name, weft_backend backend)
{
    for (int k = 0; weft_kernel_name(name, backend, k) == GrB_SUCCESS; k++)
        if (!given.template || strcmp(given.template, *name) == 0)
            return DONE;
    return complain(BAD_USAGE, "there is no such template; see weft kernel --list");
}

static enum status report_source(const char *source)
{
    if (given.architecture) {
        size_t bytes;
        REQUIRE(checked(weft_kernel_compile(&bytes, source, given.architecture)));
        report_text("arch", given.architecture);
        report_count("bytes", bytes);
        report_line("compiled", "for %s, to %s bytes", given.architecture, grouped(bytes).chars);
    }
    return deliver_text("source", source);
}

static enum status run_kernel(const char *const *operands)
{
    enum status status;
    const char *target = given.architecture ? given.architecture : common.backend;
    weft_backend backend =
        target && strcasecmp(target, "cpu") == 0 ? WEFT_BACKEND_CPU : WEFT_BACKEND_CUDA;
    const char *semiring = operands[0] ? operands[0] : given.semiring;
    const char *template;
    weft_algebra named = {0};
    char *source = NULL;
    if (given.list)
        return list_templates(backend);
    if (given.architecture && backend == WEFT_BACKEND_CUDA && strncmp(target, "sm_", 3) != 0)
        return complain(BAD_USAGE, "--arch takes a GPU architecture such as sm_90, or cpu");
    if (operands[0] && given.semiring)
        return complain(BAD_USAGE, "give the semiring once");
    REQUIRE(find_template(&template, backend));
    semiring = semiring ? semiring : "plus.times.fp32";
    ATTEMPT(semiring_named(&named, semiring));
    ATTEMPT(checked(weft_kernel_source(&source, named.semiring, template, backend)));
    report_text("semiring", semiring);
    report_text("template", template);
    report_line("kernel", "%s over %s", template, semiring);
    ATTEMPT(report_source(source));
done:
    free(source);
    weft_algebra_free(&named);
    return status;
}

const struct command kernel_command = {
    .name = "kernel",
    .operands = "[SEMIRING]",
    .most_operands = 1,
    .purpose = "Print or compile the kernel for a semiring",
    .details =
        "Prints the source that the JIT generates for a semiring, which is named as for weft\n"
        "multiply. It is CUDA, or C with --backend cpu. Compiling it for a GPU needs NVRTC,\n"
        "but no GPU.",
    .flags = {kernel_flags},
    .has_product = true,
    .needs_no_backend = true,
    .run = run_kernel,
};
