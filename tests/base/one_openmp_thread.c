/* Preloaded, it brings in OpenMP and acts as an OpenMP build of OpenBLAS, which takes the number of threads
 * from the calling thread. It prints that number at each triangular solve. */
#include <dlfcn.h>
#include <stdio.h>

int omp_get_max_threads(void);
typedef void solver(int, int, int, int, int, const double *, int, double *, int);
solver cblas_dtrsv;

void cblas_dtrsv(int order, int part, int transpose, int diagonal, int n, const double *a, int row, double *x,
                 int step) {
    fprintf(stderr, "OpenMP allows %d\n", omp_get_max_threads());
    ((solver *)dlsym(RTLD_NEXT, "cblas_dtrsv"))(order, part, transpose, diagonal, n, a, row, x, step);
}
