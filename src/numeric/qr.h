/* Streaming QR. Rows [x | y] are folded into [R | Z] a block at a time, so that least squares on any number of
 * rows becomes R w = Z. Unlike the normal equations, this does not square the condition number. */
#pragma once

#include "base/arena.h"
#include "base/pool.h"
#include "base/progress.h"
#include "numeric/kernels.h"

enum { OHP_BLOCK_ROWS = 128 };

/* The shape of a problem, and the scratch space that all factors of that shape may share. */
typedef struct {
    const ohp_dense_kernels *kernels;
    ohp_pool *pool;
    size_t features, targets;
    size_t stride; /* between the rows of a factor or a block; the padding is zero */
    double *vectors, *map;
} ohp_qr;

ohp_status ohp_qr_start(ohp_arena *arena, const ohp_dense_kernels *kernels, ohp_pool *pool, size_t features,
                        size_t targets, ohp_qr *qr, ohp_error *error);
/* A factor is features x stride, and starts as zeros. `block` has up to OHP_BLOCK_ROWS rows, which are zero
 * before column `first`; it is destroyed. */
void ohp_qr_absorb(const ohp_qr *qr, double *factor, double *block, size_t rows, size_t first);
/* The same from column 0. For each target, it adds to `residuals` the squared error on these rows that no
 * weights can remove. */
void ohp_qr_absorb_with_residual(const ohp_qr *qr, double *factor, double *block, size_t rows,
                                 double *residuals);
/* These fold in another factor, or the rows sqrt(penalties[i]) e_i. `block` is scratch
 * for OHP_BLOCK_ROWS rows. */
ohp_status ohp_qr_merge(const ohp_qr *qr, double *factor, const double *other, double *block,
                        ohp_job_progress *progress, ohp_error *error);
ohp_status ohp_qr_penalise(const ohp_qr *qr, double *factor, const double *penalties, double *block,
                           ohp_job_progress *progress, ohp_error *error);
