/* Builds a model, at rest. */
#include "model/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/fit/choose_lags.h"
#include "model/settings.h"

ohp_status ohp_signals_start(ohp_arena *arena, size_t inputs, size_t targets, ohp_signals *signals,
                             ohp_error *error) {
    *signals = (ohp_signals){.inputs = inputs,
                             .targets = targets,
                             .sources = OHP_NEW(arena, uint32_t, targets),
                             .mean = OHP_NEW(arena, double, inputs + targets),
                             .deviation = OHP_NEW(arena, double, inputs + targets),
                             .ranges = OHP_NEW(arena, double, targets),
                             .lows = OHP_NEW(arena, double, targets)};
    return ohp_arena_check(arena, error);
}

bool ohp_signals_is_target(const ohp_signals *signals, size_t input) {
    for (size_t k = 0; k < signals->targets; k++)
        if (signals->sources[k] == input) return true;
    return false;
}

bool ohp_signals_loop(const ohp_signals *signals) {
    for (size_t k = 0; k < signals->targets; k++)
        if (signals->sources[k] < signals->inputs) return true;
    return false;
}

size_t ohp_horizon(const ohp_model_config *config, const ohp_signals *signals) {
    return config->horizon == OHP_UNSET ? ohp_signals_loop(signals) : (size_t)config->horizon;
}

static ohp_status bind(ohp_model *m, const ohp_model_plan *plan, ohp_error *error) {
    ohp_arena *arena = &m->arena;
    const ohp_signals *s = plan->signals;
    m->signals =
        (ohp_signals){.inputs = s->inputs,
                      .targets = s->targets,
                      .sources = ohp_copy(arena, s->sources, s->targets, sizeof *s->sources),
                      .mean = ohp_copy(arena, s->mean, s->inputs + s->targets, sizeof(double)),
                      .deviation = ohp_copy(arena, s->deviation, s->inputs + s->targets, sizeof(double)),
                      .ranges = ohp_copy(arena, s->ranges, s->targets, sizeof(double)),
                      .lows = ohp_copy(arena, s->lows, s->targets, sizeof(double))};
    m->tree = ohp_settings_copy(arena, plan->tree, NULL, NULL);
    ohp_binder *binder = ohp_binder_create(arena, NULL);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_bind(binder, m->tree, "", &ohp_model_kind, &m->binding, error));
    const ohp_model_config *c = m->config = m->binding.config;
    m->horizon = ohp_horizon(c, s);
    m->warm_up = c->warm_up == OHP_UNSET ? 0 : (size_t)c->warm_up;
    m->forecast_ridge = isnan(c->forecast_ridge) ? 0 : c->forecast_ridge;
    if (m->horizon || !ohp_signals_loop(s)) return OHP_OK;
    return ohp_blame(error, &c->horizon, "a target is among the inputs, so at 0 the model would only copy it");
}

static ohp_status build(ohp_model *m, const ohp_model_plan *plan, ohp_error *error) {
    const ohp_model_config *c = m->config;
    size_t squares = plan->saved ? 0 : ((const ohp_readout *)c->readout.kind)->squares(c->readout.config);
    m->pool = plan->linear || plan->one_thread ? NULL : ohp_pool_create(ohp_thread_count(m->progress.options));
    m->built = plan->saved;
    ohp_setup setup = {.seed = {.seed = (uint64_t)c->seed},
                       .inputs = ohp_trainer_channels(m->signals.inputs, m->signals.targets, &c->feedback),
                       .bytes_per_pair = (double)(sizeof(double) * squares),
                       .pool = m->pool,
                       .progress = &m->progress,
                       .archive = {.arena = &m->arena,
                                   .arrays = &m->built,
                                   .loading = plan->saved != NULL,
                                   .prefix = OHP_STRUCTURE_PREFIX}};
    OHP_TRY(ohp_kernels_choose(&setup.kernels, error));
    bool shares = plan->like && strcmp(plan->like->binding.structure, m->binding.structure) == 0;
    if (!shares && !plan->linear)
        return ohp_structure_build(&m->arena, &c->reservoir, &setup, &m->structure, error);
    if (shares) m->structure = plan->like->structure;
    m->structure.setup = setup;
    return OHP_OK;
}

static ohp_status start(ohp_model *m, ohp_error *error) {
    const ohp_model_config *c = m->config;
    const ohp_signals *s = &m->signals;
    m->pending = OHP_NEW(&m->state, double, m->horizon * s->targets);
    if (c->scale_series > 0) {
        m->series_scales = OHP_NEW(&m->state, ohp_series_scale, s->inputs + s->targets);
        m->scratch = OHP_NEW(&m->arena, double, OHP_BLOCK_ROWS *(s->inputs + s->targets));
    }
    ohp_trainer_config trainer = {.structure = &m->structure,
                                  .count = 1,
                                  .reservoirs = &c->reservoir,
                                  .readouts = &c->readout,
                                  .inputs = s->inputs,
                                  .targets = s->targets,
                                  .lags = (size_t)c->lags,
                                  .mean = s->mean,
                                  .deviation = s->deviation,
                                  .feedback = c->feedback,
                                  .averages = c->pooling == OHP_POOL_MEAN,
                                  .resets = true};
    OHP_TRY(ohp_trainer_start(&m->arena, &m->state, &trainer, &m->trainer, error));
    m->learner = m->trainer.learners;
    m->learner->exempt = isnan(c->lag_ridge) ? 0 : m->trainer.seen;
    double *penalties = OHP_NEW(&m->arena, double, m->learner->exempt);
    for (size_t i = 0; penalties && i < m->learner->exempt; i++)
        penalties[i] = ohp_lag_penalty(c->lag_ridge, i / s->inputs);
    m->learner->penalties = penalties;
    m->forecast_weights = OHP_NEW(&m->arena, double, m->trainer.qr.features * m->trainer.padded);
    m->long_run = OHP_NEW(&m->arena, ohp_long_run, s->targets);
    return ohp_arena_check(&m->arena, error);
}

ohp_status ohp_model_create(const ohp_model_plan *plan, ohp_model **model, ohp_error *error) {
    ohp_model *m = *model = calloc(1, sizeof *m);
    if (!m) return ohp_out_of_memory(error);
    m->progress = plan->progress;
    if (!bind(m, plan, error) && !build(m, plan, error) && !start(m, error)) return OHP_OK;
    return ohp_binding_locate(&m->binding, error);
}

const ohp_tunable *ohp_model_tunables(ohp_arena *arena, const ohp_model *m, const ohp_node **tree) {
    ohp_tunable *first = NULL;
    ohp_list_tunable(&m->structure, &m->config->reservoir,
                     (ohp_tunables){.arena = arena, .path = "reservoir", .first = &first});
    for (const ohp_tunable *t = first; t; t = t->next)
        if (!isnan(t->value) && !ohp_setting(*tree, t->key))
            *tree = ohp_with_number(arena, *tree, t->key, t->value);
    return first;
}

void ohp_model_free(ohp_model *model) {
    if (!model) return;
    ohp_pool_free(model->pool);
    json_decref(model->about);
    ohp_arena_free(&model->state);
    ohp_arena_free(&model->arena);
    free(model);
}
