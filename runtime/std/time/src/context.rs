//! Go's `context`: cancellation, deadlines and values that pass down a chain of calls.

use gopr_runtime::goroutine::{self, Alarm, cancel_alarm, monotonic_time, set_alarm};
use gopr_runtime::{
    Any, Chan, Error, Func, Map, Method, Named, Ptr, ReceiveOnly, Str, TypeOf, Var, Variable,
    checkpoint, go, interface, lit, panic_text, record, variable,
};
use gopr_std_base::support::error;

use crate::time::{Duration, Now, Time, Until};

interface! {
    /// Tells work when to stop, and carries values along with it.
    pub trait ContextMethods for Context {
        fn Deadline() -> (Time, bool);
        fn Done() -> ReceiveOnly<()>;
        fn Err() -> Error;
        fn Value(key: Any) -> Any;
    }
}

/// Cancels a context. Later calls do nothing.
pub type CancelFunc = Named<Func<(), ()>>;

/// Cancels a context, and says why.
pub type CancelCauseFunc = Named<Func<(Error,), ()>>;

/// The error of a context that has been cancelled.
pub fn Canceled() -> Variable<Error> {
    variable!(Error, error("context canceled"))
}

/// The error of a context whose deadline has passed.
pub fn DeadlineExceeded() -> Variable<Error> {
    static TYPE: TypeOf<bool> =
        TypeOf::opaque_comparable("context.deadlineExceededError").methods(&[
            Method::new("Error", |_, ()| lit("context deadline exceeded")),
            Method::new("Timeout", |_, ()| true),
            Method::new("Temporary", |_, ()| true),
        ]);
    variable!(Error, Any::new(&TYPE, false))
}

/// Every context of this package. It answers for what it adds, and asks its parent the rest.
struct Node {
    /// What it adds to its parent's name.
    name: Var<Str>,
    parent: Var<Context>,
    /// Shared with the parent if it adds only a value; nil if it can never be cancelled.
    scope: Var<Ptr<Scope>>,
    deadline: Var<Time>,
    has_deadline: Var<bool>,
    key: Var<Any>,
    value: Var<Any>,
}
record!(Node { name, parent, scope, deadline, has_deadline, key, value });

/// What is cancelled together.
struct Scope {
    done: Var<Chan<()>>,
    error: Var<Error>,
    cause: Var<Error>,
    /// Called when it ends. None of them blocks.
    listeners: Var<Map<i64, Func<(), ()>>>,
    serial: Var<i64>,
}
record!(Scope { done, error, cause, listeners, serial });

fn node_of(context: &Any) -> &Node {
    context.receiver::<Ptr<Node>>()
}

static NODE: TypeOf<Ptr<Node>> = TypeOf::opaque_comparable("*context.context").methods(&[
    Method::new("Deadline", |this, ()| {
        (node_of(this).deadline.get(), node_of(this).has_deadline.get())
    }),
    Method::new("Done", |this, ()| node_of(this).ask_scope(|scope| scope.done.get())),
    Method::new("Err", |this, ()| {
        checkpoint();
        goroutine::ring_due();
        node_of(this).ask_scope(|scope| scope.error.get())
    }),
    Method::new("Value", |this, (key,): (Any,)| match node_of(this) {
        _ if key.is(&NODE) && key.receiver::<Ptr<Node>>().is_nil() => this.clone(),
        node if !key.is_nil() && node.key.get() == key => node.value.get(),
        node if node.parent.get().is_nil() => Any::NIL,
        node => node.parent.get().Value(key),
    }),
    Method::new("String", |this, ()| {
        let parent = node_of(this).parent.get().description().unwrap_or_default();
        Str::concat(&[&parent, &node_of(this).name.get()])
    }),
]);

/// The nearest of this package's contexts, even through a type of the program's that embeds one.
#[track_caller]
fn nearest_node(context: &Context) -> Option<Ptr<Node>> {
    context.Value(Any::new(&NODE, Ptr::NIL)).get(&NODE).cloned()
}

impl Node {
    fn ask_scope<R: Default>(&self, ask: fn(&Scope) -> R) -> R {
        let scope = self.scope.get();
        if scope.is_nil() { R::default() } else { ask(&scope) }
    }

    #[track_caller]
    fn below(parent: &Context, name: Str, scope: Ptr<Scope>) -> Node {
        let (deadline, has_deadline) = parent.Deadline();
        Node {
            name: name.into(),
            parent: parent.clone().into(),
            scope: scope.into(),
            deadline: deadline.into(),
            has_deadline: has_deadline.into(),
            ..Node::default()
        }
    }

    fn into_context(self) -> Context {
        Any::new(&NODE, Ptr::new(self))
    }
}

impl Scope {
    fn open() -> Ptr<Scope> {
        let (done, listeners) = (Chan::make(0).into(), Map::make().into());
        Ptr::new(Scope { done, listeners, ..Scope::default() })
    }

    /// The scope that ends when the context does; nil if it never will.
    #[track_caller]
    fn of(context: &Context) -> Ptr<Scope> {
        if context.is_nil() {
            panic_text("cannot create context from nil parent");
        }
        let ends_alike = |node: &Ptr<Node>| node.ask_scope(|it| it.done.get()) == context.Done();
        if let Some(node) = nearest_node(context).filter(ends_alike) {
            return node.scope.get();
        }
        // A context with a `Done` of the program's own can only be watched.
        if context.Done().is_nil() {
            return Ptr::NIL;
        }
        let scope = Scope::open();
        match context.Err() {
            error if error.is_nil() => {
                go(Func::new((context.clone(), scope.clone()), |(context, scope), ()| {
                    context.Done().receive();
                    scope.end(context.Err(), Any::NIL);
                }));
            }
            error => scope.end(error, Any::NIL),
        }
        scope
    }

    /// A scope that also ends with the context's.
    #[track_caller]
    fn within(context: &Context) -> Ptr<Scope> {
        let (outer, inner) = (Scope::of(context), Scope::open());
        if !outer.is_nil() {
            let id =
                outer.listen(Func::new((outer.clone(), inner.clone()), |(outer, inner), ()| {
                    inner.end(outer.error.get(), outer.cause.get());
                }));
            inner.listen(Func::new((outer, id), |(outer, id), ()| _ = outer.forget(*id)));
        }
        inner
    }

    /// If it has already ended, the listener is called at once.
    fn listen(&self, listener: Func<(), ()>) -> i64 {
        let id = self.serial.replace(self.serial.get() + 1);
        match self.error.get().is_nil() {
            true => self.listeners.get().set(&id, listener),
            false => listener.call(()),
        }
        id
    }

    /// Says whether the listener had yet to be called.
    fn forget(&self, id: i64) -> bool {
        let was_listening = self.listeners.get().lookup(&id).1;
        self.listeners.get().delete(&id);
        was_listening
    }

    fn end(&self, error: Error, cause: Error) {
        if self.error.get().is_nil() && !error.is_nil() {
            self.cause.set(if cause.is_nil() { error.clone() } else { cause });
            self.error.set(error);
            self.done.get().close();
            self.listeners.take().iter().for_each(|(_, listener)| listener.call(()));
        }
    }

    fn canceller(this: &Ptr<Scope>) -> CancelFunc {
        Func::new(this.clone(), |scope, ()| scope.end(Canceled().get(), Any::NIL))
    }
}

struct Expiry {
    scope: Ptr<Scope>,
    cause: Error,
}

impl Alarm for Expiry {
    fn ring(self: Box<Self>) {
        self.scope.end(DeadlineExceeded().get(), self.cause);
    }
}

fn root(name: &'static str) -> Context {
    Node { name: lit(name).into(), ..Node::default() }.into_context()
}

/// The context at the top, which is never cancelled.
pub fn Background() -> Context {
    variable!(Context, root("context.Background")).get()
}

/// Like `Background`, where the right context is not yet known.
pub fn TODO() -> Context {
    variable!(Context, root("context.TODO")).get()
}

/// A context that ends with its parent, or when the function is called.
#[track_caller]
pub fn WithCancel(parent: &Context) -> (Context, CancelFunc) {
    let scope = Scope::within(parent);
    let cancel = Scope::canceller(&scope);
    (Node::below(parent, lit(".WithCancel"), scope).into_context(), cancel)
}

/// Like `WithCancel`, with a function that takes what `Cause` will return.
#[track_caller]
pub fn WithCancelCause(parent: &Context) -> (Context, CancelCauseFunc) {
    let (context, _) = WithCancel(parent);
    let scope = Scope::of(&context);
    (context, Func::new(scope, |scope, (cause,)| scope.end(Canceled().get(), cause)))
}

/// Like `WithCancel`, and it also ends at the time `d`.
#[track_caller]
pub fn WithDeadline(parent: &Context, d: Time) -> (Context, CancelFunc) {
    WithDeadlineCause(parent, d, Any::NIL)
}

/// Like `WithDeadline`, with what `Cause` will return if the time comes.
#[track_caller]
pub fn WithDeadlineCause(parent: &Context, d: Time, cause: Error) -> (Context, CancelFunc) {
    let (context, cancel) = WithCancel(parent);
    let node = node_of(&context);
    if !node.has_deadline.get() || d.clone().Before(node.deadline.get()) {
        node.name.set(lit(".WithDeadline"));
        node.deadline.set(d.clone());
        node.has_deadline.set(true);
        let (scope, left) = (node.scope.get(), Until(d));
        let expiry = Box::new(Expiry { scope: scope.clone(), cause });
        if left > 0 {
            let alarm = set_alarm(monotonic_time().saturating_add(left), expiry);
            scope.listen(Func::from_fn(move |()| _ = cancel_alarm(alarm)));
        } else {
            expiry.ring();
        }
    }
    (context, cancel)
}

/// Like `WithCancel`, and it also ends after `timeout`.
#[track_caller]
pub fn WithTimeout(parent: &Context, timeout: Duration) -> (Context, CancelFunc) {
    WithTimeoutCause(parent, timeout, Any::NIL)
}

/// Like `WithTimeout`, with what `Cause` will return if the time runs out.
#[track_caller]
pub fn WithTimeoutCause(
    parent: &Context,
    timeout: Duration,
    cause: Error,
) -> (Context, CancelFunc) {
    WithDeadlineCause(parent, Now().Add(timeout), cause)
}

/// A context whose `Value` for `key` is `val`.
#[track_caller]
pub fn WithValue(parent: &Context, key: Any, val: Any) -> Context {
    let node = Node::below(parent, lit(".WithValue"), Scope::of(parent));
    match key.ty() {
        None => panic_text("nil key"),
        Some(ty) if !ty.is_comparable() => panic_text("key is not comparable"),
        Some(_) => Node { key: key.into(), value: val.into(), ..node }.into_context(),
    }
}

/// A context with its parent's values, which never ends.
pub fn WithoutCancel(parent: &Context) -> Context {
    let (name, parent) = (lit(".WithoutCancel").into(), parent.clone().into());
    Node { name, parent, ..Node::default() }.into_context()
}

/// Why the context ended; nil if it has not.
#[track_caller]
pub fn Cause(c: &Context) -> Error {
    let error = c.Err();
    let cause = nearest_node(c).map(|node| node.ask_scope(|scope| scope.cause.get()));
    cause.filter(|cause| !cause.is_nil() && !error.is_nil()).unwrap_or(error)
}

/// Calls `f` in a new goroutine when the context ends. The result calls that off, if it still can.
#[track_caller]
pub fn AfterFunc(ctx: &Context, f: Func<(), ()>) -> Func<(), bool> {
    let scope = Some(Scope::of(ctx)).filter(|scope| !scope.is_nil()).unwrap_or_else(Scope::open);
    let id = scope.listen(Func::new(f, |f, ()| go(f.clone())));
    Func::new((scope, id), |(scope, id), ()| scope.forget(*id))
}
