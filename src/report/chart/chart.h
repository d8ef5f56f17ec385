/* Charts as SVG: plain arrays and labels in, one <svg> element out. It has no prolog, ids or styles, so the
 * same text is a file of its own and one of many in an HTML page.
 *
 * Zero is a sensible default for every field but the data, and any text may be NULL. A value that is not finite
 * is missing, and so is one that is not positive on a logarithmic scale. Drawing allocates nothing and cannot
 * fail; the caller checks the stream. */
#pragma once

#include <stdio.h>

#include "base/common.h"

/* Writes text so that it stays text in XML or HTML, between tags or in a quoted attribute. Control characters
 * become spaces, and bytes that are not UTF-8 become U+FFFD. */
void ohp_write_escaped(FILE *stream, const char *text);

typedef struct {
    const char *label;
    bool log;
    double low, high; /* a fixed range, used if low < high; otherwise it is fitted to the data */
} ohp_chart_axis;

typedef struct {
    ohp_chart_axis axis; /* values beyond a fixed range take the colour of its end */
    bool diverging;      /* blue below `centre` and red above it, in place of viridis */
    double centre;
} ohp_colour_scale;

typedef struct {
    size_t count;
    const char *const *names;
} ohp_categories;

/* Lines */

typedef struct {
    const char *name; /* for the legend; a series without one is left out of it */
    size_t points;
    const double *x;          /* in drawing order, so loops are fine; NULL: first_x + i x_step */
    const double *y;          /* a missing value leaves a gap */
    const double *low, *high; /* an error band (bars, over categories), or NULL */
    size_t stride;            /* from one value to the next in all four arrays; 0 means 1 */
    double first_x, x_step;   /* a step of 0 means 1 */
    bool markers;
    bool dashed;
    bool reference; /* dark grey and outside the colour cycle, as for a true signal or a limit */
} ohp_series;

typedef struct {
    const char *title;
    ohp_chart_axis x, y;       /* lines are cut where they leave a fixed range */
    ohp_categories categories; /* if there are any, x counts them from 0 */
    const char *legend_title;
    const ohp_series *series;
    size_t count;
    bool zero_axes; /* keep the origin in view and draw lines through it */
} ohp_line_chart;

/* Long series are thinned to what the picture can show, keeping their peaks. */
void ohp_draw_lines(FILE *stream, const ohp_line_chart *chart);

/* Heat maps */

typedef struct {
    const char *title, *x_label, *y_label;
    ohp_categories columns, rows; /* the first row is at the bottom */
    const double *values;         /* rows x columns; missing cells are crossed out */
    ohp_colour_scale colours;
    const double *best; /* points at the one of `values` to mark, or is NULL */
} ohp_heat_map;

/* Values are printed in the cells if they all fit. Cells under 3 pixels are averaged with their neighbours. */
void ohp_draw_heat_map(FILE *stream, const ohp_heat_map *map);

/* Distributions */

typedef struct {
    const char *name;
    const char *note; /* under the name: "2 failed" */
    size_t count;
    const double *values; /* in any order; here an infinite one counts, and lies beyond the range */
} ohp_box;

typedef struct {
    const char *title, *x_label;
    ohp_chart_axis y; /* points beyond a fixed range are shown as arrowheads at its end */
    const ohp_box *boxes;
    size_t count;
} ohp_box_chart;

/* Each box has the median, the quartiles, whiskers to the last values within 1.5 box heights, and the points.
 * Of more than 300 points it shows a sample, and the outliers. */
void ohp_draw_boxes(FILE *stream, const ohp_box_chart *chart);

/* Networks */

typedef struct {
    size_t count;
    const size_t *nodes;
} ohp_node_set;

typedef struct {
    const char *title;
    size_t nodes;
    const double *x, *y;       /* y points up; if either is NULL the nodes stand on a circle */
    const double *node_values; /* or NULL */
    ohp_colour_scale colours;
    size_t edges;
    const size_t *from, *to;
    const double *edge_values; /* or NULL; a larger magnitude is wider and darker, by decades if need be */
    const char *edge_label;
    ohp_node_set inputs, grounds, sensed;
} ohp_network_chart;

void ohp_draw_network(FILE *stream, const ohp_network_chart *chart);
