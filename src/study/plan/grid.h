/* The shape of a study: its cases and swept keys, and the grid of cells that they make. */
#pragma once

#include "base/arena.h"

#include <string.h>

/* A column of trials.csv that says which cell a trial is in: `case`, or a swept key. */
typedef struct {
    const char *name;   /* "case", or a dotted path */
    const char **texts; /* its value at each level of its axis */
    double *numbers;    /* the same as numbers, or NULL if any is not one */
} ohp_factor;

/* A direction of the grid. It has several factors where keys vary together. */
typedef struct {
    size_t levels, factor_count;
    ohp_factor *factors;
} ohp_axis;

/* Cells are the full grid, with the last axis fastest. Cases, if any, are the first axis. */
typedef struct {
    size_t axis_count, cells, repeats;
    ohp_axis *axes;
} ohp_layout;

/* How far apart two cells are that differ by one level of this axis. */
static inline size_t ohp_layout_stride(const ohp_layout *layout, size_t axis) {
    size_t stride = 1;
    for (size_t later = axis + 1; later < layout->axis_count; later++) stride *= layout->axes[later].levels;
    return stride;
}

static inline size_t ohp_layout_level(const ohp_layout *layout, size_t cell, size_t axis) {
    return cell / ohp_layout_stride(layout, axis) % layout->axes[axis].levels;
}

/* ---- Parts of a layout ----
 * A set of its axes spans a smaller grid, and each cell is one point of that grid plus one point of the grid of
 * the other axes. */

typedef uint64_t ohp_axes; /* bit a stands for axis a */
enum { OHP_MOST_AXES = 63 };
#define OHP_ALL_AXES (~(ohp_axes)0)
static inline ohp_axes ohp_axis_bit(size_t axis) { return axis < OHP_MOST_AXES ? (ohp_axes)1 << axis : 0; }

static inline bool ohp_grid_has_cases(const ohp_layout *layout) {
    return layout->axis_count && strcmp(layout->axes[0].factors[0].name, "case") == 0;
}

/* The factor with this name and its axis, or NULL. */
const ohp_factor *ohp_grid_find(const ohp_layout *layout, const char *name, size_t *axis);
/* The number of points that some axes span. */
size_t ohp_grid_size(const ohp_layout *layout, ohp_axes axes);
/* The cell at one of those points, with the other axes at their first level. Adding two such cells, of disjoint
 * axes, gives the cell at both points. */
size_t ohp_grid_cell(const ohp_layout *layout, ohp_axes axes, size_t point);
/* The cell that differs from `cell` only in being at this level of one axis. */
size_t ohp_grid_move(const ohp_layout *layout, size_t cell, size_t axis, size_t level);
/* Some axes as a layout of their own, followed by `last` unless that is NULL. */
ohp_layout ohp_grid_part(ohp_arena *arena, const ohp_layout *layout, ohp_axes axes, const ohp_axis *last);

/* A key without as much of its path as no other key needs: "units" for "reservoir.units". */
const char *ohp_grid_short_name(const ohp_layout *layout, const char *name);
/* Where a cell lies on some axes: "cycle, units = 100", or in full "case=cycle, reservoir.units=100". */
const char *ohp_grid_label(ohp_arena *arena, const ohp_layout *layout, ohp_axes axes, size_t cell,
                           bool in_full);
