/* Times the whole-array calls from C, for binding.py to set beside Python's.
 *
 * Usage: bench_binding SPEC ROWS    (SPEC is YAML text, with a task that has one input and one target)
 * Prints the processor seconds that fit, predict and transform take on one thread, each the best of five. */
#include <ohmpond.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

enum { RUNS = 5, PAGE = 4096 };
enum { FIT, PREDICT, TRANSFORM, CALLS };
static const ohp_options ONE_THREAD = {.threads = 1};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* As in Python, a call pays for the memory of its result, and asks for huge pages as NumPy does. */
static ohp_status call(int which, const ohp_spec *spec, const ohp_samples *samples, ohp_model **model,
                       ohp_error *error) {
    if (which == FIT) {
        ohp_model_free(*model);
        return ohp_model_fit(spec, samples, &ONE_THREAD, model, error);
    }
    size_t rows = *samples->lengths, columns = which == PREDICT ? 1 : ohp_model_features(*model);
    size_t bytes = (rows * columns * sizeof(double) / PAGE + 1) * PAGE;
    double *result = aligned_alloc(PAGE, bytes);
    if (!result) abort();
    madvise(result, bytes, MADV_HUGEPAGE);
    ohp_status status = ohp_model_from_rest(*model, which == PREDICT ? ohp_model_predict : ohp_model_transform,
                                            samples->inputs, rows, result, NULL, error);
    free(result);
    return status;
}

int main(int count, char **words) {
    if (count != 3) {
        fputs("usage: bench_binding SPEC ROWS\n", stderr);
        return 2;
    }
    ohp_error error = {.message = "the task has fewer rows"};
    ohp_spec *spec = NULL;
    ohp_model *model = NULL;
    ohp_generated series = {0};
    size_t rows = strtoul(words[2], NULL, 10);
    bool failed = ohp_spec_parse(words[1], &spec, &error) || ohp_generate(spec, 0, NULL, &series, &error) ||
                  series.rows < rows;
    ohp_samples samples = {series.inputs, 1, series.targets, 1, &rows, 1};
    for (int which = 0; !failed && which < CALLS; which++) {
        double best = 1e300;
        for (int run = 0; !failed && run < RUNS; run++) {
            double began = now();
            failed = call(which, spec, &samples, &model, &error);
            double seconds = now() - began;
            best = seconds < best ? seconds : best;
        }
        printf("%.6g\n", best);
    }
    if (failed) fprintf(stderr, "%s\n", error.message);
    ohp_model_free(model);
    ohp_spec_free(spec);
    free(series.inputs);
    free(series.targets);
    return failed;
}
