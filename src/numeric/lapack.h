/* The calls into BLAS and LAPACK. Matrices are row-major. */
#pragma once

#include "base/arena.h"

/* Holds BLAS to one thread, so that results do not depend on its settings, until every holder has let go. */
void ohp_blas_hold(void);
void ohp_blas_release(void);

double ohp_dot(const double *x, const double *y, size_t n);
/* y += a x */
void ohp_add_multiple(double a, const double *x, size_t n, double *y);

/* Overwrites z (n x columns) with the solution of R w = z, for an upper triangular R. */
void ohp_solve_triangular(const double *r, size_t r_row, size_t n, double *z, size_t z_row, size_t columns);
/* The same, but the shortest solution when singular values below `cutoff` times the largest count as zero. In
 * this and the next, R's columns are first divided by their `sizes`. */
ohp_status ohp_solve_truncated(const double *r, size_t r_row, size_t n, const double *sizes, double *z,
                               size_t z_row, size_t columns, double cutoff, ohp_error *error);
/* Those of an upper triangular R, largest first. */
ohp_status ohp_singular_values(const double *r, size_t r_row, size_t n, const double *sizes, double *values,
                               ohp_error *error);
/* The largest magnitude among the eigenvalues of an n x n matrix, which is destroyed. */
ohp_status ohp_dense_radius(double *matrix, size_t n, double *radius, ohp_error *error);
/* Cholesky on the first `rows` rows of a symmetric matrix, given by its upper part and `columns`
 * wide. They become those rows of R, with zeros below the diagonal. Returns false if the matrix is
 * not positive definite. */
bool ohp_factor_rows(double *top, size_t stride, size_t rows, size_t columns);
