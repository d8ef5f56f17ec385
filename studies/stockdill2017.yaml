# Stockdill and Neshatian (2017): Table I, the ANOVA and Figure 4. docs/papers.md lists the constants that we chose.
# For one leak rate, add 'sweep.reservoir.leak_rate=[0.5]' to the command.
title: Hardware limits on predicting Mackey-Glass
repeats: 10
task: {kind: mackey_glass, tau: 17, mode: free_run, washout: 100, train: 2000, test: 200}
readout: {kind: ridge, ridge: 1e-8, include_input: true}
cases:
  discrete:
    reservoir: {kind: esn, topology: feedforward, connectivity: 0.2, conservative: true}
  one_hop:
    reservoir: {kind: esn, topology: feedforward, connectivity: 0.2, conservative: true, propagation: one_hop}
  memristor:
    reservoir: {kind: circuit, network: percolation, device: threshold, sense: grid, dt: 0.1, substeps: 1}
sweep:
  reservoir.leak_rate: [0.5, 1]
  reservoir.units: [50, 100, 200, 500, 750, 1000, 1500, 2000]
analysis:
  metric: correlation_distance
  compare: {between: case, test: student}
  anova: {by: [reservoir.leak_rate]}
