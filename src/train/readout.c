#include "train/readout.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "numeric/lapack.h"
#include "train/scales.h"

// clang-format off
#define EACH_READOUT(X) \
    X(ohp_readout, ohp_ridge) \
    X(ohp_readout, ohp_pinv) \
    X(ohp_readout, ohp_rls) \
    X(ohp_readout, ohp_lms)
// clang-format on
EACH_READOUT(OHP_DECLARE_KIND)

static const ohp_param COMMON_PARAMS[] = {
    {OHP_KEY(ohp_readout_config, include_input), .type = OHP_FLAG, .fallback = "false",
     .help = "Whether the readout sees the input as well as the states. Without it, a score is the reservoir's "
             "own. `fit` turns it on unless told otherwise."},
    {0},
};

const ohp_family ohp_readouts = {
    .name = "readout",
    .help = "How the linear map from a constant and the states to the targets is learnt.",
    .kinds = OHP_LIST_KINDS(EACH_READOUT),
    .common = &(const ohp_kind){.name = "readout", .params = COMMON_PARAMS, .size = sizeof(ohp_readout_config)},
};

void ohp_apply_weights(const ohp_qr *qr, const double *weights, const double *rows, size_t count,
                       double *outputs) {
    size_t padded = ohp_padded_targets(qr);
    qr->kernels->multiply(&(ohp_product){.rows = count,
                                         .columns = padded,
                                         .depth = qr->features,
                                         .a = rows,
                                         .a_row = qr->stride,
                                         .a_column = 1,
                                         .b = weights,
                                         .b_row = padded,
                                         .c = outputs,
                                         .c_row = padded,
                                         .overwrite = true});
}

void ohp_lay_example(const ohp_qr *qr, const double *features, const double *targets, double *row) {
    size_t used = qr->features + qr->targets;
    if (row != features) memcpy(row, features, qr->features * sizeof *row);
    memcpy(row + qr->features, targets, qr->targets * sizeof *row);
    memset(row + used, 0, (qr->stride - used) * sizeof *row);
}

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
    OHP_SCRATCH(scratch);
    const ohp_qr *qr = learner->qr;
    double cutoff = (double)ohp_max(learner->rows, qr->features) * DBL_EPSILON;
    double *sizes = OHP_NEW(&scratch, double, qr->features);
    OHP_TRY(ohp_arena_check(&scratch, error));
    ohp_unit_sizes(qr, learner->starts_unit, factor, sizes);
    copy_targets(qr, factor, learner->weights);
    return ohp_solve_truncated(factor, qr->stride, qr->features, sizes, learner->weights,
                               ohp_padded_targets(qr), qr->targets, cutoff, error);
}

ohp_status ohp_check_factor(const ohp_qr *qr, const double *factor, ohp_error *error) {
    for (size_t i = 0; i < qr->features; i++)
        if (!(fabs(factor[i * qr->stride + i]) < 1e150))
            return ohp_fail(error, OHP_FAILED, "the states diverged in training");
    return OHP_OK;
}
