/* How much of the machine this process may use. Containers and batch schedulers set limits through control
 * groups: they kill a process that takes more memory, and pause one that takes more processor time. */
#pragma once

#include <stdio.h>

typedef enum { OHP_BYTES, OHP_CORES } ohp_resource;

size_t ohp_memory_limit(void);
/* The lowest limit on the control groups that `list` names, as /proc/self/cgroup does, or on any above them, or
 * SIZE_MAX. They are mounted at `root`. A quota of processor time is rounded up to whole cores. */
size_t ohp_control_group_limit(FILE *list, const char *root, ohp_resource resource);
