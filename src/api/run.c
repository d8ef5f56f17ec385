#include "api/call.h"
#include "io/output.h"
#include "report/report.h"
#include "study/cluster/coordinator.h"
#include "study/run/runner.h"

const char *ohp_version(void) { return OHP_VERSION; }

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

ohp_status ohp_run(const ohp_spec *spec, const char *folder, const ohp_options *options, ohp_results **results,
                   ohp_error *error) {
    OHP_PUBLIC_CALL;
    ohp_store *store = NULL;
    *results = NULL;
    ohp_status status = ohp_study_run(spec, folder, options, &store, error);
    if (status == OHP_OK) status = ohp_results_read(ohp_store_database(store), results, error);
    if (status == OHP_OK) status = ohp_report_write(*results, (*results)->folder, error);
    ohp_store_close(store);
    if (status != OHP_OK) return drop(results, status);
    const ohp_error *failure = ohp_results_total_failure(*results);
    if (!failure) return OHP_OK;
    *error = *failure;
    return drop(results, error->status);
}

void ohp_serve(const ohp_spec *spec, const ohp_options *options) {
    OHP_PUBLIC_CALL;
    ohp_mpi_worker_run(spec, options);
}

ohp_status ohp_results_describe(const ohp_results *results, ohp_style style, char **text, ohp_error *error) {
    OHP_PUBLIC_CALL;
    return ohp_describe_study(results, style, text, error);
}
