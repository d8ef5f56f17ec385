/* Keeps a command from writing over a file that it reads, or that it also writes. */
#pragma once

#include "arguments.h"

ohp_status refuse_overwriting(const arguments *given, ohp_error *error);
