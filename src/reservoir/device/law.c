#include "reservoir/device/law.h"

#include <math.h>

void ohp_tunnel(const ohp_span *span, const double *decay, const double *gap, double *g) {
    for (size_t i = 0; i < span->count; i++) g[i] = -ohp_clamp(decay[i] * gap[i], 0, 640);
    span->exp(g, span->count);
}

OHP_VECTORISED void ohp_interpolate(const ohp_span *span, const double *a, const double *b, const double *x,
                                    double *restrict out) {
    for (size_t i = 0; i < span->count; i++) out[i] = a[i] * (1 - x[i]) + b[i] * x[i];
}

OHP_VECTORISED void ohp_unit_states(const ohp_span *span, const double *first, double *restrict initial,
                                    double *restrict low, double *restrict high) {
    for (size_t i = 0; i < span->count; i++) {
        initial[i] = first ? first[i] : 0;
        low[i] = 0;
        high[i] = 1;
    }
}

double ohp_shown_state(const ohp_law *law, double state) {
    return law->in_log_odds ? 1 / (1 + exp(-state)) : state;
}
