repeats: 10
reservoir: {kind: esn, units: 100}
task: {kind: narma}
cases:
  default: {search: null}
  tuned: {}
search:
  budget: 60
  reservoir.spectral_radius: {from: 0.1, to: 1.5}
  reservoir.input_scaling: {from: 0.01, to: 10, scale: log}
