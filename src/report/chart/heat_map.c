/* Heat maps, with a colour bar. */
#include <math.h>

#include "report/chart/guides.h"

enum { SMALLEST_TILE = 3, MISSING_COLOUR = 0xE4E4E4, VALUE_SIZE = 11 };

typedef struct {
    const ohp_heat_map *map;
    ohp_colour_map colours;
    size_t rows, columns;
    ohp_xy cell; /* its size */
} heat_plot;

static ohp_marker cross(double radius) {
    return (ohp_marker){
        .shape = OHP_CROSS, .radius = radius, .fill = OHP_NO_FILL, .outline = {.colour = 0x777777, .width = 1}};
}
static ohp_marker star(double radius) {
    return (ohp_marker){
        .shape = OHP_STAR, .radius = radius, .fill = OHP_WHITE, .outline = {.colour = OHP_BLACK, .width = 1}};
}

static double place_of(const heat_plot *plot, size_t index) {
    return ohp_scale_place(&plot->colours.scale, plot->map->values[index]);
}

static ohp_xy centre_of(const heat_plot *plot, size_t index) {
    size_t row = index / plot->columns, column = index % plot->columns;
    return (ohp_xy){.x = (column + 0.5) * plot->cell.x, .y = (plot->rows - row - 0.5) * plot->cell.y};
}

/* A tile is one cell or, where cells are too small to see, the mean of several. */
static void paint_tile(ohp_canvas *canvas, const heat_plot *plot, size_t row, size_t column, size_t rows,
                       size_t columns) {
    double sum = 0, present = 0;
    for (size_t i = 0; i < rows * columns; i++) {
        double place = place_of(plot, (row + i / columns) * plot->columns + column + i % columns);
        if (isnan(place)) continue;
        sum += ohp_clamp(place, 0, 1);
        present++;
    }
    ohp_xy corner = {.x = column * plot->cell.x, .y = (plot->rows - row - rows) * plot->cell.y};
    ohp_xy size = {.x = columns * plot->cell.x, .y = rows * plot->cell.y};
    unsigned colour = present > 0 ? ohp_colour_at(&plot->colours, sum / present) : MISSING_COLOUR;
    ohp_paint_rectangle(canvas, corner, size, colour, (ohp_stroke){0});
    if (present == 0 && fmin(size.x, size.y) >= 6)
        ohp_paint_marker(canvas, (ohp_xy){.x = corner.x + size.x / 2, .y = corner.y + size.y / 2},
                         cross(fmin(4, fmin(size.x, size.y) / 4)));
}

static void paint_tiles(ohp_canvas *canvas, const heat_plot *plot) {
    size_t rows = (size_t)ceil(SMALLEST_TILE / plot->cell.y),
           columns = (size_t)ceil(SMALLEST_TILE / plot->cell.x);
    ohp_canvas_print(canvas, "<g shape-rendering=\"crispEdges\">\n"); /* or seams show between the tiles */
    for (size_t row = 0; row < plot->rows; row += rows)
        for (size_t column = 0; column < plot->columns; column += columns)
            paint_tile(canvas, plot, row, column, ohp_min(rows, plot->rows - row),
                       ohp_min(columns, plot->columns - column));
    ohp_canvas_print(canvas, "</g>\n");
}

/* Returns whether all of them fit their cells. */
static bool paint_values(ohp_canvas *canvas, const heat_plot *plot) {
    if (plot->cell.y < 1.5 * OHP_LEADING) return false;
    for (size_t i = 0; i < plot->rows * plot->columns; i++) {
        if (isnan(place_of(plot, i))) continue;
        ohp_numeral numeral = ohp_numeral_of(plot->map->values[i], 3);
        ohp_label label = {.text = numeral.text,
                           .exponent = numeral.exponent,
                           .size = VALUE_SIZE,
                           .colour = ohp_contrasting(ohp_colour_at(&plot->colours, place_of(plot, i)))};
        if (ohp_label_size(label).x > plot->cell.x - 6) return false;
        ohp_paint_label(canvas, centre_of(plot, i), label);
    }
    return true;
}

/* The star moves to the cell's corner if a value has the middle. */
static void paint_best(ohp_canvas *canvas, const heat_plot *plot, bool has_value) {
    ohp_xy centre = centre_of(plot, plot->map->best - plot->map->values);
    ohp_xy corner = {.x = centre.x - plot->cell.x / 2, .y = centre.y - plot->cell.y / 2};
    ohp_paint_rectangle(canvas, corner, plot->cell, OHP_NO_FILL, (ohp_stroke){.colour = OHP_WHITE, .width = 3});
    ohp_paint_rectangle(canvas, corner, plot->cell, OHP_NO_FILL,
                        (ohp_stroke){.colour = OHP_BLACK, .width = 1.2});
    ohp_paint_marker(canvas, has_value ? (ohp_xy){.x = corner.x + 4, .y = corner.y + 4} : centre, star(5));
}

static void paint_plot(ohp_canvas *canvas, const void *subject) {
    const heat_plot *plot = subject;
    const ohp_heat_map *map = plot->map;
    size_t cells = plot->rows * plot->columns;
    bool values_fit = cells && paint_values(&(ohp_canvas){0}, plot);
    if (cells) paint_tiles(canvas, plot);
    if (values_fit) paint_values(canvas, plot);
    ohp_paint_frame(canvas, !cells);
    ohp_paint_categories(canvas, OHP_BELOW, ohp_list_categories(&map->columns), map->x_label);
    ohp_paint_categories(canvas, OHP_LEFT, ohp_list_categories(&map->rows), map->y_label);
    ohp_paint_colour_bar(canvas, &plot->colours);
    ohp_legend legend = ohp_legend_below(canvas);
    if (cells && map->best) {
        paint_best(canvas, plot, values_fit);
        ohp_legend_add(&legend, (ohp_label){.text = "best"}, (ohp_stroke){0}, star(5));
    }
    if (plot->colours.range.count < cells)
        ohp_legend_add(&legend, (ohp_label){.text = "no value"}, (ohp_stroke){0}, cross(4));
}

void ohp_draw_heat_map(FILE *stream, const ohp_heat_map *map) {
    size_t rows = map->rows.count, columns = map->columns.count;
    ohp_xy size = {.x = ohp_clamp(90.0 * columns, 180, OHP_PLOT_WIDTH), .y = ohp_clamp(40.0 * rows, 180, 340)};
    heat_plot plot = {.map = map,
                      .colours = ohp_colour_map_fit(&map->colours, map->values, rows * columns),
                      .rows = rows,
                      .columns = columns,
                      .cell = {.x = size.x / ohp_max(columns, 1), .y = size.y / ohp_max(rows, 1)}};
    ohp_render(stream, map->title, "Heat map", size, paint_plot, &plot);
}
