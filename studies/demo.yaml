title: Free-running Mackey-Glass with an ESN and two memristor circuits
repeats: 4
task: {kind: mackey_glass, mode: free_run, train: 3000, test: 200}
readout: {kind: ridge, ridge: 1e-8}
cases:
  echo state network:
    reservoir: {kind: esn, units: 500}
  bare circuit:
    reservoir: {kind: circuit, units: 200}
    readout: {ridge: auto} # it has next to no memory, so with a small ridge its free runs can diverge
  circuit with delays:
    reservoir:
      kind: circuit
      units: 200
      device: {kind: rate_balance, kp0: 0.5, eta_p: 1}
      input_delay: {taps: 7, stride: 3}
      drive: {gain: 4, offset: 2}
      dt: 20
analysis: {metric: correlation_distance}
