module example.com/table

replace example.com/zoo => ../zoo
