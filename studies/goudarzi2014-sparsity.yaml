# How does robustness depend on the sparsity of the input and of the readout?
title: Structural noise and sparse input and readout
repeats: 60
reservoir:
  kind: esn
  units: 100
  weights: sign
  spectral_radius: 0.9
  input_weights: sign
  input_scaling: 0.1
  bias_scaling: 0
  connectivity: 0.2
  initial_state: random
  weight_noise: {fraction: 0.02}
task: {kind: narma, order: 10, input_range: [-1, 1], washout: 100, train: 2000, test: 2000}
readout: {kind: pinv}
sweep:
  reservoir.input_fraction: [0.1, 0.25, 0.5, 1]
  reservoir.readout_fraction: [0.1, 0.25, 0.5, 1]
  reservoir.weight_noise.sigma: [0, 0.01, 0.03, 0.1, 0.3]
analysis:
  metric: nmse
  cap: 1
  ratio: {key: reservoir.weight_noise.sigma, reference: 0}
  sum: {over: [reservoir.weight_noise.sigma]}
