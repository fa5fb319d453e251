//! One test or subtest: its verdict and its messages, in the manner of Go's `testing.T`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gopr_runtime::{Any, Str, Variadic, console};
use gopr_std_base::fmt::{Sprintf, Sprintln};

use crate::options::Options;

/// A test that is running.
#[derive(Clone, Default)]
pub struct T(Rc<State>);

#[derive(Default)]
struct State {
    run: Rc<Run>,
    name: String,
    /// The root is 0, and a file 1.
    depth: usize,
    failed: Cell<bool>,
    skipped: Cell<bool>,
    /// Its messages and its subtests' reports, not yet indented.
    report: RefCell<String>,
    cleanups: RefCell<Vec<Box<dyn FnOnce()>>>,
}

/// What all tests share.
#[derive(Default)]
struct Run {
    options: Options,
    /// The depth of the deepest test so far.
    deepest: Cell<usize>,
}

impl T {
    /// Runs a subtest, and says whether it passed.
    pub fn run(&self, name: &str, body: impl FnOnce(T)) -> bool {
        let State { run, depth, .. } = &*self.0;
        if !run.options.admits(*depth, name) {
            return true;
        }
        run.deepest.set(run.deepest.get().max(depth + 1));
        let name = if *depth == 0 { name.to_owned() } else { format!("{}/{name}", self.0.name) };
        let test =
            T(Rc::new(State { run: run.clone(), name, depth: depth + 1, ..State::default() }));
        test.attempt(|| body(test.clone()));
        while let Some(cleanup) = test.next_cleanup() {
            test.attempt(cleanup);
        }
        self.conclude(&test);
        !test.failed()
    }

    /// Records a message, which is shown if the test fails or under `--verbose`.
    pub fn log(&self, values: Variadic<Any>) {
        self.record(gopr_runtime::caller(), &Sprintln(&values).to_string());
    }

    /// Like `log`, with a format.
    pub fn logf(&self, format: &Str, values: Variadic<Any>) {
        self.record(gopr_runtime::caller(), &Sprintf(format, &values).to_string());
    }

    /// Fails the test with a message, and goes on.
    pub fn error(&self, values: Variadic<Any>) {
        self.log(values);
        self.fail();
    }

    /// Like `error`, with a format.
    pub fn errorf(&self, format: &Str, values: Variadic<Any>) {
        self.logf(format, values);
        self.fail();
    }

    /// Fails the test with a message, and ends it.
    pub fn fatal(&self, values: Variadic<Any>) {
        self.log(values);
        self.fail_now();
    }

    /// Like `fatal`, with a format.
    pub fn fatalf(&self, format: &Str, values: Variadic<Any>) {
        self.logf(format, values);
        self.fail_now();
    }

    /// Ends the test without failing it.
    pub fn skip(&self, values: Variadic<Any>) {
        self.log(values);
        self.skip_now();
    }

    /// Like `skip`, with a format.
    pub fn skipf(&self, format: &Str, values: Variadic<Any>) {
        self.logf(format, values);
        self.skip_now();
    }

    /// Fails the test without a message, and goes on.
    pub fn fail(&self) {
        self.0.failed.set(true);
    }

    /// Fails the test without a message, and ends it. Deferred calls run.
    pub fn fail_now(&self) {
        self.fail();
        gopr_runtime::goroutine::exit()
    }

    /// Ends the test without a message, and without failing it.
    pub fn skip_now(&self) {
        self.0.skipped.set(true);
        gopr_runtime::goroutine::exit()
    }

    /// Whether the test or one of its subtests has failed.
    pub fn failed(&self) -> bool {
        self.0.failed.get()
    }

    /// The file's stem and the names of the subtests, joined by `/`.
    pub fn name(&self) -> String {
        self.0.name.clone()
    }

    /// Has `action` called when the test ends, before those that were added earlier.
    pub fn cleanup(&self, action: impl FnOnce() + 'static) {
        self.0.cleanups.borrow_mut().push(Box::new(action));
    }

    /// Accepted for Go's sake. A message always names the line that wrote it.
    pub fn helper(&self) {}

    pub(crate) fn root(options: Options) -> T {
        T(Rc::new(State { run: Rc::new(Run { options, ..Run::default() }), ..State::default() }))
    }

    pub(crate) fn warn_if_nothing_matched(&self) {
        if self.0.run.deepest.get() < self.0.run.options.filter.len() {
            console::write_error(b"warning: no test matches the filter\n");
        }
    }

    /// A panic fails this test only.
    fn attempt(&self, body: impl FnOnce()) {
        if let Err(panic) = gopr_runtime::attempt(body) {
            self.record(panic.place, &panic.message);
            self.fail();
        }
    }

    fn next_cleanup(&self) -> Option<Box<dyn FnOnce()>> {
        self.0.cleanups.borrow_mut().pop()
    }

    fn record(&self, place: Option<&str>, message: &str) {
        let place = place.map(|place| format!("{place}: ")).unwrap_or_default();
        *self.0.report.borrow_mut() +=
            &format!("{place}{}\n", message.trim_end().replace('\n', "\n    "));
    }

    fn conclude(&self, subtest: &T) {
        let verdict = match (subtest.failed(), subtest.0.skipped.get()) {
            (true, _) => "FAIL",
            _ if !self.0.run.options.verbose => return,
            (false, true) => "SKIP",
            (false, false) => "PASS",
        };
        self.0.failed.set(self.failed() || subtest.failed());
        let details: String =
            subtest.0.report.borrow().lines().map(|line| format!("    {line}\n")).collect();
        let report = format!("--- {verdict}: {}\n{details}", subtest.0.name);
        match self.0.depth {
            0 => console::write(report.as_bytes()),
            _ => *self.0.report.borrow_mut() += &report,
        }
    }
}
