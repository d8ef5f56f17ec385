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

typedef struct {
    double mean, deviation, range, low;
} spread;

/* Of the finite values in a column. A constant has a deviation of 1. */
static spread measure(const double *values, size_t rows, size_t columns) {
    double count = 0, sum = 0, squares = 0, low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < rows * columns; i += columns) {
        if (!isfinite(values[i])) continue;
        count++;
        sum += values[i];
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    if (!(low < high)) return (spread){count ? low : 0, 1, 1, count ? low : 0};
    double mean = sum / count, range = high - low;
    for (size_t i = 0; i < rows * columns; i += columns)
        if (isfinite(values[i])) squares += pow((values[i] - mean) / range, 2);
    return (spread){mean, range * sqrt(squares / count), range, low};
}

static ohp_status find_signals(const ohp_model_config *c, const ohp_samples *given, size_t rows, ohp_signals *s,
                               ohp_error *error) {
    bool pooled = c->pooling != OHP_UNSET;
    for (size_t i = 0; i < s->inputs + s->targets; i++) {
        size_t k = i - s->inputs;
        spread found = i < s->inputs || !given->targets
                           ? measure(given->inputs + (i < s->inputs ? i : k), rows, s->inputs)
                           : measure(given->targets + k, pooled ? given->sequences : rows, s->targets);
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

static void align_targets(const ohp_samples *given, size_t horizon, ohp_course *course) {
    const double *targets = given->targets ? given->targets : given->inputs;
    size_t count = course->signals->targets;
    for (size_t q = 0, row = 0; q < given->sequences; row += given->lengths[q++]) {
        for (size_t age = 0; age < given->lengths[q]; age++) course->ages[row + age] = age;
        if (given->lengths[q] > horizon)
            ohp_scale_targets(course->signals, targets + (row + horizon) * count, given->lengths[q] - horizon,
                              course->wanted + row * count);
    }
}

/* Each sequence's target goes on its last row. The sequences are shuffled, as files are often sorted by class
 * and the last are held out. */
static ohp_status align_pooled(ohp_arena *arena, const ohp_samples *given, long seed, ohp_course *course,
                               ohp_error *error) {
    const ohp_signals *s = course->signals;
    uint32_t *order = OHP_NEW(arena, uint32_t, given->sequences);
    size_t *starts = OHP_NEW(arena, size_t, given->sequences + 1);
    double *inputs = OHP_NEW(arena, double, course->rows * s->inputs);
    OHP_TRY(ohp_arena_check(arena, error));
    for (uint32_t q = 0; q < given->sequences; q++) {
        order[q] = q;
        starts[q + 1] = starts[q] + given->lengths[q];
    }
    ohp_random random = ohp_random_stream((ohp_seed){(uint64_t)seed}, "order of sequences");
    ohp_random_shuffle(&random, order, given->sequences, given->sequences);
    for (size_t i = 0, row = 0; i < given->sequences; i++) {
        size_t q = order[i], length = given->lengths[q];
        memcpy(inputs + row * s->inputs, given->inputs + starts[q] * s->inputs,
               length * s->inputs * sizeof *inputs);
        for (size_t age = 0; age < length; age++) course->ages[row++] = age;
        ohp_scale_targets(s, given->targets + q * s->targets, 1, course->wanted + (row - 1) * s->targets);
    }
    course->inputs = inputs;
    return OHP_OK;
}

ohp_status ohp_course_plan(ohp_arena *arena, const ohp_model_config *config, const ohp_samples *given,
                           ohp_course *course, ohp_error *error) {
    size_t rows = 0, targets = given->targets ? given->target_count : given->input_count;
    OHP_TRY(ohp_count_rows(given->lengths, given->sequences, &rows, error));
    if (!rows || !given->input_count || !targets)
        return ohp_fail(error, OHP_BAD_INPUT, "a model needs at least one sequence, one input and one target");
    if (config->pooling != OHP_UNSET && !given->targets)
        return ohp_blame(error, &config->pooling, "this needs a label or a target for each sequence");
    OHP_TRY(ohp_check_inputs(given->inputs, rows, given->input_count, error));
    ohp_signals *signals = OHP_NEW(arena, ohp_signals, 1);
    *course = (ohp_course){
        signals, rows, 0, given->inputs, OHP_NEW(arena, double, rows *targets), OHP_NEW(arena, size_t, rows)};
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_signals_start(arena, given->input_count, targets, signals, error));
    OHP_TRY(find_signals(config, given, rows, signals, error));
    for (size_t i = 0; i < rows * targets; i++) course->wanted[i] = NAN;
    if (config->pooling != OHP_UNSET) return align_pooled(arena, given, config->seed, course, error);
    align_targets(given, ohp_horizon(config, signals), course);
    return OHP_OK;
}

bool ohp_course_is_example(const ohp_course *course, size_t row) {
    size_t targets = course->signals->targets;
    for (size_t k = 0; k < targets; k++)
        if (isnan(course->wanted[row * targets + k])) return false;
    return ohp_min(row, course->ages[row]) >= course->washout;
}

size_t ohp_course_examples(const ohp_course *course) {
    size_t count = 0;
    for (size_t row = 0; row < course->rows; row++) count += ohp_course_is_example(course, row);
    return count;
}

size_t ohp_course_after(const ohp_course *course, size_t examples) {
    size_t row = 0;
    for (; row < course->rows && examples; row++) examples -= ohp_course_is_example(course, row);
    return row;
}

size_t ohp_course_break(const ohp_course *course, size_t row, size_t end) {
    for (row++; row < end && course->ages[row];) row++;
    return row;
}

ohp_course ohp_course_from(const ohp_course *course, size_t first) {
    const ohp_signals *s = course->signals;
    return (ohp_course){s,
                        course->rows - first,
                        course->washout,
                        course->inputs + first * s->inputs,
                        course->wanted + first * s->targets,
                        course->ages + first};
}

void ohp_place_example(ohp_model *model, size_t from, size_t to, const double *targets) {
    const ohp_qr *qr = &model->qr;
    ohp_lay_example(qr, model->rows + from * qr->stride, targets, model->rows + to * qr->stride);
}

ohp_status ohp_course_read(const ohp_course *course, ohp_model *model, size_t *row, size_t end,
                           size_t *examples, ohp_error *error) {
    const ohp_signals *s = course->signals;
    for (*examples = 0; *row < end && *examples < OHP_BLOCK_ROWS;) {
        size_t place = *examples,
               stop = ohp_course_break(course, *row, ohp_min(end, *row + OHP_BLOCK_ROWS - place));
        if (!*row || !course->ages[*row]) ohp_model_reset(model);
        OHP_TRY(ohp_model_observe(model, course->inputs + *row * s->inputs, course->wanted + *row * s->targets,
                                  stop - *row, model->rows + place * model->qr.stride, error));
        for (; *row < stop; ++*row, place++)
            if (ohp_course_is_example(course, *row))
                ohp_place_example(model, place, (*examples)++, course->wanted + *row * s->targets);
    }
    return OHP_OK;
}
