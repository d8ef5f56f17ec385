/* The keys of a model. */
#include <math.h>

#include "model/model.h"

typedef ohp_model_config config;

static const ohp_param FEEDBACK_PARAMS[] = {
    {OHP_KEY(ohp_feedback_config, scaling), .type = OHP_REAL, .fallback = "0",
     .help = "Multiplies the last output, which drives the reservoir as further inputs. Zero is no feedback."},
    {OHP_KEY(ohp_feedback_config, noise), .type = OHP_REAL, .fallback = "0",
     .help =
         "The standard deviation of the noise on the scaled targets that stand in for the outputs in training.",
     .min = 0, .max = INFINITY},
    {0},
};

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, seed), .type = OHP_INTEGER, .fallback = "1", .help = "It decides every random draw.",
     .min = 0, .max = INFINITY},
    {OHP_KEY(config, reservoir), .type = OHP_KIND, .fallback = "esn", .help = "What is driven.",
     .family = &ohp_reservoirs},
    {OHP_KEY(config, readout), .type = OHP_KIND, .fallback = "ridge", .help = "How it is trained.",
     .family = &ohp_readouts},
    {OHP_KEY(config, horizon), .type = OHP_INTEGER,
     .help = "Output row t predicts the target at row t + horizon. By default 1 if a target is among the "
             "inputs, and otherwise 0.",
     .min = 0, .max = 1e6, .unit = "samples"},
    {OHP_KEY(config, washout), .type = OHP_INTEGER,
     .help = "Rows at the start of each sequence that only settle the reservoir. By default a twentieth of a "
             "sequence, up to 100, and enough to fill the lags.",
     .min = 0, .max = INFINITY, .unit = "samples"},
    {OHP_KEY(config, warm_up), .type = OHP_INTEGER,
     .help = "Rows that the model needs after a start from rest. `predict` gives NaN for them, and a forecast "
             "needs that many to start from. With an automatic ridge it is measured on the held-out rows. "
             "Otherwise `predict` gives NaN up to the last output in the washout that is far outside the "
             "training range.",
     .max = INFINITY, .unit = "samples"},
    {OHP_KEY(config, lags), .type = OHP_INTEGER, .fallback = "0",
     .help = "How many of the latest samples of each input the readout sees. Tuning chooses it if a target is "
             "among the inputs.",
     .min = 0, .max = 1e5},
    {OHP_KEY(config, lag_ridge), .type = OHP_REAL,
     .help = "The penalty on those samples in place of the readout's. It grows with the lag, and spares the "
             "newest.",
     .min = 0, .max = 1e100, .flags = OHP_ABOVE_MIN},
    {OHP_KEY(config, forecast_ridge), .type = OHP_REAL,
     .help = "Once a forecast leaves the range of the training data, weights under this further penalty take "
             "over. It is chosen along with an automatic ridge, and is otherwise 0, for none.",
     .min = 0, .max = 1e100},
    {OHP_KEY(config, scale), .type = OHP_FLAG, .fallback = "true",
     .help = "Gives each input and target a mean of 0 and a deviation of 1."},
    {OHP_KEY(config, scale_series), .type = OHP_INTEGER,
     .help = "Standardises each series that is forecast by this many of its own first rows; 0 for none. By "
             "default a tenth of a series, from 4 to 100, if the series differ in size and one scale for all "
             "does not predict them better.",
     .max = INFINITY, .unit = "samples"},
    {OHP_KEY(config, tune), .type = OHP_WORD,
     .help = "Searches for the settings that are not given. By default it does, unless both the reservoir's "
             "size and the ridge are given, or the readout is not ridge.",
     .words = OHP_WORDS("false", "true")},
    {OHP_KEY(config, free_run), .type = OHP_INTEGER,
     .help = "Chooses forecast_ridge for forecasts of this many steps, and back-tests the intervals that far.",
     .min = 1, .max = 1e6, .unit = "samples"},
    {OHP_KEY(config, pooling), .type = OHP_WORD,
     .help = "Makes one output of a whole sequence, from its mean state or its last. A classifier's default is "
             "mean.",
     .words = OHP_WORDS("mean", "last")},
    {OHP_KEY(config, feedback), .type = OHP_BLOCK, .help = "Output feedback, trained by teacher forcing.",
     .block =
         &(const ohp_kind){
             .name = "feedback", .help = NULL, .params = FEEDBACK_PARAMS, .size = sizeof(ohp_feedback_config)}},
    {0},
};

static ohp_status check(const void *values, ohp_error *error) {
    const config *c = values;
    if (c->feedback.noise > 0 && c->feedback.scaling == 0)
        return ohp_blame(error, &c->feedback.noise, "there is no feedback to add it to; set feedback.scaling");
    if (c->forecast_ridge > 0 && !ohp_ridge_keys(&c->readout))
        return ohp_blame(error, &c->forecast_ridge, "this needs a ridge readout");
    if (c->pooling == OHP_UNSET) return OHP_OK;
    if (c->feedback.scaling != 0)
        return ohp_blame(error, &c->feedback.scaling, "a pooled output cannot be fed back");
    if (c->horizon > 0) return ohp_blame(error, &c->horizon, "a pooled output belongs to a whole sequence");
    return c->washout > 0 ? ohp_blame(error, &c->washout, "pooling takes in every row of a sequence") : OHP_OK;
}

const ohp_kind ohp_model_kind = {.name = "model",
                                 .help = "The top-level keys of `fit`.",
                                 .params = PARAMS,
                                 .size = sizeof(config),
                                 .check = check};
