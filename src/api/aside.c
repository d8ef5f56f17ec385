/* Runs a model without moving it. */
#include "model/model.h"

static ohp_status run_and_rewind(ohp_model *model, bool from_rest, ohp_model_pass *pass, const double *inputs,
                                 size_t steps, double *rows, const ohp_options *options, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const void *snapshot = ohp_arena_snapshot(&scratch, &model->state);
    OHP_TRY(ohp_arena_check(&scratch, error));
    if (from_rest) ohp_model_reset(model);
    ohp_status status = pass(model, inputs, steps, rows, options, error);
    ohp_arena_restore(&model->state, snapshot);
    return status;
}

ohp_status ohp_model_from_rest(ohp_model *model, ohp_model_pass *pass, const double *inputs, size_t steps,
                               double *rows, const ohp_options *options, ohp_error *error) {
    return run_and_rewind(model, true, pass, inputs, steps, rows, options, error);
}

ohp_status ohp_model_from_here(ohp_model *model, ohp_model_pass *pass, const double *inputs, size_t steps,
                               double *rows, const ohp_options *options, ohp_error *error) {
    return run_and_rewind(model, false, pass, inputs, steps, rows, options, error);
}
