/* The commands that make or use a model. */
#pragma once

#include "arguments.h"

ohp_status fit(const arguments *given, char **text, ohp_error *error);
ohp_status predict(const arguments *given, char **text, ohp_error *error);
ohp_status forecast(const arguments *given, char **text, ohp_error *error);
ohp_status export_c(const arguments *given, char **text, ohp_error *error);
