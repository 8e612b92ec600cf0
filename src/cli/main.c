/* The weft command: finds the command that was asked for, starts the library, and runs it. */
#include "command.h"
#include "report.h"

#include <strings.h>

const struct command *const commands[] = {
    &info_command,        &convert_command,
    &multiply_command,    &check_command,
    &bfs_command,         &paths_command,
    &forest_command,      &pagerank_command,
    &betweenness_command, &closeness_command,
    &harmonic_command,    &eigenvector_command,
    &katz_command,        &hits_command,
    &components_command,  &communities_command,
    &triangles_command,   &cores_command,
    &truss_command,       &jaccard_command,
    &sample_command,      &neighbors_command,
    &normals_command,     &pool_command,
    &cluster_command,     &umap_command,
    &embed_command,       &kernel_command,
    &run_program_command, &warm_command,
    &doctor_command,      &manual_command,
    &completion_command,  NULL,
};

const char about_inputs[] =
    "A graph or a matrix is an edge list, Matrix Market, DIMACS, METIS, .npy, .npz or .grb; or\n"
    "a generator: kron:SCALE, urand:SCALE, grid2d:SIDE or lap3d:SIDE. A cloud or a table is CSV,\n"
    "TSV, XYZ, PLY, PCD, NPY, LAS, OBJ, OFF, KITTI .bin or a matrix; or uniform:N[xD] or\n"
    "blobs:N[xD]. A file may be under gzip or zstd, and - is the standard input.";

static void print_help(FILE *to)
{
    fprintf(to,
            "Weft: sparse matrices and graphs over any semiring, on the GPU or the CPU.\n\n"
            "Usage: %s COMMAND [OPTION]...\n\n",
            process_name);
    for (const struct command *const *command = commands; *command; command++)
        if (process_offers(*command))
            fprintf(to, "  %-11s %-11s %s\n", (*command)->name, (*command)->operands,
                    (*command)->purpose);
    fprintf(to, "\n%s\n\nTry: %s triangles kron:16\n     %s COMMAND --help\n", about_inputs,
            process_name, process_name);
}

static const struct command *find_command(const char *name)
{
    const struct command *const *command = commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

/* Under WEFT_BACKEND=cuda the library does not start without a GPU, so that setting is hidden from
 * it where --backend overrides it, or where the command needs no back end. */
static enum status start_library(const struct command *command)
{
    const char *setting = getenv("WEFT_BACKEND");
    bool hidden = setting && strcasecmp(setting, "cuda") == 0 &&
                  (common.backend || command->needs_no_backend);
    if (hidden)
        unsetenv("WEFT_BACKEND");
    GrB_Info info = GrB_init(GrB_NONBLOCKING);
    if (hidden)
        setenv("WEFT_BACKEND", "cuda", 1);
    return checked(info);
}

static enum status choose_backend(const struct command *command)
{
    static const char *const names[] = {"auto", "cpu", "cuda", NULL};
    int backend = WEFT_BACKEND_AUTO;
    REQUIRE(parse_choice(&backend, common.backend, "--backend", names));
    if (!common.backend || command->needs_no_backend)
        return DONE;
    return checked(weft_set_backend((weft_backend)backend));
}

static enum status run_command(const struct command *command, const char *const *operands)
{
    enum status status;
    REQUIRE(start_library(command));
    report_begin();
    progress_begin();
    ATTEMPT(check_output(command));
    ATTEMPT(choose_backend(command));
    ATTEMPT(command->run(operands));
    progress_clear();
    if (process_speaks())
        ATTEMPT(report_show(command->has_product));
done:
    report_end();
    GrB_finalize();
    return status;
}

static enum status dispatch(char **arguments)
{
    const char *name = arguments[0];
    if (!name) {
        print_help(process_speaks() ? stderr : stdout);
        return BAD_USAGE;
    }
    if (strcmp(name, "--version") == 0) {
        puts("weft " WEFT_VERSION);
        return DONE;
    }
    bool help = strcmp(name, "help") == 0 || strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    if (help && !arguments[1]) {
        print_help(stdout);
        return DONE;
    }
    const struct command *command = find_command(arguments[help]);
    const char *operands[MAX_OPERANDS] = {0};
    if (!command)
        return complain(BAD_USAGE, "'%s' is not a command; see weft --help", arguments[help]);
    if (!process_offers(command))
        return complain(BAD_USAGE, "%s runs in one process only; use weft", command->name);
    if (!help)
        REQUIRE(parse_arguments(command, arguments + 1, operands));
    if (!help && !common.help)
        return run_command(command, operands);
    print_command_help(command);
    return DONE;
}

int main(int count, char **arguments)
{
    enum status status = process_begin();
    if (status == DONE)
        status = dispatch(arguments + (count > 0));
    if (fflush(stdout) != 0 || ferror(stdout))
        status = complain(BAD_INPUT, "cannot write the standard output: %s", strerror(errno));
    return (int)process_agree(status);
}
