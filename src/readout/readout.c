#include "readout/readout.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "numeric/lapack.h"

extern const ohp_readout ohp_ridge, ohp_pinv, ohp_rls, ohp_lms;

static const ohp_param COMMON_PARAMS[] = {
    {OHP_KEY(ohp_readout_config, include_input), OHP_FLAG, "false",
     "Whether the readout sees the input as well as the states. Without it, a score is the reservoir's own. "
     "`fit` turns it on unless told otherwise."},
    {0},
};

const ohp_family ohp_readouts = {
    "readout",
    "How the linear map from a constant and the states to the targets is learnt.",
    (const ohp_kind *const[]){&ohp_ridge.kind, &ohp_pinv.kind, &ohp_rls.kind, &ohp_lms.kind, NULL},
    &(const ohp_kind){"readout", NULL, COMMON_PARAMS, sizeof(ohp_readout_config)},
};

static void copy_targets(const ohp_qr *qr, const double *factor, double *weights) {
    for (size_t i = 0; i < qr->features; i++)
        memcpy(weights + i * ohp_padded_targets(qr), factor + i * qr->stride + qr->features,
               qr->targets * sizeof *factor);
}

void ohp_solve_exactly(const ohp_qr *qr, const double *factor, double *weights) {
    copy_targets(qr, factor, weights);
    ohp_solve_triangular(factor, qr->stride, qr->features, weights, ohp_padded_targets(qr), qr->targets);
}

ohp_status ohp_solve_shortest(const ohp_learner *learner, const double *factor, ohp_error *error) {
    const ohp_qr *qr = learner->qr;
    double cutoff = (double)ohp_max(learner->rows, qr->features) * DBL_EPSILON;
    copy_targets(qr, factor, learner->weights);
    return ohp_solve_truncated(factor, qr->stride, qr->features, learner->weights, ohp_padded_targets(qr),
                               qr->targets, cutoff, error);
}

ohp_status ohp_check_factor(const ohp_qr *qr, const double *factor, ohp_error *error) {
    for (size_t i = 0; i < qr->features; i++)
        if (!(fabs(factor[i * qr->stride + i]) < 1e150))
            return ohp_fail(error, OHP_FAILED, "the states diverged in training");
    return OHP_OK;
}
