# A switch network under a voltage ramp. Its conductance, in conductance.svg, climbs in jumps:
#   ohmpond simulate studies/stockdill2017-ramp.yaml reservoir.device.p_on=0.1 --figures ramp
# Stockdill's thesis tries p_on of 0.01, 0.1 and 0.8.
reservoir:
  kind: circuit
  network: {kind: percolation, width: 100, height: 100, coverage: 0.65}
  device: {kind: switch, b: 100, p_on: 0.1, p_off: 0}
  sense: terminals
source: {kind: ramp, amplitude: 2, steps: 2000}
