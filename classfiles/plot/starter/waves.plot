x := linspace(0, 2*pi, 100)
plot x, sin(x), x, cos(x), "r--"
legend "sin", "cos"
title "Waves"
