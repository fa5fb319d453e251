t := readtable("weather.csv")
day := t.column("date")
temperature := t.column("temperature")

plot day, temperature, ".", day, movmean(temperature, 14)
legend "daily", "two-week mean"
ylabel "temperature (°C)"
title "A made-up year"
