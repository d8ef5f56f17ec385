#include "api/call.h"
#include "report/report.h"

ohp_status ohp_score_recording(const ohp_spec *spec, const ohp_recording *recording, const char *folder,
                               const ohp_options *options, ohp_style style, char **summary, ohp_error *error) {
    OHP_PUBLIC_CALL;
    OHP_SCRATCH(arena);
    ohp_scorecard card;
    *summary = NULL;
    if (!recording->path || !recording->input || !recording->states)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "a recording needs its file, its input column and its state columns");
    ohp_status status = ohp_scorecard_fill(&arena, spec, recording, options, &card, error);
    if (status == OHP_OK) status = ohp_report_scorecard(&card, folder, style, summary, error);
    ohp_results_free(card.results);
    return status;
}
