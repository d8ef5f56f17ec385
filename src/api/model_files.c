/* `fit`, `predict` and `forecast`. */
#include "api/call.h"
#include "base/denormals.h"
#include "model/summary.h"
#include "model/tables/tables.h"
#include "report/figures/model.h"

ohp_status ohp_fit_file(const ohp_spec *spec, const ohp_files *files, const ohp_options *options,
                        ohp_model **model, ohp_error *error) {
    OHP_PUBLIC_CALL;
    OHP_MODEL(fitted);
    ohp_example example;
    *model = NULL;
    OHP_TRY(ohp_fit_table(spec, files, options, &fitted, &example, error));
    if (files->figures)
        OHP_TRY(ohp_draw_fit(files->figures, ohp_model_name(fitted, fitted->signals.inputs), &example, error));
    if (files->output) OHP_TRY(ohp_model_save(fitted, files->output, error));
    *model = fitted;
    fitted = NULL;
    return OHP_OK;
}

ohp_status ohp_predict_file(ohp_model *model, const ohp_files *files, const ohp_options *options,
                            ohp_error *error) {
    OHP_PUBLIC_CALL;
    OHP_SCRATCH(arena);
    OHP_REWIND(&arena, &model->state);
    OHP_TRY(ohp_arena_check(&arena, error));
    return ohp_predict_table(model, files, options, error);
}

ohp_status ohp_forecast_file(ohp_model *model, size_t steps, const ohp_files *files, const ohp_options *options,
                             ohp_error *error) {
    OHP_PUBLIC_CALL;
    OHP_SCRATCH(arena);
    OHP_FLUSH_DENORMALS;
    ohp_forecasts forecasts;
    OHP_TRY(ohp_forecast_tables(&arena, model, steps, files, options, &forecasts, error));
    if (files->figures) OHP_TRY(ohp_draw_forecasts(files->figures, model, &forecasts, error));
    return ohp_write_forecasts(model, &forecasts, files->output, error);
}
