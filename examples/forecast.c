/* Trains an echo state network on the Mackey-Glass series, and forecasts what follows.
 * Build it with: cc forecast.c $(pkg-config --cflags --libs ohmpond) */
#include <ohmpond.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 20 };

int main(void) {
    ohp_error error;
    ohp_spec *spec = NULL;
    ohp_model *model = NULL;
    ohp_generated series = {0};
    size_t known = 2000;
    double forecast[STEPS];
    int failed = ohp_spec_parse("{task: mackey_glass, reservoir: {units: 200}}", &spec, &error) ||
                 ohp_generate(spec, 0, NULL, &series, &error);
    /* With no targets, the model learns each input's next value. */
    ohp_samples samples = {.inputs = series.inputs, .input_count = 1, .lengths = &known, .sequences = 1};
    failed = failed || ohp_model_fit(spec, &samples, NULL, &model, &error) ||
             ohp_model_forecast(model, STEPS, NULL, forecast, NULL, NULL, &error);
    if (failed) fprintf(stderr, "%s\n", error.message);
    for (size_t t = 0; !failed && t < STEPS; t++)
        printf("%9.6f %9.6f\n", forecast[t], series.inputs[known + t]);
    ohp_model_free(model);
    ohp_spec_free(spec);
    free(series.inputs);
    free(series.targets);
    return failed;
}
