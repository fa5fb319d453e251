// Every word of the vocabulary, in each form that the manual gives.

v := vector([1, 2, 4])
ints := [3, 1, 2]
n := 2
echo v+v, v-1, 2*v, v*n, n*v, 8/v, -v, v*ints, ints*v, v+[0.5, 0.5, 0.5]
echo v[1], v[1:], v[:2]*2, len(v), length(v), v.list, [e+1 for e in v]
w := vector(v)
w[0] = 9
w += 1
echo v, w
echo linspace(0, 1, 3), logspace(0, 2, 3), zeros(2), ones(1, n), scale(2, v)
echo sin(0), cos([0]), tan(0), asin(0), acos(1), atan(0), sinh(0), cosh(0), tanh(0), sinc(0)
echo exp(0), log(1), log2(v), log10(100), sqrt(n*8), abs(-n), abs(-v), sign(-v)
echo floor(1.5), ceil(1.5), round(2.5), fix(-1.5), rad2deg(pi), deg2rad(0)
echo pow(v, 2), pow(2, v), pow(v, v), pow(n, 3), mod(-1, 3), atan2(0, 1), hypot(3, 4)
echo sum(ints), prod(v), min(v), max(ints), max(v, 3), min(v, ints), max(1, n)
echo mean(ints), median(v), std(ints), variance(ints), rmmissing([1, NaN]), -Inf, eps < 1e-15
echo sort(ints), sort(v, "descend"), flip(v), cumsum(v), cumprod(v), diff(v), trapz(v), trapz(v, v)
echo round(polyfit(v, 2*v+1, 1)), polyval([2, 1], 3), polyval([2, 1], v)
echo interp1(v, ints, 3), interp1(v, ints, [1.5, 5]), movmean(v, 2), conv(v, [1, 1])
s := fft([1, 2, 3, 4])
echo real(s), imag(s/2), abs(s[:1]), angle(s[:1]), ifft(s), fftshift(v)
rng 1
echo rand() < 1, len(rand(3)), len(randn(1, 4)), randn() < 10

t := readtable("prices.csv")
echo t.column("PRICE"), t.column(1), t.text("name"), t.names, t.height, t.width
echo readtable("prices.csv", delimiter = ";", decimal = ",")!.column(3)!
_, err := t.column("cost")
echo err
echo datetime("1970-01-03"), datetime(["2024-02-28"])+1

figure 1600, 1200
sgtitle "words"
subplot 3, 3, 1
legend "y", "x, y"
plot v
plot v, ints, "r--o", lineWidth = 2, markerFaceColor = "none"
plot v, v, color = [0, 0.5, 1], label = "keywords"
plot v, v, v, ints, "k:", ints, v
plot 2, 3, "p"
fplot sin, 0, pi
fplot x => x / 2, [0, 4], "g"
title "lines"
xlabel "x"
ylabel "y"
grid

subplot 3, 3, 2
hold false
semilogx v, v
semilogy v
loglog v, v, "s-"
hold on
xscale "linear"
yscale "log"
grid "off"

subplot 333
scatter v, ints
scatter v, v, 50, "r"
scatter v, v+1, v*20, ints, alpha = 0.5
scatter 1, 1
colorbar "values"
colormap "magma"
clim 0, 4

subplot 3, 3, 4
bar v, ints
nominalX "a", "b", "c"
legend "v", "ints", location = "northwest"

subplot 3, 3, 5
bar ["a", "b", "c"], v
cla
bar [[1, 2], [3, 4]], "stacked"
nominalX t.text("name")

subplot 3, 3, 6
histogram randn(100)
histogram v, 2
histogram v, [0, 2, 4], normalization = "pdf"
axis "tight"

subplot 3, 3, [7, 8]
stairs v
stem v, ints
area v, v/4, "g"
errorbar v, v, 0.2
errorbar v, ints, v/10, v/5, "o"
xline 3
yline 2, "r--", "limit"
text 2, 3, "note", color = "navy", horizontalAlignment = "center"
xlim 0, 5
ylim [0, Inf]
xticks v, ["one", "two", "four"]
yticks [0, 2, 4]
yticklabels ["none", "some", "many"]
legend off

subplot 3, 3, 9
imagesc [[1, 2], [3, 4]]
contourf [v, v*2]
contour v, [1, 2], [v, v*2], [3, 5], color = "w"
axis [0, 5, 0, 3]

savefig "words.png", dpi = 60
savefig "words.svg"
savefig "words.pdf"
clf
