#include "base/resources.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/common.h"
#include "ohmpond.h"

/* A number, from 0, on the first line of a group's file. It is 0 for none, and for "max" or -1: no limit. */
static size_t read_number(const char *group, const char *name, int position) {
    char path[3 * PATH_MAX], line[64] = "", *rest = line;
    snprintf(path, sizeof path, "%s/%s", group, name);
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    long long number = 0;
    if (fgets(line, sizeof line, file))
        for (int i = 0; i <= position; i++) number = strtoll(rest, &rest, 10);
    fclose(file);
    return number > 0 ? (size_t)number : 0;
}

/* One group's limit, or 0 if it has none. */
static size_t limit_of(const char *group, ohp_resource resource, bool version_1) {
    if (resource == OHP_BYTES) return read_number(group, version_1 ? "memory.limit_in_bytes" : "memory.max", 0);
    size_t quota = read_number(group, version_1 ? "cpu.cfs_quota_us" : "cpu.max", 0);
    if (!quota) return 0;
    size_t period = version_1 ? read_number(group, "cpu.cfs_period_us", 0) : read_number(group, "cpu.max", 1);
    return period ? ohp_round_up(quota, period) / period : 0;
}

static bool lists(char *controllers, const char *wanted) {
    while (controllers)
        if (strcmp(strsep(&controllers, ","), wanted) == 0) return true;
    return false;
}

/* Each line is ID:CONTROLLERS:GROUP. Version 1 has a tree per controller, and version 2 one tree
 * that names none. */
size_t ohp_control_group_limit(FILE *list, const char *root, ohp_resource resource) {
    const char *controller = resource == OHP_BYTES ? "memory" : "cpu";
    size_t limit = SIZE_MAX;
    for (char line[PATH_MAX], path[2 * PATH_MAX]; fgets(line, sizeof line, list);) {
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        bool version_1 = group && *controllers;
        if (!group || (version_1 && !lists(controllers, controller))) continue;
        for (char *end = strchrnul(group, '\n'); end; end = strrchr(group, '/')) {
            *end = '\0';
            snprintf(path, sizeof path, "%s/%s%s", root, version_1 ? controller : "", group);
            size_t own = limit_of(path, resource, version_1);
            if (own) limit = ohp_min(limit, own);
        }
    }
    return limit;
}

static size_t within_own_groups(size_t amount, ohp_resource resource) {
    FILE *list = fopen("/proc/self/cgroup", "re");
    if (!list) return amount;
    amount = ohp_min(amount, ohp_control_group_limit(list, "/sys/fs/cgroup", resource));
    fclose(list);
    return amount;
}

size_t ohp_memory_limit(void) {
    struct rlimit address_space = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return within_own_groups(ohp_min(installed, address_space.rlim_cur), OHP_BYTES);
}

size_t ohp_cores(void) {
    cpu_set_t allowed; /* too small for the largest machines, where the call fails */
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    return within_own_groups((size_t)(known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN)), OHP_CORES);
}
