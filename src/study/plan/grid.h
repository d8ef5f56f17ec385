/* Parts of a layout. A set of its axes spans a smaller grid, and each cell is one point of that grid plus one
 * point of the grid of the other axes. */
#pragma once

#include <string.h>

#include "base/arena.h"
#include "study/plan/layout.h"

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
/* The cell at one of those points, with the other axes at their first level. Such cells add. */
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
