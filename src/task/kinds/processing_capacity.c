/* Dambre's information processing capacity: the sum of the squared correlations between a readout and each of
 * the targets P_a(u(t - i)) P_b(u(t - j)) ..., where the P are orthonormal polynomials and a + b + ... is the
 * degree. */
#include <math.h>

#include "task/input.h"
#include "task/metrics.h"

enum { MOST_DEGREE = 12, MOST_TERMS = 100000 };
/* Chance gives fewer than one trial in this many a term that it should not have. */
static const double RARELY = 100;
static const double DEPENDENT = 1e-7; /* the size of a polynomial that the lower ones explain */

typedef struct {
    ohp_list max_delays, input_range;
} config;

typedef struct {
    size_t degree, count;
    ptrdiff_t factors[MOST_DEGREE]; /* at row t, each is polynomials[t + factor] */
} term;

typedef struct {
    size_t rows, highest; /* an input with n levels has no polynomial above n - 1 */
    double *polynomials;  /* P_0 at every row, then P_1, ... */
    term *terms;          /* NULL while they are only counted */
    size_t count;
} basis;

static double mean_product(const double *a, const double *b, size_t rows) {
    double sum = 0;
    for (size_t t = 0; t < rows; t++) sum += a[t] * b[t];
    return sum / (double)rows;
}

/* Stieltjes's procedure, on the input as it is. A uniform one gives Legendre's polynomials. */
static void find_polynomials(basis *b, const double *input, size_t degree) {
    size_t rows = b->rows;
    double *first = b->polynomials + rows;
    for (size_t t = 0; t < rows; t++) b->polynomials[t] = 1;
    for (double *p = first; b->highest < degree; p += rows, b->highest++) {
        for (size_t t = 0; t < rows; t++) p[t] = p == first ? input[t] - input[0] : first[t] * (p - rows)[t];
        double before = sqrt(mean_product(p, p, rows));
        for (const double *lower = b->polynomials; lower < p; lower += rows) {
            double share = mean_product(p, lower, rows);
            for (size_t t = 0; t < rows; t++) p[t] -= share * lower[t];
        }
        double size = sqrt(mean_product(p, p, rows));
        if (!(size > DEPENDENT * before)) return;
        for (size_t t = 0; t < rows; t++) p[t] /= size;
    }
}

/* Lists every way to share the degree that is `left` among the delays from `first` to `last`. */
static void list_terms(basis *b, term *partial, size_t left, size_t first, size_t last) {
    if (!left) {
        if (b->terms) b->terms[b->count] = *partial;
        b->count++;
    }
    for (size_t delay = first; left && delay <= last && b->count <= MOST_TERMS; delay++)
        for (size_t power = 1; power <= ohp_min(left, b->highest); power++) {
            partial->factors[partial->count++] = (ptrdiff_t)(power * b->rows) - (ptrdiff_t)delay;
            list_terms(b, partial, left - power, delay + 1, last);
            partial->count--;
        }
}

static void list_degrees(basis *b, const ohp_list *delays) {
    b->count = 0;
    for (size_t degree = 1; degree <= delays->count; degree++)
        list_terms(b, &(term){degree}, degree, 0, (size_t)delays->numbers[degree - 1]);
}

static void make_targets(const ohp_problem *problem, size_t row, double *targets) {
    const basis *b = problem->own;
    for (size_t k = 0; k < b->count; k++) {
        double product = 1;
        for (size_t i = 0; i < b->terms[k].count; i++)
            product *= b->polynomials[(ptrdiff_t)row + b->terms[k].factors[i]];
        targets[k] = product;
    }
}

/* By chance r is normal with variance 1 / n, so it passes z / sqrt(n) less often than exp(-z^2 / 2). */
static double least_capacity(size_t terms, size_t rows) {
    return 2 * log(RARELY * (double)terms) / (double)rows;
}

/* `length` is the key to blame if the test stretch is too short. */
static ohp_status aim(ohp_arena *arena, const config *c, const void *length, ohp_problem *problem,
                      ohp_error *error) {
    size_t rows = ohp_problem_rows(problem);
    basis b = {rows, 0, OHP_NEW(arena, double, (c->max_delays.count + 1) * rows)};
    OHP_TRY(ohp_arena_check(arena, error));
    find_polynomials(&b, problem->inputs, c->max_delays.count);
    if (!b.highest) return ohp_blame(error, &c->input_range, "a constant input carries no information");
    list_degrees(&b, &c->max_delays);
    if (b.count > MOST_TERMS)
        return ohp_blame(error, &c->max_delays,
                         "this makes over %d terms; shorten the delays of the high degrees", MOST_TERMS);
    if (least_capacity(b.count, problem->test) > 0.5)
        return ohp_blame(error, length, "%zu samples to test on cannot tell %zu terms from chance",
                         problem->test, b.count);
    b.terms = OHP_NEW(arena, term, b.count);
    list_degrees(&b, &c->max_delays);
    problem->target_count = b.count;
    problem->make_targets = make_targets;
    problem->own = ohp_copy(arena, &b, 1, sizeof b);
    return ohp_arena_check(arena, error);
}

static ohp_problem outline(const config *c) {
    double shortest = 0, longest = 0;
    ohp_find_extremes(c->max_delays.numbers, c->max_delays.count, &shortest, &longest);
    return (ohp_problem){.history = (size_t)longest};
}

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    const config *c = task->config;
    *problem = outline(c);
    OHP_TRY(ohp_input_draw(arena, task, seed, &c->input_range, 10000, 10000, problem, error));
    return aim(arena, c, &((const ohp_task_config *)task->common)->test, problem, error);
}

static ohp_status replay(ohp_arena *arena, const ohp_choice *task, const ohp_tape *tape, ohp_problem *problem,
                         ohp_error *error) {
    *problem = outline(task->config);
    OHP_TRY(ohp_input_follow_random(task, tape, problem, error));
    return aim(arena, task->config, tape->blame, problem, error);
}

static const ohp_metric IPC = {.name = "ipc",
                               .label = "Information processing capacity",
                               .better = OHP_HIGHER,
                               .max = INFINITY,
                               .help = "The sum of the squared correlations over all the polynomials."};
static const ohp_metric IPC_THRESHOLD = {.name = "ipc_threshold",
                                         .label = "Least capacity that counts",
                                         .max = INFINITY,
                                         .help = "Smaller squared correlations count as 0."};
static const ohp_metric OF_DEGREE = {.name = "ipc_degree_*",
                                     .label = "Capacity of degree *",
                                     .better = OHP_HIGHER,
                                     .max = INFINITY,
                                     .help = "The part of `ipc` from polynomials of one degree."};

static void score(const ohp_trials *trials, const ohp_tally *tally, ohp_outcome *outcome) {
    const basis *b = trials->problem->own;
    size_t degrees = ((const config *)trials->task->config)->max_delays.count;
    double threshold = least_capacity(b->count, tally->rows), by_degree[MOST_DEGREE] = {0}, total = 0;
    for (size_t k = 0; k < b->count; k++) {
        double r = ohp_tally_correlation(tally, k), capacity = r > sqrt(threshold) ? r * r : 0;
        by_degree[b->terms[k].degree - 1] += capacity;
        total += capacity;
    }
    ohp_outcome_score(outcome, IPC, total);
    for (size_t d = 0; d < degrees; d++)
        ohp_outcome_score(outcome,
                          ohp_metric_for(outcome->arena, OF_DEGREE, ohp_format(outcome->arena, "%zu", d + 1)),
                          by_degree[d]);
    ohp_outcome_score(outcome, IPC_THRESHOLD, threshold);
    ohp_outcome_curve(outcome,
                      (ohp_curve){OHP_PROFILE, "capacity", "Degree", "Capacity", 1, degrees, by_degree});
}

static ohp_status check(const void *values, ohp_error *error) {
    const config *c = values;
    if (c->max_delays.count > MOST_DEGREE)
        return ohp_blame(error, &c->max_delays, "this has one delay per degree, and the highest is %d",
                         MOST_DEGREE);
    return ohp_check_range(&c->input_range, error);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, max_delays), OHP_INTEGER, "[100, 30, 14, 8, 6]",
     "The longest delay in the terms of degree 1, 2, and so on. The washout is at least as long.", 0, 1e5,
     OHP_LIST},
    OHP_RANGE_KEY(config),
    {0},
};

const ohp_task ohp_processing_capacity = {
    {"ipc",
     "Information processing capacity: recall every polynomial of a random input's past. By default, on 10,000 "
     "samples each for training and testing.",
     PARAMS, sizeof(config), check, .metrics = OHP_METRICS(&IPC, &IPC_THRESHOLD, &OF_DEGREE)},
    pose,
    ohp_train_and_test,
    score,
    replay};
