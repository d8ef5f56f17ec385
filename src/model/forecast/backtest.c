#include "model/forecast/backtest.h"

#include <math.h>

enum { ORIGINS = 40, USUAL_LEADS = 100, FEWEST_ERRORS = 5 };
static const double NORMAL_95 = 1.959964;

ohp_status ohp_backtest_start(ohp_arena *arena, ohp_model *model, const ohp_course *course, size_t first,
                              ohp_backtest *test, ohp_error *error) {
    size_t held = course->rows - first,
           wanted = model->config->free_run > 0 ? (size_t)model->config->free_run : USUAL_LEADS;
    size_t leads = ohp_signals_loop(&model->signals) ? ohp_min(wanted, (held + 1) / 2) : 1,
           size = leads * model->signals.targets;
    *test = (ohp_backtest){model,
                           course,
                           first,
                           leads,
                           held / ORIGINS + 1,
                           OHP_NEW(arena, double, size),
                           OHP_NEW(arena, double, size),
                           OHP_NEW(arena, double, size)};
    return ohp_arena_check(arena, error);
}

ohp_status ohp_backtest_from(ohp_backtest *test, size_t origin, ohp_error *error) {
    const ohp_course *course = test->course;
    const ohp_signals *s = course->signals;
    size_t horizon = test->model->horizon, reached = 0;
    if (!ohp_signals_loop(s) || origin == course->rows || course->ages[origin] < course->washout + horizon)
        return OHP_OK;
    size_t steps = ohp_course_break(course, origin, ohp_min(origin + test->leads, course->rows)) - origin;
    OHP_TRY(ohp_model_run_free(test->model, steps, course->inputs + origin * s->inputs, test->values, &reached,
                               error));
    ohp_scale_targets(s, test->values, reached, test->values);
    for (size_t i = 0; i < steps * s->targets; i++) {
        size_t k = i % s->targets;
        double wanted = course->wanted[(origin - horizon) * s->targets + i];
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
    const ohp_course *course = test->course;
    size_t targets = course->signals->targets;
    double squares = 0, count = 0;
    for (size_t row = test->first; row < course->rows; row++) {
        if (!ohp_course_is_example(course, row)) continue;
        squares += pow(predicted[(row - test->first) * targets + k] - course->wanted[row * targets + k], 2);
        count++;
    }
    return half_width(squares, count, count);
}

/* An interval never narrows with the lead, which also smooths the noise of few origins. */
ohp_status ohp_backtest_finish(const ohp_backtest *test, const double *predicted, double *nmse,
                               ohp_error *error) {
    ohp_model *model = test->model;
    const ohp_signals *s = &model->signals;
    double squares = 0, count = 0, held = (double)(test->course->rows - test->first);
    for (model->leads = 1; model->leads < test->leads && test->counts[model->leads * s->targets] > 0;)
        model->leads++;
    model->margins = OHP_NEW(&model->arena, double, model->leads * s->targets);
    OHP_TRY(ohp_arena_check(&model->arena, error));
    for (size_t k = 0; k < s->targets; k++) {
        double margin = first_margin(test, predicted, k);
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

/* The first half of the rows lets the model settle. */
double ohp_series_margin(const ohp_model *model, const double *inputs, const double *outputs, size_t rows,
                         size_t target) {
    const ohp_signals *s = &model->signals;
    size_t source = s->sources[target];
    double squares = 0, count = 0;
    for (size_t row = ohp_max(rows / 2, model->seen / s->inputs);
         source < s->inputs && row + model->horizon < rows; row++) {
        squares +=
            pow(outputs[row * s->targets + target] - inputs[(row + model->horizon) * s->inputs + source], 2);
        count++;
    }
    return count < FEWEST_ERRORS ? NAN : half_width(squares, count, count);
}

/* Beyond the back-test, the errors of a model that feeds on its outputs are taken to grow as a random walk's.
 */
double ohp_model_margin(const ohp_model *model, size_t row, size_t target) {
    double margin = model->margins[ohp_min(row, model->leads - 1) * model->signals.targets + target];
    return row < model->leads || !ohp_signals_loop(&model->signals)
               ? margin
               : margin * sqrt((double)(row + 1) / (double)model->leads);
}
