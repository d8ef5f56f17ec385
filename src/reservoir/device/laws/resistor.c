#include <math.h>
#include <string.h>

#include "reservoir/device/law.h"

typedef struct {
    double conductance;
} config;

static void conductance(const ohp_span *span, const double *x, double *g) {
    (void)x;
    memcpy(g, OHP_VALUES(span, config, conductance), span->count * sizeof *g);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, conductance), .type = OHP_REAL, .fallback = "1", .help = "Zero is an open circuit.",
     .min = 0, .max = 1e100, .flags = OHP_PER_MEMBER, .unit = "S"},
    {0},
};

const ohp_law ohp_resistor = {
    .kind = {.name = "resistor", .help = "A fixed conductance.", .params = PARAMS, .size = sizeof(config)},
    .conductance = conductance,
    .spice_conductance = "conductance"};
