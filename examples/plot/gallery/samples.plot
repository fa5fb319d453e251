rng 1
x := randn(2000)
y := 0.6*x + 0.8*randn(2000)

subplot 1, 2, 1
histogram x, normalization = "pdf"
fplot u => exp(-u*u/2) / sqrt(2*pi), -4, 4
ylabel "density"

subplot 1, 2, 2
scatter x, y, 8, hypot(x, y)
colorbar "distance"

sgtitle "2,000 normal samples"
