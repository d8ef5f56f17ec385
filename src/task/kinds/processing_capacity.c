/* Dambre's information processing capacity: the sum of the squared correlations between a readout and each
 * of the targets P_a(u(t - i)) P_b(u(t - j)) ..., where the P are orthonormal polynomials and a + b + ...
 * is the degree. */
#include <math.h>

#include "task/capacity.h"
#include "task/input.h"
#include "task/metrics.h"

enum { MOST_DEGREE = 12, MOST_TERMS = 100000 };
enum { MOST_TERMS_UNASKED = 10000 }; /* that longer delays may bring a trial to */
/* Chance gives fewer than one trial in this many a term that it should not have. */
static const double RARELY = 100;
static const double DEPENDENT = 1e-7; /* the size of a polynomial that the lower ones explain */

typedef struct {
    ohp_list max_delays, initial_max_delays, input_range;
} config;

static const ohp_list *delays_of(const config *c) {
    return c->max_delays.count ? &c->max_delays : &c->initial_max_delays;
}

typedef struct {
    size_t degree, count;
    size_t oldest;                  /* the longest of its delays */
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
            partial->oldest = delay;
            list_terms(b, partial, left - power, delay + 1, last);
            partial->count--;
        }
}

static void list_degrees(basis *b, const ohp_list *delays) {
    b->count = 0;
    for (size_t degree = 1; degree <= delays->count; degree++)
        list_terms(b, &(term){.degree = degree}, degree, 0, (size_t)delays->numbers[degree - 1]);
}

static void make_targets(const void *own, size_t row, double *targets) {
    const basis *b = own;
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
static ohp_status set_targets(ohp_arena *arena, const config *c, const void *length, ohp_problem *problem,
                              ohp_error *error) {
    size_t rows = ohp_problem_rows(problem);
    basis b = {.rows = rows, .polynomials = OHP_NEW(arena, double, (delays_of(c)->count + 1) * rows)};
    OHP_TRY(ohp_arena_check(arena, error));
    find_polynomials(&b, problem->inputs, delays_of(c)->count);
    if (!b.highest) return ohp_blame(error, &c->input_range, "a constant input carries no information");
    list_degrees(&b, delays_of(c));
    if (b.count > MOST_TERMS)
        return ohp_blame(error, delays_of(c),
                         "this makes over %d terms; shorten the delays of the high degrees", MOST_TERMS);
    if (least_capacity(b.count, problem->test) > 0.5)
        return ohp_blame(error, length, "%zu samples to test on cannot tell %zu terms from chance",
                         problem->test, b.count);
    b.terms = OHP_NEW(arena, term, b.count);
    list_degrees(&b, delays_of(c));
    problem->target_count = b.count;
    problem->make_targets = make_targets;
    problem->own = OHP_KEEP(arena, b);
    return ohp_arena_check(arena, error);
}

static ohp_problem problem_shape(const config *c) {
    return (ohp_problem){.history = (size_t)ohp_bounds_of(delays_of(c)->numbers, delays_of(c)->count, 1).high};
}

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    const config *c = task->config;
    *problem = problem_shape(c);
    OHP_TRY(ohp_input_draw(arena, task, seed, &c->input_range, 10000, 10000, problem, error));
    return set_targets(arena, c, &((const ohp_task_config *)task->common)->test, problem, error);
}

static ohp_status replay(ohp_arena *arena, const ohp_choice *task, const ohp_readings *readings,
                         ohp_problem *problem, ohp_error *error) {
    *problem = problem_shape(task->config);
    OHP_TRY(ohp_input_follow_random(task, readings, problem, error));
    return set_targets(arena, task->config, readings->blame, problem, error);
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
static const ohp_metric LATE_OF_DEGREE = {
    .name = "ipc_late_*",
    .label = "Capacity of degree * in the last quarter of its delays",
    .max = INFINITY,
    .secondary = true,
    .help = "The part of a degree's capacity that reaches into the last quarter of its delays. Unless it is "
            "near 0, there is more beyond."};

static ohp_metric of_degree(ohp_arena *arena, ohp_metric family, size_t degree) {
    return ohp_metric_for(arena, family, ohp_format(arena, "%zu", degree));
}

static void score(const ohp_trials *trials, const ohp_tally *tally, ohp_outcome *outcome) {
    const basis *b = trials->problem->own;
    const ohp_list *delays = delays_of(trials->task->config);
    size_t degrees = delays->count;
    double late[MOST_DEGREE] = {0};
    double threshold = least_capacity(b->count, tally->rows), by_degree[MOST_DEGREE] = {0}, total = 0;
    for (size_t k = 0; k < b->count; k++) {
        double r = ohp_tally_correlation(tally, k), capacity = r > sqrt(threshold) ? r * r : 0;
        size_t d = b->terms[k].degree - 1;
        by_degree[d] += capacity;
        if (ohp_is_late(b->terms[k].oldest, (size_t)delays->numbers[d])) late[d] += capacity;
        total += capacity;
    }
    ohp_outcome_score(outcome, IPC, total);
    for (size_t d = 0; d < degrees; d++)
        ohp_outcome_score(outcome, of_degree(outcome->arena, OF_DEGREE, d + 1), by_degree[d]);
    ohp_outcome_score(outcome, IPC_THRESHOLD, threshold);
    for (size_t d = 0; d < degrees; d++)
        ohp_outcome_score(outcome, of_degree(outcome->arena, LATE_OF_DEGREE, d + 1), late[d]);
    ohp_outcome_curve(outcome, (ohp_curve){.type = OHP_PROFILE,
                                           .name = "capacity",
                                           .x_label = "Degree",
                                           .y_label = "Capacity",
                                           .first_x = 1,
                                           .points = degrees,
                                           .values = by_degree});
}

/* Doubles the delays of each degree that was cut off, the lowest first, as far as the terms stay few enough. */
static bool lengthen(ohp_arena *arena, const ohp_trials *member, void *values) {
    config *c = values;
    ohp_list *delays = &c->initial_max_delays;
    double *longer = ohp_copy(arena, delays->numbers, delays->count, sizeof *longer);
    if (c->max_delays.count || !longer) return false;
    delays->numbers = longer;
    basis counted = {.highest = ((const basis *)member->problem->own)->highest};
    bool changed = false;
    for (size_t d = 0; d < delays->count; d++) {
        double late = ohp_score_named(member->outcomes, of_degree(arena, LATE_OF_DEGREE, d + 1).name);
        if (!ohp_is_cut_off(late, ohp_score_named(member->outcomes, IPC.name))) continue;
        longer[d] *= 2;
        list_degrees(&counted, delays);
        if (counted.count > MOST_TERMS_UNASKED)
            longer[d] /= 2;
        else
            changed = true;
    }
    return changed;
}

static ohp_status run(const ohp_trials *trials, ohp_error *error) {
    return ohp_measure_capacity(trials, lengthen, error);
}

static ohp_status check(const void *values, ohp_error *error) {
    const config *c = values;
    if (delays_of(c)->count > MOST_DEGREE)
        return ohp_blame(error, delays_of(c), "this has one delay per degree, and the highest is %d",
                         MOST_DEGREE);
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, max_delays), .type = OHP_INTEGER,
     .help = "The longest delay in the terms of degree 1, 2, and so on. The washout is at least as long. By "
             "default each is doubled until its capacity has run out, up to 10,000 terms.",
     .min = 0, .max = 1e5, .flags = OHP_LIST},
    {OHP_KEY(config, initial_max_delays), .type = OHP_INTEGER, .fallback = "[100, 30, 14, 8, 6]",
     .help = "Where that doubling starts.", .min = 1, .max = 1e5, .flags = OHP_LIST, .unless = "max_delays"},
    OHP_UNIFORM_INPUT_KEY(config),
    {0},
};

const ohp_task ohp_processing_capacity = {
    .kind = {.name = "ipc",
             .help = "Information processing capacity: recall every polynomial of a random input's past. By "
                     "default, on 10,000 samples each for training and testing.",
             .params = PARAMS,
             .size = sizeof(config),
             .check = check,
             .metrics = OHP_METRICS(&IPC, &IPC_THRESHOLD, &OF_DEGREE, &LATE_OF_DEGREE)},
    .pose = pose,
    .run = run,
    .score = score,
    .replay = replay,
};
