/* What a command found, gathered in two forms: lines for people, and one JSON object. Nothing is
 * shown unless the command succeeds. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "command.h"

void report_begin(void);
void report_end(void);

/* Prints the form that was asked for. -o gets a copy, unless it has the command's product. */
enum status report_show(bool has_product);

/* A line of the summary, with a label in its margin. */
void report_line(const char *label, const char *format, ...) PRINTS(2);

/* The summary will go to the standard error, because the product has the standard output. */
void report_aside(void);

/* -o gets the JSON, though the command could have made a product. */
void report_is_product(void);

void report_count(const char *key, uint64_t count);
void report_real(const char *key, double real); /* null if it is not finite */
void report_truth(const char *key, bool truth);
void report_text(const char *key, const char *text); /* null if it is NULL */

/* Lists. */
void report_counts(const char *key, const uint64_t *counts, size_t count);
void report_reals(const char *key, const double *reals, size_t count);
void report_texts(const char *key, const char *const *texts, size_t count);

/* A list of objects. What is reported while an item is open goes into it. */
void report_open_list(const char *key);
void report_open_item(void);
void report_close_item(void);
void report_close_list(void);

/* The length of the UTF-8 sequence that starts here, or 0 if it is not one. */
size_t character_length(const unsigned char *at);

/* A name from a file as a terminal may show it: short, and with no control characters. */
struct shown_name {
    char chars[64];
};

struct shown_name shown(const char *name);

/* A matrix in both forms. `values` says what they are. */
void report_matrix(const char *label, const struct extent *extent, const char *values, double sum);

/* files.c. These say nothing of an input that is no edge list in text. */

/* Which columns gave the ids and the weights. */
void report_edge_columns(const weft_input *input, const char *label, bool wants_weights);

/* A list that has each edge one way only was most likely meant as undirected. */
enum status report_lack_of_reverses(const weft_input *input);

/* A count such as 1,612,010, or a time such as 21.4 ms. Use .chars among a call's arguments. */
struct figure {
    char chars[40];
};

struct figure grouped(uint64_t count);
struct figure quantity(uint64_t count, const char *one, const char *several); /* 1 edge, 2 edges */
struct figure duration(double seconds);

/* timing.c */

extern const struct flag timing_flags[];

double seconds_now(void);

struct timing {
    uint64_t runs;
    double started;
    double reading; /* the time before the first run */
    double first;
    double fastest;
};

/* Checks the options, and starts the clock on reading the input. */
enum status timing_begin(struct timing *timing);

/* Runs a step as often as --repeat says, and waits for the GPU each time. */
enum status time_step(struct timing *timing, GrB_Info (*step)(void *context), void *context);

/* Says what ran where, and how fast. */
enum status report_run(const struct timing *timing, const weft_call_report *call);

#endif
