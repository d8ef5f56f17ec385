# What each remedy adds alone to the network of hardware-mackey-glass.yaml. Failed runs count as the worst in medians.
title: Remedies for a network that cannot predict Mackey-Glass
repeats: 20
reservoir:
  kind: circuit
  units: 200
  device: {kind: rate_balance, kp0: 0.5, kd0: 0.5, eta_p: 1, eta_d: 1}
  drive: {gain: 4}
  dt: 20
  substeps: 2
task: {kind: mackey_glass, mode: free_run, train: 3000, test: 200}
readout: {kind: ridge, ridge: 1e-8}
cases:
  bare: {}
  offset: {reservoir.drive.offset: 2}
  delay: {reservoir.input_delay: {taps: 7, stride: 3}}
  echoers: {reservoir.echo: {fraction: 1, resistance: 2000}}
  capacitance: {reservoir.capacitance.node: 0.01}
  reservoir of reservoirs:
    reservoir:
      kind: composite
      arrangement: recurrent
      copies: 20
      parts:
        chip: {kind: circuit, units: 10, device: {kind: rate_balance, kp0: 0.5, kd0: 0.5, eta_p: 1, eta_d: 1}, dt: 20, substeps: 2}
  delay and offset: {reservoir.drive.offset: 2, reservoir.input_delay: {taps: 7, stride: 3}}
analysis: {metric: correlation_distance}
