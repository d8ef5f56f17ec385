#include "base/resources.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/common.h"

static size_t read_limit(const char *path) {
    char line[32] = "";
    FILE *file = fopen(path, "re");
    if (!file) return SIZE_MAX;
    size_t limit = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0; /* "max" reads as 0 */
    fclose(file);
    return limit ? limit : SIZE_MAX;
}

size_t ohp_control_group_limit(FILE *list, const char *root) {
    size_t limit = SIZE_MAX;
    for (char line[PATH_MAX], path[2 * PATH_MAX]; fgets(line, sizeof line, list);) {
        bool old = strstr(line, ":memory:"); /* version 1 has a tree for each resource */
        char *group = old || strncmp(line, "0::", 3) == 0 ? strchr(line, '/') : NULL;
        for (char *end = group ? strchrnul(group, '\n') : NULL; end; end = strrchr(group, '/')) {
            *end = '\0';
            snprintf(path, sizeof path, "%s%s%s/memory.%s", root, old ? "/memory" : "", group,
                     old ? "limit_in_bytes" : "max");
            limit = ohp_min(limit, read_limit(path));
        }
    }
    return limit;
}

/* Containers and batch schedulers set a control group's limit, and kill a process that passes it. */
size_t ohp_memory_limit(void) {
    struct rlimit address_space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    size_t limit =
        ohp_min((size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE), address_space.rlim_cur);
    FILE *list = fopen("/proc/self/cgroup", "re");
    if (!list) return limit;
    limit = ohp_min(limit, ohp_control_group_limit(list, "/sys/fs/cgroup"));
    fclose(list);
    return limit;
}
