#include <math.h>

#include "reservoir/device/law.h"

typedef struct {
    double b, gap;
} config;

static void conductance(const ohp_span *span, const double *x, double *g) {
    (void)x;
    ohp_tunnel(span, OHP_VALUES(span, config, b), OHP_VALUES(span, config, gap), g);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, b), .type = OHP_REAL, .fallback = "100",
     .help = "How fast conductance falls with the gap.", .min = 0, .max = INFINITY, .flags = OHP_PER_MEMBER},
    {OHP_KEY(config, gap), .type = OHP_REAL, .fallback = "0.1",
     .help = "Its width, where the network gives none.", .min = 0, .max = INFINITY, .flags = OHP_PER_MEMBER},
    {0},
};

const ohp_law ohp_tunnel_gap = {.kind = {.name = "tunnel",
                                         .help = "A fixed tunnel gap: G = exp(-b gap).",
                                         .params = PARAMS,
                                         .size = sizeof(config)},
                                .conductance = conductance,
                                .spice_conductance = "exp(-b*gap)"};
