/* weft completion: scripts for bash and zsh, from the commands' own tables. */
#include "semiring.h"

/* The words that can stand for an option's value or a command's operand, besides files. */
static void print_choices(FILE *to, const char *what)
{
    if (strcmp(what, "--backend") == 0)
        fputs("auto cpu cuda", to);
    if (strcmp(what, "SHELL") == 0)
        fputs("bash zsh", to);
    if (strcmp(what, "--semiring") == 0 || strstr(what, "SEMIRING"))
        for (const struct named_recipe *known = cookbook; known->name; known++)
            fprintf(to, "%s%s", known == cookbook ? "" : " ", known->name);
}

static void each_flag(FILE *to, const struct command *command,
                      void (*print)(FILE *to, const struct flag *flag))
{
    for (int k = 0; k <= MAX_FLAG_TABLES; k++)
        for (const struct flag *flag = flag_table(command, k); flag && flag->name; flag++)
            print(to, flag);
}

static void print_bash_name(FILE *to, const struct flag *flag)
{
    fprintf(to, " %s", flag->name);
}

static void print_bash_value(FILE *to, const struct flag *flag)
{
    if (!flag->takes)
        return;
    fprintf(to, "        %s) words='", flag->name);
    print_choices(to, flag->name);
    fputs("' ;;\n", to);
}

/* Where no word fits, bash completes the name of a file. */
static void print_bash(FILE *to)
{
    fputs("# Completion of weft for bash.\n_weft() {\n    local words flags\n"
          "    case $COMP_CWORD,${COMP_WORDS[1]} in\n    1,* | 2,help) flags='--help --version' "
          "words='help",
          to);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(to, " %s", (*command)->name);
    fputs("' ;;\n", to);
    for (const struct command *const *command = commands; *command; command++) {
        fprintf(to, "    *,%s)\n        flags='", (*command)->name);
        each_flag(to, *command, print_bash_name);
        fputs("'\n        case $3 in\n", to);
        each_flag(to, *command, print_bash_value);
        fputs("        *) words='", to);
        print_choices(to, (*command)->operands);
        fputs("' ;;\n        esac\n        ;;\n", to);
    }
    fputs("    esac\n    [[ $2 == -* ]] && words=$flags\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
          "complete -o default -F _weft weft\n",
          to);
}

/* For the inside of single quotes, where _arguments reads brackets and colons. */
static void print_zsh_text(FILE *to, const char *text)
{
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", to);
        else
            fprintf(to, "%s%c", strchr("[]:\\$`", *text) ? "\\" : "", *text);
}

static void print_zsh_value(FILE *to, const char *called, const char *what)
{
    fputc(':', to);
    print_zsh_text(to, called);
    fputs(":{_weft_value ", to);
    print_choices(to, what);
    fputc('}', to);
}

static void print_zsh_flag(FILE *to, const struct flag *flag)
{
    fprintf(to, " \\\n        '%s%s[", flag->name, flag->takes && flag->name[1] == '-' ? "=" : "");
    print_zsh_text(to, flag->help);
    fputc(']', to);
    if (flag->takes)
        print_zsh_value(to, flag->takes, flag->name);
    fputc('\'', to);
}

static void print_zsh(FILE *to)
{
    fputs("#compdef weft\n_weft_value() { compadd -- \"$@\" || _files }\nlocal -a known=(\n", to);
    for (const struct command *const *command = commands; *command; command++) {
        fprintf(to, "    '%s:", (*command)->name);
        print_zsh_text(to, (*command)->purpose);
        fputs("'\n", to);
    }
    fputs(")\nif (( CURRENT == 2 )) || [[ $words[2] == help ]]; then\n"
          "    _describe command known\n    return\nfi\n"
          "shift words\n(( CURRENT-- ))\ncase $words[1] in\n",
          to);
    for (const struct command *const *command = commands; *command; command++) {
        fprintf(to, "%s)\n    _arguments", (*command)->name);
        each_flag(to, *command, print_zsh_flag);
        if ((*command)->takes_command_line) {
            fputs(" '(-)*::command:_normal'", to);
        } else if ((*command)->most_operands) {
            fputs(" \\\n        '*", to);
            print_zsh_value(to, (*command)->operands, (*command)->operands);
            fputc('\'', to);
        }
        fputs("\n    ;;\n", to);
    }
    fputs("esac\n", to);
}

static enum status run_completion(const char *const *operands)
{
    bool is_bash = strcmp(operands[0], "bash") == 0;
    if (!is_bash && strcmp(operands[0], "zsh") != 0)
        return complain(BAD_USAGE, "there is completion for bash and zsh, not '%s'", operands[0]);
    return deliver_printed("script", is_bash ? print_bash : print_zsh);
}

const struct command completion_command = {
    .name = "completion",
    .operands = "SHELL",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Print the completion script for bash or zsh",
    .details = "Prints a script that completes commands and options. An installed Weft has them\n"
               "in place already. Otherwise:\n\n"
               "  source <(weft completion bash)\n"
               "  weft completion zsh -o \"$fpath[1]/_weft\"",
    .has_product = true,
    .needs_no_backend = true,
    .run = run_completion,
};
