# Does a larger network leave less of the drive for each device?
title: Voltage per device and network size
repeats: 10
reservoir: {kind: circuit, device: {kind: threshold, alpha: 0}, sense: terminals, substeps: 1}
task: {kind: mackey_glass, train: 200, test: 100, controls: false}
sweep:
  reservoir.units: [50, 100, 200, 500, 1000, 2000, 5000]
analysis: {metric: voltage_share}
