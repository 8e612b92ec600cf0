/* A tiny device, a full disk, Ctrl-C, and paths that look like commands. */
#include "cli/run.h"
#include "runtime/probe.h"
#include "workload.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

FILE_SUITE(hardship);

static void only_on(enum test_path path)
{
    if (test_path() != path)
        cr_skip_test("one path is enough");
}

/* The matrix takes 600 KB. Each limit runs out at another point, and the last barely does. */
Test(hardship, results_are_right_with_far_too_little_device_memory)
{
    static const size_t limits[] = {1, 20000, 100000, 300000, 700000};
    if (!on_device())
        cr_skip_test("only with a GPU or the stand-in");
    OK(weft_set_threads(1));
    OK(weft_set_jit(WEFT_JIT_OFF));
    struct workload workload = workload_new(long_tests());
    for (size_t k = 0; k < COUNT_OF(limits); k++) {
        weft_device_report device;
        OK(weft_set_device_memory_limit(limits[k]));
        for (int step = 0; step < 3 * workload.steps; step++) {
            OK(weft_set_backend(step < workload.steps ? WEFT_BACKEND_CUDA : WEFT_BACKEND_AUTO));
            cr_expect(workload_step(&workload, step), "limit %zu", k);
        }
        OK(weft_device(&device));
        cr_expect_leq(device.peak_bytes, limits[k]);
    }
    workload_free(&workload);
}

static void check_old_file_is_alone(void)
{
    char *text = file_text("out.mtx");
    cr_expect_str_eq(text, "old");
    cr_expect_eq(files_in_scratch(), 1);
    free(text);
}

Test(hardship, ctrl_c_in_the_middle_of_a_file_leaves_the_old_one)
{
    static char bytes[1 << 20];
    only_on(PATH_GENERIC);
    put_text("out.mtx", "old");
    pid_t child = fork();
    if (child == 0) {
        weft_output *output;
        signal(SIGINT, SIG_DFL);
        if (!weft_output_open(&output, "out.mtx") &&
            !weft_output_write(output, bytes, sizeof bytes))
            raise(SIGINT);
        _exit(1);
    }
    int ending;
    cr_assert(waitpid(child, &ending, 0) == child && WIFSIGNALED(ending));
    cr_expect_eq(WTERMSIG(ending), SIGINT);
    check_old_file_is_alone();
}

/* No file may grow past this many bytes, here or in a program started from here. */
static void fill_disk(rlim_t room)
{
    struct rlimit limit;
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){room ? room : limit.rlim_max, limit.rlim_max});
}

Test(hardship, a_command_on_a_full_disk_says_so_and_leaves_the_old_file)
{
    only_on(PATH_GENERIC);
    check_contains(WEFT(1, "multiply", "kron:6", "kron:6", "-o", "/dev/full").error, "No space");
    fill_disk(4096);
    const char *error =
        WEFT(1, "multiply", "kron:6", "kron:6", "-o", put_text("out.mtx", "old")).error;
    fill_disk(0);
    check_contains(error, "cannot write");
    cr_assert(remove("printed") == 0 && remove("complained") == 0);
    check_old_file_is_alone();
}

Test(hardship, a_full_disk_only_keeps_kernels_from_being_compiled)
{
    only_on(PATH_CPU_JIT);
    OK(weft_set_cache_dir("."));
    fill_disk(4096);
    struct probe result = probe(triple_op("triple", TRIPLE_TEXT), SMALL);
    fill_disk(0);
    cr_expect(result.right && result.report.generic, "%s", result.message);
    cr_expect(strstr(result.report.fallback, "cannot write"), "%s", result.report.fallback);
    cr_expect_eq(files_in_scratch(), 0);
}

/* A shell would leave a file called "run", and a compiler would take the rest for options. */
Test(hardship, folders_and_compilers_may_have_any_name)
{
    static const char name[] = "-o x; touch run `touch run` $(touch run) '\"%s%n\n@y";
    char folder[PATH_MAX];
    only_on(PATH_CPU_JIT);
    cr_assert(mkdir(name, S_IRWXU) == 0 && realpath(name, folder));
    setenv("TMPDIR", folder, 1);
    OK(weft_set_cache_dir(name));
    struct probe result = probe(triple_op("triple", TRIPLE_TEXT), SMALL);
    cr_expect(result.right && result.report.compiled, "%s", result.report.fallback);

    OK(weft_set_compiler("cc; touch run"));
    result = probe(triple_op("other", TRIPLE_TEXT), SMALL);
    cr_expect(result.right && strstr(result.report.fallback, "there is no C compiler"));

    cr_expect_eq(files_in_scratch(), 1);
    cr_assert_eq(chdir(folder), 0);
    cr_expect_eq(files_in_scratch(), 1, "the kernel, and nothing that the compiler left");
}
