#include "study/run/runner.h"

#include "io/input.h"
#include "study/search/cell_search.h"

ohp_status ohp_study_run(const ohp_spec *spec, const char *folder, const ohp_options *options,
                         ohp_store **store, ohp_error *error) {
    OHP_SCRATCH(arena);
    __attribute__((cleanup(ohp_coordinator_shut_down)))
    ohp_coordinator coordinator = {.cluster = options ? options->cluster : NULL};
    ohp_study study;
    *store = NULL;
    OHP_TRY(ohp_study_plan(&arena, spec, ohp_encoding(options), &study, error));
    OHP_TRY(folder ? ohp_store_open(folder, &study.manifest, store, error)
                   : ohp_store_open_default(spec->stem, &study.manifest, store, error));
    ohp_runner runner = {
        .study = &study, .store = *store, .progress = {.options = options}, .coordinator = &coordinator};
    ohp_status status = ohp_search_and_run(&runner, error);
    OHP_TRY(ohp_store_commit(*store, error));
    if (status != OHP_CANCELLED) return status;
    return ohp_fail(error, status, "interrupted; the finished trials are in %s, and the same command resumes",
                    ohp_store_database(*store)->folder);
}
