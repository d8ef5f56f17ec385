/* The shape of a study: its cases and swept keys, and the cells that they make. */
#pragma once

#include "base/common.h"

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
