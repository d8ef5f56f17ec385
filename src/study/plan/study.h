/* A spec's top-level keys, and the cells that its cases and sweep make of them. */
#pragma once

#include "spec/bind.h"
#include "spec/spec.h"
#include "study/analysis/config.h"
#include "study/search/space.h"
#include "study/store/store.h"

typedef struct {
    const char *title;
    long seed, repeats;
    ohp_choice reservoir, task, readout, source;
    ohp_analysis_config analysis;
    ohp_search_config search;
} ohp_study_config;

extern const ohp_kind ohp_study_kind;

typedef struct {
    ohp_manifest manifest;
    ohp_binding *cells; /* each config is an ohp_study_config */
    ohp_space *spaces;  /* per cell */
    const char *encoding;
} ohp_study;

/* Trials to run: the first repeats of a cell, or of a point in its search. */
typedef struct {
    ohp_binding binding;
    size_t cell, repeats;
    const double *point; /* NULL for the cell as it was planned */
    bool validating;
    const struct ohp_problem *problem; /* if the caller has posed it for every repeat; or NULL */
} ohp_entry;

/* Fills in the binding from the entry's other fields. */
ohp_status ohp_entry_bind(ohp_arena *arena, const ohp_study *study, ohp_entry *entry, ohp_error *error);

/* Checks every cell, so that no mistake waits for its turn to run. */
ohp_status ohp_study_plan(ohp_arena *arena, const ohp_spec *spec, const char *encoding, ohp_study *study,
                          ohp_error *error);
/* The same with a binder that may have read some of the files already. */
ohp_status ohp_study_plan_with(ohp_arena *arena, ohp_binder *binder, const ohp_spec *spec, const char *encoding,
                               ohp_study *study, ohp_error *error);
/* Binds only what a simulation uses: the seed, the reservoir and the source. */
ohp_status ohp_study_bind_reservoir(ohp_arena *arena, const ohp_spec *spec, const char *encoding,
                                    ohp_binding *binding, ohp_error *error);
