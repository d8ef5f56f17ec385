/* The files of a results folder. */
#include "report/report.h"

#include <unistd.h>

#include "report/figures/gallery.h"
#include "report/html/page.h"
#include "report/search.h"
#include "report/sheet.h"

typedef struct {
    ohp_arena *arena;
    const char *folder;
    size_t count;
    const char *files[OHP_SHEETS + 5]; /* with trials, profiles, search, best and a NULL */
} shelf;

/* Without a subject, removes what an earlier analysis left under this name. */
static ohp_status save(shelf *tables, const char *file, ohp_printer *print, const void *subject,
                       ohp_error *error) {
    const char *path = ohp_format(tables->arena, "%s/%s", tables->folder, file);
    OHP_TRY(ohp_arena_check(tables->arena, error));
    if (!subject) {
        unlink(path);
        return OHP_OK;
    }
    tables->files[tables->count++] = file;
    return ohp_print_to_file(print, subject, path, error);
}

static bool has_profiles(const ohp_results *results) {
    for (size_t cell = 0; cell < results->layout.cells; cell++)
        if (results->cells[cell].profiles) return true;
    return false;
}

static ohp_status save_tables(shelf *tables, const ohp_results *results, ohp_error *error) {
    ohp_sheet sheets[OHP_SHEETS];
    OHP_TRY(save(tables, "trials.csv", ohp_trials_print, results, error));
    OHP_TRY(ohp_sheets_build(tables->arena, results, sheets, error));
    for (const ohp_sheet *sheet = sheets; sheet < sheets + OHP_SHEETS; sheet++)
        OHP_TRY(save(tables, ohp_format(tables->arena, "%s.csv", sheet->name), ohp_sheet_print,
                     sheet->layout ? sheet : NULL, error));
    OHP_TRY(save(tables, "search.csv", ohp_candidates_print, results->history.count ? results : NULL, error));
    if (results->history.best) OHP_TRY(save(tables, "best.yaml", ohp_best_print, results, error));
    return save(tables, "profiles.csv", ohp_profiles_print, has_profiles(results) ? results : NULL, error);
}

ohp_status ohp_report_write(const ohp_results *results, const char *folder, ohp_error *error) {
    OHP_SCRATCH(scratch);
    shelf tables = {&scratch, folder};
    ohp_gallery *galleries = NULL;
    const char *page = ohp_format(&scratch, "%s/report.html", folder);
    OHP_TRY(save_tables(&tables, results, error));
    OHP_TRY(ohp_figures_draw(&scratch, results, &galleries, error));
    OHP_TRY(ohp_figures_save(&scratch, galleries, folder, error));
    return ohp_print_to_file(ohp_page_print, &(ohp_page){results, galleries, tables.files}, page, error);
}
