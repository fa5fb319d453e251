//! State machines. Each `.state` file is a state, each `.watch` file observes the changes, and the
//! `.machine` file starts the machine and sends it events.

#![allow(non_snake_case)]

use std::rc::Rc;

use gopr_runtime::{App, Variadic, Worker};

type Action = Rc<dyn Fn()>;

/// The base class of the main file.
#[derive(Default)]
pub struct Machine {
    current: Option<Worker<State>>,
}

impl Machine {
    /// The name of the current state.
    pub fn state(&self) -> Option<String> {
        Some(self.current.as_ref()?.name().to_owned())
    }
}

#[derive(Clone)]
struct Transition {
    event: String,
    target: Worker<State>,
    guard: Rc<dyn Fn() -> bool>,
}

/// The base class of each `.state` file.
#[derive(Default)]
pub struct State {
    transitions: Vec<Transition>,
    on_enter: Vec<Action>,
    on_exit: Vec<Action>,
}

impl State {
    /// Goes to another state on an event.
    pub fn on__0(&mut self, event: &str, target: Worker<State>) {
        self.on__1(event, target, || true);
    }

    /// Goes to another state on an event, if the guard then holds. The first that does wins.
    pub fn on__1(
        &mut self,
        event: &str,
        target: Worker<State>,
        guard: impl Fn() -> bool + 'static,
    ) {
        self.transitions.push(Transition {
            event: event.to_owned(),
            target,
            guard: Rc::new(guard),
        });
    }

    pub fn on_enter(&mut self, action: impl Fn() + 'static) {
        self.on_enter.push(Rc::new(action));
    }

    pub fn on_exit(&mut self, action: impl Fn() + 'static) {
        self.on_exit.push(Rc::new(action));
    }
}

/// A step from one state to another.
#[derive(Clone)]
pub struct Change {
    pub event: String,
    pub from: String,
    pub to: String,
}

type Listener = Rc<dyn Fn(&Change)>;

/// The base class of each `.watch` file.
#[derive(Default)]
pub struct Watcher {
    listeners: Vec<Listener>,
}

impl Watcher {
    pub fn on_change(&mut self, listener: impl Fn(&Change) + 'static) {
        self.listeners.push(Rc::new(listener));
    }
}

/// The states and the watchers describe themselves before the main file runs.
pub fn Gopt_Machine_Main(app: &App<Machine>) {
    app.workers::<State>().iter().for_each(Worker::Main);
    app.workers::<Watcher>().iter().for_each(Worker::Main);
    app.MainEntry();
}

/// Enters the first state.
pub fn Gopt_Machine_Start(app: &App<Machine>, state: Worker<State>) {
    app.base().current = Some(state.clone());
    let actions = state.base().on_enter.clone();
    actions.iter().for_each(|action| action());
}

/// Sends events in turn. It fails at the first that the current state does not accept.
///
/// Actions use the machine while this runs, so it is a `Gopt_` function and not a method.
pub fn Gopt_Machine_Send(app: &App<Machine>, events: Variadic<String>) -> Result<(), String> {
    for event in events {
        let from = app.base().current.clone().ok_or("the machine needs `start STATE` first")?;
        let transitions = from.base().transitions.clone();
        let taken = transitions.into_iter().find(|it| it.event == event && (it.guard)());
        let to = taken.ok_or(format!("{} does not accept \"{event}\"", from.name()))?.target;

        let actions = from.base().on_exit.clone();
        actions.iter().for_each(|action| action());
        let change = Change { event, from: from.name().to_owned(), to: to.name().to_owned() };
        for watcher in app.workers::<Watcher>() {
            let listeners = watcher.base().listeners.clone();
            listeners.iter().for_each(|listener| listener(&change));
        }
        Gopt_Machine_Start(app, to);
    }
    Ok(())
}
