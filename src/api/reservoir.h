/* One reservoir, built from a spec as repeat 0 of a study would build it. */
#pragma once

#include "reservoir/reservoir.h"
#include "study/plan/study.h"

struct ohp_reservoir {
    ohp_arena arena;
    ohp_binding binding;
    ohp_choice choice; /* the binding's reservoir, which may be changed before it is built */
    ohp_options options;
    ohp_job_progress progress;
    ohp_pool *pool;
    ohp_structure structure;
    ohp_batch batch;
};

/* The two halves of ohp_reservoir_create, for callers whose number of inputs depends on the spec. After either
 * fails, the reservoir must still be freed. */
ohp_status ohp_reservoir_bind(const ohp_spec *spec, const ohp_options *options, ohp_reservoir **reservoir,
                              ohp_error *error);
ohp_status ohp_reservoir_build(ohp_reservoir *reservoir, size_t inputs, ohp_error *error);
