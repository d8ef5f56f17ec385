/* Builds a model, at rest. */
#include "model/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/fit/lags.h"
#include "model/settings.h"

ohp_status ohp_signals_start(ohp_arena *arena, size_t inputs, size_t targets, ohp_signals *signals,
                             ohp_error *error) {
    *signals = (ohp_signals){inputs,
                             targets,
                             OHP_NEW(arena, uint32_t, targets),
                             OHP_NEW(arena, double, inputs + targets),
                             OHP_NEW(arena, double, inputs + targets),
                             OHP_NEW(arena, double, targets),
                             OHP_NEW(arena, double, targets)};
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

static ohp_status bind(ohp_model *m, const ohp_blueprint *blueprint, ohp_error *error) {
    ohp_arena *arena = &m->arena;
    const ohp_signals *s = blueprint->signals;
    m->signals = (ohp_signals){s->inputs,
                               s->targets,
                               ohp_copy(arena, s->sources, s->targets, sizeof *s->sources),
                               ohp_copy(arena, s->mean, s->inputs + s->targets, sizeof(double)),
                               ohp_copy(arena, s->deviation, s->inputs + s->targets, sizeof(double)),
                               ohp_copy(arena, s->ranges, s->targets, sizeof(double)),
                               ohp_copy(arena, s->lows, s->targets, sizeof(double))};
    m->tree = ohp_settings_copy(arena, blueprint->tree, NULL, NULL);
    ohp_binder *binder = ohp_binder_create(arena, NULL);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_bind(binder, m->tree, "", &ohp_model_kind, &m->binding, error));
    const ohp_model_config *c = m->config = m->binding.config;
    m->horizon = ohp_horizon(c, s);
    m->seen =
        s->inputs * ohp_max((size_t)c->lags, ((const ohp_readout_config *)c->readout.common)->include_input);
    m->channels = s->inputs + (c->feedback.scaling != 0 ? s->targets : 0);
    m->teacher_noise = ohp_random_stream((ohp_seed){(uint64_t)c->seed}, "teacher noise");
    if (m->horizon || !ohp_signals_loop(s)) return OHP_OK;
    return ohp_blame(error, &c->horizon, "a target is among the inputs, so at 0 the model would only copy it");
}

static ohp_status build(ohp_model *m, const ohp_blueprint *blueprint, ohp_error *error) {
    const ohp_model_config *c = m->config;
    m->pool = blueprint->linear ? NULL : ohp_pool_create(ohp_thread_count(m->watch.options));
    m->built = blueprint->saved;
    ohp_site site = {
        {(uint64_t)c->seed},
        m->channels,
        blueprint->saved ? 0 : (double)(sizeof(double) * ohp_model_readout(m)->squares(c->readout.config)),
        .pool = m->pool,
        &m->watch,
        {&m->arena, &m->built, blueprint->saved != NULL, OHP_STRUCTURE_PREFIX}};
    OHP_TRY(ohp_kernels_choose(&site.kernels, error));
    if (!blueprint->linear) OHP_TRY(ohp_structure_build(&m->arena, &c->reservoir, &site, &m->structure, error));
    OHP_TRY(ohp_qr_start(&m->arena, site.kernels->dense, m->pool, 1 + m->seen + m->structure.features,
                         m->signals.targets, &m->qr, error));
    size_t padded = ohp_padded_targets(&m->qr), exempt = isnan(c->lag_ridge) ? 0 : m->seen;
    double *penalties = OHP_NEW(&m->arena, double, exempt);
    for (size_t i = 0; penalties && i < exempt; i++)
        penalties[i] = ohp_lag_penalty(c->lag_ridge, i / m->signals.inputs);
    m->learner = (ohp_learner){
        &m->qr,    c->readout.config, .weights = OHP_NEW(&m->arena, double, m->qr.features *padded),
        &m->watch, .exempt = exempt,  penalties};
    m->forecast_ridge = isnan(c->forecast_ridge) ? 0 : c->forecast_ridge;
    m->forecast_weights = OHP_NEW(&m->arena, double, m->qr.features *padded);
    m->driven = OHP_NEW(&m->arena, double, OHP_BLOCK_ROWS * m->channels);
    m->rows = OHP_NEW(&m->arena, double, OHP_BLOCK_ROWS * m->qr.stride);
    m->outputs = OHP_NEW(&m->arena, double, OHP_BLOCK_ROWS *padded);
    return ohp_arena_check(&m->arena, error);
}

static ohp_status start(ohp_model *m, ohp_error *error) {
    size_t targets = m->signals.targets;
    ohp_memory memory = {0, OHP_NEW(&m->state, double, m->seen), OHP_NEW(&m->state, double, targets),
                         OHP_NEW(&m->state, double, m->horizon *targets),
                         m->config->pooling == OHP_POOL_MEAN ? OHP_NEW(&m->state, double, m->qr.features)
                                                             : NULL};
    m->memory = ohp_copy(&m->state, &memory, 1, sizeof memory);
    m->batch = m->structure.kind ? OHP_NEW(&m->state, ohp_batch, 1) : NULL;
    OHP_TRY(ohp_arena_check(&m->state, error));
    if (m->batch) OHP_TRY(ohp_batch_start(&m->state, &m->structure, &m->config->reservoir, 1, m->batch, error));
    m->rest = ohp_arena_snapshot(&m->arena, &m->state);
    return ohp_arena_check(&m->arena, error);
}

ohp_status ohp_model_create(const ohp_blueprint *blueprint, ohp_model **model, ohp_error *error) {
    ohp_model *m = *model = calloc(1, sizeof *m);
    if (!m) return ohp_fail(error, OHP_TOO_LARGE, "out of memory");
    m->watch = blueprint->watch;
    if (!bind(m, blueprint, error) && !build(m, blueprint, error) && !start(m, error)) return OHP_OK;
    return ohp_binding_locate(&m->binding, error);
}

ohp_status ohp_model_start_learning(ohp_model *model, ohp_arena *arena, ohp_error *error) {
    return ohp_model_readout(model)->start(arena, &model->learner, error);
}

void ohp_model_reset(ohp_model *model) { ohp_arena_restore(&model->state, model->rest); }

void ohp_model_free(ohp_model *model) {
    if (!model) return;
    ohp_pool_free(model->pool);
    json_decref(model->about);
    ohp_arena_free(&model->state);
    ohp_arena_free(&model->arena);
    free(model);
}
