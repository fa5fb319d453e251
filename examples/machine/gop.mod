module example.com/machine

gop 1.0

project *.machine Machine example.com/machine
class -embed *.state State
class -embed -prefix=Watcher *.watch Watcher
autolambda onEnter(0) onExit(0)
