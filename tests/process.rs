//! A program as a process: its standard streams, signals and limits, and how it ends.

mod support;

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use support::Sandbox;

const SIGPIPE: i32 = 13;
const SIGTERM: i32 = 15;

/// A built program at work, with pipes on its streams. Standard error shares the output's.
struct Session {
    child: Child,
    output: Option<BufReader<ChildStdout>>,
    _folder: Sandbox,
}

impl Session {
    fn start(source: &str) -> Session {
        let folder = Sandbox::with(&[("main.xgo", source)]);
        folder.gopr("build main.xgo -o program").output();
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$0" 2>&1"#]).arg(folder.path("program"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Session { output: child.stdout.take().map(BufReader::new), child, _folder: folder }
    }

    /// Waits for exactly this output.
    #[track_caller]
    fn expect(&mut self, expected: &str) {
        let mut actual = vec![0; expected.len()];
        self.output.as_mut().unwrap().read_exact(&mut actual).unwrap();
        assert_eq!(String::from_utf8_lossy(&actual), expected);
    }

    fn say(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn remaining_lines(&mut self) -> Vec<String> {
        self.output.take().unwrap().lines().map(Result::unwrap).collect()
    }

    fn fatal_signal(&mut self) -> Option<i32> {
        self.child.wait().unwrap().signal()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn output_appears_before_each_wait_and_during_a_long_computation() {
    let mut session = Session::start(
        r#"
import "fmt"

var name string
print "name? "
fmt.Scan &name
echo "hello", name
for n := 1; n != 0; n = n*3 | 1 {
}
"#,
    );
    session.expect("name? ");
    session.say("Ada\n");
    session.expect("hello Ada\n");
}

#[test]
fn a_read_of_standard_input_does_not_stall_other_goroutines() {
    let mut session = Session::start(
        r#"
import (
	"bufio"
	"os"
	"time"
)

go func() {
	time.Sleep time.Millisecond
	echo "awake"
}()
line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
print line
time.Sleep time.Hour
"#,
    );
    session.expect("awake\n");
    session.say("read\n");
    session.expect("read\n");
}

#[test]
fn output_keeps_its_order_with_errors_and_survives_a_fatal_signal() {
    let mut session = Session::start(
        r#"
import (
	"os"
	"syscall"
)

echo "one"
fprintln os.Stderr, "two"
echo "three"
syscall.Kill os.Getpid(), syscall.SIGTERM
echo "four"
"#,
    );
    assert_eq!(session.remaining_lines(), ["one", "two", "three"]);
    assert_eq!(session.fatal_signal(), Some(SIGTERM));
}

#[test]
fn a_program_ends_quietly_when_its_reader_has_gone() {
    let mut session = Session::start("for {\n\techo \"yes\"\n}\n");
    session.expect("yes\n");
    session.output = None;
    assert_eq!(session.fatal_signal(), Some(SIGPIPE));
}

/// Runs a bash script in an empty directory, in which `program` runs `process/scenarios.xgo`.
/// Standard error is part of the output.
#[track_caller]
fn assert_script_output(script: &str, expected: &str) {
    static EXECUTABLE: LazyLock<PathBuf> = LazyLock::new(|| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("process-scenarios");
        let source_directory = support::repository().join("tests/process");
        let mut build = support::gopr(&source_directory, ["build", "scenarios.xgo", "-o"]);
        support::run(build.arg(&path)).output();
        path
    });
    let sandbox = Sandbox::with(&[]);
    let mut command = Command::new("bash");
    command.arg("-c").arg(format!("exec 2>&1; program() {{ \"$0\" \"$@\"; }}; {script}"));
    command.arg(&*EXECUTABLE).current_dir(sandbox.path("")).stdin(Stdio::null());
    assert_eq!(support::run(&mut command).stdout, expected);
}

#[test]
fn every_checked_write_reports_a_full_device() {
    let error = "write /dev/stdout: no space left on device\n";
    let expected =
        format!("0 true true {error}{}{}", format!("0 {error}").repeat(6), error.repeat(5));
    assert_script_output("program check-every-write >/dev/full", &expected);
}

#[test]
fn bufio_reports_the_error_of_earlier_unchecked_writes() {
    assert_script_output(
        "program check-last-call flush >/dev/full; program check-last-call write >/dev/full",
        "write /dev/stdout: no space left on device\nwrite /dev/stdout: no space left on device\n",
    );
}

#[test]
fn the_write_that_exceeds_the_file_size_limit_reports_it() {
    assert_script_output(
        "ulimit -f 1; program print-until-error >out; echo $?; program write-large-file",
        "103 4 write /dev/stdout: file too large\n1\nwrite large: file too large\n",
    );
}

#[test]
fn a_write_to_a_read_only_descriptor_fails() {
    assert_script_output(
        "mkfifo pipe; exec 3<>pipe; program print-until-error 1<pipe",
        "1 0 write /dev/stdout: bad file descriptor\n",
    );
}

#[test]
fn a_write_to_standard_error_reports_its_error() {
    assert_script_output(
        "program write-stderr 2>/dev/full",
        "0 write /dev/stderr: no space left on device\n",
    );
}

#[test]
fn a_program_that_ignores_sigpipe_gets_an_error() {
    assert_script_output("program ignore-sigpipe | true", "write /dev/stdout: broken pipe\n");
}

#[test]
fn closing_standard_output_ends_it_for_the_reader() {
    // The program ends only after its reader has seen the end of the output.
    assert_script_output(
        "mkfifo gate; { exec \"$0\" close-stdout gate 2>errors; } | { cat; : >gate; }; cat errors",
        "before\n<nil>\n0 write /dev/stdout: file already closed\n",
    );
}

#[test]
fn output_precedes_a_write_to_the_reopened_stream_and_a_sigkill() {
    assert_script_output(
        "{ program reopen-stdout >>out; } 2>/dev/null; cat out",
        "first\nsecond\nthird\n",
    );
}

#[test]
fn user_signals_do_nothing_to_the_program_but_end_its_children() {
    assert_script_output("program raise-signals", "signal: user defined signal 1\n");
}

#[test]
fn the_next_process_gets_the_unread_input() {
    assert_script_output(
        "printf 'a\nb\n' >in; for mode in scan read; do
            (program read-input $mode; cat) <in; cat in | (program read-input $mode; cat)
        done",
        "program: a\nb\nprogram: a\nb\nprogram: a\nb\nprogram: a\nb\n",
    );
    assert_script_output(
        "seq 30002 >in; (program read-input numbers; cat) <in; cat in | (program read-input numbers; cat)",
        "program: 450015000\n30001\n30002\nprogram: 450015000\n30001\n30002\n",
    );
    assert_script_output("printf 'a\nb\n' | (program read-input killed; cat) 2>/dev/null", "b\n");
}

#[test]
fn bufio_reads_ahead_only_its_own_buffer() {
    assert_script_output(
        "seq 1000 >in; (program read-input bufio; cat >rest) <in; tail -c +1001 in | cmp - rest",
        "program: 1\n",
    );
}

#[test]
fn scan_reports_a_read_error() {
    assert_script_output("program read-input error <.", "0 read /dev/stdin: is a directory\n");
}

#[test]
fn a_child_and_its_parent_share_standard_input() {
    assert_script_output(
        "printf 'a\nb\nc\n' >in; cat in | program share-input true
        program share-input 'read line; echo child: $line' <in
        cat in | program share-input 'read line; echo child: $line'",
        "parent: b\nparent: c\nchild: b\nparent: c\nchild: b\nparent: c\n",
    );
}

#[test]
fn a_full_standard_stream_blocks_only_its_writers() {
    // Each write stays whole, so every line consists of one letter.
    assert_script_output(
        "mkfifo in; for stream in stdout stderr; do
            program exchange-$stream <in 2>&1 |
                { head -c 1000000 /dev/zero >in; tr -s ab | sort | uniq -c | xargs; }
        done",
        "20001 a 20001 b\n20001 a 20001 b\n",
    );
    assert_script_output(
        "mkfifo errors; program flood 2>errors | { head -n 1 errors; cat >/dev/null; }",
        "timeout\n",
    );
}

#[test]
fn goroutines_open_the_two_ends_of_a_named_pipe() {
    assert_script_output(
        "mkfifo pipe; program open-both-ends pipe",
        "through the pipe <nil>\n<nil> truncate pipe: invalid argument\n",
    );
}

#[test]
fn the_soft_limit_on_open_files_binds_only_child_processes() {
    assert_script_output("ulimit -Sn 100; program open-many-files", "100 <nil>\n300 <nil>\n");
}

#[test]
fn remove_all_removes_a_link_and_leaves_its_target() {
    assert_script_output(
        "mkdir -p target/sub tree; touch target/sub/file; ln -s target link; ln -s ../target tree/link
        for path in link/ tree/link// tree; do program remove-all $path; done; find . | sort | xargs",
        "<nil>\n<nil>\n<nil>\n. ./target ./target/sub ./target/sub/file\n",
    );
}
