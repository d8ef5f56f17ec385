repeats: 20
reservoir:
  kind: esn
  units: 100
  input_scaling: 0.2
  weight_noise: {fraction: 0.02}  # 2% of the links, chosen afresh at each step
task: {kind: narma}
cases:
  random: {reservoir.connectivity: 0.2}
  ring: {reservoir.topology: cycle}
sweep:
  reservoir.weight_noise.sigma: [0, 0.01, 0.03, 0.1]
analysis:
  compare: {between: case, test: paired}
