/* The files that a report draws beside a store. */
#pragma once

/* The name of one that is in the folder, or NULL. */
const char *ohp_find_output(const char *folder);
/* Removes what a killed run left of them. */
void ohp_remove_partial_outputs(const char *folder);
