/* Fits a scale to data, places values on it and picks its ticks, at any magnitude that a double can hold. */
#pragma once

#include "report/chart/chart.h"

/* The data that an axis has seen. Start from {.axis = axis}. */
typedef struct {
    ohp_chart_axis axis;
    size_t count;
    double least, most;
    bool fractions; /* some value is not a whole number */
} ohp_data_range;

bool ohp_axis_shows(const ohp_chart_axis *axis, double value);
void ohp_data_range_add(ohp_data_range *range, double value);

typedef struct {
    bool log;
    double low, high; /* logarithms, if `log`; low < high */
    bool whole;       /* ticks keep to whole numbers */
} ohp_scale;

/* `padding` is the share of the data's range left clear at each end. */
ohp_scale ohp_scale_fit(const ohp_data_range *range, double padding);
/* 0 at the low end and 1 at the high end, NaN if missing, and never so far out that arithmetic overflows. */
double ohp_scale_place(const ohp_scale *scale, double value);

typedef struct {
    char text[40], exponent[16]; /* "2×10" and "−6" */
} ohp_numeral;

/* With at most this many significant digits. */
ohp_numeral ohp_numeral_of(double value, int digits);

typedef struct {
    double place;
    ohp_numeral numeral; /* empty for a minor tick */
} ohp_tick;

typedef struct {
    size_t count;
    ohp_tick at[96];
} ohp_ticks;

/* The least of 1, 2 and 5 times a power of ten that reaches `least`. */
double ohp_round_step(double least);
/* Round values in rising order, with at most about `intervals` (up to 8) between the labelled ones. */
ohp_ticks ohp_scale_ticks(const ohp_scale *scale, double intervals);
