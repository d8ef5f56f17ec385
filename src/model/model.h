/* A model is a reservoir and a readout, with the scaling around them:
 *     output = mean + deviation x [1, the last few scaled inputs, state] weights */
#pragma once

#include <jansson.h>

#include "reservoir/reservoir.h"
#include "spec/bind.h"
#include "train/readout.h"

typedef struct {
    double scaling, noise;
} ohp_feedback_config;

enum { OHP_POOL_MEAN, OHP_POOL_LAST };

typedef struct {
    long seed;
    ohp_choice reservoir, readout;
    long horizon, washout, lags;
    double lag_ridge, forecast_ridge;
    bool scale;
    int tune; /* false, true or OHP_UNSET */
    long free_run;
    int pooling;
    ohp_feedback_config feedback;
} ohp_model_config;

extern const ohp_kind ohp_model_kind;

/* What goes in and comes out. */
typedef struct {
    size_t inputs, targets;
    uint32_t *sources;        /* per target: the input that it is, or `inputs` for none */
    double *mean, *deviation; /* per input, then per target */
    double *ranges, *lows;    /* per target, in training */
} ohp_signals;

/* Allocates the arrays. */
ohp_status ohp_signals_start(ohp_arena *arena, size_t inputs, size_t targets, ohp_signals *signals,
                             ohp_error *error);
/* Whether some target is an input, so that outputs can be fed back as inputs. */
bool ohp_signals_loop(const ohp_signals *signals);
bool ohp_signals_is_target(const ohp_signals *signals, size_t input);

/* All that changes from step to step, besides the reservoir. */
typedef struct {
    size_t steps;    /* since the last reset */
    double *recent;  /* the scaled inputs that the readout sees, newest first */
    double *fed;     /* the last scaled output, for feedback */
    double *pending; /* the last `horizon` outputs: that of step s is in row s % horizon */
    double *sums;    /* of the readout's rows, for pooling */
} ohp_memory;

struct ohp_model {
    ohp_arena arena,
        state; /* the second holds the batch and the memory, so that a snapshot of it rewinds both */
    const ohp_node *tree;
    ohp_binding binding;
    const ohp_model_config *config;
    ohp_signals signals;
    size_t horizon;
    size_t seen;     /* input values in a row of the readout */
    size_t channels; /* that drive the reservoir: the inputs, then any feedback */
    ohp_watch watch;
    ohp_pool *pool;
    ohp_structure structure; /* zeroed in a linear model */
    ohp_array *built;        /* what the structure generated */
    ohp_batch *batch;
    ohp_memory *memory;
    const void *rest;
    ohp_qr qr;
    ohp_learner learner;                      /* its weights are the model's */
    double forecast_ridge, *forecast_weights; /* if it is above 0, they take over a forecast that strays */
    ohp_random teacher_noise;
    double *driven, *rows, *outputs; /* scratch for a block; `rows` is as the readout takes it */
    size_t leads;                    /* how far ahead the back-test went */
    double *margins;                 /* leads x targets: half the width of a 95% interval */
    size_t recent_rows;
    double *recent; /* the last inputs of each series in its file */
    json_t *about;  /* names, scores and the like, which are saved as they are */
};

#define OHP_STRUCTURE_PREFIX "reservoir."

typedef struct {
    const ohp_node *tree; /* must carry its tables */
    const ohp_signals *signals;
    ohp_watch watch;
    bool linear;      /* it has no reservoir */
    ohp_array *saved; /* a structure to load, in place of generating one */
} ohp_blueprint;

/* The model is at rest, with weights of zero, and keeps nothing of the blueprint but the watch's options. The
 * caller frees it even after a failure. */
ohp_status ohp_model_create(const ohp_blueprint *blueprint, ohp_model **model, ohp_error *error);
static inline void ohp_model_drop(ohp_model **model) { ohp_model_free(*model); }
/* Declares a model that is freed when its scope ends. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `name`
#define OHP_MODEL(name) __attribute__((cleanup(ohp_model_drop))) ohp_model *name = NULL

/* The horizon that the keys and the signals imply. */
size_t ohp_horizon(const ohp_model_config *config, const ohp_signals *signals);
static inline const ohp_readout *ohp_model_readout(const ohp_model *model) {
    return (const ohp_readout *)model->config->readout.kind;
}
static inline bool ohp_model_feeds_back(const ohp_model *model) {
    return model->channels > model->signals.inputs;
}
/* Gives the learner its own memory. */
ohp_status ohp_model_start_learning(ohp_model *model, ohp_arena *arena, ohp_error *error);

/* Takes up to a block of steps, and writes the readout's rows. `teacher` has a row of scaled targets per step,
 * which are fed back in place of the outputs; with feedback but no teacher, only one step can be taken. */
ohp_status ohp_model_observe(ohp_model *model, const double *inputs, const double *teacher, size_t steps,
                             double *rows, ohp_error *error);
/* Finds the outputs of the steps just observed into model->rows. `outputs` may be NULL. */
void ohp_model_emit(ohp_model *model, size_t steps, double *outputs);
/* Observes and emits any number of steps. It allocates nothing. */
ohp_status ohp_model_run(ohp_model *model, const double *inputs, size_t steps, double *outputs,
                         ohp_error *error);
/* A forecast that moves this many times the range of its training data has diverged. */
enum { OHP_RUNAWAY_RANGES = 10 };
/* Runs on its own outputs, and then rewinds. *reached is `steps`, or the step at which it diverged. */
ohp_status ohp_model_run_free(ohp_model *model, size_t steps, const double *future, double *values,
                              size_t *reached, ohp_error *error);
