#include "model/forecast/backtest.h"

#include <math.h>

#include "model/fit/training_data.h"
#include "model/forecast/forecast.h"

enum { ORIGINS = 40, USUAL_LEADS = 100, FEWEST_ERRORS = 5 };
static const double NORMAL_95 = 1.959964, WANDERING_SHARE = 0.3;

ohp_status ohp_backtest_start(ohp_arena *arena, ohp_model *model, const ohp_examples *examples, size_t first,
                              ohp_backtest *test, ohp_error *error) {
    size_t held = examples->rows - first,
           wanted = model->config->free_run > 0 ? (size_t)model->config->free_run : USUAL_LEADS;
    size_t leads = ohp_signals_loop(&model->signals) ? ohp_min(wanted, (held + 1) / 2) : 1,
           size = leads * model->signals.targets;
    *test = (ohp_backtest){.model = model,
                           .examples = examples,
                           .first = first,
                           .leads = leads,
                           .spacing = held / ORIGINS + 1,
                           .values = OHP_NEW(arena, double, size),
                           .squares = OHP_NEW(arena, double, size),
                           .counts = OHP_NEW(arena, double, size)};
    return ohp_arena_check(arena, error);
}

ohp_status ohp_backtest_from(ohp_backtest *test, size_t origin, ohp_error *error) {
    const ohp_examples *examples = test->examples;
    const ohp_signals *s = &test->model->signals;
    size_t horizon = test->model->horizon, reached = 0;
    if (!ohp_signals_loop(s) || origin == examples->rows ||
        examples->ages[origin] < examples->washout + horizon)
        return OHP_OK;
    size_t steps =
        ohp_examples_sequence_end(examples, origin, ohp_min(origin + test->leads, examples->rows)) - origin;
    OHP_TRY(ohp_model_run_free(test->model, steps, examples->inputs + origin * s->inputs, test->values,
                               &reached, error));
    ohp_scale_targets(s, test->values, reached, test->values);
    for (size_t i = 0; i < steps * s->targets; i++) {
        size_t k = i % s->targets;
        double wanted = examples->targets[(origin - horizon) * s->targets + i];
        double lost = OHP_RUNAWAY_RANGES * s->ranges[k] / s->deviation[s->inputs + k];
        if (isnan(wanted)) continue;
        test->squares[i] += pow(i < reached * s->targets ? test->values[i] - wanted : lost, 2);
        test->counts[i]++;
    }
    return OHP_OK;
}

/* Student's 97.5% point for n independent errors, to two terms. */
static double half_width(double squares, double count, double independent) {
    return NORMAL_95 * (1 + (NORMAL_95 * NORMAL_95 + 1) / (4 * fmax(1, independent))) * sqrt(squares / count);
}

static double first_margin(const ohp_backtest *test, const double *predicted, size_t k) {
    const ohp_examples *examples = test->examples;
    size_t targets = examples->target_count;
    double squares = 0, count = 0;
    for (size_t row = test->first; row < examples->rows; row++) {
        if (!ohp_is_example(examples, row)) continue;
        squares += pow(predicted[(row - test->first) * targets + k] - examples->targets[row * targets + k], 2);
        count++;
    }
    return half_width(squares, count, count);
}

/* A target keeps returning to its mean if the means of ten consecutive parts hold little of its variance. Those
 * of a random walk or a trend hold most of it. */
static ohp_long_run find_long_run(const ohp_signals *s, const ohp_examples *e, size_t k) {
    enum { PARTS = 10, FEWEST_ROWS = 5 * PARTS };
    if (e->rows < FEWEST_ROWS) return (ohp_long_run){0};
    ohp_column_spread whole = ohp_measure_column(e->targets + k, e->rows, s->targets);
    double between = 0, scale = s->deviation[s->inputs + k];
    for (size_t part = 0, first = 0, end = 0; part < PARTS; part++, first = end) {
        end = e->rows * (part + 1) / PARTS;
        between += pow(ohp_measure_column(e->targets + first * s->targets + k, end - first, s->targets).mean -
                           whole.mean,
                       2) /
                   PARTS;
    }
    if (between > WANDERING_SHARE * pow(whole.deviation, 2)) return (ohp_long_run){0};
    return (ohp_long_run){.mean = s->mean[s->inputs + k] + scale * whole.mean,
                          .deviation = scale * whole.deviation};
}

/* An interval never narrows with the lead, which also smooths the noise of few origins. */
ohp_status ohp_backtest_finish(const ohp_backtest *test, const double *predicted, double *nmse,
                               ohp_error *error) {
    ohp_model *model = test->model;
    const ohp_signals *s = &model->signals;
    double squares = 0, count = 0, held = (double)(test->examples->rows - test->first);
    for (model->leads = 1; model->leads < test->leads && test->counts[model->leads * s->targets] > 0;)
        model->leads++;
    model->margins = OHP_NEW(&model->arena, double, model->leads * s->targets);
    OHP_TRY(ohp_arena_check(&model->arena, error));
    for (size_t k = 0; k < s->targets; k++) {
        double margin = first_margin(test, predicted, k);
        if (ohp_signals_loop(s)) model->long_run[k] = find_long_run(s, test->examples, k);
        if (!isfinite(margin)) return ohp_fail(error, OHP_FAILED, "the outputs diverged on the held-out rows");
        for (size_t lead = 0, i = k; lead < model->leads; lead++, i += s->targets) {
            if (lead >= model->horizon && test->counts[i] > 0)
                margin = fmax(margin, half_width(test->squares[i], test->counts[i],
                                                 fmin(test->counts[i], held / (double)(lead + 1))));
            model->margins[i] = margin * s->deviation[s->inputs + k];
            squares += test->squares[i];
            count += test->counts[i];
        }
    }
    *nmse = squares / count;
    return OHP_OK;
}

double ohp_series_margin(const ohp_model *model, const double *inputs, const double *outputs, size_t first,
                         size_t rows, size_t target) {
    const ohp_signals *s = &model->signals;
    size_t source = s->sources[target];
    double squares = 0, count = 0;
    for (size_t row = ohp_max(first, model->trainer.seen / s->inputs);
         source < s->inputs && row + model->horizon < rows; row++) {
        squares +=
            pow(outputs[row * s->targets + target] - inputs[(row + model->horizon) * s->inputs + source], 2);
        count++;
    }
    return count < FEWEST_ERRORS ? NAN : half_width(squares, count, count);
}

/* Beyond the back-test, the width goes as lead^power. For a target that wanders, the power is a random walk's
 * 1/2. For one that returns to its mean it is that of the back-test's later half, and the width stops at that
 * of a forecast which has lost all skill: 1.96 sqrt(variance + mean (forecast - mean)^2). */
static void find_margins(const ohp_model *model, const double *values, size_t steps, size_t k,
                         double *margins) {
    size_t targets = model->signals.targets, leads = model->leads;
    ohp_long_run level = model->long_run[k];
    double last = model->margins[(leads - 1) * targets + k],
           power = ohp_signals_loop(&model->signals) ? 0.5 : 0;
    double margin = model->margins[k], squares = 0;
    if (level.deviation > 0 && leads > 1 && last > 0)
        power = log2(last / model->margins[(leads / 2 - 1) * targets + k]);
    for (size_t lead = 0; lead < steps; lead++) {
        squares += pow(values[lead * targets + k] - level.mean, 2);
        double ceiling = level.deviation > 0
                             ? NORMAL_95 * sqrt(pow(level.deviation, 2) + squares / (double)(lead + 1))
                             : INFINITY;
        if (lead < leads)
            margin = fmax(margin, fmin(model->margins[lead * targets + k], ceiling));
        else if (margin < ceiling && power > 0)
            margin = fmax(margin, fmin(last * pow((double)(lead + 1) / (double)leads, power), ceiling));
        margins[lead * targets + k] = margin;
    }
}

void ohp_forecast_margins(const ohp_model *model, const double *values, size_t steps, double *margins) {
    for (size_t k = 0; k < model->signals.targets; k++) find_margins(model, values, steps, k, margins);
}
