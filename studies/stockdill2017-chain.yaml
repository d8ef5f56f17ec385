# Does feed-forward memory end at the longest chain? Linear nodes give it its best chance. profiles.csv has the memory
# at each delay, and trials.csv has each network's longest chain.
title: Feed-forward memory and the longest chain
repeats: 20
reservoir: {kind: esn, activation: linear, weight_scale: 1}
task: {kind: memory_capacity, max_delay: 60}
readout: pinv
cases:
  delay line: {reservoir: {topology: delay_line}}
  feed-forward: {reservoir: {topology: feedforward, connectivity: 0.2}}
sweep:
  reservoir.units: [10, 20, 30, 50]
