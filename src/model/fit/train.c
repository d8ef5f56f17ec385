#include "model/fit/train.h"

#include <math.h>
#include <string.h>

#include "model/fit/validate.h"
#include "model/forecast/backtest.h"
#include "model/forecast/forecast_ridge.h"
#include "model/settings.h"

enum { HELD_OUT_SHARE = 5 };

static void learn(ohp_model *model, size_t examples) {
    if (examples) ohp_model_readout(model)->learn(&model->learner, model->rows, examples);
    model->learner.rows = model->learner.seen += examples;
}

static ohp_status solve(ohp_model *model, ohp_error *error) {
    return ohp_model_readout(model)->finish(&model->learner, NULL, error);
}

static ohp_status teach(ohp_model *model, const ohp_course *course, size_t row, size_t end, ohp_error *error) {
    for (size_t examples = 0; row < end;) {
        OHP_TRY(ohp_course_read(course, model, &row, end, &examples, error));
        learn(model, examples);
    }
    return solve(model, error);
}

/* Predicts rows as a user would: with no teacher. */
static ohp_status predict(ohp_model *model, const ohp_course *course, size_t row, size_t end, double *outputs,
                          ohp_error *error) {
    const ohp_signals *s = course->signals;
    for (size_t first = row, stop = 0; row < end; row = stop) {
        stop = ohp_course_break(course, row, end);
        if (!course->ages[row]) ohp_model_reset(model);
        OHP_TRY(ohp_model_run(model, course->inputs + row * s->inputs, stop - row,
                              outputs ? outputs + (row - first) * s->targets : NULL, error));
    }
    return OHP_OK;
}

double ohp_course_nmse(const ohp_course *course, size_t first, const double *predicted) {
    size_t targets = course->signals->targets;
    double total = 0, varying = 0; /* a constant target has no NMSE */
    for (size_t k = 0; k < targets; k++) {
        double count = 0, mean = 0, variance = 0, squared = 0;
        for (size_t row = first; row < course->rows; row++) {
            double wanted = course->wanted[row * targets + k],
                   miss = predicted[(row - first) * targets + k] - wanted;
            if (!ohp_course_is_example(course, row) || isnan(miss)) continue;
            double before = wanted - mean;
            mean += before / ++count;
            variance += before * (wanted - mean);
            squared += miss * miss;
        }
        if (variance > 0) total += squared / variance, varying++;
    }
    return total / varying;
}

/* Leaves the model where it stood. */
static ohp_status examine(ohp_model *model, const ohp_course *course, ohp_exam *exam, ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t targets = model->signals.targets, first = exam->first;
    const void *snapshot = ohp_arena_snapshot(&scratch, &model->state);
    ohp_backtest test;
    OHP_TRY(ohp_solve_for_forecasts(model, error));
    OHP_TRY(ohp_backtest_start(&scratch, model, course, first, &test, error));
    for (size_t row = first, stop = 0; row < course->rows; row = stop) {
        stop = ohp_min(row + test.spacing, course->rows);
        OHP_TRY(predict(model, course, row, stop, exam->predicted + (row - first) * targets, error));
        if (stop >= first + model->horizon) OHP_TRY(ohp_backtest_from(&test, stop, error));
    }
    ohp_arena_restore(&model->state, snapshot);
    ohp_scale_targets(&model->signals, exam->predicted, course->rows - first, exam->predicted);
    exam->nmse = ohp_course_nmse(course, first, exam->predicted);
    return ohp_backtest_finish(&test, exam->predicted, &exam->free_nmse, error);
}

/* Unless `free_run` asks for the best, forecasts that beat the mean are left alone. */
static ohp_status choose_forecast_ridge(ohp_model *model, const ohp_course *course, double least,
                                        ohp_exam *exam, ohp_error *error) {
    double chosen = 0, *margins = model->margins, enough = model->config->free_run > 0 ? 0 : 1;
    for (double ridge = least; exam->free_nmse > enough && ohp_leaves_a_fit(model, ridge);
         ridge = ohp_shift_ridge(ridge, 2)) {
        ohp_exam other = *exam;
        model->forecast_ridge = ridge;
        OHP_TRY(examine(model, course, &other, error));
        if (ohp_is_steadier(other.free_nmse, exam->free_nmse))
            *exam = other, chosen = ridge, margins = model->margins;
    }
    model->forecast_ridge = chosen;
    model->margins = margins;
    if (chosen > 0) model->tree = ohp_with_number(&model->arena, model->tree, "forecast_ridge", chosen);
    return ohp_arena_check(&model->arena, error);
}

ohp_status ohp_model_train(ohp_arena *arena, ohp_model *model, const ohp_course *course, double least,
                           ohp_exam *exam, ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t examples = ohp_course_examples(course),
           first = ohp_course_after(course, examples - ohp_max(1, examples / HELD_OUT_SHARE));
    size_t end = course->rows -
                 ohp_min(model->horizon, course->ages[course->rows - 1] + 1); /* no later row has a target */
    *exam = (ohp_exam){first, OHP_NEW(arena, double, (course->rows - first) * model->signals.targets)};
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(
        ohp_model_start_learning(model, ohp_model_readout(model)->archive ? &model->arena : &scratch, error));
    OHP_TRY(teach(model, course, 0, first, error));
    OHP_TRY(examine(model, course, exam, error));
    if (least > 0) OHP_TRY(choose_forecast_ridge(model, course, least, exam, error));
    OHP_TRY(teach(model, course, first, end, error));
    OHP_TRY(predict(model, course, end, course->rows, NULL, error));
    if (least > 0) OHP_TRY(ohp_find_lasting_ridge(model, course, least, &exam->lasting_ridge, error));
    return ohp_solve_for_forecasts(model, error);
}

ohp_status ohp_model_update(ohp_model *model, const double *inputs, const double *targets, size_t steps,
                            ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_signals *s = &model->signals;
    ohp_course block = {s, .wanted = OHP_NEW(&scratch, double, OHP_BLOCK_ROWS * s->targets),
                        OHP_NEW(&scratch, size_t, OHP_BLOCK_ROWS)};
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t first = 0; first < steps; first += OHP_BLOCK_ROWS) {
        size_t rows = ohp_min(OHP_BLOCK_ROWS, steps - first), examples = 0, age = model->memory->steps;
        ohp_scale_targets(s, targets + first * s->targets, rows, block.wanted);
        OHP_TRY(ohp_model_observe(model, inputs + first * s->inputs, block.wanted, rows, model->rows, error));
        ohp_model_emit(model, rows, NULL);
        for (size_t t = 0; t < rows; t++)
            if ((long)(age + t) >= model->config->washout && ohp_course_is_example(&block, t))
                ohp_place_example(model, t, examples++, block.wanted + t * s->targets);
        learn(model, examples);
        /* Only the outputs that a forecast starts from are kept, so earlier blocks need no fresh weights. */
        if (first + rows + OHP_BLOCK_ROWS + model->horizon > steps) OHP_TRY(solve(model, error));
    }
    return OHP_OK;
}
