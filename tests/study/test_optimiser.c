/* The optimiser against known minima, and against random search with the same budget. */
#include <math.h>

#include "base/sort.h"
#include "check.h"
#include "study/analysis/statistics.h"
#include "study/search/optimiser.h"

enum { POPULATION = 8, BUDGET = 304, SEEDS = 21, MOST_DIMENSIONS = 12, CHOICES = 4 };

typedef double cost(const double *x, size_t n);

static double offset(const double *x, size_t i) {
    return x[i] - (0.15 + 0.7 * fmod(0.618 * (double)i + 0.1, 1));
}

static double bowl(const double *x, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum += offset(x, i) * offset(x, i);
    return sum;
}

/* A narrow valley that follows no axis. */
static double valley(const double *x, size_t n) {
    double across = 0;
    for (size_t i = 0; i < n; i++) across += offset(x, i);
    return bowl(x, n) + 30 * across * across / (double)n;
}

static double rippled(const double *x, size_t n) {
    double sum = bowl(x, n);
    for (size_t i = 0; i < n; i++) sum += 0.004 * (1 - cos(40 * offset(x, i)));
    return sum;
}

/* The best is in a corner, and over half of the cube fails. */
static double cliff(const double *x, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i] * x[i];
    return x[0] + x[1] > 0.9 ? INFINITY : sum;
}

/* The first third of the keys are choices. */
static double mixed(const double *x, size_t n) {
    double sum = bowl(x + n / 3, n - n / 3);
    for (size_t i = 0; i < n / 3; i++) sum += 0.1 * (ohp_level_at(x[i], CHOICES) != (i + 1) % CHOICES);
    return sum;
}

static double optimise(cost *f, size_t n, ohp_seed seed) {
    OHP_SCRATCH(arena);
    size_t levels[MOST_DIMENSIONS] = {0};
    double best = INFINITY, costs[POPULATION];
    for (size_t i = 0; f == mixed && i < n / 3; i++) levels[i] = CHOICES;
    ohp_optimiser *optimiser = ohp_optimiser_create(&arena, n, levels, NULL, POPULATION, false, seed);
    for (size_t spent = 0; spent < BUDGET; spent += POPULATION) {
        const double *points = ohp_optimiser_ask(optimiser);
        for (size_t i = 0; i < POPULATION * n; i++) assert_true(points[i] >= 0 && points[i] <= 1);
        for (size_t p = 0; p < POPULATION; p++) best = fmin(best, costs[p] = f(points + p * n, n));
        ohp_optimiser_tell(optimiser, costs);
    }
    return best;
}

static double guess(cost *f, size_t n, ohp_seed seed) {
    ohp_random random = ohp_random_stream(seed, "guesses");
    double best = INFINITY, x[MOST_DIMENSIONS];
    for (size_t spent = 0; spent < BUDGET; spent++) {
        for (size_t i = 0; i < n; i++) x[i] = ohp_random_unit(&random);
        best = fmin(best, f(x, n));
    }
    return best;
}

static void beats_random_search(void **state __attribute__((unused))) {
    static const struct {
        const char *name;
        cost *f;
    } PROBLEMS[] = {{.name = "bowl", .f = bowl},
                    {.name = "valley", .f = valley},
                    {.name = "rippled", .f = rippled},
                    {.name = "cliff", .f = cliff},
                    {.name = "mixed", .f = mixed}};
    for (size_t p = 0; p < OHP_COUNT(PROBLEMS); p++)
        for (size_t n = 3; n <= MOST_DIMENSIONS; n *= 2) {
            double ours[SEEDS], theirs[SEEDS];
            for (size_t s = 0; s < SEEDS; s++) {
                ours[s] = optimise(PROBLEMS[p].f, n, (ohp_seed){.seed = s});
                theirs[s] = guess(PROBLEMS[p].f, n, (ohp_seed){.seed = s});
            }
            double median = ohp_median(ours, SEEDS), random = ohp_median(theirs, SEEDS);
            print_message("%-8s %2zu keys: %.2g, random search %.2g\n", PROBLEMS[p].name, n, median, random);
            assert_true(median < random / 2);
        }
}

/* Rosenbrock's function of -2 to 2, whose only minimum in two or three dimensions is at 1. */
static double rosenbrock(const double *x, size_t n) {
    double sum = 0;
    for (size_t i = 0; i + 1 < n; i++)
        sum += 100 * pow(4 * x[i + 1] - 2 - pow(4 * x[i] - 2, 2), 2) + pow(3 - 4 * x[i], 2);
    return sum;
}

/* Branin's function of [-5, 10] x [0, 15], whose three minima are 5 / (4 pi). */
static double branin(const double *x, size_t n) {
    (void)n;
    double a = 15 * x[0] - 5, b = 15 * x[1];
    return pow(b - 5.1 * a * a / (4 * M_PI * M_PI) + 5 * a / M_PI - 6, 2) + 10 * (1 - 1 / (8 * M_PI)) * cos(a) +
           10;
}

/* Searches from the middle of the cube, and leaves the best point in `best`. */
static double minimise(cost *f, size_t n, bool is_local, size_t generations, uint64_t seed, double *best) {
    OHP_SCRATCH(arena);
    size_t levels[MOST_DIMENSIONS] = {0}, population = is_local ? 2 * n + 1 : POPULATION;
    double least = INFINITY, start[MOST_DIMENSIONS], costs[2 * MOST_DIMENSIONS + 1];
    for (size_t i = 0; i < n; i++) start[i] = 0.5;
    ohp_optimiser *optimiser =
        ohp_optimiser_create(&arena, n, levels, start, population, is_local, (ohp_seed){.seed = seed});
    while (generations--) {
        const double *points = ohp_optimiser_ask(optimiser);
        for (size_t p = 0; p < population; p++) {
            costs[p] = f(points + p * n, n);
            for (size_t i = 0; costs[p] < least && i < n; i++) best[i] = points[p * n + i];
            least = fmin(least, costs[p]);
        }
        ohp_optimiser_tell(optimiser, costs);
    }
    return least;
}

static void finds_known_minima(void **state __attribute__((unused))) {
    double x[MOST_DIMENSIONS] = {0};
    for (uint64_t seed = 0; seed < 10; seed++) {
        bool is_local = seed % 2;
        assert_true(fabs(minimise(branin, 2, is_local, 200, seed, x) - 5 / (4 * M_PI)) < 1e-8);
        assert_true(minimise(rosenbrock, 3, is_local, 1000, seed, x) < 1e-8);
        for (size_t i = 0; i < 3; i++) assert_true(fabs(4 * x[i] - 2 - 1) < 1e-3);
        minimise(valley, 6, is_local, 300, seed, x);
        for (size_t i = 0; i < 6; i++) assert_true(fabs(offset(x, i)) < 1e-5);
    }
}

/* Three rounds of probes leave each key within a quarter of a step of its best value. */
static void a_local_search_gets_near_in_few_trials(void **state __attribute__((unused))) {
    double x[MOST_DIMENSIONS] = {0};
    assert_true(minimise(bowl, 4, true, 5, 0, x) < 4 * 0.075 * 0.075);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(beats_random_search),
                                       cmocka_unit_test(finds_known_minima),
                                       cmocka_unit_test(a_local_search_gets_near_in_few_trials)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
