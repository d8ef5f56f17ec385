# Goudarzi, Lakin and Stefanovic (2014), Figure 4.
title: Memory capacity under structural noise
repeats: 60
reservoir:
  kind: esn
  units: 50
  input_weights: sign
  input_fraction: 0.5
  bias_scaling: 0
  readout_fraction: 0.5
  initial_state: random
  weight_noise: {fraction: 0.02}
# The paper's x(t + 1) has seen u(t), so its delays 1 to 200 are 0 to 199 here.
task: {kind: memory_capacity, min_delay: 0, max_delay: 199, washout: 225, train: 2000, test: 2000}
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
  metric: memory_capacity
  ratio: {key: reservoir.weight_noise.sigma, reference: 0}
  sum: {over: [reservoir.input_scaling, reservoir.spectral_radius]}
