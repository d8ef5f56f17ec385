#pragma once

#include "base/arena.h"
#include "reservoir/device/law.h"

/* A law made from a user's two functions. It points into `device`. */
ohp_status ohp_custom_law(ohp_arena *arena, const ohp_device *device, const ohp_law **law, ohp_error *error);
