#include "numeric/kernels.h"

#include <stdlib.h>
#include <strings.h>

#define DECLARE(isa)                                                                                           \
    extern const ohp_batch_kernels ohp_lone_##isa, ohp_lanes_##isa;                                            \
    extern const ohp_dense_kernels ohp_dense_##isa
#define ROW(isa)                                                                                               \
    { .name = #isa, .lone = &ohp_lone_##isa, .lanes = &ohp_lanes_##isa, .dense = &ohp_dense_##isa }

DECLARE(baseline); /* SSE2 on x86-64, NEON on Arm */
#ifdef __x86_64__
DECLARE(avx2);
DECLARE(avx512);
static const ohp_kernels COMPILED[] = {ROW(avx512), ROW(avx2), ROW(baseline)};

static size_t best_supported(void) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return 2;
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                   __builtin_cpu_supports("avx512vl")
               ? 0
               : 1;
}
#else
static const ohp_kernels COMPILED[] = {ROW(baseline)};
static size_t best_supported(void) { return 0; }
#endif

const ohp_kernels *ohp_kernels_available(size_t index) {
    index += best_supported();
    return index < OHP_COUNT(COMPILED) ? &COMPILED[index] : NULL;
}

ohp_status ohp_kernels_choose(const ohp_kernels **kernels, ohp_error *error) {
    const char *wanted = getenv("OHMPOND_ISA");
    for (size_t i = 0; (*kernels = ohp_kernels_available(i)); i++)
        if (!wanted || !*wanted || strcasecmp(wanted, (*kernels)->name) == 0) return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT, "OHMPOND_ISA: this machine does not run '%s'; its best is %s", wanted,
                    ohp_kernels_available(0)->name);
}
