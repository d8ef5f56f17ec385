/* A real device, replayed from a table of its input and its readings. */
#pragma once

#include "reservoir/reservoir.h"

extern const ohp_reservoir_kind ohp_recorded;

typedef struct {
    const void *blame; /* the key at fault when this input cannot support a measure */
    const char *path, *input_name, **names;
    size_t rows, channels;
    const double *input, *states;
} ohp_readings;

/* The columns that a `recorded` reservoir's config picks. */
ohp_status ohp_readings_load(ohp_arena *arena, const void *config, ohp_readings *readings, ohp_error *error);
/* Makes later loads of a config reuse the measured readings of one that differs at most in `replay`. Call it
 * before any other thread has the config. */
void ohp_readings_share(const void *config, const ohp_readings *measured);
