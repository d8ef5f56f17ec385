"""Trains an echo state network on the Mackey-Glass series, and forecasts what follows."""

import ohmpond

series, _ = ohmpond.generate("mackey_glass", 2100)
known, coming = series[:2000, 0], series[2000:, 0]

model = ohmpond.ESN(units=200).fit(known)  # with no target, it learns the next value
forecast, margins = model.forecast(len(coming), margins=True)

print("step  forecast    margin     truth")
for step in range(9, len(coming), 10):
    print(f"{step + 1:4} {forecast[step]:9.6f} {margins[step]:9.6f} {coming[step]:9.6f}")
