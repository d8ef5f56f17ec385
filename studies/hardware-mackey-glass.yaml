# A percolating network of 200 groups with volatile junctions, 7 delayed inputs and a powering offset. The design was
# chosen on seed 100.
title: A percolating network predicts Mackey-Glass
seed: 1
repeats: 20
reservoir:
  kind: circuit
  units: 200
  network: percolation
  device: {kind: rate_balance, kp0: 0.5, kd0: 0.5, eta_p: 1, eta_d: 1}
  input_delay: {taps: 7, stride: 3}
  drive: {gain: 4, offset: 2}
  dt: 20
task: {kind: mackey_glass, mode: free_run, train: 3000, test: 200}
readout: {kind: ridge, ridge: 1e-8}
analysis: {metric: correlation_distance}
