/* How much memory there is. */
#pragma once

#include <stdio.h>

/* The bytes that this process may use. */
size_t ohp_memory_limit(void);
/* The lowest limit on the control groups that `list` names, as /proc/self/cgroup does, or on any above them.
 * They are mounted at `root`. */
size_t ohp_control_group_limit(FILE *list, const char *root);
