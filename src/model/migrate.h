/* Brings the settings and arrays of an older model file up to the present format. */
#pragma once

#include "base/archive.h"
#include "spec/node.h"

enum { OHP_MODEL_FORMAT = 2 };

/* `archive` is loading a file of this version, for a model with this many targets. */
ohp_status ohp_migrate_model(size_t version, size_t targets, const ohp_archive *archive, const ohp_node **tree,
                             ohp_error *error);
