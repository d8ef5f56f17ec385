#include "numeric/kernels/batch.h"

const ohp_batch_kernels BATCH = {
    WIDTH,
    KERNEL(propagate),
    KERNEL(pick),
    KERNEL(pick_rows),
    KERNEL(weigh),
    KERNEL(eliminate),
    KERNEL(find_voltages),
    KERNEL(subtract_voltages),
    KERNEL(find_drops),
    KERNEL(carry_currents),
    KERNEL(carry_emfs),
};
