module example.com/app
gop 1.0
require example.com/input v0.1.0
replace example.com/input => ./input
