//! Whatever a program drops is freed, cycles included, and nothing that it still holds is.

use gopr_runtime::prelude::*;
use gopr_runtime::{Global, Handle, TypeOf, collect_cycles, heap_size, pin, record, recursive};
use std::rc::Rc;

struct Node {
    next: Var<Ptr<Node>>,
    prev: Var<Ptr<Node>>,
    key: Var<i64>,
    witness: Var<Handle<Rc<()>>>,
}
record!(Node { next, prev, key, witness });

/// A node that counts in `alive` for as long as it exists.
fn node(alive: &Rc<()>) -> Ptr<Node> {
    let node = Ptr::<Node>::zeroed();
    node.witness.set(Handle::new(alive.clone()));
    node
}

fn count(alive: &Rc<()>) -> usize {
    Rc::strong_count(alive) - 1
}

#[test]
fn a_long_list_is_freed_without_recursion() {
    let alive = Rc::new(());
    let mut head = node(&alive);
    for _ in 0..200_000 {
        let next = std::mem::replace(&mut head, Ptr::zeroed());
        head.next.set(next);
    }
    drop(head);
    assert_eq!(count(&alive), 0);
}

#[test]
fn a_cycle_is_freed_only_once_nothing_holds_it() {
    let alive = Rc::new(());
    let (first, second) = (node(&alive), node(&alive));
    first.next.set(second.clone());
    second.prev.set(first);
    let key = second.part(|node| &node.key);
    drop(second);
    collect_cycles();
    assert_eq!(count(&alive), 2);
    drop(key);
    collect_cycles();
    assert_eq!(count(&alive), 0);
}

#[test]
fn cycles_through_closures_maps_slices_and_interfaces_are_freed() {
    recursive!(Nest = Slice<Nest>);
    static MAP: TypeOf<Map<i64, Any>> = TypeOf::opaque("map");

    let alive = Rc::new(());
    let function = Ptr::<Func<(), i64>>::zeroed();
    function.set(Func::new((function.clone(), node(&alive)), |(_, node), ()| node.key.get()));
    static NODE: TypeOf<Ptr<Node>> = TypeOf::opaque("node");
    let map = Map::new([(0, Any::new(&NODE, node(&alive)))]);
    map.set(&1, Any::new(&MAP, map.clone()));
    let nest = Nest(Slice::make(5000));
    nest.at(0).set(nest.clone());

    let before = heap_size();
    drop((function, map, nest));
    collect_cycles();
    assert_eq!(count(&alive), 0);
    assert!(heap_size() + 5000 * size_of::<Nest>() <= before);
}

#[test]
fn building_and_dropping_rings_keeps_the_heap_flat() {
    for _ in 0..300_000 {
        let (a, b) = (Ptr::<Node>::zeroed(), Ptr::<Node>::zeroed());
        a.next.set(b.clone());
        b.prev.set(a);
    }
    assert!(heap_size() < 10 << 20, "{} bytes", heap_size());
}

#[test]
fn a_pointer_far_into_a_slice_keeps_it_alive() {
    let alive = Rc::new(());
    let nodes = Slice::<Node>::make(10_000);
    nodes.at(0).witness.set(Handle::new(alive.clone()));
    let last = nodes.pointer(9_999).part(|node| &node.key);
    last.set(7);
    assert!(last == nodes.pointer(9_999).part(|node| &node.key));
    drop(nodes);
    assert_eq!((last.clone().get(), count(&alive)), (7, 1));
    drop(last);
    assert_eq!(count(&alive), 0);
}

#[test]
fn a_pointer_into_a_global_has_no_owner() {
    static TABLE: Global<Array<i64, 10_000>> = Global::zeroed();
    TABLE.pointer().elements().from(9_000).pointer(5).clone().set(3);
    assert_eq!(TABLE.at(9_005).get(), 3);
}

#[test]
fn a_pin_keeps_alive_what_was_peeked() {
    let alive = Rc::new(());
    let head = Var::new(node(&alive));
    let pinned = pin();
    let peeked = head.peek(&pinned);
    head.set(Ptr::NIL);
    let rescued = Ptr::clone(&peeked);
    drop(pinned);
    assert_eq!(count(&alive), 1);
    drop(rescued);
    assert_eq!(count(&alive), 0);
}

#[test]
fn a_growing_slice_moves_or_clones_each_element_once() {
    let alive = Rc::new(());
    let (mut nodes, mut snapshots) = (Slice::NIL, Vec::new());
    for length in 0..3000 {
        nodes.push(node(&alive));
        if length % 700 == 0 {
            snapshots.push(nodes.clone());
        }
    }
    assert_eq!(count(&alive), 3000);
    drop(nodes);
    assert!(snapshots.iter().all(|nodes| nodes.iter().all(|node| !node.is_nil())));
    drop(snapshots);
    assert_eq!(count(&alive), 0);
}
