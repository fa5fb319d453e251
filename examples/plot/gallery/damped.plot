t := linspace(0, 10, 400)
envelope := exp(-t / 4)

plot t, envelope*cos(2*pi*t/1.5), lineWidth = 2
plot t, envelope, "k--", t, -envelope, "k--"
legend "x(t)", "±e^{−t/τ}"
title "Damped oscillator, τ = 4 s"
xlabel "time (s)"
ylabel "displacement (µm)"
grid on
