/* Draws a quantity over a sweep. The keys with most values become the axes of a chart, one more may make its
 * lines, and each combination of the rest gets a panel. */
#include "base/sort.h"
#include "report/figures/study.h"

#include <stdlib.h>

enum {
    MOST_PANELS = 12,
    MOST_SERIES = 8,
    MOST_SLICES = 4,
    MAP_LEAST = 4,
    MAP_MOST = 60,
    LINE_MOST = 400,
    NAMED_MOST = 30
};

/* The levels of one axis that a chart shows, in drawing order. */
typedef struct {
    size_t axis, count;
    size_t left_out;
    const char *label;
    size_t levels[LINE_MOST];
    const char *names[LINE_MOST];
    double numbers[LINE_MOST];
    bool numeric;
} axis_levels;

typedef struct {
    ohp_figures *figures;
    ohp_arena *arena;
    const ohp_layout *layout;
    const ohp_swept_quantity *quantity;
    ohp_bounds means, bands; /* over all cells drawn */
} sweep_plot;

/* ---- Axes ---- */

static bool is_reference(const sweep_plot *p, size_t axis, size_t level) {
    const ohp_contrast *ratio = p->quantity->ratio;
    return ratio && axis == ratio->axis && level == ratio->reference;
}

static size_t levels_of(const sweep_plot *p, size_t axis) {
    return p->layout->axes[axis].levels - (p->quantity->ratio && axis == p->quantity->ratio->axis);
}

static bool is_drawn(const sweep_plot *p, size_t cell) {
    const ohp_contrast *ratio = p->quantity->ratio;
    return !ratio || ohp_layout_level(p->layout, cell, ratio->axis) != ratio->reference;
}

static bool is_cases(const sweep_plot *p, size_t axis) { return axis == 0 && ohp_grid_has_cases(p->layout); }

/* The unused axis that best deserves a direction of the chart, or SIZE_MAX: keys before cases, numbers before
 * names, then the one with most levels. */
static size_t pick_axis(const sweep_plot *p, ohp_axes used) {
    size_t best = SIZE_MAX, best_merit = 0;
    for (size_t a = 0; a < p->layout->axis_count; a++) {
        size_t rank = is_cases(p, a) ? 0 : p->layout->axes[a].factors[0].numbers ? 2 : 1;
        size_t merit = rank * p->layout->cells + levels_of(p, a);
        if (!(used & ohp_axis_bit(a)) && levels_of(p, a) > 1 && merit > best_merit)
            best = a, best_merit = merit;
    }
    return best;
}

static int by_number(const void *a, const void *b, void *numbers) {
    double x = ((const double *)numbers)[*(const size_t *)a], y = ((const double *)numbers)[*(const size_t *)b];
    return OHP_COMPARE(x, y);
}

/* Picks at most `most` levels of an axis, evenly spaced. The axis SIZE_MAX means none, and gives
 * one nameless level. */
static void choose_levels(const sweep_plot *p, size_t axis, size_t most, axis_levels *r) {
    *r = (axis_levels){.axis = axis, .count = 1};
    size_t *order = axis == SIZE_MAX ? NULL : OHP_NEW(p->arena, size_t, p->layout->axes[axis].levels),
           count = 0;
    if (!order) return;
    const ohp_factor *factor = p->layout->axes[axis].factors;
    for (size_t level = 0; level < p->layout->axes[axis].levels; level++)
        if (!is_reference(p, axis, level)) order[count++] = level;
    r->numeric = factor->numbers && !is_cases(p, axis);
    if (r->numeric) qsort_r(order, count, sizeof *order, by_number, factor->numbers);
    r->count = ohp_min(count, r->numeric ? most : ohp_min(most, NAMED_MOST));
    r->left_out = count - r->count;
    r->label = ohp_grid_short_name(p->layout, factor->name);
    for (size_t i = 0; i < r->count; i++) {
        r->levels[i] = order[r->left_out ? i * (count - 1) / (r->count - 1) : i];
        r->names[i] = factor->texts[r->levels[i]];
        r->numbers[i] = r->numeric ? factor->numbers[r->levels[i]] : (double)i;
    }
}

static size_t move_along(const sweep_plot *p, const axis_levels *r, size_t cell, size_t i) {
    return r->axis == SIZE_MAX ? cell : ohp_grid_move(p->layout, cell, r->axis, r->levels[i]);
}

static const char *thinning(const sweep_plot *p, const axis_levels *r) {
    if (!r->left_out) return "";
    return ohp_format(p->arena, " Only %zu of the %zu values of %s are drawn.", r->count,
                      r->count + r->left_out, r->label);
}

/* Whether the values crowd at the low end of a linear axis, as 0, 0.001, 0.01, 0.1 do. */
static bool is_geometric(const axis_levels *r) {
    size_t first = r->numbers[0] == 0, last = r->count - 1;
    if (!r->numeric || r->count < first + 3) return false;
    double low = r->numbers[first], high = r->numbers[last], middle = r->numbers[(first + last) / 2];
    return low > 0 && high >= 20 * low && middle < (sqrt(low * high) + (low + high) / 2) / 2;
}

/* ---- Charts ---- */

/* A chart's title: the values of the keys that it does not draw, but for those that never vary. */
static const char *place_of(const sweep_plot *p, ohp_axes drawn, size_t cell) {
    for (size_t a = 0; a < p->layout->axis_count; a++)
        if (p->layout->axes[a].levels == 1) drawn |= ohp_axis_bit(a);
    return ohp_grid_label(p->arena, p->layout, ~drawn, cell, false);
}

static bool wants_log(const sweep_plot *p) { return ohp_bounds_is_wide(p->means); }

static void draw_map(const sweep_plot *p, const axis_levels *x, const axis_levels *y, size_t corner) {
    const ohp_swept_quantity *quantity = p->quantity;
    double *values = OHP_NEW(p->arena, double, x->count * y->count);
    if (!values) return;
    ohp_heat_map map = {
        .title = place_of(p, ohp_axis_bit(x->axis) | ohp_axis_bit(y->axis), corner),
        .x_label = x->label,
        .y_label = y->label,
        .columns = {.count = x->count, .names = x->names},
        .rows = {.count = y->count, .names = y->names},
        .values = values,
        .colours = {
            .axis = {.label = quantity->label, .log = wants_log(p), .low = p->means.low, .high = p->means.high},
            .diverging = quantity->ratio != NULL,
            .centre = 1}};
    for (size_t i = 0; i < x->count * y->count; i++) {
        size_t cell = move_along(p, y, move_along(p, x, corner, i % x->count), i / x->count);
        values[i] = quantity->points[cell].value;
        if (cell == quantity->best) map.best = &values[i];
    }
    ohp_add_figure(p->figures, ohp_format(p->arena, "%s map %s", quantity->name, map.title),
                   (ohp_chart){.map = &map});
}

static void draw_lines(const sweep_plot *p, const axis_levels *x, const axis_levels *lines, size_t corner,
                       bool shared_scale) {
    enum { FIELDS = 4, FEW_POINTS = 25 };
    const ohp_swept_quantity *quantity = p->quantity;
    double(*points)[FIELDS] = ohp_alloc(p->arena, lines->count * x->count, sizeof *points);
    if (!points) return;
    /* No logarithmic axis has room for 0, so such values stand evenly apart. */
    bool named = !x->numeric || (is_geometric(x) && x->numbers[0] == 0 && x->count <= NAMED_MOST);
    ohp_series series[MOST_SERIES];
    ohp_bounds drawn = OHP_NO_BOUNDS;
    for (size_t s = 0; s < lines->count; s++) {
        double *first = points[s * x->count];
        series[s] = (ohp_series){.name = lines->names[s],
                                 .points = x->count,
                                 .x = first,
                                 .y = first + 1,
                                 .low = first + 2,
                                 .high = first + 3,
                                 .stride = FIELDS,
                                 .markers = x->count <= FEW_POINTS};
        for (size_t i = 0; i < x->count; i++) {
            ohp_interval y = quantity->points[move_along(p, x, move_along(p, lines, corner, s), i)];
            double point[FIELDS] = {named ? (double)i : x->numbers[i], y.value, y.low, y.high};
            memcpy(points[s * x->count + i], point, sizeof point);
            ohp_bounds_add(&drawn, y.value);
        }
    }
    ohp_line_chart chart = {
        .title = place_of(p, ohp_axis_bit(x->axis) | ohp_axis_bit(lines->axis), corner),
        .x = {.label = x->label, .log = !named && is_geometric(x) && x->numbers[0] > 0},
        .y = shared_scale ? ohp_bounds_axis(p->bands, quantity->label, wants_log(p))
                          : (ohp_chart_axis){.label = quantity->label, .log = ohp_bounds_is_wide(drawn)},
        .categories = {.count = named ? x->count : 0, .names = x->names},
        .legend_title = is_cases(p, lines->axis) ? NULL : lines->label,
        .series = series,
        .count = lines->count};
    ohp_add_figure(p->figures, ohp_format(p->arena, "%s by %s %s", quantity->name, x->label, chart.title),
                   (ohp_chart){.lines = &chart});
}

/* ---- Galleries ---- */

/* Finds the first cell of each panel, and returns how many there are. The best cell's is always among them. */
static size_t list_panels(const sweep_plot *p, ohp_axes drawn, size_t corners[MOST_PANELS]) {
    size_t count = 0, best = p->quantity->best;
    for (size_t a = 0; best != OHP_NO_CELL && a < p->layout->axis_count; a++)
        if (drawn & ohp_axis_bit(a)) best = ohp_grid_move(p->layout, best, a, 0);
    bool ratio_drawn = p->quantity->ratio && (drawn & ohp_axis_bit(p->quantity->ratio->axis));
    for (size_t point = 0; point < ohp_grid_size(p->layout, ~drawn); point++) {
        size_t corner = ohp_grid_cell(p->layout, ~drawn, point);
        if (!ratio_drawn && !is_drawn(p, corner)) continue;
        if (count < MOST_PANELS || corner == best) corners[ohp_min(count, MOST_PANELS - 1)] = corner;
        count++;
    }
    return count;
}

static const char *band_note(const sweep_plot *p) {
    if (p->layout->repeats == 1) return "";
    return ohp_format(p->arena, " Bands and bars are %g%% confidence intervals.",
                      100 * p->figures->results->config->confidence);
}

static void draw_panels(const sweep_plot *p, const axis_levels *x, const axis_levels *y, bool as_maps) {
    const ohp_swept_quantity *quantity = p->quantity;
    size_t corners[MOST_PANELS], count = list_panels(p, ohp_axis_bit(x->axis) | ohp_axis_bit(y->axis), corners);
    const char *panels =
        count > MOST_PANELS
            ? ohp_format(p->arena, " Only %d of %zu panels are drawn, on one scale.", MOST_PANELS, count)
        : count > 1 ? " The panels share one scale."
                    : "";
    const char *key = !as_maps                        ? band_note(p)
                      : quantity->best == OHP_NO_CELL ? ""
                                                      : " The best cell is marked.";
    ohp_start_gallery(
        p->figures, ohp_format(p->arena, "%s across the sweep", quantity->label),
        ohp_format(p->arena, "%s%s%s%s%s", quantity->note, key, panels, thinning(p, x), thinning(p, y)));
    for (size_t i = 0; i < ohp_min(count, MOST_PANELS); i++) {
        if (as_maps)
            draw_map(p, x, y, corners[i]);
        else
            draw_lines(p, x, y, corners[i], count > 1);
    }
}

/* Cases make the lines if they are few enough, and otherwise the key that has fewest values. */
static size_t pick_lines(const sweep_plot *p, ohp_axes used) {
    size_t best = SIZE_MAX;
    for (size_t a = 0; a < p->layout->axis_count; a++) {
        if ((used & ohp_axis_bit(a)) || levels_of(p, a) < 2 || levels_of(p, a) > MOST_SERIES) continue;
        if (is_cases(p, a)) return a;
        if (best == SIZE_MAX || levels_of(p, a) < levels_of(p, best)) best = a;
    }
    return best;
}

/* Maps cannot show uncertainty, so lines through the best cell go with them. */
static void draw_slices(const sweep_plot *p, axis_levels *x, axis_levels *lines) {
    ohp_start_gallery(p->figures, ohp_format(p->arena, "%s through the best cell", p->quantity->label),
                      ohp_format(p->arena,
                                 "Keys that a chart does not vary are held at the best cell's values.%s",
                                 band_note(p)));
    ohp_axes used = 0, mapped = ohp_axis_bit(x->axis) | ohp_axis_bit(lines->axis);
    choose_levels(p, pick_lines(p, mapped), MOST_SERIES, lines);
    for (size_t slice = 0; slice < MOST_SLICES; slice++, used |= ohp_axis_bit(x->axis)) {
        choose_levels(p, pick_axis(p, used | ohp_axis_bit(lines->axis)), LINE_MOST, x);
        if (x->count > 2) draw_lines(p, x, lines, p->quantity->best, false);
    }
}

/* One wild interval must not flatten every line, so bands widen the scale by half at most. */
static void find_extents(sweep_plot *p) {
    const ohp_interval *points = p->quantity->points;
    for (size_t cell = 0; cell < p->layout->cells; cell++)
        if (is_drawn(p, cell)) ohp_bounds_add(&p->means, points[cell].value);
    double reach = (p->means.high - p->means.low) / 4,
           floor = wants_log(p) ? p->means.low / 2 : p->means.low - reach;
    p->bands = p->means;
    for (size_t cell = 0; cell < p->layout->cells; cell++) {
        if (!is_drawn(p, cell)) continue;
        ohp_bounds_add(&p->bands, ohp_clamp(points[cell].low, floor, INFINITY));
        ohp_bounds_add(&p->bands, ohp_clamp(points[cell].high, floor, p->means.high + reach));
    }
}

void ohp_draw_sweep(ohp_figures *figures, const ohp_swept_quantity *quantity) {
    sweep_plot p = {.figures = figures,
                    .arena = figures->arena,
                    .layout = &figures->results->layout,
                    .quantity = quantity,
                    .means = OHP_NO_BOUNDS};
    size_t first = pick_axis(&p, 0);
    axis_levels *x = OHP_NEW(p.arena, axis_levels, 1), *y = OHP_NEW(p.arena, axis_levels, 1);
    find_extents(&p);
    if (first == SIZE_MAX || !y || p.means.low > p.means.high) return;
    size_t second = pick_axis(&p, ohp_axis_bit(first));
    bool as_maps = second != SIZE_MAX && levels_of(&p, first) >= MAP_LEAST &&
                   levels_of(&p, second) >= (is_cases(&p, second) ? MOST_SERIES + 1 : MAP_LEAST);
    choose_levels(&p, first, as_maps ? MAP_MOST : LINE_MOST, x);
    choose_levels(&p, as_maps ? second : pick_lines(&p, ohp_axis_bit(x->axis)),
                  as_maps ? MAP_MOST : MOST_SERIES, y);
    draw_panels(&p, x, y, as_maps);
    if (as_maps && quantity->best != OHP_NO_CELL) draw_slices(&p, x, y);
}
