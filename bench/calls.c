/* Times the library's calls from C, for interfaces.py to set beside Python and the command.
 *
 * Usage: bench_calls MODEL_SPEC STUDY_SPEC ROWS    (specs are YAML text; the study has one input and target)
 * Prints the seconds that each call takes on one thread, at its best. It writes in the working directory. */
#include <ohmpond.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

enum { PAGE = 4096 };
static const double SECONDS = 0.5;
static const ohp_options ONE_THREAD = {.threads = 1};

typedef struct {
    ohp_spec *settings, *study;
    ohp_generated series;
    size_t rows, runs;
    ohp_model *model;
} job;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* As in Python, a call pays for the memory of its result, and asks for huge pages as NumPy does. */
static double *new_result(size_t values) {
    size_t bytes = (values * sizeof(double) / PAGE + 1) * PAGE;
    double *result = aligned_alloc(PAGE, bytes);
    if (!result) abort();
    madvise(result, bytes, MADV_HUGEPAGE);
    return result;
}

static ohp_status fit(job *j, ohp_error *error) {
    ohp_model_free(j->model);
    return ohp_model_fit(
        j->settings,
        &(ohp_samples){.inputs = j->series.inputs, .input_count = 1, .lengths = &j->rows, .sequences = 1},
        &ONE_THREAD, &j->model, error);
}

static ohp_status pass(job *j, ohp_model_pass *call, size_t columns, ohp_error *error) {
    double *result = new_result(j->rows * columns);
    ohp_status status = ohp_model_from_rest(j->model, call, j->series.inputs, j->rows, result, NULL, error);
    free(result);
    return status;
}

static ohp_status predict(job *j, ohp_error *error) { return pass(j, ohp_model_predict, 1, error); }

static ohp_status transform(job *j, ohp_error *error) {
    return pass(j, ohp_model_transform, ohp_model_features(j->model), error);
}

static ohp_status forecast(job *j, ohp_error *error) {
    double *result = new_result(2 * j->rows);
    ohp_status status = ohp_model_forecast(j->model, j->rows, NULL, result, result + j->rows, NULL, error);
    free(result);
    return status;
}

/* Into a new folder each time, or it would only resume. */
static ohp_status run(job *j, ohp_error *error) {
    char folder[32];
    snprintf(folder, sizeof folder, "c%zu", j->runs++);
    ohp_results *results = NULL;
    ohp_status status = ohp_run(j->study, folder, &ONE_THREAD, &results, error);
    ohp_results_free(results);
    return status;
}

static ohp_status print_best(ohp_status (*call)(job *, ohp_error *), job *j, ohp_error *error) {
    double best = 1e300, spent = 0;
    while (spent < SECONDS) {
        double began = now();
        if (call(j, error)) return error->status;
        double seconds = now() - began;
        best = seconds < best ? seconds : best;
        spent += seconds;
    }
    printf("%.6g\n", best);
    return OHP_OK;
}

int main(int count, char **words) {
    if (count != 4) {
        fputs("usage: bench_calls MODEL_SPEC STUDY_SPEC ROWS\n", stderr);
        return 2;
    }
    ohp_error error = {.message = "the task has fewer rows"};
    job j = {.rows = strtoul(words[3], NULL, 10)};
    bool failed = ohp_spec_parse(words[1], &j.settings, &error) || ohp_spec_parse(words[2], &j.study, &error) ||
                  ohp_generate(j.study, 0, NULL, &j.series, &error) || j.series.rows < j.rows ||
                  print_best(fit, &j, &error) || print_best(predict, &j, &error) ||
                  print_best(transform, &j, &error) || print_best(forecast, &j, &error) ||
                  print_best(run, &j, &error);
    if (failed) fprintf(stderr, "%s\n", error.message);
    ohp_model_free(j.model);
    ohp_spec_free(j.settings);
    ohp_spec_free(j.study);
    free(j.series.inputs);
    free(j.series.targets);
    return failed;
}
