# One neuron that feeds itself. Its loop, in response.svg, misses the origin:
#   ohmpond simulate studies/stockdill2017-figure3.yaml --figures figure3
reservoir: {kind: esn, units: 1, weights: constant, spectral_radius: 0.9, input_weights: constant, bias_scaling: 0}
source: {kind: sine, period: 100, steps: 301}
