module example.com/turtle

gop 1.0

classfile .canvas .turtle example.com/turtle math
