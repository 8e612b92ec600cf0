#include "graph/plain.h"

#include <math.h>
#include <string.h>

static void join(struct plain *g, struct random *random, int i, int j)
{
    g->edge[i][j] = true;
    g->weight[i][j] = (double)random_between(random, 0, 9);
    if (g->symmetric) {
        g->edge[j][i] = true;
        g->weight[j][i] = g->weight[i][j];
    }
}

void plain_random(struct plain *g, uint64_t seed)
{
    struct random random = {seed};
    memset(g, 0, sizeof *g);
    g->n = (int)random_between(&random, seed % 7 == 6 ? 0 : 20, seed % 7 == 6 ? 4 : MOST_VERTICES);
    g->symmetric = seed % 2;
    const double degrees[] = {2.5, 0.4, 7, 1.2, 0.97 * g->n};
    double chance = degrees[seed % COUNT_OF(degrees)] / (g->n * (1 + g->symmetric));
    int hub = (int)random_between(&random, 0, g->n);
    for (int i = 0; i < g->n; i++) {
        for (int j = 0; j < g->n; j++) {
            bool at_hub = seed % 3 == 0 && i == hub && j % 4;
            bool in_chain = seed % 3 == 1 && j == (i + 7) % g->n && i % 41;
            if (random_chance(&random, chance * (chance > 0.4 ? 2 : 1)) || at_hub || in_chain)
                join(g, &random, i, j);
        }
    }
}

void plain_simplify(struct plain *simple, const struct plain *g)
{
    *simple = *g;
    simple->symmetric = true;
    for (int i = 0; i < g->n; i++)
        for (int j = 0; j < g->n; j++)
            simple->edge[i][j] = i != j && (g->edge[i][j] || g->edge[j][i]);
}

/* Also counts the shortest paths to each vertex. */
static void search(double *levels, double *paths, const struct plain *g, int source)
{
    int queue[MOST_VERTICES] = {source};
    for (int i = 0; i < g->n; i++) {
        levels[i] = i == source ? 0 : NAN;
        paths[i] = i == source;
    }
    for (int head = 0, tail = 1; head < tail; head++) {
        int i = queue[head];
        for (int j = 0; j < g->n; j++) {
            if (g->edge[i][j] && isnan(levels[j]))
                levels[queue[tail++] = j] = levels[i] + 1;
            if (g->edge[i][j] && levels[j] == levels[i] + 1)
                paths[j] += paths[i];
        }
    }
}

void plain_levels(double *levels, const struct plain *g, int source)
{
    double paths[MOST_VERTICES];
    search(levels, paths, g, source);
}

bool plain_distances(double *distances, const struct plain *g, int source)
{
    bool changed = true;
    for (int i = 0; i < g->n; i++)
        distances[i] = i == source ? 0 : NAN;
    for (int round = 0; changed && round <= g->n; round++) {
        changed = false;
        for (int i = 0; i < g->n; i++) {
            for (int j = 0; j < g->n; j++) {
                double offer = distances[i] + g->weight[i][j];
                if (g->edge[i][j] && !isnan(offer) && !(distances[j] <= offer)) {
                    distances[j] = offer;
                    changed = true;
                }
            }
        }
    }
    return !changed;
}

void plain_pagerank(double *scores, const struct plain *g, double damping, bool weighted,
                    const double *wishes)
{
    double out[MOST_VERTICES] = {0};
    double wished = 0;
    for (int i = 0; i < g->n; i++) {
        scores[i] = 1.0 / g->n;
        wished += wishes[i];
        for (int j = 0; j < g->n; j++)
            out[i] += g->edge[i][j] * (weighted ? g->weight[i][j] : 1);
    }
    for (int round = 0; round < 200; round++) {
        double next[MOST_VERTICES] = {0};
        for (int i = 0; i < g->n; i++) {
            for (int j = 0; j < g->n; j++) {
                double jump = wishes[j] / wished;
                double step = g->edge[i][j] * (weighted ? g->weight[i][j] : 1);
                next[j] += scores[i] *
                           (damping * (out[i] > 0 ? step / out[i] : jump) + (1 - damping) * jump);
            }
        }
        memcpy(scores, next, (size_t)g->n * sizeof *next);
    }
}

static double all_levels[MOST_VERTICES][MOST_VERTICES];
static double all_paths[MOST_VERTICES][MOST_VERTICES];

static void search_from_all(const struct plain *g)
{
    for (int i = 0; i < g->n; i++)
        search(all_levels[i], all_paths[i], g, i);
}

void plain_strong_components(double *labels, const struct plain *g)
{
    search_from_all(g);
    for (int i = 0; i < g->n; i++)
        for (int j = i; j >= 0; j--)
            if (!isnan(all_levels[i][j] + all_levels[j][i]))
                labels[i] = j;
}

void plain_unit_weights(struct plain *g)
{
    for (int i = 0; i < g->n; i++)
        for (int j = 0; j < g->n; j++)
            g->weight[i][j] = 1;
}

/* Floyd and Warshall's method, which with positive weights counts the paths too. */
static void measure_all_pairs(const struct plain *g)
{
    for (int i = 0; i < g->n; i++) {
        for (int j = 0; j < g->n; j++) {
            all_levels[i][j] = i == j ? 0 : g->edge[i][j] ? g->weight[i][j] : NAN;
            all_paths[i][j] = i == j || g->edge[i][j];
        }
    }
    for (int k = 0; k < g->n; k++) {
        for (int i = 0; i < g->n; i++) {
            for (int j = 0; j < g->n; j++) {
                double through = all_levels[i][k] + all_levels[k][j];
                if (i == k || j == k || isnan(through) || through > all_levels[i][j])
                    continue;
                all_paths[i][j] *= through == all_levels[i][j];
                all_paths[i][j] += all_paths[i][k] * all_paths[k][j];
                all_levels[i][j] = through;
            }
        }
    }
}

/* The shares of paths that go to u, then so far, and then on from v. Neither end may be `shunned`.
 */
static double share_of_paths(const struct plain *g, const bool *sources, int u, double length,
                             int v, int shunned)
{
    double sum = 0;
    for (int s = 0; s < g->n; s++)
        for (int t = 0; sources[s] && s != shunned && t < g->n; t++)
            if (t != shunned && all_levels[s][u] + length + all_levels[v][t] == all_levels[s][t])
                sum += all_paths[s][u] * all_paths[v][t] / all_paths[s][t];
    return sum;
}

void plain_betweenness(double *sums, struct plain *by_edge, const struct plain *g,
                       const bool *sources)
{
    measure_all_pairs(g);
    *by_edge = *g;
    for (int u = 0; u < g->n; u++) {
        sums[u] = share_of_paths(g, sources, u, 0, u, u);
        for (int v = 0; v < g->n; v++)
            if (g->edge[u][v])
                by_edge->weight[u][v] = share_of_paths(g, sources, u, g->weight[u][v], v, -1);
    }
}

void plain_closeness(double *closeness, double *harmonic, const struct plain *g)
{
    measure_all_pairs(g);
    for (int v = 0; v < g->n; v++) {
        double others = -1;
        double total = harmonic[v] = 0;
        for (int u = 0; u < g->n; u++) {
            others += !isnan(all_levels[u][v]);
            if (all_levels[u][v] > 0) {
                total += all_levels[u][v];
                harmonic[v] += 1 / all_levels[u][v];
            }
        }
        closeness[v] = total > 0 ? others * others / total / (g->n - 1) : 0;
    }
}

/* Kruskal's method, for whole weights from -9 to 9. */
void plain_forest(struct plain *forest, const struct plain *g)
{
    int trees[MOST_VERTICES];
    memset(forest, 0, sizeof *forest);
    for (int i = 0; i < g->n; i++)
        trees[i] = i;
    for (int weight = -9; weight <= 9; weight++) {
        for (int pair = 0; pair < g->n * g->n; pair++) {
            int i = pair / g->n;
            int j = pair % g->n;
            int joined = trees[j];
            if (trees[i] == joined || !((g->edge[i][j] && g->weight[i][j] == weight) ||
                                        (g->edge[j][i] && g->weight[j][i] == weight)))
                continue;
            forest->edge[i][j] = forest->edge[j][i] = true;
            forest->weight[i][j] = forest->weight[j][i] = weight;
            for (int k = 0; k < g->n; k++)
                trees[k] = trees[k] == joined ? trees[i] : trees[k];
        }
    }
}

void plain_flow(double *to, const struct plain *g, const double *from, bool backwards)
{
    memset(to, 0, (size_t)g->n * sizeof *to);
    for (int i = 0; i < g->n; i++)
        for (int j = 0; j < g->n; j++)
            if (g->edge[i][j])
                to[backwards ? i : j] += from[backwards ? j : i] * g->weight[i][j];
}

int plain_common(const struct plain *g, int i, int j)
{
    int count = 0;
    for (int k = 0; k < g->n; k++)
        count += g->edge[i][k] && g->edge[j][k];
    return count;
}

static double strength_of_pair(const struct plain *g, int i, int j, bool weighted)
{
    double out = g->edge[i][j] * (weighted ? g->weight[i][j] : 1);
    double back = g->edge[j][i] * (weighted ? g->weight[j][i] : 1);
    return fmax(out, back) * (i == j ? 2 : 1);
}

double plain_modularity(const struct plain *g, const double *labels, bool weighted,
                        double resolution)
{
    double degrees[MOST_VERTICES] = {0};
    double total = 0;
    double sum = 0;
    for (int i = 0; i < g->n; i++) {
        for (int j = 0; j < g->n; j++)
            degrees[i] += strength_of_pair(g, i, j, weighted);
        total += degrees[i];
    }
    for (int i = 0; i < g->n; i++)
        for (int j = 0; j < g->n; j++)
            if (labels[i] == labels[j])
                sum += strength_of_pair(g, i, j, weighted) -
                       resolution * degrees[i] * degrees[j] / total;
    return total > 0 ? sum / total : 0;
}

int plain_degree(const struct plain *g, int i)
{
    return plain_common(g, i, i);
}

void plain_cores(double *cores, const struct plain *g)
{
    static struct plain left;
    left = *g;
    int k = 0;
    for (int i = 0; i < g->n; i++)
        cores[i] = NAN;
    for (int turn = 0; turn < g->n; turn++) {
        int least = -1;
        for (int i = 0; i < g->n; i++)
            if (isnan(cores[i]) &&
                (least < 0 || plain_degree(&left, i) < plain_degree(&left, least)))
                least = i;
        cores[least] = k = (int)fmax(k, plain_degree(&left, least));
        for (int j = 0; j < g->n; j++)
            left.edge[j][least] = false;
    }
}

void plain_truss(struct plain *g, int k)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < g->n; i++) {
            for (int j = 0; j < g->n; j++) {
                if (g->edge[i][j] && plain_common(g, i, j) < k - 2) {
                    g->edge[i][j] = g->edge[j][i] = false;
                    changed = true;
                }
            }
        }
    }
}

static void colour(int *colours, const struct plain *g)
{
    for (int degree = g->n; degree >= 0; degree--) {
        for (int i = 0; i < g->n; i++) {
            bool taken[MOST_VERTICES + 2] = {true};
            if (plain_degree(g, i) != degree)
                continue;
            for (int j = 0; j < g->n; j++)
                taken[g->edge[i][j] ? colours[j] : 0] = true;
            while (taken[colours[i]])
                colours[i]++;
        }
    }
}

static bool vote(int *labels, const struct plain *g, int i)
{
    int votes[MOST_VERTICES] = {0};
    int held = labels[i];
    for (int j = 0; j < g->n; j++)
        votes[labels[j]] += g->edge[i][j];
    for (int label = g->n - 1; label >= 0; label--)
        if (votes[label] > votes[labels[i]])
            labels[i] = label;
    return labels[i] != held;
}

void plain_communities(double *named, const struct plain *g)
{
    int colours[MOST_VERTICES] = {0};
    int labels[MOST_VERTICES];
    colour(colours, g);
    for (int i = 0; i < g->n; i++)
        labels[i] = i;
    for (bool changed = true; changed;) {
        changed = false;
        for (int c = 0; c < g->n; c++)
            for (int i = 0; i < g->n; i++)
                changed |= colours[i] == c + 1 && vote(labels, g, i);
    }
    for (int i = 0; i < g->n; i++)
        for (int j = i; j >= 0; j--)
            if (labels[j] == labels[i])
                named[i] = j;
}
