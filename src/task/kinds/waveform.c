/* Turns a periodic input into other waves of the same phase. The phase is in cycles, and is 0 where the input
 * rises through its middle. */
#include <math.h>

#include "task/input.h"
#include "task/metrics.h"

enum { FEWEST_CYCLES = 3, SHORTEST_PERIOD = 8 };
static const double JITTER = 0.2; /* how far a recorded period may be from the mean */
static const char *WAVES[] = {"square", "sawtooth", "cosine", "double_frequency"};

typedef struct {
    double period;
    ohp_list input_range;
} config;

static void make_targets(const void *phases, size_t row, double *targets) {
    double cycles = ((const double *)phases)[row], phase = cycles - floor(cycles);
    targets[0] = phase < 0.5 ? 1 : -1;
    targets[1] = 2 * phase - 1;
    targets[2] = cos(2 * M_PI * phase);
    targets[3] = sin(4 * M_PI * phase);
}

static const ohp_problem OUTLINE = {.input_count = 1,
                                    .target_count = OHP_COUNT(WAVES),
                                    .target_names = WAVES,
                                    .deviation = 1,
                                    .make_targets = make_targets};

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    (void)seed;
    const config *c = task->config;
    *problem = OUTLINE;
    OHP_TRY(ohp_split_generated(task->common, 2000, 2000, problem, error));
    size_t rows = ohp_problem_rows(problem);
    double *phases = OHP_NEW(arena, double, rows), *inputs = OHP_NEW(arena, double, rows);
    OHP_TRY(ohp_arena_check(arena, error));
    const double *range = c->input_range.numbers;
    for (size_t t = 0; t < rows; t++) {
        phases[t] = (double)t / c->period;
        inputs[t] = range[0] + (range[1] - range[0]) * (1 + sin(2 * M_PI * phases[t])) / 2;
    }
    problem->inputs = inputs;
    problem->own = phases;
    return OHP_OK;
}

/* The times at which the input rises through its middle, having been in its lowest quarter since the last. */
static size_t find_rises(const double *input, size_t rows, double *rises) {
    ohp_bounds range = ohp_bounds_of(input, rows, 1);
    double middle = (range.low + range.high) / 2;
    size_t count = 0;
    for (size_t t = 1, been_low = 0; t < rows; t++) {
        been_low |= input[t - 1] < (range.low + middle) / 2;
        if (!been_low || input[t] < middle) continue;
        rises[count++] = (double)t - (input[t] - middle) / (input[t] - input[t - 1]);
        been_low = 0;
    }
    return count;
}

static bool is_periodic(const double *rises, size_t count) {
    if (count <= FEWEST_CYCLES) return false;
    double period = (rises[count - 1] - rises[0]) / (double)(count - 1);
    for (size_t i = 1; i < count; i++)
        if (fabs(rises[i] - rises[i - 1] - period) > JITTER * period) return false;
    return period >= SHORTEST_PERIOD;
}

static ohp_status replay(ohp_arena *arena, const ohp_choice *task, const ohp_readings *readings,
                         ohp_problem *problem, ohp_error *error) {
    *problem = OUTLINE;
    OHP_TRY(ohp_input_follow(task, readings, problem, error));
    size_t rows = ohp_problem_rows(problem);
    double *phases = OHP_NEW(arena, double, rows), *rises = OHP_NEW(arena, double, rows);
    OHP_TRY(ohp_arena_check(arena, error));
    size_t count = find_rises(readings->input, rows, rises);
    if (!is_periodic(rises, count))
        return ohp_blame(error, readings->blame,
                         "the input is not a regular wave; drive the device with %d or more equal cycles of at "
                         "least %d samples",
                         FEWEST_CYCLES + 1, SHORTEST_PERIOD);
    for (size_t t = 0, cycle = 0; t < rows; t++) {
        if (cycle + 2 < count && (double)t >= rises[cycle + 1]) cycle++;
        phases[t] = ((double)t - rises[cycle]) / (rises[cycle + 1] - rises[cycle]);
    }
    problem->own = phases;
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, period), .type = OHP_REAL, .fallback = "62.83",
     .help = "The length of one cycle. A whole number would test on the very phases that were trained on.",
     .min = 4, .max = INFINITY, .unit = "samples"},
    OHP_RANGE_KEY(config, "[-1, 1]", "The sine swings over this range."),
    {0},
};

const ohp_task ohp_waveform = {
    .kind = {.name = "waveform",
             .help = "Turn a sine into a square wave, a sawtooth, a cosine and a sine of twice the frequency.",
             .params = PARAMS,
             .size = sizeof(config)},
    .pose = pose,
    .run = ohp_train_and_test,
    .score = ohp_score_predictions,
    .replay = replay};
