/* Follows each member beside two twins that get the same input and noise. One is kept very near, and the rate
 * at which it drifts is the largest Lyapunov exponent (Benettin's method). The other starts far away, and
 * arrives only if the reservoir has the echo state property under this input. */
#include <math.h>

#include "task/input.h"

/* Distances are shares of the variables' range. */
static const double NEAR = 1e-8, LOST_IN_ROUNDING = 1e-16, FAR = 0.25, ARRIVED = 1e-6;
/* Where the error sets the time steps, each twin takes its own and makes its own errors. A twin that was nearer
 * than this many times the error would be pushed away by them, and look chaotic. */
static const double CLEAR_OF_ERROR = 100;

enum { ORIGINAL, NEAR_TWIN, FAR_TWIN, COPIES };

typedef struct {
    ohp_list input_range;
} config;

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    *problem = (ohp_problem){0};
    return ohp_input_draw(arena, task, seed, &((const config *)task->config)->input_range, 2000, 2000, problem,
                          error);
}

typedef struct {
    ohp_variables original, twin;
    size_t width;
} twin_pair;

static twin_pair pair_of(ohp_batch *copies, size_t twin, size_t member) {
    const ohp_reservoir_kind *kind = copies->structure->kind;
    return (twin_pair){.original = kind->variables(&copies[ORIGINAL], member),
                       .twin = kind->variables(&copies[twin], member),
                       .width = copies->width};
}

static size_t place(const twin_pair *p, size_t i) {
    return (p->original.index ? p->original.index[i] : i) * p->width;
}

typedef struct {
    double rms, largest;
} twin_distance;

static twin_distance distance(const twin_pair *p) {
    double sum = 0, largest = 0;
    for (size_t i = 0; i < p->original.count; i++) {
        double apart = fabs(p->twin.values[place(p, i)] - p->original.values[place(p, i)]);
        sum += apart * apart;
        largest = apart > largest ? apart : largest;
    }
    return (twin_distance){.rms = sqrt(sum / (double)p->original.count) / p->original.range,
                           .largest = largest / p->original.range};
}

static void rescale(const twin_pair *p, double factor) {
    for (size_t i = 0; i < p->original.count; i++) {
        double origin = p->original.values[place(p, i)], *twin = &p->twin.values[place(p, i)];
        *twin = origin + (*twin - origin) * factor;
    }
}

/* Puts the twin at this RMS distance, in a random direction. */
static void displace(const twin_pair *p, ohp_random *random, double rms) {
    for (size_t i = 0; i < p->original.count; i++)
        p->twin.values[place(p, i)] =
            p->original.values[place(p, i)] + p->original.range * ohp_random_normal(random);
    rescale(p, rms / distance(p).rms);
}

/* Brings the twin back near, and returns its RMS distance there. Step error is bounded in the worst variable,
 * so that is where the twin must clear it. */
static double bring_near(const twin_pair *p, ohp_random *random) {
    twin_distance now = distance(p);
    if (now.rms < LOST_IN_ROUNDING) {
        displace(p, random, NEAR);
        now = distance(p);
    }
    double factor = fmax(NEAR / now.rms, fmin(CLEAR_OF_ERROR * p->original.step_error, FAR) / now.largest);
    rescale(p, factor);
    return factor * now.rms;
}

static const ohp_metric LYAPUNOV_EXPONENT = {
    .name = "lyapunov_exponent",
    .label = "Largest Lyapunov exponent, per sample",
    .better = OHP_LOWER,
    .help = "The mean log growth per sample of the distance to a close copy. Above 0 is chaos. Devices that "
            "flip at random have none."};
static const ohp_metric ECHO_STATE = {.name = "echo_state",
                                      .label = "Has the echo state property",
                                      .better = OHP_HIGHER,
                                      .max = 1,
                                      .help = "1 if a copy that starts far away converges, or else 0."};
static const ohp_metric ECHO_DISTANCE = {.name = "echo_distance",
                                         .label = "Share of the initial difference left",
                                         .better = OHP_LOWER,
                                         .max = INFINITY,
                                         .help = "That copy's last distance over its first."};

static void score(ohp_batch *copies, size_t member, double exponent, ohp_outcome *outcome) {
    twin_pair far = pair_of(copies, FAR_TWIN, member);
    bool discrete = far.original.is_discrete; /* then each state began at the other end of its range */
    double left = distance(&far).rms, remaining = left / (discrete ? 1 : FAR);
    if (!isfinite(exponent + remaining)) {
        outcome->status = OHP_FAILED;
        outcome->cause = "the states diverged";
        return;
    }
    ohp_outcome_score(outcome, LYAPUNOV_EXPONENT, discrete ? NAN : exponent);
    ohp_outcome_score(outcome, ECHO_STATE, remaining < ARRIVED || left < far.original.step_error);
    ohp_outcome_score(outcome, ECHO_DISTANCE, remaining);
    ohp_batch_report(&copies[ORIGINAL], member, outcome);
}

static ohp_status run(const ohp_trials *trials, ohp_error *error) {
    OHP_SCRATCH(arena);
    const ohp_problem *problem = trials->problem;
    ohp_batch copies[COPIES];
    ohp_random random[OHP_MOST_LANES];
    double growth[OHP_MOST_LANES] = {0}, began[OHP_MOST_LANES] = {0};
    for (size_t c = 0; c < COPIES; c++)
        OHP_TRY(
            ohp_batch_start(&arena, trials->structure, trials->reservoirs, trials->count, &copies[c], error));
    for (size_t m = 0; m < trials->count; m++) {
        twin_pair near = pair_of(copies, NEAR_TWIN, m), far = pair_of(copies, FAR_TWIN, m);
        if (!near.original.count)
            return ohp_blame(error, trials->task, "this reservoir has no state that could be unstable");
        random[m] = ohp_random_stream(trials->structure->setup.seed, "twins");
        began[m] = bring_near(&near, &random[m]);
        displace(&far, &random[m], FAR);
    }
    for (size_t t = 0; t < ohp_problem_rows(problem); t++) {
        for (size_t c = 0; c < COPIES; c++)
            OHP_TRY(ohp_step_together(&copies[c], problem, t, problem->inputs + t, NULL, error));
        for (size_t m = 0; m < trials->count; m++) {
            twin_pair near = pair_of(copies, NEAR_TWIN, m);
            double reached = distance(&near).rms;
            if (t >= problem->washout)
                growth[m] += log(reached < LOST_IN_ROUNDING ? LOST_IN_ROUNDING / NEAR : reached / began[m]);
            began[m] = bring_near(&near, &random[m]);
        }
    }
    for (size_t m = 0; m < trials->count; m++)
        score(copies, m, growth[m] / (double)(problem->train + problem->test), &trials->outcomes[m]);
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    OHP_RANGE_KEY(config, "[-1, 1]", "The input is uniform in this range; [0, 0] leaves the reservoir alone."),
    {0},
};

const ohp_task ohp_stability = {
    .kind = {.name = "stability",
             .help = "The largest Lyapunov exponent and a test of the echo state property, over "
                     "`train` and `test` together. No readout is trained.",
             .params = PARAMS,
             .size = sizeof(config),
             .metrics = OHP_METRICS(&LYAPUNOV_EXPONENT, &ECHO_STATE, &ECHO_DISTANCE)},
    .pose = pose,
    .run = run};
