/* Times a reservoir's whole step, with its states copied out, after it is built.
 *
 * Usage: bench_step SPEC THREADS {lone,batch} {random,ramp} STEPS    (SPEC is YAML text)
 * Prints the seconds per step and member, the best of five runs from rest; the seconds to build it; and the
 * multiply-adds in one factorisation, if it is a circuit. */
#include <stdlib.h>
#include <string.h>

#include "api/reservoir.h"
#include "reservoir/circuit/circuit.h"

enum { RUNS = 5, BLOCK_VALUES = 1 << 15 };

static ohp_status time_run(const ohp_reservoir *r, size_t members, const double *inputs, size_t steps,
                           double *seconds, ohp_error *error) {
    OHP_SCRATCH(arena);
    size_t features = r->structure.features, most = BLOCK_VALUES / (features * members) + 1;
    ohp_choice choices[OHP_MOST_LANES];
    ohp_stretch stretch = {.phase = OHP_ALWAYS, .state_stride = features};
    for (size_t m = 0; m < members; m++) {
        choices[m] = r->batch.members[0];
        stretch.states[m] = OHP_NEW(&arena, double, most *features);
    }
    ohp_batch batch;
    OHP_TRY(ohp_batch_start(&arena, &r->structure, choices, members, &batch, error));
    double began = ohp_now();
    for (size_t first = 0; first < steps; first += most) {
        stretch.steps = ohp_min(most, steps - first);
        for (size_t m = 0; m < members; m++) stretch.inputs[m] = inputs + first;
        OHP_TRY(ohp_batch_advance(&batch, &stretch, error));
    }
    *seconds = (ohp_now() - began) / (double)(steps * members);
    return OHP_OK;
}

static ohp_status time_steps(const ohp_reservoir *r, bool batch, bool ramp, size_t steps, ohp_error *error) {
    OHP_SCRATCH(arena);
    double *inputs = OHP_NEW(&arena, double, steps), best = 1e300, seconds = 0;
    OHP_TRY(ohp_arena_check(&arena, error));
    ohp_random random = ohp_random_stream((ohp_seed){0}, "bench");
    for (size_t t = 0; t < steps; t++)
        inputs[t] = ramp ? (double)t / (double)steps : ohp_random_between(&random, -1, 1);
    for (size_t run = 0; run < RUNS; run++) {
        OHP_TRY(
            time_run(r, batch ? r->structure.setup.kernels->lanes->width : 1, inputs, steps, &seconds, error));
        best = seconds < best ? seconds : best;
    }
    printf("%.6g\n", best);
    return OHP_OK;
}

/* A pivot with d later neighbours updates each pair of them. */
static size_t count_multiply_adds(const ohp_structure *structure) {
    if (structure->kind != &ohp_circuit_kind) return 0;
    const ohp_star_mesh *schedule = &((const ohp_circuit *)structure->own)->star_mesh;
    size_t count = 0;
    for (const ohp_front *front = schedule->fronts; front < schedule->fronts + schedule->front_count; front++)
        for (size_t d = front->tail; d < front->tail + front->pivots; d++) count += d * (d + 1) / 2;
    return count;
}

int main(int count, char **words) {
    if (count != 6) {
        fputs("usage: bench_step SPEC THREADS {lone,batch} {random,ramp} STEPS\n", stderr);
        return 2;
    }
    ohp_error error;
    ohp_spec *spec = NULL;
    ohp_reservoir *reservoir = NULL;
    double began = ohp_now();
    bool failed = ohp_spec_parse(words[1], &spec, &error) ||
                  ohp_reservoir_create(spec, 1, &(ohp_options){.threads = atoi(words[2])}, &reservoir, &error);
    double building = ohp_now() - began;
    failed = failed || time_steps(reservoir, strcmp(words[3], "batch") == 0, strcmp(words[4], "ramp") == 0,
                                  strtoul(words[5], NULL, 10), &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%.6g\n%zu\n", building, count_multiply_adds(&reservoir->structure));
    ohp_reservoir_free(reservoir);
    ohp_spec_free(spec);
    return failed;
}
