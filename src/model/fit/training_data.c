#include "model/fit/training_data.h"

#include <math.h>
#include <string.h>

static const double LARGEST = 1e150; /* whose square is finite */

size_t ohp_first_bad_row(const double *values, size_t rows, size_t columns) {
    for (size_t i = 0; i < rows * columns; i++)
        if (!isfinite(values[i])) return i / columns;
    return rows;
}

size_t ohp_first_bad_state(const double *states, size_t rows, size_t columns) {
    bool whole = !rows || ohp_first_bad_row(states + (rows - 1) * columns, 1, columns) == 1;
    return whole ? rows : ohp_first_bad_row(states, rows, columns);
}

ohp_status ohp_check_inputs(const double *inputs, size_t rows, size_t columns, ohp_error *error) {
    for (size_t i = 0; i < rows * columns; i++)
        if (!isfinite(inputs[i]))
            return ohp_fail(error, OHP_BAD_INPUT, "input row %zu, column %zu is not a finite number",
                            i / columns + 1, i % columns + 1);
    return OHP_OK;
}

ohp_status ohp_count_rows(const size_t *lengths, size_t sequences, size_t *rows, ohp_error *error) {
    *rows = 0;
    for (size_t q = 0; q < sequences; *rows += lengths[q++])
        if (!lengths[q]) return ohp_fail(error, OHP_BAD_INPUT, "sequence %zu is empty", q + 1);
    return OHP_OK;
}

void ohp_scale_targets(const ohp_signals *s, const double *targets, size_t rows, double *scaled) {
    for (size_t i = 0; i < rows * s->targets; i++) {
        size_t signal = s->inputs + i % s->targets;
        scaled[i] = isfinite(targets[i]) ? (targets[i] - s->mean[signal]) / s->deviation[signal] : NAN;
    }
}

ohp_column_spread ohp_measure_column(const double *values, size_t rows, size_t columns) {
    double count = 0, sum = 0, squares = 0, low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < rows * columns; i += columns) {
        if (!isfinite(values[i])) continue;
        count++;
        sum += values[i];
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    if (!count) low = high = 0;
    double size = low != 0 ? fabs(low) : 1;
    if (low == high) return (ohp_column_spread){.mean = low, .deviation = size, .range = size, .low = low};
    double mean = sum / count, range = high - low;
    for (size_t i = 0; i < rows * columns; i += columns)
        if (isfinite(values[i])) squares += pow((values[i] - mean) / range, 2);
    return (ohp_column_spread){
        .mean = mean, .deviation = range * sqrt(squares / count), .range = range, .low = low};
}

static ohp_status find_signals(const ohp_model_config *c, const ohp_samples *given, size_t rows, ohp_signals *s,
                               ohp_error *error) {
    bool pooled = c->pooling != OHP_UNSET;
    for (size_t i = 0; i < s->inputs + s->targets; i++) {
        size_t k = i - s->inputs;
        ohp_column_spread found =
            i < s->inputs || !given->targets
                ? ohp_measure_column(given->inputs + (i < s->inputs ? i : k), rows, s->inputs)
                : ohp_measure_column(given->targets + k, pooled ? given->sequences : rows, s->targets);
        if (!(fabs(found.mean) + found.range < LARGEST))
            return ohp_fail(error, OHP_BAD_INPUT, "the data reach beyond %g; scale them down", LARGEST);
        bool scaled = c->scale && (i < s->inputs || !pooled); /* classes are compared on one scale */
        s->mean[i] = scaled ? found.mean : 0;
        s->deviation[i] = scaled ? found.deviation : 1;
        if (i < s->inputs) continue;
        size_t source = !given->targets ? k : given->sources && !pooled ? given->sources[k] : s->inputs;
        s->sources[k] = (uint32_t)ohp_min(source, s->inputs);
        s->ranges[k] = found.range;
        s->lows[k] = found.low;
    }
    return OHP_OK;
}

static void align_targets(const ohp_samples *given, const ohp_signals *s, size_t horizon, double *wanted,
                          size_t *ages) {
    const double *targets = given->targets ? given->targets : given->inputs;
    for (size_t q = 0, row = 0; q < given->sequences; row += given->lengths[q++]) {
        for (size_t age = 0; age < given->lengths[q]; age++) ages[row + age] = age;
        if (given->lengths[q] > horizon)
            ohp_scale_targets(s, targets + (row + horizon) * s->targets, given->lengths[q] - horizon,
                              wanted + row * s->targets);
    }
}

/* Each sequence's target goes on its last row. The sequences are shuffled, as files are often sorted by class
 * and the last are held out. */
static ohp_status align_pooled(ohp_arena *arena, const ohp_samples *given, long seed, ohp_training_data *data,
                               double *wanted, size_t *ages, ohp_error *error) {
    const ohp_signals *s = &data->signals;
    uint32_t *order = OHP_NEW(arena, uint32_t, given->sequences);
    size_t *starts = OHP_NEW(arena, size_t, given->sequences + 1);
    double *inputs = OHP_NEW(arena, double, data->examples.rows * s->inputs);
    OHP_TRY(ohp_arena_check(arena, error));
    for (uint32_t q = 0; q < given->sequences; q++) {
        order[q] = q;
        starts[q + 1] = starts[q] + given->lengths[q];
    }
    ohp_random random = ohp_random_stream((ohp_seed){.seed = (uint64_t)seed}, "order of sequences");
    ohp_random_shuffle(&random, order, given->sequences, given->sequences);
    for (size_t i = 0, row = 0; i < given->sequences; i++) {
        size_t q = order[i], length = given->lengths[q];
        memcpy(inputs + row * s->inputs, given->inputs + starts[q] * s->inputs,
               length * s->inputs * sizeof *inputs);
        for (size_t age = 0; age < length; age++) ages[row++] = age;
        ohp_scale_targets(s, given->targets + q * s->targets, 1, wanted + (row - 1) * s->targets);
    }
    data->examples.inputs = inputs;
    return OHP_OK;
}

ohp_status ohp_training_data_make(ohp_arena *arena, const ohp_model_config *config, const ohp_samples *given,
                                  ohp_training_data *data, ohp_error *error) {
    size_t rows = 0, targets = given->targets ? given->target_count : given->input_count;
    OHP_TRY(ohp_count_rows(given->lengths, given->sequences, &rows, error));
    if (!rows || !given->input_count || !targets)
        return ohp_fail(error, OHP_BAD_INPUT, "a model needs at least one sequence, one input and one target");
    if (config->pooling != OHP_UNSET && !given->targets)
        return ohp_blame(error, &config->pooling, "this needs a label or a target for each sequence");
    OHP_TRY(ohp_check_inputs(given->inputs, rows, given->input_count, error));
    double *wanted = OHP_NEW(arena, double, rows *targets);
    size_t *ages = OHP_NEW(arena, size_t, rows);
    *data = (ohp_training_data){.examples = {.rows = rows,
                                             .input_count = given->input_count,
                                             .target_count = targets,
                                             .inputs = given->inputs,
                                             .targets = wanted,
                                             .target_stride = (ptrdiff_t)targets,
                                             .ages = ages},
                                .sequences = given->sequences};
    OHP_TRY(ohp_signals_start(arena, given->input_count, targets, &data->signals, error));
    OHP_TRY(find_signals(config, given, rows, &data->signals, error));
    for (size_t i = 0; i < rows * targets; i++) wanted[i] = NAN;
    if (config->pooling != OHP_UNSET)
        return align_pooled(arena, given, config->seed, data, wanted, ages, error);
    align_targets(given, &data->signals, ohp_horizon(config, &data->signals), wanted, ages);
    return OHP_OK;
}
