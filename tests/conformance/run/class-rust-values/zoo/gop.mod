module example.com/zoo
gop 1.0
project .zoo Zoo example.com/zoo math
class -embed .pet Pet
class -prefix=Cage .cage Cage
import strings
