module test

gop 1.0

project *_suite_test.gox Suite test

// The prefix lets area_test.gox test a function called `area`.
class -prefix=case_ *_test.gox Case
