/* What every public call that computes or prints needs around it: decimal points whatever the host's locale,
 * and BLAS on one thread. OHP_PUBLIC_CALL holds both until the end of the scope. */
#pragma once

#include <locale.h>

#include "base/pool.h"
#include "io/input.h"
#include "numeric/lapack.h"

/* The caller's settings, to put back. */
typedef struct {
    locale_t locale;
    int openmp_threads;
} ohp_host_settings;

static inline ohp_host_settings ohp_call_enter(void) {
    int openmp_threads = ohp_openmp_limit(1);
    ohp_blas_hold();
    return (ohp_host_settings){.locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)),
                               .openmp_threads = openmp_threads};
}

static inline void ohp_call_leave(const ohp_host_settings *host) {
    locale_t own = uselocale(host->locale);
    if (own != host->locale) freelocale(own);
    ohp_blas_release();
    ohp_openmp_limit(host->openmp_threads);
}

#define OHP_PUBLIC_CALL                                                                                        \
    __attribute__((cleanup(ohp_call_leave), unused)) const ohp_host_settings host_settings = ohp_call_enter()
