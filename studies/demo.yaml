title: A software reservoir and a memristor circuit on Mackey-Glass
repeats: 5
task: {kind: mackey_glass, mode: free_run, train: 2000, test: 200}
cases:
  esn:
    reservoir: {kind: esn, units: 200}
  memristors:
    reservoir: {kind: circuit, units: 200}
analysis: {metric: correlation_distance}
