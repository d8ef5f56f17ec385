# Ten unsensed nodes die 5,000 steps into the test. A monitor that sees no targets raises the alarm, and the readout
# is refitted on the next 3,000 samples. The settings were chosen on seeds 900 and 901.
title: Detect a fault and recompute
seed: 1
repeats: 100
task: {kind: narma, order: 10, washout: 500, train: 3000, test: 12000, recovery: {calibration: 3000}}
cases:
  esn:
    reservoir:
      kind: esn
      units: 200
      bias_scaling: 0
      readout_fraction: 0.5
      weight_noise: {sigma: 0.01, fraction: 0.02}
      sensing: {noise: 1e-3}
      faults: {at: 8500, dead_nodes: 10, among: unsensed}
  circuit:
    reservoir:
      kind: circuit
      units: 200
      device: rate_balance
      input_delay: {taps: 10}
      drive: {gain: 1, offset: 1}
      dt: 1
      substeps: 1
      electrodes: {kind: array, rows: 10, columns: 10} # 10 are driven, 1 is grounded and 89 are sensed
      sense: electrodes
      conductance_noise: {sigma: 0.01, fraction: 0.02}
      sensing: {noise: 1e-4}
      faults: {at: 8500, dead_nodes: 10, among: unsensed}
analysis: {metric: recovery_ratio}
