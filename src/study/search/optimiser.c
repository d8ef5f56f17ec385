/* Latin hypercubes explore the cube. From their best point, the numbers follow CMA-ES with active updates
 * (Hansen's tutorial, arXiv:1604.00772, with a Cholesky factor for the root of C), and each choice follows a
 * table of chances. When that stalls, exploring starts again. A small budget is better spent near a start that
 * is known to be sound, so a local search first probes along each axis in place of exploring. */
#include "study/search/optimiser.h"

#include <math.h>
#include <string.h>

static const double FIRST_SIGMA = 0.2, LEAST_SPREAD = 1e-7;
static const double RIM =
    0.03; /* beyond each face, a strip that counts as the face, so that ends are reached */
/* The last round of probes takes half steps. */
enum { PROBE_ROUNDS = 3 };
static const double PROBE_STEP = 0.3, SIGMA_AFTER_PROBES = 0.1;
static const double CHANCE_RATE = 0.3, STRAY_CHOICES = 0.2; /* the latter per point, drawn evenly */

typedef struct {
    size_t parents;
    double *weights, effective, total; /* by rank; 1 / sum of squared positive weights; sum of all */
    double c_sigma, damping, c_path, c_one, c_rank;
} rates;

typedef struct {
    double *mean, sigma;
    double *covariance, *root; /* C = root root', with root lower triangular */
    double *sigma_path, *path;
    double **chances; /* per dimension and level; NULL for a number */
} distribution;

struct ohp_optimiser {
    size_t dimensions, n, population; /* n of the dimensions are numbers */
    size_t *levels;
    const double *start; /* NULL once asked for */
    ohp_random random;
    rates rates;
    distribution now;
    double *points, *z, *y; /* y = root z, and a point's numbers are mean + sigma y */
    uint32_t *order;
    size_t explored, age, stalled; /* since the last start: points, and generations */
    double *centre;                /* of the probes that replace the first hypercubes, or NULL */
    bool exploring;
    double *best, best_cost; /* since the last start */
};

/* ---- Setting up ---- */

static void set_rates(rates *r, double n, size_t population) {
    double sums[2] = {0}, squares[2] = {0}; /* of the positive weights, then of the others */
    r->parents = population / 2;
    for (size_t i = 0; i < population; i++) {
        double weight = r->weights[i] = log(((double)population + 1) / 2 / ((double)i + 1));
        sums[i >= r->parents] += fabs(weight);
        squares[i >= r->parents] += weight * weight;
    }
    double mu = r->effective = sums[0] * sums[0] / squares[0];
    r->c_sigma = (mu + 2) / (n + mu + 5);
    r->damping = 1 + 2 * fmax(0, sqrt((mu - 1) / (n + 1)) - 1) + r->c_sigma;
    r->c_path = (4 + mu / n) / (n + 4 + 2 * mu / n);
    r->c_one = 2 / ((n + 1.3) * (n + 1.3) + mu);
    r->c_rank = fmin(1 - r->c_one, 2 * (0.25 + mu - 2 + 1 / mu) / ((n + 2) * (n + 2) + mu));
    /* The negative weights sum to no more than keeps C positive definite. */
    double negative = fmin(fmin(1 + r->c_one / r->c_rank, 1 + 2 * sums[1] * sums[1] / squares[1] / (mu + 2)),
                           (1 - r->c_one - r->c_rank) / (n * r->c_rank));
    for (size_t i = 0; i < population; i++) r->weights[i] *= i < r->parents ? 1 / sums[0] : negative / sums[1];
    r->total = 1 - negative;
}

static void start_exploring(ohp_optimiser *o) {
    o->exploring = true;
    o->explored = 0;
    o->best_cost = INFINITY;
}

ohp_optimiser *ohp_optimiser_create(ohp_arena *arena, size_t dimensions, const size_t *levels,
                                    const double *start, size_t population, bool is_local, ohp_seed seed) {
    size_t n = 0;
    double **chances = OHP_NEW(arena, double *, dimensions);
    for (size_t d = 0; chances && d < dimensions; d++) {
        n += !levels[d];
        if (levels[d]) chances[d] = OHP_NEW(arena, double, levels[d]);
    }
    ohp_optimiser o = {.dimensions = dimensions,
                       .n = n,
                       .population = population,
                       .levels = ohp_copy(arena, levels, dimensions, sizeof *levels),
                       .start = start,
                       .random = ohp_random_stream(seed, "search"),
                       .rates = {.weights = OHP_NEW(arena, double, population)},
                       .now = {.mean = OHP_NEW(arena, double, n),
                               .sigma = 0,
                               .covariance = OHP_NEW(arena, double, n *n),
                               .root = OHP_NEW(arena, double, n *n),
                               .sigma_path = OHP_NEW(arena, double, n),
                               .path = OHP_NEW(arena, double, n),
                               .chances = chances},
                       .points = OHP_NEW(arena, double, population *dimensions),
                       .z = OHP_NEW(arena, double, population *n),
                       .y = OHP_NEW(arena, double, population *n),
                       .order = OHP_NEW(arena, uint32_t, population),
                       .best = OHP_NEW(arena, double, dimensions)};
    if (!o.best) return NULL;
    o.centre = is_local ? ohp_copy(arena, start, dimensions, sizeof *start) : NULL;
    if (is_local && !o.centre) return NULL;
    set_rates(&o.rates, (double)ohp_max(n, 1), population);
    start_exploring(&o);
    return OHP_KEEP(arena, o);
}

static void settle_on_best(ohp_optimiser *o) {
    distribution *now = &o->now;
    o->exploring = false;
    o->age = o->stalled = 0;
    now->sigma = o->centre ? SIGMA_AFTER_PROBES : FIRST_SIGMA;
    if (o->centre) memcpy(o->best, o->centre, o->dimensions * sizeof *o->best);
    o->centre = NULL;
    for (size_t d = 0, i = 0; d < o->dimensions; d++) {
        size_t levels = o->levels[d];
        for (size_t level = 0; level < levels; level++)
            now->chances[d][level] = 0.7 / (double)levels + 0.3 * (level == ohp_level_at(o->best[d], levels));
        if (!levels) now->mean[i++] = o->best[d];
    }
    for (size_t i = 0; i < o->n; i++) now->path[i] = now->sigma_path[i] = 0;
    for (size_t k = 0; k < o->n * o->n; k++) now->covariance[k] = now->root[k] = k % (o->n + 1) == 0;
}

/* ---- Asking ---- */

static void explore(ohp_optimiser *o) {
    for (size_t d = 0; d < o->dimensions; d++) {
        for (size_t p = 0; p < o->population; p++) o->order[p] = (uint32_t)p;
        ohp_random_shuffle(&o->random, o->order, o->population, o->population);
        for (size_t p = 0; p < o->population; p++)
            o->points[p * o->dimensions + d] =
                (o->order[p] + ohp_random_unit(&o->random)) / (double)o->population;
    }
    if (o->start) memcpy(o->points, o->start, o->dimensions * sizeof *o->points);
    o->start = NULL;
}

/* The centre, then a step down and a step up each axis. At a face, the step outward becomes half
 * a step inward. */
static void probe(ohp_optimiser *o) {
    for (size_t p = 0; p < o->population; p++) {
        double *point = memcpy(o->points + p * o->dimensions, o->centre, o->dimensions * sizeof *point);
        if (!p) continue;
        bool is_last = o->explored >= (PROBE_ROUNDS - 1) * o->population;
        double *x = &point[(p - 1) / 2], step = (p % 2 ? -PROBE_STEP : PROBE_STEP) / (is_last ? 2 : 1);
        double moved = ohp_clamp(*x + step, 0, 1);
        *x = moved != *x ? moved : *x - step / 2;
    }
}

/* Each coordinate becomes that of its axis's better probe, if that beat the centre. After a move that proved
 * worse than an earlier point, the centre returns there. */
static void move_centre(ohp_optimiser *o, const double *costs) {
    for (size_t d = 0; d < o->dimensions; d++) {
        size_t better = 1 + 2 * d + (costs[2 + 2 * d] < costs[1 + 2 * d]);
        if (costs[better] < costs[0]) o->centre[d] = o->points[better * o->dimensions + d];
    }
    if (o->best_cost < costs[o->order[0]]) memcpy(o->centre, o->best, o->dimensions * sizeof *o->best);
}

/* Points are reflected at the faces, so the distribution itself needs no bounds. */
static double fold(double x) {
    double width = 1 + 2 * RIM;
    return ohp_clamp(fabs(remainder(x + RIM, 2 * width)) - RIM, 0, 1);
}

static double choose(ohp_optimiser *o, size_t d) {
    size_t levels = o->levels[d], level = 0;
    double draw = ohp_random_unit(&o->random);
    if (ohp_random_unit(&o->random) * (double)(o->dimensions - o->n) < STRAY_CHOICES) return draw;
    for (; level + 1 < levels && draw >= o->now.chances[d][level]; level++) draw -= o->now.chances[d][level];
    return ohp_share_of_level(level, levels);
}

static void sample(ohp_optimiser *o, size_t p) {
    double *z = o->z + p * o->n, *y = o->y + p * o->n, *point = o->points + p * o->dimensions;
    for (size_t i = 0; i < o->n; i++) {
        z[i] = ohp_random_normal(&o->random);
        y[i] = 0;
        for (size_t j = 0; j <= i; j++) y[i] += o->now.root[i * o->n + j] * z[j];
    }
    for (size_t d = 0, i = 0; d < o->dimensions; i += !o->levels[d], d++)
        point[d] = o->levels[d] ? choose(o, d) : fold(o->now.mean[i] + o->now.sigma * y[i]);
}

const double *ohp_optimiser_ask(ohp_optimiser *o) {
    if (o->exploring) (o->centre ? probe : explore)(o);
    for (size_t p = 0; !o->exploring && p < o->population; p++) sample(o, p);
    return o->points;
}

/* ---- Learning ---- */

static void rank_points(ohp_optimiser *o, const double *costs) {
    for (size_t p = 0; p < o->population; p++) {
        size_t rank = p;
        for (; rank && costs[p] < costs[o->order[rank - 1]]; rank--) o->order[rank] = o->order[rank - 1];
        o->order[rank] = (uint32_t)p;
    }
}

static double squared_length(const double *x, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i] * x[i];
    return sum;
}

static double parents_mean(const ohp_optimiser *o, const double *vectors, size_t i) {
    double sum = 0;
    for (size_t k = 0; k < o->rates.parents; k++) sum += o->rates.weights[k] * vectors[o->order[k] * o->n + i];
    return sum;
}

/* path = (1 - c) path + sqrt(c (2 - c) mu) step, which is standard normal if selection is random. */
static void extend(double *path, double c, double effective, double step) {
    *path = (1 - c) * *path + sqrt(c * (2 - c) * effective) * step;
}

static void move_mean_and_sigma(ohp_optimiser *o) {
    const rates *r = &o->rates;
    distribution *now = &o->now;
    double n = (double)o->n, expected = sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n)); /* E|N(0, I)| */
    for (size_t i = 0; i < o->n; i++)
        extend(&now->sigma_path[i], r->c_sigma, r->effective, parents_mean(o, o->z, i));
    double length = sqrt(squared_length(now->sigma_path, o->n)) / expected;
    bool racing = length > (1.4 + 2 / (n + 1)) * sqrt(1 - pow(1 - r->c_sigma, 2 * (double)o->age));
    for (size_t i = 0; i < o->n; i++) {
        double step = parents_mean(o, o->y, i);
        extend(&now->path[i], r->c_path, r->effective, racing ? 0 : step);
        now->mean[i] += now->sigma * step;
    }
    now->sigma = fmin(1, now->sigma * exp(r->c_sigma / r->damping * (length - 1)));
}

/* C = (1 - c1 - cmu sum w) C + c1 path path' + cmu sum w y y', where a negative w is scaled by n / |z|^2. */
static void reshape(ohp_optimiser *o) {
    const rates *r = &o->rates;
    size_t n = o->n;
    double *c = o->now.covariance, *path = o->now.path;
    for (size_t k = 0; k < n * n; k++)
        c[k] = (1 - r->c_one - r->c_rank * r->total) * c[k] + r->c_one * path[k / n] * path[k % n];
    for (size_t rank = 0; rank < o->population; rank++) {
        const double *y = o->y + o->order[rank] * n, *z = o->z + o->order[rank] * n;
        double weight = r->weights[rank] * (rank < r->parents ? 1 : (double)n / squared_length(z, n));
        for (size_t k = 0; k < n * n; k++) c[k] += r->c_rank * weight * y[k / n] * y[k % n];
    }
}

/* Returns false if the distribution has collapsed. */
static bool factorise(distribution *now, size_t n) {
    double widest = 0;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            double rest = now->covariance[i * n + j];
            for (size_t k = 0; k < j; k++) rest -= now->root[i * n + k] * now->root[j * n + k];
            now->root[i * n + j] = j < i ? rest / now->root[j * n + j] : sqrt(rest);
        }
        if (!(now->root[i * n + i] > 0)) return false;
        widest = fmax(widest, now->covariance[i * n + i]);
    }
    return now->sigma * sqrt(widest) > LEAST_SPREAD;
}

static bool adapt_numbers(ohp_optimiser *o) {
    if (!o->n) return true;
    move_mean_and_sigma(o);
    reshape(o);
    return factorise(&o->now, o->n);
}

static void adapt_chances(ohp_optimiser *o, size_t d) {
    double *chances = o->now.chances[d];
    for (size_t level = 0; level < o->levels[d]; level++) chances[level] *= 1 - CHANCE_RATE;
    for (size_t k = 0; k < o->rates.parents; k++)
        chances[ohp_level_at(o->points[o->order[k] * o->dimensions + d], o->levels[d])] +=
            CHANCE_RATE * o->rates.weights[k];
}

void ohp_optimiser_tell(ohp_optimiser *o, const double *costs) {
    rank_points(o, costs);
    o->stalled++;
    if (costs[o->order[0]] < o->best_cost) {
        o->best_cost = costs[o->order[0]];
        memcpy(o->best, o->points + o->order[0] * o->dimensions, o->dimensions * sizeof *o->best);
        o->stalled = 0;
    }
    if (o->exploring) {
        o->explored += o->population;
        if (o->centre) move_centre(o, costs);
        size_t enough = o->centre ? PROBE_ROUNDS * o->population : 12 + 3 * o->dimensions;
        if (o->explored >= enough && o->best_cost < INFINITY) settle_on_best(o);
        return;
    }
    o->age++;
    for (size_t d = 0; d < o->dimensions; d++)
        if (o->levels[d]) adapt_chances(o, d);
    if (!adapt_numbers(o) || o->stalled > 10 + 30 * o->n / o->population) start_exploring(o);
}
