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
    {OHP_KEY(config, conductance), OHP_REAL, "1", "Zero is an open circuit.", 0, 1e100, OHP_PER_MEMBER, "S"},
    {0},
};

const ohp_law ohp_resistor = {
    .kind = {.name = "resistor", .help = "A fixed conductance.", .params = PARAMS, .size = sizeof(config)},
    .conductance = conductance,
    .spice_conductance = "conductance"};
