x := linspace(0,2*pi,20)
y := [i*i for i <- x]
plot(x,y)
