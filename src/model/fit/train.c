#include "model/fit/train.h"

#include <math.h>
#include <string.h>

#include "model/fit/training_data.h"
#include "model/fit/warm_up.h"
#include "model/forecast/backtest.h"
#include "model/forecast/forecast_ridge.h"
#include "model/settings.h"
#include "model/step.h"

enum { HELD_OUT_SHARE = 5 };

static ohp_status count_progress(void *model, size_t first, size_t count, size_t place, ohp_error *error) {
    (void)first, (void)place, (void)error;
    ohp_progress_add(&((ohp_model *)model)->progress, count);
    return OHP_OK;
}

ohp_status ohp_model_learn(ohp_model *model, const ohp_examples *examples, size_t first, size_t end,
                           ohp_error *error) {
    ohp_row_listener progress = {.see = count_progress, .context = model};
    OHP_TRY(ohp_trainer_learn(&model->trainer, examples, first, end, &progress, error));
    return model->trainer.readout->finish(model->learner, NULL, error);
}

/* Predicts rows as a user would: with no teacher. */
static ohp_status predict(ohp_model *model, const ohp_examples *examples, size_t row, size_t end,
                          double *outputs, ohp_error *error) {
    const ohp_signals *s = &model->signals;
    for (size_t first = row, stop = 0; row < end; row = stop) {
        stop = ohp_examples_sequence_end(examples, row, end);
        if (!examples->ages[row]) ohp_model_reset(model);
        OHP_TRY(ohp_model_run(model, examples->inputs + row * s->inputs, stop - row,
                              outputs ? outputs + (row - first) * s->targets : NULL, error));
    }
    return OHP_OK;
}

double ohp_examples_nmse(const ohp_examples *examples, size_t first, const double *predicted) {
    size_t targets = examples->target_count;
    double total = 0, varying = 0; /* a constant target has no NMSE */
    for (size_t k = 0; k < targets; k++) {
        double count = 0, mean = 0, variance = 0, squared = 0;
        for (size_t row = first; row < examples->rows; row++) {
            double wanted = examples->targets[row * targets + k],
                   miss = predicted[(row - first) * targets + k] - wanted;
            if (!ohp_is_example(examples, row) || isnan(miss)) continue;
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
static ohp_status score_held_out(ohp_model *model, const ohp_examples *examples, ohp_held_out *held_out,
                                 ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t targets = model->signals.targets, first = held_out->first;
    OHP_REWIND(&scratch, &model->state);
    ohp_backtest test;
    OHP_TRY(ohp_solve_for_forecasts(model, error));
    OHP_TRY(ohp_backtest_start(&scratch, model, examples, first, &test, error));
    for (size_t row = first, stop = 0; row < examples->rows; row = stop) {
        stop = ohp_min(row + test.spacing, examples->rows);
        OHP_TRY(predict(model, examples, row, stop, held_out->predicted + (row - first) * targets, error));
        if (stop >= first + model->horizon) OHP_TRY(ohp_backtest_from(&test, stop, error));
    }
    ohp_scale_targets(&model->signals, held_out->predicted, examples->rows - first, held_out->predicted);
    held_out->nmse = ohp_examples_nmse(examples, first, held_out->predicted);
    return ohp_backtest_finish(&test, held_out->predicted, &held_out->free_nmse, error);
}

/* Tries forecast ridges from `least` up. It stops once forecasts beat the mean (NMSE below 1), unless
 * `free_run` asks for the best. */
static ohp_status choose_forecast_ridge(ohp_model *model, const ohp_examples *examples, double least,
                                        ohp_held_out *held_out, ohp_error *error) {
    double chosen = 0, *margins = model->margins, enough = model->config->free_run > 0 ? 0 : 1;
    for (double ridge = least; held_out->free_nmse > enough && ohp_leaves_a_fit(model, ridge);
         ridge = ohp_shift_ridge(ridge, 2)) {
        ohp_held_out other = *held_out;
        model->forecast_ridge = ridge;
        OHP_TRY(score_held_out(model, examples, &other, error));
        if (ohp_forecasts_better(other.free_nmse, held_out->free_nmse))
            *held_out = other, chosen = ridge, margins = model->margins;
    }
    model->forecast_ridge = chosen;
    model->margins = margins;
    if (chosen > 0) model->tree = ohp_with_number(&model->arena, model->tree, "forecast_ridge", chosen);
    return ohp_arena_check(&model->arena, error);
}

ohp_status ohp_model_train(ohp_arena *arena, ohp_model *model, const ohp_examples *examples,
                           ohp_open_choices open, ohp_held_out *held_out, ohp_error *error) {
    OHP_SCRATCH(scratch);
    double least = open.least_forecast_ridge;
    size_t count = ohp_examples_count(examples),
           first = ohp_examples_row_after(examples, count - ohp_max(1, count / HELD_OUT_SHARE));
    size_t end = examples->rows - ohp_min(model->horizon, examples->ages[examples->rows - 1] +
                                                              1); /* no later row has a target */
    *held_out = (ohp_held_out){
        .first = first, .predicted = OHP_NEW(arena, double, (examples->rows - first) * model->signals.targets)};
    OHP_TRY(ohp_arena_check(arena, error));
    const ohp_readout *readout = model->trainer.readout;
    OHP_TRY(readout->start(readout->archive ? &model->arena : &scratch, model->learner, error));
    OHP_TRY(ohp_model_learn(model, examples, 0, first, error));
    OHP_TRY(score_held_out(model, examples, held_out, error));
    if (open.ridge_was_chosen && model->config->warm_up == OHP_UNSET && model->config->pooling == OHP_UNSET)
        OHP_TRY(ohp_measure_warm_up(model, examples, held_out, &model->warm_up, error));
    if (least > 0) OHP_TRY(choose_forecast_ridge(model, examples, least, held_out, error));
    OHP_TRY(ohp_model_learn(model, examples, first, end, error));
    OHP_TRY(predict(model, examples, end, examples->rows, NULL, error));
    if (least > 0) OHP_TRY(ohp_find_lasting_ridge(model, examples, least, &held_out->lasting_ridge, error));
    return ohp_solve_for_forecasts(model, error);
}
