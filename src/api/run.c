#include "api/call.h"
#include "io/output.h"
#include "report/report.h"
#include "study/cluster/mpi_worker.h"
#include "study/search/search.h"

enum { MOST_DEFAULT_FOLDERS = 1000 };

const char *ohp_version(void) { return OHP_VERSION; }

static ohp_status open_store(ohp_arena *arena, const ohp_spec *spec, const ohp_manifest *manifest,
                             const char **folder, ohp_store **store, ohp_error *error) {
    bool taken = false;
    if (*folder) return ohp_store_open(*folder, manifest, store, &taken, error);
    for (int number = 1;; number++) {
        *folder =
            ohp_format(arena, "%s-results%s", spec->stem, number > 1 ? ohp_format(arena, "-%d", number) : "");
        OHP_TRY(ohp_arena_check(arena, error));
        taken = false;
        ohp_status status = ohp_store_open(*folder, manifest, store, &taken, error);
        if (!taken || number == MOST_DEFAULT_FOLDERS) return status;
    }
}

static ohp_status drop(ohp_results **results, ohp_status status) {
    ohp_results_free(*results);
    *results = NULL;
    return status;
}

ohp_status ohp_report(const char *folder, ohp_results **results, ohp_error *error) {
    OHP_PUBLIC_CALL;
    *results = NULL;
    OHP_TRY(ohp_results_load(folder, results, error));
    return ohp_report_write(*results, folder, error) ? drop(results, error->status) : OHP_OK;
}

/* What has finished is kept even if the run stopped. */
static ohp_status run_and_commit(ohp_runner *runner, ohp_error *error) {
    ohp_status status = ohp_search_and_run(runner, error);
    OHP_TRY(ohp_store_commit(runner->store, error));
    return status;
}

ohp_status ohp_run(const ohp_spec *spec, const char *folder, const ohp_options *options, ohp_results **results,
                   ohp_error *error) {
    OHP_PUBLIC_CALL;
    OHP_SCRATCH(arena);
    __attribute__((cleanup(ohp_coordinator_shut_down)))
    ohp_coordinator coordinator = {options ? options->cluster : NULL};
    ohp_study study;
    ohp_store *store = NULL;
    *results = NULL;
    OHP_TRY(ohp_study_plan(&arena, spec, ohp_encoding(options), &study, error));
    OHP_TRY(open_store(&arena, spec, &study.manifest, &folder, &store, error));
    ohp_status status = run_and_commit(&(ohp_runner){&study, store, {.options = options}, &coordinator}, error);
    ohp_coordinator_shut_down(&coordinator);
    if (status == OHP_OK) status = ohp_report(folder, results, error);
    ohp_store_close(store);
    if (status == OHP_CANCELLED)
        return ohp_fail(error, status,
                        "interrupted; the finished trials are in %s, and the same command resumes", folder);
    const ohp_error *failure = status == OHP_OK ? ohp_results_total_failure(*results) : NULL;
    if (!failure) return status;
    *error = *failure;
    return drop(results, error->status);
}

void ohp_serve(const ohp_spec *spec, const ohp_options *options) {
    OHP_PUBLIC_CALL;
    ohp_mpi_worker_run(spec, options);
}

typedef struct {
    const ohp_results *results;
    ohp_style style;
} description;

static ohp_status print_description(FILE *stream, const void *subject, ohp_error *error) {
    const description *d = subject;
    return ohp_summary_print(stream, d->results, d->style, error);
}

ohp_status ohp_results_describe(const ohp_results *results, ohp_style style, char **text, ohp_error *error) {
    OHP_PUBLIC_CALL;
    return ohp_print_to_string(print_description, &(description){results, style}, text, error);
}
