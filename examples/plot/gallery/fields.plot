x := linspace(-3, 3, 80)
z := [(1-x/2+pow(x, 5)+y*y*y)*exp(-x*x-y*y) for y in x]

figure width = 1200, height = 500

subplot 1, 2, 1
imagesc x, x, z
axis "xy"
colorbar
title "imagesc"

subplot 1, 2, 2
contour x, x, z, 12
colorbar
title "contour"
