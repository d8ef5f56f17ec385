/* The number of lags and their ridge are chosen by the marginal likelihood. That is the summed log score of
 * predicting each row from a fit to those before it, so it is time-ordered validation that wastes no row, which
 * a short series cannot afford. One QR factor gives it for every number of lags:
 *     -log p = (rows / 2) log(penalised residual) + sum of log(|R_ii| / sqrt(penalty_i)). */
#include "model/fit/choose_lags.h"

#include <math.h>
#include <string.h>

enum { RIDGES = 20 }; /* powers of four, down from 1024 */
static const double NEGLIGIBLE_PENALTY = 1e-9;
/* More lags than usual must be this many nats likelier: there are so many that one often fits by chance. */
static const double LONG_COST = 5;

double ohp_lag_penalty(double lag_ridge, size_t lag) {
    return lag ? lag_ridge * sqrt((double)lag) : NEGLIGIBLE_PENALTY;
}

typedef struct {
    double cost, ridge;
    size_t lags;
} lag_choice;

/* Scores each number of lags under one ridge, and updates `best`. `residuals` starts as each target's
 * sum of squares. */
static void score_each_count(const ohp_model *model, const double *factor, const double *penalties,
                             double *residuals, double rows, size_t fewest, double ridge, lag_choice *best) {
    const ohp_qr *qr = &model->trainer.qr;
    double complexity = 0;
    for (size_t i = 0; i < qr->features; i++) {
        const double *row = factor + i * qr->stride;
        size_t lags = i / model->signals.inputs;
        if (i > model->signals.inputs) complexity += log(fabs(row[i]) / sqrt(penalties[i]));
        double cost = (double)qr->targets * complexity;
        for (size_t k = 0; k < qr->targets; k++) {
            residuals[k] -= pow(row[qr->features + k], 2);
            cost += rows / 2 * log(fmax(residuals[k], 1e-14 * rows)); /* below that, it is rounding */
        }
        cost += lags > OHP_USUAL_LAGS ? LONG_COST : 0;
        if (i % model->signals.inputs == 0 && lags >= fewest && cost < best->cost)
            *best = (lag_choice){.cost = cost, .ridge = ridge, .lags = lags};
    }
}

ohp_status ohp_choose_lags(ohp_model *model, const ohp_examples *examples, bool fixed_count, size_t *lags,
                           double *lag_ridge, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_qr *qr = &model->trainer.qr;
    size_t size = qr->features * qr->stride, rows = 0, most = (size_t)model->config->lags;
    double *plain = OHP_NEW(&scratch, double, size), *factor = OHP_NEW(&scratch, double, size);
    double *penalties = OHP_NEW(&scratch, double, qr->features),
           *squares = OHP_NEW(&scratch, double, 2 * qr->targets);
    OHP_TRY(ohp_arena_check(&scratch, error));
    double *block = model->trainer.rows[0];
    for (size_t row = 0, count = 0; row < examples->rows; rows += count) {
        OHP_TRY(ohp_trainer_fill_block(&model->trainer, examples, &row, examples->rows, NULL, &count, error));
        for (size_t t = 0; t < count; t++)
            for (size_t k = 0; k < qr->targets; k++)
                squares[k] += pow(block[t * qr->stride + qr->features + k], 2);
        ohp_qr_absorb(qr, plain, block, count, 0);
    }
    lag_choice best = {.cost = INFINITY, .ridge = 1, .lags = most};
    for (size_t step = 0; step < RIDGES; step++) {
        double given = model->config->lag_ridge, ridge = isnan(given) ? ldexp(1, 10 - 2 * (int)step) : given;
        for (size_t i = 1; i < qr->features; i++)
            penalties[i] = ohp_lag_penalty(ridge, (i - 1) / model->signals.inputs);
        memcpy(factor, plain, size * sizeof *factor);
        memcpy(squares + qr->targets, squares, qr->targets * sizeof *squares);
        OHP_TRY(ohp_qr_penalise(qr, factor, penalties, block, &model->progress, error));
        score_each_count(model, factor, penalties, squares + qr->targets, (double)rows, fixed_count ? most : 1,
                         ridge, &best);
    }
    *lags = best.lags;
    *lag_ridge = best.ridge;
    return OHP_OK;
}
