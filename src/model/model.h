/* A model is a reservoir and a readout, with the scaling around them:
 *     output = mean + deviation x [1, the last few scaled inputs, state] weights */
#pragma once

#include <jansson.h>

#include "spec/bind.h"
#include "train/trainer.h"

enum { OHP_POOL_MEAN, OHP_POOL_LAST };

typedef struct {
    long seed;
    ohp_choice reservoir, readout;
    long horizon, washout, warm_up, lags;
    double lag_ridge, forecast_ridge;
    bool scale;
    long scale_series;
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

/* A signal in a series' own units is level + size x its value in the model's. */
typedef struct {
    double level, size;
} ohp_series_scale;

/* The mean and standard deviation that a target keeps returning to. The second is 0 if it wanders or grows. */
typedef struct {
    double mean, deviation;
} ohp_long_run;

struct ohp_model {
    ohp_arena arena;
    ohp_arena state; /* all that changes from step to step, so that a snapshot of it rewinds the model */
    const ohp_node *tree;
    ohp_binding binding;
    const ohp_model_config *config;
    ohp_signals signals;
    size_t horizon, warm_up;
    ohp_job_progress progress;
    ohp_pool *pool;
    ohp_structure structure; /* without a kind in a linear model */
    ohp_array *built;        /* what the structure generated */
    ohp_trainer trainer;
    ohp_learner *learner; /* the trainer's only one. Its weights are the model's */
    double *pending;      /* state: the last `horizon` outputs, with that of step s in row s % horizon */
    ohp_series_scale *series_scales; /* state: per input, then per target. NULL without `scale_series` */
    double *scratch;                 /* with those, room for them or for a block of inputs */
    double forecast_ridge, *forecast_weights; /* if it is above 0, they take over a forecast that strays */
    size_t leads;                             /* how far ahead the back-test went */
    double *margins;                          /* leads x targets: half the width of a 95% interval */
    ohp_long_run *long_run;                   /* per target */
    size_t recent_rows;
    double *recent; /* the last inputs of each series that it was fitted to */
    json_t *about;  /* names, scores and the like, which are saved as they are */
};

enum { OHP_RECENT_ROWS = 300 }; /* enough to settle a reservoir, and to draw */
#define OHP_STRUCTURE_PREFIX "reservoir."

/* What a model is created from. */
typedef struct {
    const ohp_node *tree; /* must carry its tables */
    const ohp_signals *signals;
    ohp_job_progress progress;
    bool linear;      /* it has no reservoir */
    bool one_thread;  /* whatever the options say */
    ohp_array *saved; /* a structure to load, in place of generating one */
    /* Its structure is shared if only per-member keys differ. It must outlive the new model. May be NULL. */
    const ohp_model *like;
} ohp_model_plan;

/* The model is at rest, with weights of zero, and keeps nothing of the plan but its options. The
 * caller frees it even after a failure. */
ohp_status ohp_model_create(const ohp_model_plan *plan, ohp_model **model, ohp_error *error);
static inline void ohp_model_drop(ohp_model **model) { ohp_model_free(*model); }
/* Declares a model that is freed when its scope ends. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `name`
#define OHP_MODEL(name) __attribute__((cleanup(ohp_model_drop))) ohp_model *name = NULL

/* Lists the keys of the model's reservoir that `fit` may tune, and adds to *tree the present value of each that
 * it lacks. Check the arena afterwards. */
const ohp_tunable *ohp_model_tunables(ohp_arena *arena, const ohp_model *model, const ohp_node **tree);
/* The horizon that the keys and the signals imply. */
size_t ohp_horizon(const ohp_model_config *config, const ohp_signals *signals);
/* The steps since it was at rest. */
static inline size_t ohp_model_steps(const ohp_model *model) { return model->trainer.state->steps; }
