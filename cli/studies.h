/* The studies that ship with the command. */
#pragma once

#include "arguments.h"

ohp_status studies(const arguments *given, char **text, ohp_error *error);
