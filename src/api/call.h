/* What every public call that computes or prints needs around it: decimal points whatever the host's locale,
 * and BLAS on one thread. OHP_PUBLIC_CALL holds both until the end of the scope. */
#pragma once

#include <locale.h>

#include "numeric/lapack.h"

static inline locale_t ohp_call_enter(void) {
    ohp_blas_hold();
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void ohp_call_leave(const locale_t *host) {
    locale_t own = uselocale(*host);
    if (own != *host) freelocale(own);
    ohp_blas_release();
}

#define OHP_PUBLIC_CALL                                                                                        \
    __attribute__((cleanup(ohp_call_leave), unused)) const locale_t host_locale = ohp_call_enter()

static inline const char *ohp_encoding(const ohp_options *options) {
    return options ? options->encoding : NULL;
}
