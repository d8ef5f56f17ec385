#include "task/source.h"

#include <math.h>

typedef struct {
    long steps;
    double amplitude, offset;
} common;

typedef struct {
    double period, duty;
} periodic;

typedef struct {
    ohp_kind kind;
    double (*shape)(const periodic *config, double t, double steps);
} waveform;

static double phase(const periodic *c, double t) { return fmod(t, c->period) / c->period; }

static double sine(const periodic *c, double t, double steps) {
    (void)steps;
    return phase(c, t) == 0.5 ? 0 : sin(2 * M_PI * phase(c, t)); /* sin(pi) rounds to 1e-16 */
}

static double triangle(const periodic *c, double t, double steps) {
    (void)steps;
    double quarters = 4 * phase(c, t);
    return quarters < 1 ? quarters : quarters < 3 ? 2 - quarters : quarters - 4;
}

static double pulses(const periodic *c, double t, double steps) {
    (void)steps;
    return phase(c, t) < c->duty;
}

static double ramp(const periodic *c, double t, double steps) {
    (void)c;
    return steps > 1 ? t / (steps - 1) : 1;
}

static double constant(const periodic *c, double t, double steps) {
    (void)c, (void)t, (void)steps;
    return 1;
}

static const ohp_param PULSE_PARAMS[] = {
    {OHP_KEY(periodic, duty), .type = OHP_REAL, .fallback = "0.5",
     .help = "The share of each period that is high.", .min = 0, .max = 1},
    {OHP_KEY(periodic, period), .type = OHP_REAL, .fallback = "100", .help = "The length of one cycle.",
     .min = 2, .max = INFINITY, .unit = "samples"},
    {0},
};

static const waveform WAVEFORMS[] = {
    {.kind = {.name = "sine",
              .help = "A sine that rises from 0.",
              .params = PULSE_PARAMS + 1,
              .size = sizeof(periodic)},
     .shape = sine},
    {.kind = {.name = "triangle",
              .help = "From 0 to 1, to -1 and back.",
              .params = PULSE_PARAMS + 1,
              .size = sizeof(periodic)},
     .shape = triangle},
    {.kind = {.name = "pulses",
              .help = "1 at the start of each period, then 0.",
              .params = PULSE_PARAMS,
              .size = sizeof(periodic)},
     .shape = pulses},
    {.kind = {.name = "ramp", .help = "From 0 at the first step to 1 at the last."}, .shape = ramp},
    {.kind = {.name = "constant", .help = "1 throughout."}, .shape = constant},
};

static const ohp_param COMMON_PARAMS[] = {
    {OHP_KEY(common, steps), .type = OHP_INTEGER, .fallback = "1000", .help = "How many samples.", .min = 1,
     .max = 1e12},
    {OHP_KEY(common, amplitude), .type = OHP_REAL, .fallback = "1",
     .help = "The input is amplitude x shape + offset."},
    {OHP_KEY(common, offset), .type = OHP_REAL, .fallback = "0", .help = "Added to the input."},
    {0},
};

const ohp_family ohp_sources = {
    .name = "source",
    .help = "A waveform that drives `simulate` and `export spice` when they have no --data.",
    .kinds = (const ohp_kind *const[]){&WAVEFORMS[0].kind, &WAVEFORMS[1].kind, &WAVEFORMS[2].kind,
                                       &WAVEFORMS[3].kind, &WAVEFORMS[4].kind, NULL},
    .common = &(const ohp_kind){.name = "source", .params = COMMON_PARAMS, .size = sizeof(common)},
};

ohp_status ohp_source_generate(ohp_arena *arena, const ohp_choice *source, const double **values, size_t *steps,
                               ohp_error *error) {
    const common *c = source->common;
    double *samples = OHP_NEW(arena, double, (size_t)c->steps);
    OHP_TRY(ohp_blame_on(&c->steps, ohp_arena_check(arena, error), error));
    for (long t = 0; t < c->steps; t++)
        samples[t] = c->amplitude *
                         ((const waveform *)source->kind)->shape(source->config, (double)t, (double)c->steps) +
                     c->offset;
    *values = samples;
    *steps = (size_t)c->steps;
    return OHP_OK;
}
