/* An exact number of links, placed uniformly. Feed-forward is the same draw with its backward
 * links taken out. */
#include <math.h>

#include "reservoir/esn/topology.h"

typedef struct {
    double connectivity;
} config;

static double most_links(const void *values, double units) {
    double connectivity = ((const config *)values)->connectivity;
    return round((isnan(connectivity) ? fmin(1, 10 / units) : connectivity) * units * units);
}

static ohp_status wire(const void *values, ohp_wiring *wiring, ohp_error *error) {
    (void)error;
    wiring->count = (size_t)most_links(values, (double)wiring->units);
    ohp_random_subset(&wiring->random, (uint64_t)wiring->units * wiring->units, wiring->count, wiring->places);
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, connectivity), .type = OHP_REAL,
     .help = "The fraction of the possible links that exist. By default, 10 / units.", .min = 0, .max = 1,
     .flags = OHP_ABOVE_MIN},
    {0},
};

const ohp_topology ohp_random_topology = {.kind = {.name = "random",
                                                   .help = "Links placed uniformly at random.",
                                                   .params = PARAMS,
                                                   .size = sizeof(config)},
                                          .most_links = most_links,
                                          .wire = wire};
const ohp_topology ohp_feedforward = {.kind = {.name = "feedforward",
                                               .help = "Random links, each to a later node.",
                                               .params = PARAMS,
                                               .size = sizeof(config)},
                                      .most_links = most_links,
                                      .wire = wire,
                                      .feeds_forward = true};

bool ohp_topology_is_given(const ohp_choice *topology) {
    return topology->kind != &ohp_random_topology.kind ||
           !isnan(((const config *)topology->config)->connectivity);
}
