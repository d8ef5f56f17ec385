#include "numeric/lapack.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "base/lock.h"

/* OpenBLAS's thread count belongs to the process, so the record of who changed it must too. */
static struct { int holders, threads; } blas;

void ohp_blas_hold(void) {
    ohp_lock(OHP_BLAS_LOCK);
    if (blas.holders++ == 0) {
        blas.threads = openblas_get_num_threads();
        openblas_set_num_threads(1);
    }
    ohp_unlock(OHP_BLAS_LOCK);
}

void ohp_blas_release(void) {
    ohp_lock(OHP_BLAS_LOCK);
    if (--blas.holders == 0) openblas_set_num_threads(blas.threads);
    ohp_unlock(OHP_BLAS_LOCK);
}

static ohp_status check(lapack_int info, const char *what, ohp_error *error) {
    if (info == LAPACK_WORK_MEMORY_ERROR || info == LAPACK_TRANSPOSE_MEMORY_ERROR)
        return ohp_fail(error, OHP_TOO_LARGE, "out of memory while finding %s", what);
    return info ? ohp_fail(error, OHP_FAILED, "LAPACK could not find %s (code %d)", what, (int)info) : OHP_OK;
}

double ohp_dot(const double *x, const double *y, size_t n) { return cblas_ddot((int)n, x, 1, y, 1); }

void ohp_add_multiple(double a, const double *x, size_t n, double *y) { cblas_daxpy((int)n, a, x, 1, y, 1); }

void ohp_solve_triangular(const double *r, size_t r_row, size_t n, double *z, size_t z_row, size_t columns) {
    if (columns == 1)
        cblas_dtrsv(CblasRowMajor, CblasUpper, CblasNoTrans, CblasNonUnit, (int)n, r, (int)r_row, z,
                    (int)z_row);
    else
        cblas_dtrsm(CblasRowMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, (int)n, (int)columns, 1,
                    r, (int)r_row, z, (int)z_row);
}

static double sum_of_squares(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += values[i] * values[i];
    return sum;
}

static void copy_triangle(const double *r, size_t r_row, size_t n, const double *sizes, double *square) {
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) square[i * n + j] = j < i ? 0 : r[i * r_row + j] / sizes[j];
}

/* The product of the Frobenius norms of R and its inverse bounds its condition number from above. */
static bool surely_full_rank(double *square, size_t n, double cutoff) {
    double norm = sqrt(sum_of_squares(square, n * n));
    return LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'L', 'N', (int)n, square, (int)n) == 0 &&
           norm * sqrt(sum_of_squares(square, n * n)) * cutoff < 1;
}

ohp_status ohp_solve_truncated(const double *r, size_t r_row, size_t n, const double *sizes, double *z,
                               size_t z_row, size_t columns, double cutoff, ohp_error *error) {
    OHP_SCRATCH(scratch);
    double *square = OHP_NEW(&scratch, double, n *n), *singular = OHP_NEW(&scratch, double, n);
    OHP_TRY(ohp_arena_check(&scratch, error));
    copy_triangle(r, r_row, n, sizes, square);
    if (surely_full_rank(square, n, cutoff)) { /* the SVD would cut nothing off, at twenty times the cost */
        ohp_solve_triangular(r, r_row, n, z, z_row, columns);
        return OHP_OK;
    }
    copy_triangle(r, r_row, n, sizes, square);
    lapack_int rank = 0;
    OHP_TRY(check(LAPACKE_dgelsd(LAPACK_ROW_MAJOR, (int)n, (int)n, (int)columns, square, (int)n, z, (int)z_row,
                                 singular, cutoff, &rank),
                  "the pseudo-inverse", error));
    for (size_t i = 0; i < n; i++)
        for (size_t k = 0; k < columns; k++) z[i * z_row + k] /= sizes[i];
    return OHP_OK;
}

ohp_status ohp_singular_values(const double *r, size_t r_row, size_t n, const double *sizes, double *values,
                               ohp_error *error) {
    OHP_SCRATCH(scratch);
    double *square = OHP_NEW(&scratch, double, n *n);
    OHP_TRY(ohp_arena_check(&scratch, error));
    copy_triangle(r, r_row, n, sizes, square);
    return check(
        LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'N', (int)n, (int)n, square, (int)n, values, NULL, 1, NULL, 1),
        "the singular values", error);
}

ohp_status ohp_dense_radius(double *matrix, size_t n, double *radius, ohp_error *error) {
    OHP_SCRATCH(scratch);
    double *real = OHP_NEW(&scratch, double, n), *imaginary = OHP_NEW(&scratch, double, n);
    OHP_TRY(ohp_arena_check(&scratch, error));
    /* Read by columns it is the transpose, which has the same eigenvalues. */
    OHP_TRY(check(
        LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'N', (int)n, matrix, (int)n, real, imaginary, NULL, 1, NULL, 1),
        "the eigenvalues", error));
    *radius = 0;
    for (size_t i = 0; i < n; i++) *radius = fmax(*radius, hypot(real[i], imaginary[i]));
    return OHP_OK;
}

bool ohp_factor_rows(double *top, size_t stride, size_t rows, size_t columns) {
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', (int)rows, top, (int)stride)) return false;
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, (int)rows,
                (int)(columns - rows), 1, top, (int)stride, top + rows, (int)stride);
    for (size_t i = 1; i < rows; i++) memset(top + i * stride, 0, i * sizeof *top);
    return true;
}
