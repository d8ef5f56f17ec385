/* Model files. docs/reference/models.md lists their arrays. */
#pragma once

#include "model/model.h"

/* An ohp_printer that writes a model as a .npz file. */
ohp_status ohp_print_model(FILE *stream, const void *model, ohp_error *error);
/* Loads a model from these bytes alone. The caller frees it even after a failure, and puts the file's name in
 * front of the message. */
ohp_status ohp_parse_model(const void *bytes, size_t size, const ohp_options *options, ohp_model **model,
                           ohp_error *error);

/* ---- export/c_source.c: a trained echo state network as a C file ---- */

/* An ohp_printer of a model. It refuses any setting that the file would not reproduce. */
ohp_status ohp_print_c(FILE *stream, const void *model, ohp_error *error);
