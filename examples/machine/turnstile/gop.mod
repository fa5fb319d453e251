module example.com/turnstile

gop 1.0

register example.com/machine

replace example.com/machine => ..
