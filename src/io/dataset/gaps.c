/* Rows that are missing from evenly spaced times. */
#include <math.h>

#include "base/bounds.h"
#include "io/dataset/dataset.h"

enum { FEWEST_CYCLES = 3, LONG_GAP = 1000, FEW_ROWS = 10, LONGEST_CYCLE = 1 << 20 };
static const double JITTER = 0.25, EVEN_SHARE = 0.9; /* of a step, and of all steps */

/* The place of each time on the grid of steps, and the places in a cycle, such as a week, at which
 * any row falls. */
typedef struct {
    const ohp_dataset *data;
    double *places;
    size_t cycle;
    bool *open;
} grid;

static size_t slot_of(const grid *g, double place) {
    double slot = fmod(round(place), (double)g->cycle);
    return (size_t)(slot < 0 ? slot + (double)g->cycle : slot);
}

static bool starts_series(const ohp_dataset *data, size_t i, size_t *series) {
    bool starts = *series < data->count && data->series[*series].first == i;
    *series += starts;
    return starts;
}

/* The steps that lead to row i, or 0 if they are no whole number. */
static double steps_to(const grid *g, size_t i) {
    double steps = g->places[i] - g->places[i - 1];
    return fabs(steps - round(steps)) < JITTER ? round(steps) : 0;
}

/* Nights, Sundays or Augusts that never have a row are no gaps. It takes a few cycles to tell, unless the
 * dataset is known to keep a schedule. */
static ohp_status find_schedule(ohp_arena *arena, grid *g, ohp_error *error) {
    const ohp_dataset *data = g->data;
    ohp_bounds span = ohp_bounds_of(g->places, data->rows, 1);
    double cycle = ohp_clock_cycle(&data->clock,
                                   data->has_schedule ? INFINITY : (span.high - span.low + 1) / FEWEST_CYCLES);
    g->cycle = cycle <= LONGEST_CYCLE ? (size_t)cycle : 1;
    g->open = OHP_NEW(arena, bool, g->cycle);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < data->rows; i++) g->open[slot_of(g, g->places[i])] = true;
    return OHP_OK;
}

/* Counts the rows that are missing before row i, and unless `times` is NULL lists them. Nothing is remembered
 * across a gap that is longer than the data, so only that many steps of it are put back. */
static size_t list_missing(const grid *g, size_t i, double *times) {
    const ohp_dataset *data = g->data;
    size_t count = 0, steps = (size_t)fmin(steps_to(g, i), (double)ohp_max(data->rows, LONG_GAP));
    for (size_t k = 1; k < steps; k++) {
        if (!g->open[slot_of(g, g->places[i - 1] + (double)k)]) continue;
        if (times) times[count] = ohp_clock_advance(&data->clock, data->times[i - 1], k);
        count++;
    }
    return count;
}

/* Times that are often off the grid, or that leave much of it empty, are those of irregular events.
 * They lack nothing. */
static size_t count_missing(const grid *g) {
    const ohp_dataset *data = g->data;
    size_t missing = 0, longest = 0, even = 0, most = ohp_max(data->rows / 2, FEW_ROWS);
    for (size_t i = 0, q = 0; i < data->rows; i++) {
        if (starts_series(data, i, &q)) continue;
        size_t count = list_missing(g, i, NULL);
        missing += count, longest = ohp_max(longest, count), even += steps_to(g, i) > 0;
        if (missing - longest > most) return 0;
    }
    return (double)even >= EVEN_SHARE * (double)(data->rows - data->count) ? missing : 0;
}

static ohp_status insert_missing(ohp_arena *arena, const grid *g, size_t missing, ohp_dataset *data,
                                 ohp_error *error) {
    size_t rows = 0, *order = OHP_NEW(arena, size_t, data->rows + missing);
    double *times = OHP_NEW(arena, double, data->rows + missing);
    OHP_TRY(ohp_arena_check(arena, error));
    for (ohp_run_of_rows *series = data->series; series < data->series + data->count; series++) {
        size_t first = rows;
        for (size_t i = series->first; i < series->first + series->rows; i++) {
            for (size_t count = i > series->first ? list_missing(g, i, times + rows) : 0; count; count--)
                order[rows++] = OHP_RESTORED;
            times[rows] = data->times[i];
            order[rows++] = data->order[i];
        }
        series->first = first, series->rows = rows - first;
    }
    data->rows = rows, data->order = order, data->times = times;
    return OHP_OK;
}

ohp_status ohp_dataset_restore_rows(ohp_arena *arena, ohp_dataset *data, ohp_error *error) {
    OHP_SCRATCH(scratch);
    if (!data->times) return OHP_OK;
    grid g = {.data = data, .places = OHP_NEW(&scratch, double, data->rows)};
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t i = 0; i < data->rows; i++) {
        g.places[i] = ohp_clock_steps(&data->clock, data->times[0], data->times[i]);
        if (!isfinite(g.places[i])) return OHP_OK;
    }
    OHP_TRY(find_schedule(&scratch, &g, error));
    for (size_t slot = 0; slot < g.cycle; slot++) data->has_schedule |= !g.open[slot];
    size_t missing = count_missing(&g);
    return missing ? insert_missing(arena, &g, missing, data, error) : OHP_OK;
}

ohp_status ohp_dataset_step(const ohp_dataset *data, double *seconds, ohp_error *error) {
    const double *times = data->times;
    const char *fix = "resample the file, or give --time none and the reservoir's dt";
    if (!times) {
        (void)ohp_fail(error, OHP_BAD_INPUT, "these times repeat or cannot be read, so they give no step; %s",
                       fix);
        return ohp_dataset_explain(data, ohp_table_locate(data->table, 0, (size_t)data->time, error), error);
    }
    double usual = ohp_clock_span(&data->clock);
    for (size_t i = 1; i < data->rows; i++) {
        double step = times[i] - times[i - 1];
        if (step > 0.5 * usual && step < 1.5 * usual) continue;
        (void)ohp_fail(
            error, OHP_BAD_INPUT,
            "this time is %g after the one before it, but the usual step is %g, and a circuit holds every "
            "sample for the same time; %s",
            step, usual, fix);
        return ohp_dataset_explain(
            data, ohp_table_locate(data->table, data->order[i], (size_t)data->time, error), error);
    }
    *seconds = data->time_unit * (times[data->rows - 1] - times[0]) / (double)(data->rows - 1);
    return OHP_OK;
}

ohp_status ohp_place_times(const double *times, size_t rows, bool are_dates, size_t *places, ohp_error *error) {
    OHP_SCRATCH(arena);
    ohp_dataset data = {.rows = rows,
                        .order = OHP_NEW(&arena, size_t, rows),
                        .times = ohp_copy(&arena, times, rows, sizeof *times),
                        .clock = {.style = are_dates ? OHP_AS_MOMENT : OHP_AS_NUMBER},
                        .count = 1,
                        .series = &(ohp_run_of_rows){.rows = rows}};
    OHP_TRY(ohp_arena_check(&arena, error));
    for (size_t i = 0; i < rows; i++)
        if (!isfinite(times[i]) || (i && times[i] <= times[i - 1]))
            return ohp_fail(error, OHP_BAD_INPUT, "time %zu is missing, or is not after the one before it",
                            i + 1);
    if (!rows) return OHP_OK;
    OHP_TRY(ohp_clock_measure(&data.clock, times, rows, error));
    OHP_TRY(ohp_dataset_restore_rows(&arena, &data, error));
    for (size_t i = 0; i < data.rows; i++)
        if (data.order[i] != OHP_RESTORED) *places++ = i;
    return OHP_OK;
}

ohp_status ohp_check_time_step(const double *times, size_t rows, const double *fitted, size_t fitted_rows,
                               bool are_dates, ohp_error *error) {
    ohp_clock own = {.style = are_dates ? OHP_AS_MOMENT : OHP_AS_NUMBER}, model = own;
    if (rows < 2 || fitted_rows < 2) return OHP_OK;
    OHP_TRY(ohp_clock_measure(&own, times, rows, error));
    OHP_TRY(ohp_clock_measure(&model, fitted, fitted_rows, error));
    if (!ohp_clock_differs(&own, rows - 1, &model)) return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT, "its step is %s, but the model's is %s",
                    ohp_clock_describe(&own).text, ohp_clock_describe(&model).text);
}
