module speak

gop 1.0

classfile .p "" speak
