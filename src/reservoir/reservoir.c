#include "reservoir/reservoir.h"

#include <math.h>

#include "base/denormals.h"
#include "reservoir/nvar.h"

extern const ohp_reservoir_kind ohp_esn, ohp_circuit_kind, ohp_composite, ohp_recorded;

static const ohp_param DELAY_PARAMS[] = {
    {OHP_KEY(ohp_delay_config, taps), OHP_INTEGER, "1",
     "How many samples of each input, the present one first. Each drives an input of its own.", 1, 10000},
    {OHP_KEY(ohp_delay_config, stride), OHP_INTEGER, "1", "The distance between them.", 1, 10000,
     .unit = "samples", .needs = OHP_WORDS("taps")},
    {0},
};

static const ohp_param SENSING_PARAMS[] = {
    {"noise", offsetof(ohp_sensing_config, noise.sigma), OHP_REAL, "0",
     "The standard deviation of the noise on each sensed value.", 0, INFINITY, OHP_PER_MEMBER},
    {"during", offsetof(ohp_sensing_config, noise.during), OHP_WORD, "both", "When that noise acts.",
     .words = OHP_WORDS("train", "test", "both"), .needs = OHP_WORDS("noise")},
    {OHP_KEY(ohp_sensing_config, bits), OHP_INTEGER, NULL, "Rounds each value to one of 2^bits even levels.", 1,
     52, OHP_PER_MEMBER},
    {OHP_KEY(ohp_sensing_config, range), OHP_REAL, NULL,
     "The lowest and highest of those levels. Only tanh and sigmoid nodes have a default, [-1, 1].",
     .flags = OHP_LIST | OHP_PER_MEMBER, .needs = OHP_WORDS("bits")},
    {0},
};

static ohp_status check_sensing(const void *config, ohp_error *error) {
    const ohp_list *range = &((const ohp_sensing_config *)config)->range;
    return !range->count || (range->count == 2 && range->numbers[0] < range->numbers[1])
               ? OHP_OK
               : ohp_blame(error, range, "this must be [low, high]");
}

static const ohp_param COMMON_PARAMS[] = {
    {OHP_KEY(ohp_reservoir_config, leak_rate), OHP_REAL, "1",
     "a in x = (1 - a) x + a new. On a circuit it filters the sensed state.", 0, 1,
     OHP_ABOVE_MIN | OHP_PER_MEMBER},
    {OHP_KEY(ohp_reservoir_config, input_noise), OHP_BLOCK, NULL, "Noise on each input.",
     .block = &ohp_noise_kind},
    {OHP_KEY(ohp_reservoir_config, input_delay), OHP_BLOCK, NULL, "A delay line in front of the reservoir.",
     .block = &(const ohp_kind){"input_delay", NULL, DELAY_PARAMS, sizeof(ohp_delay_config)}},
    {OHP_KEY(ohp_reservoir_config, sensing), OHP_BLOCK, NULL,
     "The limits of the instrument that reads the states.",
     .block = &(const ohp_kind){"sensing", NULL, SENSING_PARAMS, sizeof(ohp_sensing_config), check_sensing}},
    {OHP_KEY(ohp_reservoir_config, faults), OHP_BLOCK, NULL,
     "Permanent faults. Each amount is a count, or below 1 a share.", .block = &ohp_faults_kind},
    {0},
};

const ohp_family ohp_reservoirs = {
    "reservoir",
    "The system that is driven, and whose states the readout sees.",
    (const ohp_kind *const[]){&ohp_esn.kind, &ohp_circuit_kind.kind, &ohp_composite.kind, &ohp_nvar.kind,
                              &ohp_recorded.kind, NULL},
    &(const ohp_kind){"reservoir", NULL, COMMON_PARAMS, sizeof(ohp_reservoir_config)},
};

ohp_status ohp_structure_build(ohp_arena *arena, const ohp_choice *reservoir, const ohp_site *site,
                               ohp_structure *structure, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    const ohp_reservoir_config *c = reservoir->common;
    const ohp_reservoir_kind *kind = (const ohp_reservoir_kind *)reservoir->kind;
    const double *inner_fault = ohp_inner_fault(&c->faults);
    if (inner_fault && !kind->takes_faults)
        return ohp_blame(error, inner_fault, "a `%s` has no nodes or links of its own to fail",
                         kind->kind.name);
    *structure = (ohp_structure){kind,
                                 *site,
                                 .taps = (size_t)c->input_delay.taps,
                                 (size_t)c->input_delay.stride,
                                 .fault_step = inner_fault || c->faults.dead_sensors > 0 ? (size_t)c->faults.at
                                                                                         : SIZE_MAX,
                                 site->inputs * (size_t)c->input_delay.taps,
                                 c};
    ohp_status status = kind->build(arena, reservoir->config, structure, error);
    if (status != OHP_OK)
        return status == OHP_TOO_LARGE && !error->blame ? ohp_blame_on(reservoir, status, error) : status;
    return ohp_pick(arena, &c->faults.dead_sensors, structure->features,
                    ohp_random_stream(site->seed, "dead sensors"), &structure->dead_sensors, error);
}

ohp_status ohp_structure_admit(const ohp_structure *structure, size_t features, ohp_error *error) {
    if (ohp_memory_check(structure->site.bytes_per_pair * (double)features * (double)features, error) == OHP_OK)
        return OHP_OK;
    return ohp_error_prefix(error, "a readout on %zu states: ", features);
}
