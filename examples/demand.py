"""Prints three years of an imaginary town's daily demand for electricity, as CSV."""

import datetime
import math
import random

random.seed(1)
weather, indoors = 0.0, 10.0
print("date,temperature,weekend,demand")
for day in range(1096):
    date = datetime.date(2022, 1, 1) + datetime.timedelta(day)
    weather = 0.7 * weather + random.gauss(0, 2.5)
    temperature = 14 - 10 * math.cos(2 * math.pi * (day - 15) / 365) + weather
    indoors += 0.5 * (temperature - indoors)  # buildings lag behind the air
    weekend = int(date.weekday() >= 5)
    demand = 100 + 3 * abs(indoors - 16) - 15 * weekend + random.gauss(0, 2)  # heating or cooling
    print(f"{date},{temperature:.1f},{weekend},{demand:.1f}")
