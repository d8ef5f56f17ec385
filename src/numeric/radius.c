/* The spectral radius is the largest among the strongly connected components. Taking them apart keeps chains,
 * whose zero eigenvalues rounding would scatter, out of the eigenvalue solvers. */
#include <arpack/arpack.h>
#include <math.h>
#include <string.h>

#include "base/lock.h"
#include "base/random.h"
#include "numeric/lapack.h"
#include "numeric/sparse.h"

/* The outer eigenvalues of a random matrix crowd on a circle. Asked for just one, ARPACK often settles on a
 * neighbour of the largest. Such a matrix takes about a dozen restarts. */
enum { WANTED = 12, BASIS = 60, MOST_RESTARTS = 40, ARNOLDI_FROM = 128, MOST_DENSE = 1000 };
/* Arnoldi runs on a power of the matrix, which spreads that circle out: a product costs far less than keeping a
 * vector orthogonal to the basis. */
enum { POWER = 15 };
/* For Gelfand's formula: windows in applications of the power, and the relative change from one to the next. */
enum { FIRST_WINDOW = 256, LAST_WINDOW = 16384 };
static const double SETTLED = 1e-6, GOOD_ENOUGH = 1e-3;

typedef struct {
    const ohp_kernels *kernels;
    ohp_job_progress *progress;
    ohp_error *error;
} radius_context;

/* Every node has one source, so the eigenvalues are the n-th roots of the product of the weights. */
static double cycle_radius(const ohp_sparse *cycle) {
    double first = fabs(cycle->weights[0]), logs = 0;
    for (size_t k = 0; k < cycle->nodes && first > 0; k++) logs += log(fabs(cycle->weights[k]) / first);
    return first * exp(logs / (double)cycle->nodes);
}

static ohp_status dense_radius(const ohp_sparse *matrix, double *radius, ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t n = matrix->nodes;
    double *dense = OHP_NEW(&scratch, double, n *n);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t row = 0; row < n; row++)
        for (size_t k = matrix->start[row]; k < matrix->start[row + 1]; k++)
            dense[row * n + matrix->sources[k]] = matrix->weights[k];
    return ohp_dense_radius(dense, n, radius, error);
}

/* y = (gain W)^POWER x, as steps of a linear layer. */
typedef struct {
    ohp_layer layer;
    double *buffers[2];
    size_t nodes;
} matrix_power;

static void apply(matrix_power *p, const radius_context *t, const double *x, double *y) {
    memcpy(p->buffers[0], x, p->nodes * sizeof *x);
    for (size_t i = 0; i < POWER; i++) {
        p->layer.state = p->buffers[i % 2];
        p->layer.next = p->buffers[(i + 1) % 2];
        t->kernels->lone->propagate(&p->layer, 0, p->layer.links.slices);
    }
    memcpy(y, p->layer.next, p->nodes * sizeof *y);
}

/* Applies the power to x in place, rescales x to a peak of 1, and returns the peak that it had. */
static double grow(matrix_power *p, const radius_context *t, double *x) {
    apply(p, t, x, x);
    double peak = 0;
    for (size_t i = 0; i < p->nodes; i++) peak = fabs(x[i]) > peak ? fabs(x[i]) : peak;
    for (size_t i = 0; peak > 0 && i < p->nodes; i++) x[i] *= 1 / peak;
    return peak;
}

/* Sets the gain to about 1 / radius, as ARPACK's test of convergence is absolute for tiny eigenvalues. */
static void balance(matrix_power *p, const radius_context *t, double largest_weight, double *start) {
    double gain = 1 / largest_weight;
    for (size_t round = 0; round < 3; round++) {
        ohp_lanes_set(&p->layer.gain, 1, 0, gain);
        double peak = grow(p, t, start);
        if (peak == 0) return;
        gain /= pow(peak, 1.0 / POWER);
    }
}

static ohp_status prepare(ohp_arena *arena, const ohp_sparse *matrix, const radius_context *t, matrix_power *p,
                          double *start) {
    size_t padded = ohp_round_up(matrix->nodes, OHP_STRIP);
    double *zeros = OHP_NEW(arena, double, padded), largest = 0;
    *p = (matrix_power){.layer = {.bias = zeros, .activation = OHP_LINEAR},
                        .buffers = {OHP_NEW(arena, double, padded), OHP_NEW(arena, double, padded)},
                        .nodes = matrix->nodes};
    OHP_TRY(ohp_sparse_slice(arena, matrix, NULL, OHP_NEW(arena, uint32_t, padded), &p->layer.links, t->error));
    OHP_TRY(ohp_sliced_repack(arena, t->kernels, &p->layer.links, t->error));
    ohp_lanes_set(&p->layer.leak, 1, 0, 1);
    for (size_t k = 0; k < ohp_sparse_links(matrix); k++) largest = fmax(largest, fabs(matrix->weights[k]));
    ohp_random random = ohp_random_stream((ohp_seed){0}, "Arnoldi start");
    for (size_t i = 0; i < matrix->nodes; i++) start[i] = ohp_random_between(&random, -1, 1);
    if (largest > 0) balance(p, t, largest, start);
    return OHP_OK;
}

/* Leaves *radius NaN unless the largest Ritz value has converged. */
static ohp_status arnoldi_radius(const ohp_sparse *matrix, const radius_context *t, double *radius) {
    OHP_SCRATCH(scratch);
    a_int n = (a_int)matrix->nodes, space = 3 * BASIS * BASIS + 6 * BASIS, request = 0, info = 1;
    a_int settings[11] = {[0] = 1, [2] = MOST_RESTARTS, [6] = 1}, at[14] = {0};
    double *residual = OHP_NEW(&scratch, double, n), *basis = OHP_NEW(&scratch, double, (size_t)n *BASIS);
    double *vectors = OHP_NEW(&scratch, double, 3 * (size_t)n), *work = OHP_NEW(&scratch, double, space);
    const double tolerance = 1e-13;
    matrix_power p;
    OHP_TRY(prepare(&scratch, matrix, t, &p, residual));
    ohp_lock(OHP_ARPACK_LOCK); /* ARPACK keeps its state in globals */
    ohp_status status = OHP_OK;
    while ((status = ohp_check_progress(t->progress, t->error)) == OHP_OK) {
        dnaupd_c(&request, "I", n, "LM", WANTED, tolerance, residual, BASIS, basis, n, settings, at, vectors,
                 work, space, &info);
        if (request != 1 && request != -1) break;
        apply(&p, t, vectors + at[0] - 1, vectors + at[1] - 1);
    }
    ohp_unlock(OHP_ARPACK_LOCK);
    *radius = NAN;
    if (status != OHP_OK || info != 0) return status;
    const double *real = work + at[5] - 1, *imaginary = work + at[6] - 1;
    double largest = 0;
    for (a_int i = 0; i < settings[4]; i++) largest = fmax(largest, hypot(real[i], imaginary[i]));
    if (largest > 1e-6) *radius = pow(largest, 1.0 / POWER) / p.layer.gain.lane[0];
    return OHP_OK;
}

/* Gelfand's formula: the radius is the rate at which |W^k x| grows in the long run. Unlike Arnoldi's method, it
 * need not tell the outer eigenvalues apart, and in a long ring hundreds of them nearly coincide. The log
 * growth is averaged over windows that double in length, with a taper that cancels its beats. */
static ohp_status growth_radius(const ohp_sparse *matrix, const radius_context *t, double *radius) {
    OHP_SCRATCH(scratch);
    matrix_power p;
    double *x = OHP_NEW(&scratch, double, matrix->nodes), rate = INFINITY, change = INFINITY;
    OHP_TRY(prepare(&scratch, matrix, t, &p, x));
    for (size_t i = 0; i < p.nodes; i++) x[i] = fabs(x[i]); /* near the answer, if no weight is negative */
    for (size_t window = FIRST_WINDOW; window <= LAST_WINDOW && !(change < SETTLED); window *= 2) {
        double sum = 0;
        for (size_t k = 0; k < window; k++) {
            OHP_TRY(ohp_check_progress(t->progress, t->error));
            double peak = grow(&p, t, x);
            *radius = 0;
            if (peak == 0) return OHP_OK;
            sum += (1 - cos(2 * M_PI * (double)k / (double)window)) * log(peak);
        }
        change = fabs(sum / (double)(window * POWER) - rate);
        rate = sum / (double)(window * POWER);
    }
    *radius = exp(rate) / p.layer.gain.lane[0];
    if (change < GOOD_ENOUGH) return OHP_OK;
    return ohp_fail(t->error, OHP_FAILED,
                    "the spectral radius of %zu nodes did not converge; set weight_scale instead",
                    matrix->nodes);
}

static ohp_status connected_radius(const ohp_sparse *matrix, const radius_context *t, double *radius) {
    *radius = NAN;
    if (ohp_sparse_links(matrix) <= matrix->nodes)
        *radius = ohp_sparse_links(matrix) ? cycle_radius(matrix) : 0;
    else if (matrix->nodes >= ARNOLDI_FROM)
        OHP_TRY(arnoldi_radius(matrix, t, radius));
    if (!isnan(*radius)) return OHP_OK;
    return matrix->nodes <= MOST_DENSE ? dense_radius(matrix, radius, t->error)
                                       : growth_radius(matrix, t, radius);
}

/* Copies the links within one component into `part`. `local` numbers each node within its component. */
static void extract(const ohp_sparse *matrix, const uint32_t *component, const uint32_t *local,
                    const uint32_t *members, ohp_sparse *part) {
    for (size_t i = 0, links = 0; i < part->nodes; i++) {
        for (size_t k = matrix->start[members[i]]; k < matrix->start[members[i] + 1]; k++) {
            if (component[matrix->sources[k]] != component[members[i]]) continue;
            part->sources[links] = local[matrix->sources[k]];
            part->weights[links++] = matrix->weights[k];
        }
        part->start[i + 1] = links;
    }
}

ohp_status ohp_spectral_radius(const ohp_sparse *matrix, const ohp_kernels *kernels, ohp_job_progress *progress,
                               double *radius, ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t n = matrix->nodes, links = ohp_sparse_links(matrix), count = 0;
    uint32_t *component = OHP_NEW(&scratch, uint32_t, n), *local = OHP_NEW(&scratch, uint32_t, n);
    uint32_t *members = OHP_NEW(&scratch, uint32_t, n), *first = OHP_NEW(&scratch, uint32_t, n + 1);
    ohp_sparse part = {.start = OHP_NEW(&scratch, size_t, n + 1),
                       .sources = OHP_NEW(&scratch, uint32_t, links),
                       .weights = OHP_NEW(&scratch, double, links)};
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(ohp_sparse_components(matrix, component, &count, error));
    for (size_t node = 0; node < n; node++) local[node] = first[component[node] + 1]++;
    for (size_t c = 0; c < count; c++) first[c + 1] += first[c];
    for (uint32_t node = 0; node < n; node++) members[first[component[node]] + local[node]] = node;
    *radius = 0;
    for (size_t c = 0; c < count; c++) {
        double own = 0;
        part.nodes = first[c + 1] - first[c];
        extract(matrix, component, local, members + first[c], &part);
        OHP_TRY(connected_radius(
            &part, &(radius_context){.kernels = kernels, .progress = progress, .error = error}, &own));
        *radius = fmax(*radius, own);
    }
    return OHP_OK;
}
