# Chosen by a search on validation data. search.csv has every candidate.
title: Two reservoirs under noise
repeats: 3
analysis:
  metric: nmse
cases:
  esn, noise = 0:
    reservoir:
      kind: esn
      units: 6
      sensing:
        noise: 0
      leak_rate: 0.660476
    task:
      kind: narma
      order: 2
      washout: 10
      train: 40
      test: 20
    readout:
      ridge: 1e-6
  esn, noise = 0.01:
    reservoir:
      kind: esn
      units: 6
      sensing:
        noise: 0.01
      leak_rate: 0.55
    task:
      kind: narma
      order: 2
      washout: 10
      train: 40
      test: 20
    readout:
      ridge: 1e-6
  circuit, noise = 0:
    reservoir:
      kind: circuit
      units: 8
      substeps: 1
      sensing:
        noise: 0
    task:
      kind: narma
      order: 2
      washout: 10
      train: 40
      test: 20
    readout:
      ridge: 1e-6
  circuit, noise = 0.01:
    reservoir:
      kind: circuit
      units: 8
      substeps: 1
      sensing:
        noise: 0.01
    task:
      kind: narma
      order: 2
      washout: 10
      train: 40
      test: 20
    readout:
      ridge: 1e-6
  memory, noise = 0:
    reservoir:
      kind: esn
      units: 6
      sensing:
        noise: 0
    task:
      kind: memory_capacity
      max_delay: 4
      train: 60
      test: 30
    readout:
      ridge: 1e-6
  memory, noise = 0.01:
    reservoir:
      kind: esn
      units: 6
      sensing:
        noise: 0.01
    task:
      kind: memory_capacity
      max_delay: 4
      train: 60
      test: 30
    readout:
      ridge: 1e-6
  unbuildable, noise = 0:
    reservoir:
      kind: circuit
      units: 8
      inputs: [99]
      sensing:
        noise: 0
    task:
      kind: narma
      order: 2
      washout: 10
      train: 40
      test: 20
    readout:
      ridge: 1e-6
  unbuildable, noise = 0.01:
    reservoir:
      kind: circuit
      units: 8
      inputs: [99]
      sensing:
        noise: 0.01
    task:
      kind: narma
      order: 2
      washout: 10
      train: 40
      test: 20
    readout:
      ridge: 1e-6
