rng 3
x := linspace(0, 5, 11)
y := 0.6*x*x - x + 2 + 0.5*randn(11)
p := polyfit(x, y, 2)

errorbar x, y, 0.4+x/8, "o", label = "measured"
fplot u => polyval(p, u), 0, 5, label = "quadratic fit"
yline mean(y), ":", "mean"
xlabel "load (kN)"
ylabel "deflection (mm)"
