//! Go's `container/ring`: a circular list.

use gopr_runtime::{Any, Func, Ptr, Var, record};

/// An element, which also stands for its whole ring. Its zero value is a ring of one.
pub struct Ring {
    /// Nil where the neighbour is the element itself.
    next: Var<Ptr<Ring>>,
    previous: Var<Ptr<Ring>>,
    /// What it holds.
    pub Value: Var<Any>,
}
record!(Ring { next, previous, Value });

/// A ring of `n` elements; nil if that is not positive.
pub fn New(n: i64) -> Ptr<Ring> {
    let elements = (0..n).map(|_| Ptr::zeroed());
    elements.reduce(|ring, element| Ring::Link(&ring, &element)).unwrap_or_default()
}

impl Ring {
    /// The element after this one.
    #[track_caller]
    pub fn Next(this: &Ptr<Self>) -> Ptr<Ring> {
        Ring::neighbour(this, &this.next)
    }

    /// The element before this one.
    #[track_caller]
    pub fn Prev(this: &Ptr<Self>) -> Ptr<Ring> {
        Ring::neighbour(this, &this.previous)
    }

    /// The element `n` steps ahead; behind if `n` is negative.
    #[track_caller]
    pub fn Move(this: &Ptr<Self>, n: i64) -> Ptr<Ring> {
        let step = if n < 0 { Ring::Prev } else { Ring::Next };
        (0..n.unsigned_abs()).fold(this.clone(), |element, _| step(&element))
    }

    /// Makes `s` the next element, and returns the one that was. That joins two rings or cuts one.
    #[track_caller]
    pub fn Link(this: &Ptr<Self>, s: &Ptr<Ring>) -> Ptr<Ring> {
        let next = Ring::Next(this);
        if !s.is_nil() {
            for (left, right) in [(this, s), (&Ring::Prev(s), &next)] {
                left.next.set(right.clone());
                right.previous.set(left.clone());
            }
        }
        next
    }

    /// Cuts out the next `n` elements, and returns them as a ring.
    #[track_caller]
    pub fn Unlink(this: &Ptr<Self>, n: i64) -> Ptr<Ring> {
        if n > 0 { Ring::Link(this, &Ring::Move(this, n + 1)) } else { Ptr::NIL }
    }

    /// How many elements the ring has.
    pub fn Len(this: &Ptr<Self>) -> i64 {
        Ring::elements(this).count() as i64
    }

    /// Calls `f` with each value, starting here.
    pub fn Do(this: &Ptr<Self>, f: &Func<(Any,), ()>) {
        Ring::elements(this).for_each(|element| f.call((element.Value.get(),)));
    }

    fn neighbour(this: &Ptr<Self>, link: &Var<Ptr<Ring>>) -> Ptr<Ring> {
        Some(link.get()).filter(|it| !it.is_nil()).unwrap_or_else(|| this.clone())
    }

    fn elements(this: &Ptr<Self>) -> impl Iterator<Item = Ptr<Ring>> {
        let first = Some(this.clone()).filter(|first| !first.is_nil());
        std::iter::successors(first, move |at| Some(Ring::Next(at)).filter(|next| next != this))
    }
}
