/* A command's options and operands, and its help, from its tables. */
#include "command.h"

#include <strings.h>

struct common_options common;

const struct flag common_flags[] = {
    {"--json", NULL, "print one JSON object", &common.json},
    {"--backend", "NAME", "auto, cpu or cuda; by default $WEFT_BACKEND, or auto", &common.backend},
    {"-o", "FILE", "write the result to FILE; also --output", &common.output},
    {"--help", NULL, "show this; also -h", &common.help},
    {0},
};

const struct flag *flag_table(const struct command *command, int k)
{
    return k == MAX_FLAG_TABLES ? common_flags : command->flags[k];
}

/* Python's spelling, as in --n_neighbors, will do too. */
static bool is_spelling_of(const char *flag, const char *name, size_t length)
{
    size_t same = 0;
    while (same < length && flag[same] == (name[same] == '_' ? '-' : name[same]))
        same++;
    return same == length && !flag[same];
}

static const struct flag *find_flag(const struct command *command, const char *name, size_t length)
{
    if (length == strlen("--output") && strncmp(name, "--output", length) == 0)
        length = strlen(name = "-o");
    if (strcmp(name, "-h") == 0)
        length = strlen(name = "--help");
    for (int k = 0; k <= MAX_FLAG_TABLES; k++)
        for (const struct flag *flag = flag_table(command, k); flag && flag->name; flag++)
            if (is_spelling_of(flag->name, name, length))
                return flag;
    return NULL;
}

/* Takes "--name value" or "--name=value", and leaves *at on the last argument that it used. */
static enum status parse_flag(const struct command *command, char ***at)
{
    const char *argument = **at;
    size_t length = strcspn(argument, "=");
    const struct flag *flag = find_flag(command, argument, length);
    if (!flag)
        return complain(BAD_USAGE, "%s has no option '%.*s'; see weft %s --help", command->name,
                        (int)length, argument, command->name);
    if (!flag->takes && argument[length])
        return complain(BAD_USAGE, "%s takes no value", flag->name);
    *flag->value = !flag->takes ? argument : argument[length] ? argument + length + 1 : *++*at;
    return *flag->value ? DONE : complain(BAD_USAGE, "%s needs its %s", flag->name, flag->takes);
}

enum status parse_arguments(const struct command *command, char **arguments, const char **operands)
{
    int count = 0;
    bool flags_ended = false;
    for (char **at = arguments; *at && !common.help; at++) {
        if (!flags_ended && strcmp(*at, "--") == 0)
            flags_ended = true;
        else if (!flags_ended && (*at)[0] == '-' && (*at)[1])
            REQUIRE(parse_flag(command, &at));
        else if (count++ < command->most_operands)
            operands[count - 1] = *at;
        if (count > 0 && command->takes_command_line) {
            common.command_line = at;
            break;
        }
    }
    if (common.help || (count >= command->least_operands && count <= command->most_operands))
        return DONE;
    return complain(BAD_USAGE, "too %s operands; usage: weft %s %s [OPTION]...",
                    count < command->least_operands ? "few" : "many", command->name,
                    command->operands);
}

static int width_of_flags(const struct command *command)
{
    size_t widest = 18;
    for (int k = 0; k <= MAX_FLAG_TABLES; k++)
        for (const struct flag *flag = flag_table(command, k); flag && flag->name; flag++)
            if (flag->takes && strlen(flag->name) + strlen(flag->takes) > widest)
                widest = strlen(flag->name) + strlen(flag->takes);
    return (int)widest;
}

void print_command_help(const struct command *command)
{
    int width = width_of_flags(command);
    printf("Usage: %s %s %s [OPTION]...\n\n%s\n", process_name, command->name, command->operands,
           command->details);
    for (int k = 0; k <= MAX_FLAG_TABLES; k++) {
        const struct flag *flag = flag_table(command, k);
        if (flag)
            putchar('\n');
        for (; flag && flag->name; flag++)
            printf("  %s %-*s %s\n", flag->name, width - (int)strlen(flag->name),
                   flag->takes ? flag->takes : "", flag->help);
    }
}

enum status parse_number(uint64_t *number, const char *text, const char *flag, uint64_t least)
{
    if (!text)
        return DONE;
    errno = 0;
    *number = strtoull(text, NULL, 10);
    if (text[0] && !text[strspn(text, "0123456789")] && !errno && *number >= least)
        return DONE;
    return complain(BAD_USAGE, "%s takes a whole number from %" PRIu64 ", not '%s'", flag, least,
                    text);
}

enum status parse_real(double *real, const char *text, const char *flag, bool positive)
{
    if (!text)
        return DONE;
    char *end;
    *real = strtod(text, &end);
    if (end > text && !*end && isfinite(*real) && (positive ? *real > 0 : *real >= 0))
        return DONE;
    return complain(BAD_USAGE, "%s takes a number %s 0, not '%s'", flag,
                    positive ? "above" : "from", text);
}

enum status parse_choice(int *choice, const char *text, const char *flag, const char *const *words)
{
    char list[128] = "";
    for (int k = 0; text && words[k]; k++) {
        if (strcasecmp(text, words[k]) == 0) {
            *choice = k;
            return DONE;
        }
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s",
                 k == 0         ? ""
                 : words[k + 1] ? ", "
                                : " or ",
                 words[k]);
    }
    return text ? complain(BAD_USAGE, "%s takes %s, not '%s'", flag, list, text) : DONE;
}

bool has_suffix(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcasecmp(text + length - strlen(suffix), suffix) == 0;
}

bool is_named(const char *path, const char *ending)
{
    const char *const packings[] = {"", ".gz", ".zst"};
    bool named = false;
    for (size_t k = 0; path && k < sizeof packings / sizeof *packings; k++) {
        char *whole = formatted("%s%s", ending, packings[k]);
        named |= has_suffix(path, whole);
        free(whole);
    }
    return named;
}
