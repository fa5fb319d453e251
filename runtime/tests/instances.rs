//! A class reuses the allocations of bases and prototypes, which no package may be able to observe.

use std::cell::RefCell;
use std::rc::Rc;

use gopr_runtime::{Base, Func, Ptr, Worker, record};

thread_local!(static DROPPED: RefCell<Vec<i64>> = const { RefCell::new(Vec::new()) });

#[derive(Default)]
pub struct Sprite {
    id: i64,
    next: Option<Worker<Sprite>>,
}

impl Drop for Sprite {
    fn drop(&mut self) {
        DROPPED.with_borrow_mut(|dropped| dropped.push(self.id));
    }
}

record! {
    pub struct Bullet {
        pub base: Var<Base<Sprite>>,
    }
}

trait Actor {
    fn get_id(&self) -> i64;
}

struct BulletAsActor(Ptr<Bullet>);

impl Actor for BulletAsActor {
    fn get_id(&self) -> i64 {
        self.0.base.get().object().borrow().id
    }
}

fn declare_class() -> Worker<Sprite> {
    Worker::new(Ptr::<Bullet>::zeroed(), "Bullet", Func::default())
        .with_prototype::<_, dyn Actor>(|object| Rc::new(BulletAsActor(object)))
}

fn create_instance(first: &Worker<Sprite>, id: i64) -> Worker<Sprite> {
    let instance = first.new_instance();
    assert_eq!(std::mem::replace(&mut instance.base().id, id), 0);
    instance
}

#[test]
fn dropping_the_last_worker_drops_its_base_at_once() {
    let first = declare_class();
    for id in 1..=3 {
        assert_eq!(create_instance(&first, id).get_prototype::<dyn Actor>().get_id(), id);
        assert_eq!(DROPPED.take(), [id]);
    }
}

#[test]
fn a_prototype_keeps_its_own_instance_alive() {
    let first = declare_class();
    let prototypes =
        Vec::from_iter((1..=3).map(|id| create_instance(&first, id).get_prototype::<dyn Actor>()));
    assert_eq!(Vec::from_iter(prototypes.iter().map(|it| it.get_id())), [1, 2, 3]);
    assert_eq!(DROPPED.take(), []);
    drop(prototypes);
    assert_eq!(DROPPED.take(), [1, 2, 3]);
}

#[test]
fn prototypes_of_live_workers_alternate() {
    let first = declare_class();
    let workers = [1, 2].map(|id| create_instance(&first, id));
    let ids = [0, 1, 1, 0].map(|index| workers[index].get_prototype::<dyn Actor>().get_id());
    assert_eq!(ids, [1, 2, 2, 1]);
    drop(workers);
    assert_eq!(DROPPED.take(), [1, 2]);
}

#[test]
fn a_weak_prototype_never_refers_to_another_instance() {
    let first = declare_class();
    let weak = Rc::downgrade(&create_instance(&first, 1).get_prototype::<dyn Actor>());
    let _second = create_instance(&first, 2).get_prototype::<dyn Actor>();
    assert!(weak.upgrade().is_none());
}

#[test]
fn a_handle_to_the_base_outlives_its_instance() {
    let first = declare_class();
    let base = create_instance(&first, 1).object().clone();
    let _second = create_instance(&first, 2);
    assert_eq!((base.borrow().id, DROPPED.take()), (1, vec![]));
}

#[test]
fn a_long_chain_of_workers_is_dropped_without_deep_recursion() {
    let first = declare_class();
    let chain = (1..=100_000).fold(None, |next, id| {
        let instance = create_instance(&first, id);
        instance.base().next = next;
        Some(instance)
    });
    drop(chain);
    assert_eq!(DROPPED.take().len(), 100_000);
}
