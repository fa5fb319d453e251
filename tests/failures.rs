//! A failure at run time gives Go's message and the user's line, and nothing of the Rust.

mod support;

use support::Sandbox;

/// Each fault is on the line that ends in its name and its message.
const FAULTS: &str = r#"import (
	"os"
	"strings"
)

type Shape interface{ Area() int }
type Square struct{ side int }
type Loud struct{ n int }

func (s *Square) Area() int { return s.side * s.side }

func (l Loud) String() string { return sprint(l) } // stringer: fatal error: stack overflow

func fact(n int) int { // tail: fatal error: stack overflow
	if n == 0 {
		return 1
	}
	return n * fact(n-1)
}

func fib(n int) int { // twice: fatal error: stack overflow
	if n == 0 || n == 1 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

var (
	none  Shape
	ages  map[string]int
	rows  = [[1], [2]]
	thing any = "text"
	minus = 1 - len(os.Args)
)

echo "before"
switch os.Args[1] {
case "index":
	for i in :3 {
		for j in :1 {
			echo rows[i][j] // index: panic: runtime error: index out of range [2] with length 2
		}
	}
case "else":
	if minus > 0 {
		echo "no"
	} else if 1/(minus+1) > 0 { // else: panic: runtime error: integer divide by zero
		echo "no"
	}
case "method":
	echo (&Square{2}).area, Shape(&Square{}).area
	echo none.area // method: panic: runtime error: invalid memory address or nil pointer dereference
case "map":
	defer echo("deferred")
	ages["ann"]++ // map: panic: assignment to entry in nil map
case "assert":
	each := func() {
		echo thing.(int) // assert: panic: interface conversion: interface {} is string, not int
	}
	each
case "package":
	echo strings.repeat("x", minus) // package: panic: strings: negative Repeat count
case "own":
	panic errorf("code %d", 7) // own: panic: code 7
case "goroutine":
	go func() {
		panic "lost" // goroutine: panic: lost
	}()
	select {}
case "deadlock":
	<-make(chan int) // deadlock: fatal error: all goroutines are asleep - deadlock!
case "tail":
	echo fact(minus)
case "twice":
	echo fib(minus)
case "stringer":
	echo Loud{}
case "closure":
	var again func(int) int
	again = n => again(n + 1) // closure: fatal error: stack overflow
	echo again(0)
}
"#;

#[test]
fn each_fault_is_reported_at_its_line() {
    let sandbox = Sandbox::with(&[("faults.xgo", FAULTS)]);
    for (line, text) in (1..).zip(FAULTS.lines()) {
        let Some((name, message)) =
            text.split_once("// ").and_then(|(_, note)| note.split_once(": "))
        else {
            continue;
        };
        let outcome = sandbox.gopr(&format!("run faults.xgo {name}"));
        let report: Vec<_> = outcome.stderr.lines().rev().take(2).collect();
        assert!(
            outcome.status == 2 && outcome.stdout.starts_with("before\n"),
            "{name}: {outcome:?}"
        );
        assert!(report[1].starts_with(message), "{name}: {}", outcome.stderr);
        assert_eq!(report[0], format!("\tat faults.xgo:{line}"), "{name}");
    }
}

const GARBAGE: &str = r#"import "os"

type Node struct {
	prev, next *Node
	again      func() int
	others     map[int]any
}

func peak() int {
	status := string(os.readFile("/proc/self/status")!)
	return status.split("VmHWM:")[1].fields[0].int! / 1024
}

for round in :60000 {
	head := &Node{}
	for _ in :20 {
		head.prev = &Node{next: head}
		head = head.prev
	}
	head.others = {0: [head]}
	var count func() int
	count = => count() + len(head.others) + round
	head.again = count
}
echo peak() < 40

var long *Node
for _ in :10000000 {
	long = &Node{next: long}
}
long = nil
echo "dropped"
"#;

#[test]
#[cfg(target_os = "linux")]
fn cycles_are_reclaimed_and_a_long_list_drops() {
    let sandbox = Sandbox::with(&[("garbage.xgo", GARBAGE)]);
    assert_eq!(sandbox.gopr("run garbage.xgo").output(), "true\ndropped\n");
}
