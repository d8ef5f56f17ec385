/* A spec's top-level keys, and the cells that its cases and sweep make of them. */
#pragma once

#include "spec/bind.h"
#include "spec/spec.h"
#include "study/analysis.h"
#include "study/store.h"

typedef struct {
    const char *title;
    long seed, repeats;
    ohp_choice reservoir, task, readout, source;
    ohp_analysis_config analysis;
} ohp_study_config;

extern const ohp_kind ohp_study_kind;

typedef struct {
    ohp_manifest manifest;
    ohp_binding *cells; /* each config is an ohp_study_config */
} ohp_study;

/* Checks every cell, so that no mistake waits for its turn to run. */
ohp_status ohp_study_plan(ohp_arena *arena, const ohp_spec *spec, const char *encoding, ohp_study *study,
                          ohp_error *error);
/* Binds only what a simulation uses: the seed, the reservoir and the source. */
ohp_status ohp_study_bind_reservoir(ohp_arena *arena, const ohp_spec *spec, const char *encoding,
                                    ohp_binding *binding, ohp_error *error);
