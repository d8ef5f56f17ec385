#include "reservoir/reservoir.h"

#include <math.h>

#include "base/denormals.h"
#include "reservoir/nvar.h"

extern const ohp_reservoir_kind ohp_esn, ohp_circuit_kind, ohp_composite, ohp_recorded;

static const ohp_param DELAY_PARAMS[] = {
    {OHP_KEY(ohp_delay_config, taps), .type = OHP_INTEGER, .fallback = "1",
     .help = "How many samples of each input, the present one first. Each drives an input of its own.",
     .min = 1, .max = 10000},
    {OHP_KEY(ohp_delay_config, stride), .type = OHP_INTEGER, .fallback = "1",
     .help = "The distance between them.", .min = 1, .max = 10000, .unit = "samples",
     .needs = OHP_WORDS("taps")},
    {0},
};

static const ohp_param SENSING_PARAMS[] = {
    {.name = "noise",
     .offset = offsetof(ohp_sensing_config, noise.sigma),
     .type = OHP_REAL,
     .fallback = "0",
     .help = "The standard deviation of the noise on each sensed value.",
     .min = 0,
     .max = INFINITY,
     .flags = OHP_PER_MEMBER},
    {.name = "during",
     .offset = offsetof(ohp_sensing_config, noise.during),
     .type = OHP_WORD,
     .fallback = "both",
     .help = "When that noise acts.",
     .words = OHP_WORDS("train", "test", "both"),
     .needs = OHP_WORDS("noise")},
    {OHP_KEY(ohp_sensing_config, bits), .type = OHP_INTEGER,
     .help = "Rounds each value to one of 2^bits even levels.", .min = 1, .max = 52, .flags = OHP_PER_MEMBER},
    {OHP_KEY(ohp_sensing_config, range), .type = OHP_REAL,
     .help = "The lowest and highest of those levels. Only tanh and sigmoid nodes have a default, [-1, 1].",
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
    {OHP_KEY(ohp_reservoir_config, leak_rate), .type = OHP_REAL, .fallback = "1",
     .help = "a in x = (1 - a) x + a new. On a circuit it filters the sensed state.", .min = 0, .max = 1,
     .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER},
    {OHP_KEY(ohp_reservoir_config, input_noise), .type = OHP_BLOCK, .help = "Noise on each input.",
     .block = &ohp_noise_kind},
    {OHP_KEY(ohp_reservoir_config, input_delay), .type = OHP_BLOCK,
     .help = "A delay line in front of the reservoir.",
     .block =
         &(const ohp_kind){.name = "input_delay", .params = DELAY_PARAMS, .size = sizeof(ohp_delay_config)}},
    {OHP_KEY(ohp_reservoir_config, sensing), .type = OHP_BLOCK,
     .help = "The limits of the instrument that reads the states.",
     .block = &(const ohp_kind){.name = "sensing",

                                .params = SENSING_PARAMS,
                                .size = sizeof(ohp_sensing_config),
                                .check = check_sensing}},
    {OHP_KEY(ohp_reservoir_config, faults), .type = OHP_BLOCK,
     .help = "Permanent faults. Each amount is a count, or below 1 a share.", .block = &ohp_faults_kind},
    {0},
};

const ohp_family ohp_reservoirs = {
    .name = "reservoir",
    .help = "The system that is driven, and whose states the readout sees.",
    .kinds = (const ohp_kind *const[]){&ohp_esn.kind, &ohp_circuit_kind.kind, &ohp_composite.kind,
                                       &ohp_nvar.kind, &ohp_recorded.kind, NULL},
    .common =
        &(const ohp_kind){.name = "reservoir", .params = COMMON_PARAMS, .size = sizeof(ohp_reservoir_config)},
};

ohp_status ohp_structure_build(ohp_arena *arena, const ohp_choice *reservoir, const ohp_setup *setup,
                               ohp_structure *structure, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    const ohp_reservoir_config *c = reservoir->common;
    const ohp_reservoir_kind *kind = (const ohp_reservoir_kind *)reservoir->kind;
    const double *inner_fault = ohp_inner_fault(&c->faults);
    if (inner_fault && !kind->takes_faults)
        return ohp_blame(error, inner_fault, "a `%s` has no nodes or links of its own to fail",
                         kind->kind.name);
    *structure = (ohp_structure){.kind = kind,
                                 .setup = *setup,
                                 .taps = (size_t)c->input_delay.taps,
                                 .tap_stride = (size_t)c->input_delay.stride,
                                 .fault_step = inner_fault || c->faults.dead_sensors > 0 ? (size_t)c->faults.at
                                                                                         : SIZE_MAX,
                                 .inputs = setup->inputs * (size_t)c->input_delay.taps,
                                 .common = c};
    ohp_status status = kind->build(arena, reservoir->config, structure, error);
    if (status != OHP_OK)
        return status == OHP_TOO_LARGE && !error->blame ? ohp_blame_on(reservoir, status, error) : status;
    return ohp_pick(arena, &c->faults.dead_sensors, structure->features,
                    ohp_random_stream(setup->seed, "dead sensors"), &structure->dead_sensors, error);
}

ohp_status ohp_structure_admit(const ohp_structure *structure, size_t features, ohp_error *error) {
    if (ohp_memory_check(structure->setup.bytes_per_pair * (double)features * (double)features, error) ==
        OHP_OK)
        return OHP_OK;
    return ohp_error_prefix(error, "a readout on %zu states: ", features);
}

void ohp_add_tunable(ohp_tunables list, const char *key, double value, const char *range) {
    ohp_tunable added = {
        .key = ohp_format(list.arena, "%s.%s", list.path, key), .value = value, .range = range};
    while (*list.first) list.first = &(*list.first)->next;
    *list.first = OHP_KEEP(list.arena, added);
}

void ohp_list_tunable(const ohp_structure *structure, const ohp_choice *member, ohp_tunables list) {
    if (structure->kind->list_tunable) structure->kind->list_tunable(structure, member, list);
}
