#include "reservoir/circuit/sensor.h"

extern const ohp_sensor ohp_voltage_sensor, ohp_electrode_sensor, ohp_current_sensor, ohp_terminal_sensor,
    ohp_grid_sensor;

const ohp_family ohp_sensors = {
    "sense",
    "What is measured on a circuit at the end of each sample.",
    (const ohp_kind *const[]){&ohp_voltage_sensor.kind, &ohp_electrode_sensor.kind, &ohp_current_sensor.kind,
                              &ohp_terminal_sensor.kind, &ohp_grid_sensor.kind, NULL},
};
