reservoir:
  kind: circuit
  network: nanowire
  units: 200                                      # wires
  device: rate_balance                            # a volatile junction at each crossing
  electrodes: {kind: array, rows: 4, columns: 4}  # the first is driven, the last grounded
  drive: {gain: 2, offset: 1}                     # volts = 2 x input + 1
  dt: 1                                           # seconds for which each input is held
  sense: electrodes
  sensing: {noise: 1e-4}                          # volts
task: {kind: narma, order: 2, input_range: [0, 1], train: 400, test: 200}
