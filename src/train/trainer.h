/* The one way from inputs to a readout, for studies and for models alike:
 *     inputs -> scaling -> reservoir -> rows [1, the last few inputs, state] -> pooling -> readout
 * Rows stream through in blocks, so memory does not grow with the series. Members run side by side. */
#pragma once

#include "reservoir/reservoir.h"
#include "train/examples.h"
#include "train/readout.h"

typedef struct {
    double scaling, noise;
} ohp_feedback_config;

typedef struct {
    const ohp_structure *structure; /* without a kind, there is no reservoir, and only its setup counts */
    size_t count;                   /* of members */
    const ohp_choice *reservoirs, *readouts;
    size_t inputs, targets;
    size_t lags; /* samples of each input that the readout sees; at least 1 with include_input */
    const double *mean, *deviation; /* that scale each input; NULL to leave them as they are */
    ohp_feedback_config feedback;
    bool averages; /* each row becomes the mean of its sequence's rows so far */
    bool resets;   /* it may be put back at rest */
} ohp_trainer_config;

/* What a member remembers besides its reservoir. */
typedef struct {
    ohp_delay_line lags; /* of the scaled inputs */
    double *fed;         /* the last scaled output or target, for feedback */
    double *sums;        /* of its rows, if they are averaged */
} ohp_member_state;

typedef struct {
    size_t steps;     /* since it was at rest */
    size_t sequences; /* that have been started. Each has noise of its own */
    ohp_batch batch;
    ohp_member_state members[OHP_MOST_LANES];
} ohp_trainer_state;

typedef struct {
    ohp_trainer_config config;
    const ohp_readout *readout;
    size_t seen;     /* input values in a row */
    size_t channels; /* that drive the reservoir: the inputs, then any feedback */
    ohp_qr qr;
    size_t padded; /* targets */
    ohp_learner learners[OHP_MOST_LANES];
    double *rows[OHP_MOST_LANES];   /* a block for each member, as the readout takes it */
    double *driven[OHP_MOST_LANES]; /* a block of each member's channels, if they differ from its inputs */
    double *wanted, *outputs;       /* padded blocks that the members share */
    bool shows_states;              /* the rows are left as observed, even if they are being averaged */
    ohp_random teacher_noise;
    /* Holds all that changes from step to step, so a snapshot of it rewinds the trainer. */
    ohp_arena *state_arena;
    ohp_trainer_state *state;
    const void *rest;
} ohp_trainer;

/* How many channels drive the reservoir. */
static inline size_t ohp_trainer_channels(size_t inputs, size_t targets, const ohp_feedback_config *feedback) {
    return inputs + (feedback->scaling != 0 ? targets : 0);
}
static inline bool ohp_trainer_feeds_back(const ohp_trainer *t) { return t->config.feedback.scaling != 0; }

/* At rest, with weights of zero. The trainer must not move afterwards. If it `resets`, the state's arena must
 * be another than the first. Its learners are not yet started. */
ohp_status ohp_trainer_start(ohp_arena *arena, ohp_arena *state_arena, const ohp_trainer_config *config,
                             ohp_trainer *trainer, ohp_error *error);
/* Puts it at rest, for the next sequence. */
void ohp_trainer_reset(ohp_trainer *trainer);

/* Some steps of a trainer, up to a block of them. */
typedef struct {
    size_t steps;
    ohp_phase phase;
    const double *inputs; /* of every member, unless there are `own_inputs` */
    double *const *own_inputs;
    /* Padded rows of scaled targets, which are fed back in place of the outputs. With feedback but without
     * these, only one step can be taken. */
    const double *teacher;
    size_t place;      /* the first of trainer->rows to fill */
    bool drops_states; /* nothing will read them */
} ohp_steps;

/* It allocates nothing. */
ohp_status ohp_trainer_observe(ohp_trainer *trainer, const ohp_steps *steps, ohp_error *error);
/* Fills trainer->outputs from the first `count` of a member's rows. */
void ohp_trainer_predict(ohp_trainer *trainer, size_t member, size_t count);

/* With feedback, makes the first row of trainer->outputs what a member's next step is fed. */
void ohp_trainer_feed_outputs(ohp_trainer *trainer, size_t member);

/* Lets the caller see some rows as they are observed: those from `place` in trainer->rows are the examples'
 * rows from `first`. */
typedef struct {
    ohp_status (*see)(void *context, size_t first, size_t count, size_t place, ohp_error *error);
    void *context;
} ohp_row_listener;

/* Observes from *row towards `end`, until trainer->rows hold a block of examples with their targets, and gives
 * their count. `listener` may be NULL. */
ohp_status ohp_trainer_fill_block(ohp_trainer *trainer, const ohp_examples *examples, size_t *row, size_t end,
                                  const ohp_row_listener *listener, size_t *count, ohp_error *error);
/* Has each member's readout learn from all such blocks between `first` and `end`. */
ohp_status ohp_trainer_learn(ohp_trainer *trainer, const ohp_examples *examples, size_t first, size_t end,
                             const ohp_row_listener *listener, ohp_error *error);

/* Saves or loads all that a lone member's next step depends on. */
ohp_status ohp_trainer_archive(ohp_trainer *trainer, const ohp_archive *archive, ohp_error *error);
