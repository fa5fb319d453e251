x := linspace(0, 2*pi, 24)

subplot 2, 2, 1
stem x, sin(x)
title "stem"

subplot 2, 2, 2
stairs x, sin(x)
title "stairs"

subplot 2, 2, 3
area x, sin(x)
text 3.5, 0.5, "∫ sin x dx = 0"
title "area"

subplot 2, 2, 4
f := logspace(0, 4)
loglog f, 1/hypot(1, f/100)
xline 100, "--", "cutoff"
title "loglog"
