//! Go's `slices`.

use gopr_runtime::{Comparable, Func, Ordered, Rest, Slice, Value, panic_text};

use crate::cmp::{is_less, order};
use crate::iter::{Seq, Seq2};
use crate::sort::{self, engine};

/// Where `v` first occurs, or -1.
#[inline]
pub fn Index<E: Comparable>(s: &Slice<E>, v: E) -> i64 {
    s.cells().iter().position(|cell| *cell.view() == v).map_or(-1, |index| index as i64)
}

/// Where the first element that passes the test is, or -1.
#[inline]
pub fn IndexFunc<E: Value>(s: &Slice<E>, f: impl Fn(E) -> bool) -> i64 {
    s.iter().position(f).map_or(-1, |at| at as i64)
}

/// Whether `v` occurs.
#[inline]
pub fn Contains<E: Comparable>(s: &Slice<E>, v: E) -> bool {
    Index(s, v) >= 0
}

/// Whether any element passes the test.
#[inline]
pub fn ContainsFunc<E: Value>(s: &Slice<E>, f: impl Fn(E) -> bool) -> bool {
    IndexFunc(s, f) >= 0
}

/// Whether the two have the same elements.
pub fn Equal<E: Comparable>(s1: &Slice<E>, s2: &Slice<E>) -> bool {
    EqualFunc(s1, s2, |a, b| a == b)
}

/// Whether the two have one length, and `eq` holds for each pair.
pub fn EqualFunc<A: Value, B: Value>(
    s1: &Slice<A>,
    s2: &Slice<B>,
    eq: impl Fn(A, B) -> bool,
) -> bool {
    s1.len() == s2.len() && s1.iter().zip(s2.iter()).all(|(a, b)| eq(a, b))
}

/// -1, 0 or 1 by the first elements that differ, or else by the lengths.
pub fn Compare<E: Ordered>(s1: &Slice<E>, s2: &Slice<E>) -> i64 {
    CompareFunc(s1, s2, crate::cmp::Compare)
}

/// The first result of `cmp` that is not zero, or else the order of the lengths.
pub fn CompareFunc<A: Value, B: Value>(
    s1: &Slice<A>,
    s2: &Slice<B>,
    cmp: impl Fn(A, B) -> i64,
) -> i64 {
    let difference = s1.iter().zip(s2.iter()).map(|(a, b)| cmp(a, b)).find(|&it| it != 0);
    difference.unwrap_or((s1.len() - s2.len()).signum())
}

/// The smallest element.
#[track_caller]
pub fn Min<E: Ordered>(x: &Slice<E>) -> E {
    best(x, "slices.Min: empty list", |next, best| next.is_nan() || next.precedes(best))
}

/// The largest element.
#[track_caller]
pub fn Max<E: Ordered>(x: &Slice<E>) -> E {
    best(x, "slices.Max: empty list", |next, best| next.is_nan() || best.precedes(next))
}

/// The first of the smallest elements.
#[track_caller]
pub fn MinFunc<E: Value>(x: &Slice<E>, cmp: impl Fn(E, E) -> i64) -> E {
    best(x, "slices.MinFunc: empty list", |next, best| cmp(next.clone(), best.clone()) < 0)
}

/// The first of the largest elements.
#[track_caller]
pub fn MaxFunc<E: Value>(x: &Slice<E>, cmp: impl Fn(E, E) -> i64) -> E {
    best(x, "slices.MaxFunc: empty list", |next, best| cmp(next.clone(), best.clone()) > 0)
}

#[track_caller]
fn best<E: Value>(x: &Slice<E>, if_empty: &str, beats: impl Fn(&E, &E) -> bool) -> E {
    match x.iter().reduce(|best, next| if beats(&next, &best) { next } else { best }) {
        Some(best) => best,
        None => panic_text(if_empty),
    }
}

/// Sorts in increasing order.
pub fn Sort<E: Ordered>(x: &Slice<E>) {
    if !sort_common_type(x) {
        sort_by(x, is_less);
    }
}

/// Uses a sort that is compiled already, if there is one for the slice's type.
fn sort_common_type(slice: &dyn std::any::Any) -> bool {
    let ints = slice.downcast_ref().map(sort::Ints);
    ints.or_else(|| slice.downcast_ref().map(sort::Strings))
        .or_else(|| slice.downcast_ref().map(sort::Float64s))
        .is_some()
}

/// Sorts by a comparison that is negative when its first argument belongs first.
pub fn SortFunc<E: Value>(x: &Slice<E>, cmp: impl Fn(&E, &E) -> i64) {
    sort_by(x, |a, b| cmp(a, b) < 0);
}

/// `SortFunc`, keeping equal elements in their order.
pub fn SortStableFunc<E: Value>(x: &Slice<E>, cmp: impl Fn(&E, &E) -> i64) {
    SortFunc(x, cmp);
}

fn sort_by<E: Value>(x: &Slice<E>, less: impl Fn(&E, &E) -> bool) {
    let swap = |i, j| x.at(i).swap(x.at(j));
    engine::sort(x.len(), &|i: i64, j: i64| x.at(i).show(|a| x.at(j).show(|b| less(a, b))), &swap);
}

/// Whether the elements are in increasing order.
pub fn IsSorted<E: Ordered>(x: &Slice<E>) -> bool {
    IsSortedFunc(x, crate::cmp::Compare)
}

/// Whether the elements are in the order of `cmp`.
pub fn IsSortedFunc<E: Value>(x: &Slice<E>, cmp: impl Fn(E, E) -> i64) -> bool {
    engine::is_sorted(x.len(), &|i: i64, j: i64| cmp(x.at(i).get(), x.at(j).get()) < 0)
}

/// Where `target` is, or belongs, in a sorted slice, and whether it is there.
pub fn BinarySearch<E: Ordered>(x: &Slice<E>, target: E) -> (i64, bool) {
    let at = x.cells().partition_point(|element| is_less(&element.get(), &target)) as i64;
    (at, at < x.len() && order(&x.at(at).get(), &target).is_eq())
}

/// `BinarySearch` with a comparison of an element and the target.
pub fn BinarySearchFunc<E: Value, T: Value>(
    x: &Slice<E>,
    target: T,
    cmp: impl Fn(E, T) -> i64,
) -> (i64, bool) {
    sort::Find(x.len(), |at| -cmp(x.at(at).get(), target.clone()).signum())
}

/// Reverses the elements in place.
pub fn Reverse<E: Value>(s: &Slice<E>) {
    let (front, back) = s.cells().split_at(s.cells().len() / 2);
    front.iter().zip(back.iter().rev()).for_each(|(a, b)| a.swap(b));
}

/// A copy; nil if `s` is nil.
pub fn Clone<E: Value>(s: &Slice<E>) -> Slice<E> {
    s.slice3(0, 0, 0).append_all(s)
}

/// `s` without spare capacity.
pub fn Clip<E: Value>(s: &Slice<E>) -> Slice<E> {
    s.slice3(0, s.len(), s.len())
}

/// `s` with room for `n` more elements.
#[track_caller]
pub fn Grow<E: Value>(mut s: Slice<E>, n: i64) -> Slice<E> {
    let Ok(extra) = usize::try_from(n) else { panic_text("cannot be negative") };
    s.reserve(extra);
    s
}

/// A new slice with the elements of all of them.
pub fn Concat<E: Value>(slices: Rest<Slice<E>>) -> Slice<E> {
    let room = Grow(Slice::NIL, slices.iter().map(Slice::len).sum());
    slices.iter().fold(room, Slice::append_all)
}

/// A new slice with `count` copies of the elements.
#[track_caller]
pub fn Repeat<E: Value>(x: &Slice<E>, count: i64) -> Slice<E> {
    if count < 0 {
        panic_text("cannot be negative");
    }
    let Some(length) = x.len().checked_mul(count) else {
        panic_text("the result of (len(x) * count) overflows");
    };
    let mut copies = Slice::with_capacity(0, length);
    while copies.len() < length {
        copies = copies.append_all(x);
    }
    copies
}

/// `s` with the values put in at `i`.
#[track_caller]
pub fn Insert<E: Value>(s: Slice<E>, i: i64, v: Rest<E>) -> Slice<E> {
    s.from(i);
    Replace(s, i, i, v)
}

/// `s` without `s[i:j]`. The elements left over at its end become zero.
#[track_caller]
pub fn Delete<E: Value>(s: Slice<E>, i: i64, j: i64) -> Slice<E> {
    s.slice3(i, j, s.len());
    Replace(s, i, j, &[])
}

/// `s` with the values in place of `s[i:j]`.
#[track_caller]
pub fn Replace<E: Value>(s: Slice<E>, i: i64, j: i64, v: Rest<E>) -> Slice<E> {
    s.slice(i, j);
    // `v` may be a part of `s`.
    let (tail, values) = (s.from(j), Slice::of(v));
    let length = i + values.len() + tail.len();
    let result = Grow(s.clone(), (length - s.len()).max(0)).slice(0, length);
    result.from(length - tail.len()).copy_from(&tail);
    result.peek_from(i).copy_from(&values);
    s.from(length.min(s.len())).clear();
    result
}

/// `s` without the elements that pass the test. Those left over at its end become zero.
pub fn DeleteFunc<E: Value>(s: &Slice<E>, del: impl Fn(E) -> bool) -> Slice<E> {
    retain(s, |element| !del(element.clone()))
}

/// `s` with only the first of each run of equal elements.
pub fn Compact<E: Comparable>(s: &Slice<E>) -> Slice<E> {
    CompactFunc(s, |a, b| a == b)
}

/// `Compact` with a test for equality.
pub fn CompactFunc<E: Value>(s: &Slice<E>, eq: impl Fn(E, E) -> bool) -> Slice<E> {
    let mut previous = None;
    retain(s, |next| previous.replace(next.clone()).is_none_or(|it| !eq(next.clone(), it)))
}

fn retain<E: Value>(s: &Slice<E>, keeps: impl FnMut(&E) -> bool) -> Slice<E> {
    let mut length = 0;
    for element in s.iter().filter(keeps) {
        s.at(length).set(element);
        length += 1;
    }
    s.from(length).clear();
    s.slice(0, length)
}

/// The positions and the elements, one by one.
pub fn All<E: Value>(s: Slice<E>) -> Seq2<i64, E> {
    Func::new(s, |s, (emit,)| _ = (0..s.len()).all(|at| emit.call((at, s.at(at).get()))))
}

/// The positions and the elements, last first.
pub fn Backward<E: Value>(s: Slice<E>) -> Seq2<i64, E> {
    Func::new(s, |s, (emit,)| _ = (0..s.len()).rev().all(|at| emit.call((at, s.at(at).get()))))
}

/// The elements, one by one.
pub fn Values<E: Value>(s: Slice<E>) -> Seq<E> {
    Func::new(s, |s, (emit,)| _ = s.iter().all(|element| emit.call((element,))))
}

/// Stretches of `n` elements, one by one; the last may be shorter.
#[track_caller]
pub fn Chunk<E: Value>(s: Slice<E>, n: i64) -> Seq<Slice<E>> {
    if n < 1 {
        panic_text("cannot be less than 1");
    }
    Func::new((s, n), |(s, n), (emit,)| {
        let chunk = |start: i64| Clip(&s.slice(start, start + (s.len() - start).min(*n)));
        (0..s.len()).step_by(*n as usize).all(|start| emit.call((chunk(start),)));
    })
}

/// `s` with the values of the sequence appended.
#[track_caller]
pub fn AppendSeq<E: Value>(s: Slice<E>, seq: &Seq<E>) -> Slice<E> {
    let collected = gopr_runtime::Ptr::new(s);
    seq.call((Func::new(collected.clone(), |collected, (value,)| {
        collected.push(value);
        true
    }),));
    collected.take()
}

/// The values of the sequence.
#[track_caller]
pub fn Collect<E: Value>(seq: &Seq<E>) -> Slice<E> {
    AppendSeq(Slice::NIL, seq)
}

/// The values of the sequence, in increasing order.
#[track_caller]
pub fn Sorted<E: Ordered>(seq: &Seq<E>) -> Slice<E> {
    let values = Collect(seq);
    Sort(&values);
    values
}

/// The values of the sequence, in the order of `cmp`.
#[track_caller]
pub fn SortedFunc<E: Value>(seq: &Seq<E>, cmp: impl Fn(&E, &E) -> i64) -> Slice<E> {
    let values = Collect(seq);
    SortFunc(&values, cmp);
    values
}

/// `SortedFunc`, keeping equal values in their order.
#[track_caller]
pub fn SortedStableFunc<E: Value>(seq: &Seq<E>, cmp: impl Fn(&E, &E) -> i64) -> Slice<E> {
    SortedFunc(seq, cmp)
}
