module example.com/garden

gop 1.0

register example.com/turtle

replace example.com/turtle => ..
