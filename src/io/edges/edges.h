/* Edge lists: a line for each edge, with two ids and perhaps a weight among its fields. */
#ifndef IO_EDGES_EDGES_H
#define IO_EDGES_EDGES_H

#include "io/entry_list.h"
#include "io/formats.h"
#include "io/text/layout.h"

enum role { FROM, TO, WEIGHT, ROLE_COUNT };
enum { NO_COLUMN = -1 };

#define MAY_BE_AN_EDGE \
    "may be a comment or an edge; put the name in quotes, or a blank after the comment's mark"

#define LISTS_OF_NEIGHBOURS \
    "rewrite lists of neighbours as one edge a line, or for METIS give --format metis"

struct edge_layout {
    struct text_layout text;
    const weft_read_options *options;
    bool names;
    int columns[ROLE_COUNT];
    int least_fields; /* what a line must have, empty ones included */
    int most_fields;  /* beyond which they must be empty */

    /* What the file says of itself. */
    bool is_konect; /* so the ids come first, and then any weight */
    bool bipartite;
    bool undirected;
    bool unweighted;
    int direction_column;         /* Gephi's Type or Cytoscape's directed, edge by edge */
    const char *undirected_words; /* there, besides "undirected" */
    struct span weight_key; /* in NetworkX's dictionaries; `at` is NULL if no weights are there */
    char sides[2][48];      /* of a bipartite graph: what comes before each side's ids */
};

/* roles.c: what names and comments say. */

/* How surely two names are those of an edge's ends. */
enum pairing { UNPAIRED, ALIKE_NAMES, USUAL_NAMES, CLEAR_NAMES };

/* Finds the leftmost of the best pairs among a row's names. */
enum pairing find_ends(int ends[2], const struct row *names);

/* Whether one of the first two columns is named as an edge's attribute is. */
bool is_unlike_an_end(struct span name, struct span third_name);

/* Samples the text and finds its header, which may be a line with the usual names of the ends, or
 * with any of those given. Free the layout even if this fails. */
GrB_Info lay_out_edges(struct text_layout *text, const struct row *given);

int find_name(const struct row *names, struct span name);
GrB_Info read_comments(struct edge_layout *layout);

/* These need the columns of the ids. */
void find_sides_and_directions(struct edge_layout *layout);
GrB_Info choose_weight(struct edge_layout *layout);

/* The text of a value in a dictionary such as {'weight': 2}; `at` is NULL if it has no such key. */
struct span dictionary_value(struct span dictionary, struct span key);

/* layout.c */

/* The caller sets the options and its part of the text's layout, and frees that layout. */
GrB_Info find_edge_layout(struct edge_layout *layout);

/* 1 if the first column only numbers or names the rows, and else 0. */
static inline int first_own_column(const struct text_layout *text)
{
    return text->header.at && text->width > 2 && is_unnamed(column_name(text, 0));
}

/* adjacency.c */

enum likeness { UNLIKE, BY_VALUES, BY_NAMES };

enum likeness likeness_to_adjacency(const struct text_layout *text);

/* first_edge.c: some first lines are told from an edge only by all the others. */

struct first_edge {
    struct excerpt text;
    int64_t line;
    int64_t counts[3]; /* its numbers, if it has nothing else */
    int count;         /* of those */
    bool may_be_names;
    bool counts_columns;
};

/* It refuses a line that the sample shows may be pandas' names for the columns. */
GrB_Info note_first_edge(struct first_edge *first, const struct edge_layout *layout);

GrB_Info check_first_edge(const struct first_edge *first, const struct edge_layout *layout,
                          const struct entry_list *list, const weft_ids *ids);

#endif
