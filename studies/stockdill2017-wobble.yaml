# Do wobbling weights break separation? Each weight follows a memristor that the signals across its link drive.
title: Separation with wobbling weights
repeats: 20
reservoir: {kind: esn, units: 50, wobble: {kind: threshold}}
task: {kind: separation}
sweep:
  together:
    reservoir.wobble.alpha: [0, 0.01, 0.1, 1]
    reservoir.wobble.beta: [0, 0.01, 0.1, 1]
