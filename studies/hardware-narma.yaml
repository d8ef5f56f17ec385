# 24 nanowires that all cross, and 20 delayed inputs. Each input rides on its own offset, so every junction is biased
# one way and its current holds the product of two inputs. The design was chosen on seed 100.
title: A nanowire crossing computes NARMA10
seed: 1
repeats: 20
reservoir:
  kind: circuit
  units: 24
  network: {kind: nanowire, length_deviation: 0, side: 2}
  device: {kind: rate_balance, kp0: 5000, kd0: 5000, eta_p: 2, eta_d: 0, g_min: 1e-6, g_max: 1e-4}
  input_delay: {taps: 20}
  drive:
    gain: 0.15
    offset: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 2]
  sense: currents
  dt: 0.002
task: {kind: narma, order: 10, train: 4000, test: 2000}
