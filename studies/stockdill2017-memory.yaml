# An ESN's four sources of memory: leaking, cycles, loops and discrete steps. Each is taken away alone, and then in
# turn. One hop is possible only once cycles and loops have gone.
title: Taking away each source of memory
repeats: 20
reservoir: {kind: esn, units: 100, connectivity: 0.2, weight_scale: 0.3, leak_rate: 0.5}
task: {kind: memory_capacity, max_delay: 100}
cases:
  all four: {}
  no leak: {reservoir: {leak_rate: 1}}
  no cycles: {reservoir: {cycles: false}}
  no loops: {reservoir: {loops: false}}
  no leak or cycles: {reservoir: {leak_rate: 1, cycles: false}}
  only steps: {reservoir: {leak_rate: 1, cycles: false, loops: false}}
  only leak: {reservoir: {cycles: false, loops: false, propagation: one_hop}}
  none: {reservoir: {leak_rate: 1, cycles: false, loops: false, propagation: one_hop}}
analysis:
  compare: {between: case, reference: all four, test: paired}
