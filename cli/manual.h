/* The manual page and the shell completion, from the tables of commands, options and keys. */
#pragma once

#include "arguments.h"

ohp_status print_manual(const command *commands, ohp_error *error);
void print_completion(const command *commands);
