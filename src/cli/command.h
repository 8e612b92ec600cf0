/* What a command is, and what all commands share. To add one, write a file that defines a
 * `struct command`, declare it here, and list it in main.c. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <weft.h>

/* The exit codes. Whoever returns one but DONE has said why on the standard error. */
enum status { DONE, BAD_INPUT, BAD_USAGE };

/* A table of options ends with one that has no name. */
struct flag {
    const char *name;
    const char *takes; /* what its value is called, or NULL if it has none */
    const char *help;
    const char **value; /* stays NULL unless the option is given */
};

enum { MAX_OPERANDS = 2, MAX_FLAG_TABLES = 8 };

struct command {
    const char *name;
    const char *operands; /* as the help shows them */
    int least_operands;
    int most_operands;
    const char *purpose; /* one line */
    const char *details;
    const struct flag *flags[MAX_FLAG_TABLES];
    bool has_product;        /* -o names what it makes, and not a copy of its report */
    const char *writes;      /* the endings that suit it, if it is not plain text */
    bool takes_command_line; /* its first operand starts another program's arguments */
    bool needs_no_backend;   /* it runs even if the back end that is asked for is not here */
    enum status (*run)(const char *const *operands);
};

extern const struct command *const commands[]; /* it ends with NULL */
extern const char about_inputs[];

extern const struct command betweenness_command;
extern const struct command bfs_command;
extern const struct command check_command;
extern const struct command closeness_command;
extern const struct command cluster_command;
extern const struct command communities_command;
extern const struct command completion_command;
extern const struct command components_command;
extern const struct command convert_command;
extern const struct command cores_command;
extern const struct command doctor_command;
extern const struct command eigenvector_command;
extern const struct command embed_command;
extern const struct command forest_command;
extern const struct command harmonic_command;
extern const struct command hits_command;
extern const struct command info_command;
extern const struct command jaccard_command;
extern const struct command katz_command;
extern const struct command kernel_command;
extern const struct command manual_command;
extern const struct command multiply_command;
extern const struct command neighbors_command;
extern const struct command normals_command;
extern const struct command pagerank_command;
extern const struct command paths_command;
extern const struct command pool_command;
extern const struct command run_program_command;
extern const struct command warm_command;
extern const struct command sample_command;
extern const struct command triangles_command;
extern const struct command truss_command;
extern const struct command umap_command;

/* The options that every command takes. */
extern struct common_options {
    const char *json;
    const char *backend;
    const char *output;
    const char *help;
    char **command_line; /* from the first operand on, if the command takes one */
} common;

/* process.c: all that differs when a command runs on several ranks. */

extern const char process_name[];

enum status process_begin(void);
bool process_offers(const struct command *command);

/* Whether this process is the one that prints and writes. */
bool process_speaks(void);
void process_print_error(const char *text);

/* A failure of any process's becomes a failure of all. */
enum status process_agree(enum status status);
void process_report(void);

/* arguments.c */

extern const struct flag common_flags[];

/* Table k of a command's options, or NULL. The last, MAX_FLAG_TABLES, is common_flags. */
const struct flag *flag_table(const struct command *command, int k);

enum status parse_arguments(const struct command *command, char **arguments, const char **operands);
void print_command_help(const struct command *command);

/* Leaves the number as it is if the text is NULL. */
enum status parse_number(uint64_t *number, const char *text, const char *flag, uint64_t least);

/* The same for a finite number that is not negative, or else is positive. */
enum status parse_real(double *real, const char *text, const char *flag, bool positive);

/* The same for one of a list of words that ends with NULL. */
enum status parse_choice(int *choice, const char *text, const char *flag, const char *const *words);

bool has_suffix(const char *text, const char *suffix);

/* Whether a path, which may be NULL, ends so before any ".gz" or ".zst". */
bool is_named(const char *path, const char *ending);

/* messages.c */

#define PRINTS(at) __attribute__((format(printf, at, (at) + 1)))

void print_error(const char *format, ...) PRINTS(1);
void print_library_error(GrB_Info info);

/* Why the latest call of the library failed. */
const char *library_cause(void);

#define complain(status, ...) (print_error(__VA_ARGS__), (status))

static inline enum status checked(GrB_Info info)
{
    if (info == GrB_SUCCESS)
        return DONE;
    print_library_error(info);
    return BAD_INPUT;
}

/* Returns a failed status. Only functions that hold nothing use it. */
#define REQUIRE(call)                 \
    do {                              \
        enum status outcome = (call); \
        if (outcome != DONE)          \
            return outcome;           \
    } while (0)

/* The same, for a function that has a `status` variable and a cleanup label `done`. */
#define ATTEMPT(call)                  \
    do {                               \
        if ((status = (call)) != DONE) \
            goto done;                 \
    } while (0)

/* A string like printf's, to be freed. The command ends if there is no memory for it. */
char *formatted(const char *format, ...) PRINTS(1);

/* Lengthens such a string, with the separator between unless it was empty. */
void append(char **text, const char *separator, const char *more);

/* An array of zeros, to be freed. The command ends if there is no memory for it. */
void *allocated(size_t count, size_t size);

/* progress.c: what the library reports is shown, and the line is cleared before anything else is
 * printed. A command may show work of its own too; `total` is 0 if it is not known. */

void progress_begin(void);
void progress_show(void *context, const char *task, uint64_t done, uint64_t total);
void progress_clear(void);

/* formats.c */

extern const char *format_word; /* of --format */

struct format_choice {
    weft_format matrix;
    weft_table_format table;
    bool is_graph;
};

enum status parse_format(struct format_choice *format);

/* Refuses a name for -o that promises a format which the command does not write. */
enum status check_output(const struct command *command);

/* files.c */

extern const struct flag input_flags[];
extern const struct flag layout_flags[]; /* those of them that a cloud or a table has too */

enum status parse_input_flags(weft_read_options *options);
enum status read_input(weft_input *input, const char *source, bool with_weights);

struct extent {
    GrB_Index rows;
    GrB_Index cols;
    GrB_Index entries;
    GrB_Type type;
    const char *type_name;
};

static inline bool is_complex(GrB_Type type)
{
    return type == GxB_FC32 || type == GxB_FC64;
}

/* A name such as "fp64". */
enum status name_type(const char **name, GrB_Type type);
enum status measure(struct extent *extent, GrB_Matrix A);

/* The same, but it refuses a matrix that is not square. */
enum status measure_graph(struct extent *extent, GrB_Matrix A, const char *source);

/* The real part of the sum of the values. */
enum status sum_values(double *sum, GrB_Matrix A);

enum status write_bytes(const char *path, const void *bytes, size_t count);
enum status write_text(const char *path, const char *text);

/* Gives a command's product to -o, or else to the JSON under a key, or else prints it. */
enum status deliver_text(const char *key, const char *text);

/* The same, for what a function prints. */
enum status deliver_printed(const char *key, void (*print)(FILE *to));

#endif
