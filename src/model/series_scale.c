#include "model/series_scale.h"

#include "model/fit/training_data.h"

static const double UNLIKE = 3; /* a ratio of deviations */

/* A series that starts flat is measured up to its first change. */
static ohp_series_scale measure(const ohp_signals *s, size_t first_rows, const double *inputs, size_t rows,
                                size_t input) {
    if (input == s->inputs || !ohp_signals_is_target(s, input)) return (ohp_series_scale){.size = 1};
    size_t flat = 1;
    while (flat < rows && inputs[flat * s->inputs + input] == inputs[input]) flat++;
    ohp_column_spread found =
        ohp_measure_column(inputs + input, ohp_min(rows, ohp_max(first_rows, flat + 1)), s->inputs);
    return (ohp_series_scale){.level = found.mean, .size = found.deviation};
}

void ohp_measure_series(const ohp_signals *s, size_t first_rows, const double *inputs, size_t rows,
                        ohp_series_scale *scales) {
    for (size_t i = 0; i < s->inputs + s->targets; i++)
        scales[i] = measure(s, first_rows, inputs, rows, i < s->inputs ? i : s->sources[i - s->inputs]);
}

double *ohp_to_model_units(const ohp_series_scale *scales, size_t columns, const double *values, size_t rows,
                           double *converted) {
    for (size_t i = 0; i < rows * columns; i++)
        converted[i] = (values[i] - scales[i % columns].level) / scales[i % columns].size;
    return converted;
}

void ohp_to_series_units(const ohp_series_scale *scales, size_t columns, double *values, size_t rows) {
    for (size_t i = 0; i < rows * columns; i++)
        values[i] = scales[i % columns].level + scales[i % columns].size * values[i];
}

bool ohp_series_differ_in_size(const ohp_signals *s, const ohp_samples *samples) {
    const double *inputs = samples->inputs;
    for (size_t q = 0; samples->sequences > 1 && q < samples->sequences;
         inputs += samples->lengths[q++] * s->inputs)
        for (size_t i = 0; i < s->inputs; i++)
            if (ohp_signals_is_target(s, i) &&
                UNLIKE * measure(s, SIZE_MAX, inputs, samples->lengths[q], i).size < s->deviation[i])
                return true;
    return false;
}

ohp_status ohp_scale_each_series(ohp_arena *arena, const ohp_signals *s, size_t first_rows,
                                 const ohp_samples *samples, ohp_samples *scaled, ohp_error *error) {
    size_t rows = 0;
    OHP_TRY(ohp_count_rows(samples->lengths, samples->sequences, &rows, error));
    ohp_series_scale *scales = OHP_NEW(arena, ohp_series_scale, s->inputs + s->targets);
    double *inputs = OHP_NEW(arena, double, rows * s->inputs),
           *targets = samples->targets ? OHP_NEW(arena, double, rows * s->targets) : NULL;
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t q = 0, row = 0; q < samples->sequences; row += samples->lengths[q++]) {
        size_t length = samples->lengths[q];
        ohp_measure_series(s, first_rows, samples->inputs + row * s->inputs, length, scales);
        ohp_to_model_units(scales, s->inputs, samples->inputs + row * s->inputs, length,
                           inputs + row * s->inputs);
        if (targets)
            ohp_to_model_units(scales + s->inputs, s->targets, samples->targets + row * s->targets, length,
                               targets + row * s->targets);
    }
    *scaled = *samples;
    scaled->inputs = inputs;
    scaled->targets = targets;
    return OHP_OK;
}
