# Goudarzi, Lakin and Stefanovic (2014), Figure 5.
title: NARMA10 under structural noise
repeats: 60
reservoir:
  kind: esn
  units: 100
  input_weights: sign
  input_fraction: 0.5
  bias_scaling: 0
  readout_fraction: 0.5
  initial_state: random
  weight_noise: {fraction: 0.02}
task: {kind: narma, order: 10, input_range: [-1, 1], washout: 50, train: 2000, test: 2000}
readout: {kind: pinv}
cases:
  cycle:
    reservoir: {topology: cycle}
  random:
    reservoir: {topology: random, connectivity: 0.2, weights: sign}
sweep:
  reservoir.weight_noise.sigma: [0, 0.01]
  reservoir.input_scaling: {from: 0.1, to: 0.9, step: 0.1}
  reservoir.spectral_radius: {from: 0.1, to: 0.9, step: 0.1}
analysis:
  metric: nmse
  cap: 1
  ratio: {key: reservoir.weight_noise.sigma, reference: 0}
  sum: {over: [reservoir.input_scaling, reservoir.spectral_radius]}
