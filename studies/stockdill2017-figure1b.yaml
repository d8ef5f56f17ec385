# The pinched hysteresis of an atomic switch network, in iv.svg, and the network of Figure 2b, in network.svg:
#   ohmpond simulate studies/stockdill2017-figure1b.yaml --figures figure1b
reservoir:
  kind: circuit
  network: {kind: percolation, width: 60, height: 60, coverage: 0.65}
  device: {kind: switch, field_threshold: 1, current_threshold: 3, p_on: 0.1, p_off: 0.002}
  sense: terminals
source: {kind: sine, amplitude: 3, period: 1000, steps: 2001}
