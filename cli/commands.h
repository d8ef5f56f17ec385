/* The commands that have files of their own. The rest are in main.c. */
#pragma once

#include "arguments.h"

/* ---- models.c: those that make or use a model ---- */

ohp_status fit(const arguments *given, char **text, ohp_error *error);
ohp_status predict(const arguments *given, char **text, ohp_error *error);
ohp_status forecast(const arguments *given, char **text, ohp_error *error);
ohp_status export_c(const arguments *given, char **text, ohp_error *error);

/* ---- studies.c: the studies that ship with the command ---- */

ohp_status studies(const arguments *given, char **text, ohp_error *error);

/* ---- manual.c: the manual page and the shell completion ---- */

ohp_status print_manual(const command *commands, ohp_error *error);
void print_completion(const command *commands);
