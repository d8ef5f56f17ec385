#include "study/store/store.h"

#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/common.h"

static const char *const OURS[] = {"trials.csv",   "summary.csv", "report.html",     "ratios.csv",
                                   "sums.csv",     "anova.csv",   "comparisons.csv", "sum_comparisons.csv",
                                   "profiles.csv", "search.csv",  "best.yaml"};

/* A run that was killed while writing NAME leaves NAME.NUMBER.partial. `names` are patterns. */
static void remove_partials(const char *folder, const char *const *names, size_t count) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        for (size_t i = 0; i < count; i++) {
            char pattern[64];
            snprintf(pattern, sizeof pattern, "%s.+([0-9]).partial", names[i]);
            if (fnmatch(pattern, entry->d_name, FNM_EXTMATCH) == 0) unlinkat(dirfd(listing), entry->d_name, 0);
        }
    closedir(listing);
}

void ohp_remove_partial_outputs(const char *folder) {
    char figures[PATH_MAX];
    snprintf(figures, sizeof figures, "%s/figures", folder);
    remove_partials(folder, OURS, OHP_COUNT(OURS));
    remove_partials(figures, &(const char *){"*.svg"}, 1);
}

const char *ohp_find_output(const char *folder) {
    for (size_t i = 0; i < OHP_COUNT(OURS); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, OURS[i]);
        if (access(path, F_OK) == 0) return OURS[i];
    }
    return NULL;
}
