rng 2
rate := 500.0
t := linspace(0, 999, 1000) / rate
signal := sin(2*pi*12*t) + 0.4*sin(2*pi*80*t) + 0.3*randn(1000)

subplot 2, 1, 1
plot t, signal, lineWidth = 1
xlim 0, 0.5
xlabel "time (s)"

subplot 2, 1, 2
amplitude := abs(fft(signal)) / 500
semilogy linspace(0, rate/2, 501), amplitude[:501], lineWidth = 1
xlabel "frequency (Hz)"
grid on
