/* Transient noise. All members of a batch share its draws, and differ only in its size. */
#pragma once

#include "base/param.h"
#include "base/random.h"
#include "numeric/kernels.h"

/* The washout counts as training. */
typedef enum { OHP_TRAINING = 1, OHP_TESTING = 2, OHP_ALWAYS = 3 } ohp_phase;

typedef struct {
    double sigma, fraction;
    int during;
} ohp_noise_config;

/* Noise on every value, and on a fraction of them. */
extern const ohp_kind ohp_noise_kind, ohp_sparse_noise_kind;

typedef struct {
    ohp_random random;
    ohp_lanes sigma;
    const ohp_noise_config *config; /* NULL if no member has any */
} ohp_noise;

static inline void ohp_noise_join(ohp_noise *noise, size_t width, size_t member,
                                  const ohp_noise_config *config) {
    ohp_lanes_set(&noise->sigma, width, member, config->sigma);
    if (config->sigma > 0) noise->config = config;
}

static inline bool ohp_noise_acts(const ohp_noise *noise, ohp_phase phase) {
    return noise->config && (noise->config->during + 1) & phase;
}

/* Adds a draw to each member's values[at[i]], or values[i] if `at` is NULL. */
void ohp_noise_add(ohp_noise *noise, double *values, const uint32_t *at, size_t count, size_t width);
/* Adds one draw, times by[member], to one value of each member. */
void ohp_noise_add_scaled(ohp_noise *noise, double *to, const double *by, size_t width);
/* Moves this step's choice among `total` items to the front of `shuffled`, and returns how many it is. A share
 * that is no whole number is rounded at random. */
size_t ohp_noise_choose(ohp_noise *noise, uint32_t *shuffled, size_t total);
