/* The command line. */
#include "session.h"

#include <errno.h>
#include <getopt.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: weft_bench [OPTION...] [ROW...]\n"
    "Times Weft beside its peers on the same inputs, and checks that the results agree.\n"
    "A ROW is a name, a folder such as gpu/spmv, or a shell pattern; without one, all rows run.\n"
    "\n"
    "  --list            show the chosen rows and their inputs, and run nothing\n"
    "  --matrix FILE     run on this matrix in place of the standard inputs; may be repeated\n"
    "  --without NAMES   leave out contenders, such as ss9,ss10,cusparse,mkl; or all \"peers\"\n"
    "  --strategy NAME   force one of Weft's methods, named as for WEFT_STRATEGY\n"
    "  --threads N       for every library (default: OpenMP's)\n"
    "  --repeats N       samples for each median (default: 3, and as many more as fit in 0.2 s)\n"
    "  --shrink N        make generated inputs about 2^N times smaller\n"
    "  --timeout S       stop a contender that spends longer on one row (default 600; 0 for "
    "never)\n"
    "  --ss9 FILE, --ss10 FILE, --mkl FILE\n"
    "                    a peer's shared library (default: in $PEERS/lib, or on the loader's "
    "path)\n"
    "  --json FILE       write every figure\n"
    "  --chart FILE      draw the ratios as SVG\n"
    "\n"
    "Exits with 1 if results differ or Weft fails, and with 2 for bad usage.\n";

static const struct option long_options[] = {
    {"help", no_argument, NULL, 'h'},
    {"list", no_argument, NULL, 'l'},
    {"matrix", required_argument, NULL, 'm'},
    {"without", required_argument, NULL, 'w'},
    {"strategy", required_argument, NULL, 's'},
    {"threads", required_argument, NULL, 't'},
    {"repeats", required_argument, NULL, 'r'},
    {"shrink", required_argument, NULL, 'k'},
    {"timeout", required_argument, NULL, 'o'},
    {"ss9", required_argument, NULL, SS9},
    {"ss10", required_argument, NULL, SS10},
    {"mkl", required_argument, NULL, MKL},
    {"json", required_argument, NULL, 'j'},
    {"chart", required_argument, NULL, 'c'},
    {NULL, 0, NULL, 0},
};

const char *const strategy_names[] = {
    [WEFT_STRATEGY_AUTO] = "auto",
    [WEFT_STRATEGY_DOT_MERGE] = "dot-merge",
    [WEFT_STRATEGY_DOT_SEARCH] = "dot-search",
    [WEFT_STRATEGY_DOT_HASH] = "dot-hash",
    [WEFT_STRATEGY_DOT_DENSE] = "dot-dense",
    [WEFT_STRATEGY_PULL_ROWS] = "pull-rows",
    [WEFT_STRATEGY_PULL_TILES] = "pull-tiles",
    [WEFT_STRATEGY_PUSH] = "push",
    [WEFT_STRATEGY_SPARSE_DENSE] = "sparse-dense",
    [WEFT_STRATEGY_ROW_HASH] = "row-hash",
    [WEFT_STRATEGY_ROW_BITMAP] = "row-bitmap",
    [WEFT_STRATEGY_SORT] = "sort",
};

static int index_of(const char *word, const char *const *words, int count)
{
    for (int k = 0; k < count; k++)
        if (words[k] && strcmp(word, words[k]) == 0)
            return k;
    return -1;
}

static bool parse_number(int *number, const char *option, const char *text, int least, int most)
{
    char *end;
    errno = 0;
    long value = strtol(text, &end, 10);
    if (end == text || *end || errno || value < least || value > most)
        return fail("%s is \"%s\"; it must be a whole number from %d to %d", option, text, least,
                    most);
    *number = (int)value;
    return true;
}

static bool leave_out(struct options *options, char *names)
{
    for (char *name; (name = strsep(&names, ","));) {
        int who = index_of(name, contender_names, CONTENDERS);
        if (who > WEFT)
            options->left_out[who] = true;
        else if (strcmp(name, "peers") == 0)
            for (who = FIRST_PEER; who < CONTENDERS; who++)
                options->left_out[who] = true;
        else
            return fail("--without names \"%s\"; try ss9, ss10, cusparse, mkl or peers", name);
    }
    return true;
}

static bool parse_strategy(struct options *options, const char *name)
{
    int strategy = index_of(name, strategy_names, LENGTH(strategy_names));
    if (strategy < 0)
        return fail("--strategy is \"%s\"; try one such as dot-merge or pull-rows", name);
    options->strategy = (weft_strategy)strategy;
    return true;
}

static bool apply(struct options *options, struct rows *rows, int option, char *value)
{
    switch (option) {
    case 'h':
        fputs(usage, stdout);
        exit(EXIT_SUCCESS);
    case 'l':
        options->list = true;
        return true;
    case 'm':
        add_file_rows(rows, value);
        return true;
    case 'w':
        return leave_out(options, value);
    case 's':
        return parse_strategy(options, value);
    case 't':
        return parse_number(&options->threads, "--threads", value, 1, 4096);
    case 'r':
        return parse_number(&options->repeats, "--repeats", value, 1, MOST_SAMPLES);
    case 'k':
        return parse_number(&options->shrink, "--shrink", value, 0, 30);
    case 'o':
        return parse_number(&options->timeout, "--timeout", value, 0, 1000000);
    case 'j':
        options->json_path = value;
        return true;
    case 'c':
        options->chart_path = value;
        return true;
    case SS9:
    case SS10:
    case MKL:
        options->library_paths[option] = value;
        return true;
    default:
        return fail("--help lists the options");
    }
}

bool parse_options(struct options *options, struct rows *rows, int argc, char **argv)
{
    *options = (struct options){.threads = omp_get_max_threads(), .timeout = 600};
    for (int option; (option = getopt_long(argc, argv, "h", long_options, NULL)) != -1;)
        if (!apply(options, rows, option, optarg))
            return false;
    if (!rows->count)
        add_standard_rows(rows);
    for (int k = 0; k < rows->count; k++)
        rows->items[k] = row_shrunk(rows->items[k], options->shrink);
    return select_rows(rows, argv + optind, argc - optind);
}
