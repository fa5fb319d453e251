x := linspace(0,2*pi,20)
plot(x,x*x)
