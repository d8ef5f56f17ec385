/* A trained echo state network as a C file. */
#pragma once

#include "model/model.h"

/* A printer of a model. It refuses any setting that the file would not reproduce. */
ohp_status ohp_print_c(FILE *stream, const void *model, ohp_error *error);
