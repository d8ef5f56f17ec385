#include "reservoir/noise.h"

#include <math.h>

static const ohp_param PARAMS[] = {
    {OHP_KEY(ohp_noise_config, fraction), .type = OHP_REAL, .fallback = "1",
     .help = "The share that is perturbed, chosen afresh at each step.", .min = 0, .max = 1,
     .needs = OHP_WORDS("sigma")},
    {OHP_KEY(ohp_noise_config, sigma), .type = OHP_REAL, .fallback = "0",
     .help = "The standard deviation of the normal noise.", .min = 0, .max = INFINITY, .flags = OHP_PER_MEMBER},
    {OHP_KEY(ohp_noise_config, during), .type = OHP_WORD, .fallback = "both",
     .help = "When it acts. The washout counts as training.", .words = OHP_WORDS("train", "test", "both"),
     .needs = OHP_WORDS("sigma")},
    {0},
};

const ohp_kind ohp_sparse_noise_kind = {.name = "noise", .params = PARAMS, .size = sizeof(ohp_noise_config)};
const ohp_kind ohp_noise_kind = {.name = "noise", .params = PARAMS + 1, .size = sizeof(ohp_noise_config)};

static inline void add(double *restrict to, const double *sigma, double draw, const double *restrict by,
                       size_t width) {
    if (width == OHP_MOST_LANES) /* a constant count makes this one vector operation */
        for (size_t m = 0; m < OHP_MOST_LANES; m++) to[m] += sigma[m] * draw * by[m];
    else
        for (size_t m = 0; m < width; m++) to[m] += sigma[m] * draw * by[m];
}

OHP_VECTORISED void ohp_noise_add_scaled(ohp_noise *noise, double *to, const double *by, size_t width) {
    add(to, noise->sigma.lane, ohp_random_normal(&noise->random), by, width);
}

OHP_VECTORISED void ohp_noise_add(ohp_noise *noise, double *values, const uint32_t *at, size_t count,
                                  size_t width) {
    static const double ONES[OHP_MOST_LANES] = {1, 1, 1, 1, 1, 1, 1, 1};
    double draws[256];
    for (size_t first = 0; first < count; first += OHP_COUNT(draws)) {
        size_t end = ohp_min(first + OHP_COUNT(draws), count);
        ohp_random_normals(&noise->random, end - first, draws);
        for (size_t i = first; i < end; i++)
            add(values + (at ? at[i] : i) * width, noise->sigma.lane, draws[i - first], ONES, width);
    }
}

size_t ohp_noise_choose(ohp_noise *noise, uint32_t *shuffled, size_t total) {
    size_t count =
        ohp_min(total, (size_t)(noise->config->fraction * (double)total + ohp_random_unit(&noise->random)));
    ohp_random_shuffle(&noise->random, shuffled, total, count);
    return count;
}
