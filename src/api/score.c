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
    OHP_TRY(ohp_scorecard_fill(&arena, spec, recording, options, &card, error));
    return ohp_report_scorecard(&card, folder, style, summary, error);
}
