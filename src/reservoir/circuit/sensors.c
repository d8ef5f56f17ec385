#include "reservoir/circuit/sensor.h"

// clang-format off
#define EACH_SENSOR(X) \
    X(ohp_sensor, ohp_voltage_sensor) \
    X(ohp_sensor, ohp_electrode_sensor) \
    X(ohp_sensor, ohp_current_sensor) \
    X(ohp_sensor, ohp_terminal_sensor) \
    X(ohp_sensor, ohp_grid_sensor)
// clang-format on
EACH_SENSOR(OHP_DECLARE_KIND)

const ohp_family ohp_sensors = {
    .name = "sense",
    .help = "What is measured on a circuit at the end of each sample.",
    .kinds = OHP_LIST_KINDS(EACH_SENSOR),
};
