/* The normal equations, as a quicker way to the factor [R | Z] of qr.h. They square the condition number, so
 * the caller must know that a penalty makes up for it. */
#pragma once

#include "numeric/qr.h"

typedef struct ohp_gram ohp_gram;

/* NULL if the arena refuses. */
ohp_gram *ohp_gram_start(ohp_arena *arena, const ohp_qr *qr);
/* What these rows add to the trace of X'X. */
double ohp_gram_trace(const ohp_qr *qr, const double *block, size_t rows);
/* `block` is as ohp_qr_absorb takes it. */
void ohp_gram_add(ohp_gram *gram, const double *block, size_t rows);
/* The factor of the rows so far, with `ridge` on every feature but the first. If there is none, it
 * starts with NaN. */
void ohp_gram_factor(ohp_gram *gram, double ridge, double *factor);
