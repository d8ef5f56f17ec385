/* Waveforms that drive a simulation in place of a file. */
#pragma once

#include "base/arena.h"
#include "base/param.h"

extern const ohp_family ohp_sources;

/* Makes the samples of the source's one channel. */
ohp_status ohp_source_generate(ohp_arena *arena, const ohp_choice *source, const double **values, size_t *steps,
                               ohp_error *error);
