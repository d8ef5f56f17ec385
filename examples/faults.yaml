repeats: 20
reservoir: {kind: esn, units: 100, topology: cycle, sensing: {noise: 1e-3}}
task: {kind: narma, washout: 100, train: 2000}
cases:
  before training: {reservoir.faults.at: 0}
  after training: {reservoir.faults.at: 2100}
sweep:
  reservoir.faults.dead_nodes: [0, 1, 3, 10]
