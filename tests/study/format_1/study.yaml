title: Two reservoirs under noise
repeats: 3
task: {kind: narma, order: 2, washout: 10, train: 40, test: 20}
readout: {ridge: 1e-6}
cases:
  esn:
    reservoir: {kind: esn, units: 6}
    search: {budget: 8, population: 4, reservoir.leak_rate: {from: 0.1, to: 1}}
  circuit: {reservoir: {kind: circuit, units: 8, substeps: 1}}
  memory: {reservoir: {kind: esn, units: 6}, task: {kind: memory_capacity, max_delay: 4, train: 60, test: 30}}
  unbuildable: {reservoir: {kind: circuit, units: 8, inputs: [99]}}
sweep:
  reservoir.sensing.noise: [0, 0.01]
analysis:
  metric: nmse
  ratio: {key: reservoir.sensing.noise, reference: 0}
  sum: {over: [reservoir.sensing.noise]}
  compare: {between: case}
