#include "numeric/kernels/batch.h"

const ohp_batch_kernels BATCH = {
    .width = WIDTH,
    .propagate = KERNEL(propagate),
    .pick = KERNEL(pick),
    .pick_rows = KERNEL(pick_rows),
    .weigh = KERNEL(weigh),
    .eliminate = KERNEL(eliminate),
    .find_voltages = KERNEL(find_voltages),
    .subtract_voltages = KERNEL(subtract_voltages),
    .find_drops = KERNEL(find_drops),
    .carry_currents = KERNEL(carry_currents),
    .carry_emfs = KERNEL(carry_emfs),
};
