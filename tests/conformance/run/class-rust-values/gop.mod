module example.com/app
gop 1.0
register example.com/zoo
replace example.com/zoo => ./zoo
