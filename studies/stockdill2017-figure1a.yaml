# The pinched hysteresis of one memristor, in iv.svg:
#   ohmpond simulate studies/stockdill2017-figure1a.yaml --figures figure1a
reservoir:
  kind: circuit
  network: {kind: grid, rows: 1, columns: 2, aligned: true}
  device: {kind: threshold, r_initial: 2}
  sense: terminals
  dt: 0.004
source: {kind: sine, period: 400, steps: 801}
