/* Keeps a signal's recent samples, and gives u(t), u(t - stride), u(t - 2 stride), ... at each step. */
#pragma once

#include "base/arena.h"

typedef struct {
    size_t size; /* values in one sample */
    size_t taps, stride;
    size_t count;   /* values kept: every sample from the first tap to the last */
    double *kept;   /* those values, newest sample first. They start as zeros */
    double *buffer; /* 2 x count long. `kept` slides down it, so that a step need not move every sample */
} ohp_delay_line;

/* A refusal is left in the arena. */
ohp_delay_line ohp_delay_line_start(ohp_arena *arena, size_t size, size_t taps, size_t stride);
/* Makes the signal have stood at this sample for ever. */
void ohp_delay_line_fill(ohp_delay_line *line, const double *sample);
/* Takes the next sample, and writes taps x size values. `sample` may be the start of `taps`. */
void ohp_delay_line_step(ohp_delay_line *line, const double *sample, double *taps);
