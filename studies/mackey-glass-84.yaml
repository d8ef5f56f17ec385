# Jaeger's benchmark: 100 free runs per network, each started by true samples of the test stretch. The error at
# the 84th step is divided by the signal's standard deviation. The settings were chosen on seeds 900 and 901.
title: Mackey-Glass, 84 time units ahead
seed: 1
repeats: 10
task: {kind: mackey_glass, tau: 17, squash: false, mode: free_run, ahead: 84, washout: 1000, train: 10000}
reservoir:
  kind: esn
  units: 1000
  connectivity: 0.01
  spectral_radius: 1.45 # the bias and the input keep it stable
  leak_rate: 0.65
  input_scaling: 1.2
  bias_scaling: 1
  input_noise: {sigma: 5e-7, during: train} # teaches the readout to damp its own errors
readout: {kind: ridge, ridge: 1e-14, include_input: true}
analysis: {metric: nrmse}
