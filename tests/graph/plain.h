/* Small graphs as tables, and each algorithm in its plainest form. No GraphBLAS is involved. */
#ifndef TESTS_GRAPH_PLAIN_H
#define TESTS_GRAPH_PLAIN_H

#include "support/support.h"

enum { MOST_VERTICES = 96 };

struct plain {
    int n;
    bool symmetric;
    bool edge[MOST_VERTICES][MOST_VERTICES];
    double weight[MOST_VERTICES][MOST_VERTICES]; /* whole numbers, so that sums are exact */
};

/* One of several kinds, by the seed: thin or dense, with a hub or a long chain, with loops. */
void plain_random(struct plain *g, uint64_t seed);

/* Undirected, with no loops. */
void plain_simplify(struct plain *simple, const struct plain *g);

/* Each fills an array with a number for each vertex, or NAN where there should be no entry. */
void plain_levels(double *levels, const struct plain *g, int source);
bool plain_distances(double *distances, const struct plain *g, int source); /* false for a cycle */
void plain_pagerank(double *scores, const struct plain *g, double damping, bool weighted,
                    const double *wishes);
void plain_strong_components(double *labels, const struct plain *g);

/* These take the weights as lengths, which for betweenness must be positive. */
void plain_unit_weights(struct plain *g);
void plain_betweenness(double *sums, struct plain *by_edge, const struct plain *g,
                       const bool *sources);
void plain_closeness(double *closeness, double *harmonic, const struct plain *g);
void plain_forest(struct plain *forest, const struct plain *g);

/* to(j) = the sum of from(i) * weight(i, j), or else of from(i) * weight(j, i). */
void plain_flow(double *to, const struct plain *g, const double *from, bool backwards);

double plain_modularity(const struct plain *g, const double *labels, bool weighted,
                        double resolution);

/* The rest take a simple graph. */
int plain_degree(const struct plain *g, int i);
int plain_common(const struct plain *g, int i, int j);
void plain_cores(double *cores, const struct plain *g);
void plain_truss(struct plain *g, int k);
void plain_communities(double *labels, const struct plain *g);

#endif
