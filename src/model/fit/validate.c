#include "model/fit/validate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A smaller penalty must gain this share of the error, since near a tie the larger is safer. */
static const double WORTHWHILE = 0.01;
/* The best of many tries gains about LUCK / examples by chance, and a few small folds can agree by chance too.
 */
static const double STANDARD_ERRORS = 2, CLEAR_GAIN = 0.02, LUCK = 20;
static const double ROUNDING = 1e-26;

typedef struct {
    ohp_model *model;
    double top;
    size_t rungs, columns; /* the weights have a column per rung and target, and are padded */
    ohp_ladder solver;
    double *plain, *solved, *weights, *predicted;
    ohp_verdict verdicts[OHP_MOST_RUNGS];
} ladder;

double ohp_shift_ridge(double ridge, int decades) {
    char text[32];
    snprintf(text, sizeof text, "%.12g", ridge * pow(10, decades));
    return strtod(text, NULL);
}

static ohp_status solve_rungs(ladder *l, ohp_error *error) {
    ohp_model *model = l->model;
    const ohp_qr *qr = &model->qr;
    OHP_TRY(ohp_check_factor(qr, l->plain, error));
    if (isnan(l->top))
        l->top = pow(10, ceil(log10(fmax(ohp_qr_variance(qr, l->plain, 1 + model->seen), 1e-200))));
    for (size_t rung = 0; rung < l->rungs; rung++) {
        double ridge = l->verdicts[rung].ridge = ohp_shift_ridge(l->top, -(int)rung);
        OHP_TRY(ohp_ladder_solve(&l->solver, l->plain, ridge, l->solved, error));
        for (size_t i = 0; i < qr->features; i++)
            memcpy(l->weights + i * l->columns + rung * qr->targets, l->solved + i * ohp_padded_targets(qr),
                   qr->targets * sizeof *l->solved);
    }
    return OHP_OK;
}

static void add_errors(ladder *l, size_t examples, size_t fold) {
    const ohp_qr *qr = &l->model->qr;
    const double *rows = l->model->rows;
    qr->kernels->multiply(&(ohp_product){examples, l->columns, qr->features, rows, qr->stride, 1, l->weights,
                                         l->columns, l->predicted, l->columns, true});
    for (size_t t = 0; t < examples; t++)
        for (size_t rung = 0, c = t * l->columns; rung < l->rungs; rung++)
            for (size_t k = 0; k < qr->targets; k++)
                l->verdicts[rung].losses[fold] +=
                    pow(l->predicted[c++] - rows[t * qr->stride + qr->features + k], 2);
}

static ohp_status climb(ladder *l, const ohp_course *course, ohp_error *error) {
    size_t total = ohp_course_examples(course), held = total / 2, folds = ohp_min(OHP_FOLDS, held), row = 0;
    for (size_t stage = 0; stage <= folds; stage++) { /* stage 0 only learns, and the last only predicts */
        size_t end = ohp_course_after(course, total - held + held * stage / folds), count = 0;
        if (stage) OHP_TRY(solve_rungs(l, error));
        for (size_t examples = 0; row < end; count += examples) {
            OHP_TRY(ohp_course_read(course, l->model, &row, end, &examples, error));
            if (stage) add_errors(l, examples, stage - 1);
            if (stage < folds) ohp_qr_absorb(&l->model->qr, l->plain, l->model->rows, examples, 0);
        }
        for (ohp_verdict *v = l->verdicts; stage && v < l->verdicts + l->rungs; v++) {
            double error_sum = v->losses[v->folds],
                   squared = isnan(error_sum) ? INFINITY : error_sum / (double)l->model->qr.targets;
            v->losses[v->folds++] = log(squared / (double)count + ROUNDING);
            v->examples += count;
            v->loss += squared / (double)held;
        }
    }
    for (ohp_verdict *v = l->verdicts; v < l->verdicts + l->rungs; v++) v->loss = log(v->loss + ROUNDING);
    return OHP_OK;
}

ohp_status ohp_validate(ohp_model *model, const ohp_course *course, double top, size_t rungs, ohp_verdict *best,
                        ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_qr *qr = &model->qr;
    size_t columns = ohp_round_up(rungs * qr->targets, OHP_STRIP);
    ladder l = {model,
                top,
                rungs,
                columns,
                ohp_ladder_start(&scratch, &model->learner),
                OHP_NEW(&scratch, double, qr->features * qr->stride),
                OHP_NEW(&scratch, double, qr->features *ohp_padded_targets(qr)),
                OHP_NEW(&scratch, double, qr->features *columns),
                OHP_NEW(&scratch, double, OHP_BLOCK_ROWS *columns)};
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(climb(&l, course, error));
    size_t chosen = 0;
    for (size_t rung = 1; rung < rungs; rung++)
        if (l.verdicts[rung].loss < l.verdicts[chosen].loss - WORTHWHILE) chosen = rung;
    *best = l.verdicts[chosen];
    return OHP_OK;
}

bool ohp_clearly_beats(const ohp_verdict *challenger, const ohp_verdict *holder) {
    double gain = 0, squares = 0, folds = (double)holder->folds;
    for (size_t f = 0; f < holder->folds; f++) gain += (holder->losses[f] - challenger->losses[f]) / folds;
    for (size_t f = 0; f < holder->folds; f++)
        squares += pow(holder->losses[f] - challenger->losses[f] - gain, 2);
    return gain - STANDARD_ERRORS * sqrt(squares / (folds * (folds - 1))) >
           CLEAR_GAIN + LUCK / (double)holder->examples;
}
