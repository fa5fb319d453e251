//! Go's `container/list`: a doubly linked list.

use gopr_runtime::{Any, Ptr, Var, record};

/// A place in a list.
pub struct Element {
    next: Var<Ptr<Element>>,
    previous: Var<Ptr<Element>>,
    list: Var<Ptr<List>>,
    /// What it holds.
    pub Value: Var<Any>,
}
record!(Element { next, previous, list, Value });

impl Element {
    /// The element after this one, or nil.
    #[inline]
    pub fn Next(&self) -> Ptr<Element> {
        self.next.get()
    }

    /// The element before this one, or nil.
    #[inline]
    pub fn Prev(&self) -> Ptr<Element> {
        self.previous.get()
    }
}

/// A list. Its zero value is empty.
pub struct List {
    front: Var<Ptr<Element>>,
    back: Var<Ptr<Element>>,
    length: Var<i64>,
}
record!(List { front, back, length });

/// An empty list.
pub fn New() -> Ptr<List> {
    Ptr::zeroed()
}

impl List {
    /// Empties the list, and returns it.
    #[track_caller]
    pub fn Init(this: &Ptr<Self>) -> Ptr<List> {
        this.set(List::default());
        this.clone()
    }

    /// How many elements it has.
    #[inline]
    pub fn Len(&self) -> i64 {
        self.length.get()
    }

    /// The first element, or nil.
    #[inline]
    pub fn Front(&self) -> Ptr<Element> {
        self.front.get()
    }

    /// The last element, or nil.
    #[inline]
    pub fn Back(&self) -> Ptr<Element> {
        self.back.get()
    }

    /// Adds a first element.
    #[track_caller]
    pub fn PushFront(this: &Ptr<Self>, v: Any) -> Ptr<Element> {
        List::insert(this, v, Ptr::NIL)
    }

    /// Adds a last element.
    #[track_caller]
    pub fn PushBack(this: &Ptr<Self>, v: Any) -> Ptr<Element> {
        List::insert(this, v, this.Back())
    }

    /// Adds an element before `mark`; nil if that is not in this list.
    #[track_caller]
    pub fn InsertBefore(this: &Ptr<Self>, v: Any, mark: &Ptr<Element>) -> Ptr<Element> {
        if List::has(this, mark) { List::insert(this, v, mark.Prev()) } else { Ptr::NIL }
    }

    /// Adds an element after `mark`; nil if that is not in this list.
    #[track_caller]
    pub fn InsertAfter(this: &Ptr<Self>, v: Any, mark: &Ptr<Element>) -> Ptr<Element> {
        if List::has(this, mark) { List::insert(this, v, mark.clone()) } else { Ptr::NIL }
    }

    /// Adds the values of another list, or of this one, at the end.
    #[track_caller]
    pub fn PushBackList(this: &Ptr<Self>, other: &Ptr<List>) {
        for value in other.values() {
            List::PushBack(this, value);
        }
    }

    /// Adds the values of another list, or of this one, at the start.
    #[track_caller]
    pub fn PushFrontList(this: &Ptr<Self>, other: &Ptr<List>) {
        for value in other.values().into_iter().rev() {
            List::PushFront(this, value);
        }
    }

    /// Takes the element out, if it is in this list, and returns its value.
    #[track_caller]
    pub fn Remove(this: &Ptr<Self>, e: &Ptr<Element>) -> Any {
        if List::has(this, e) {
            this.unlink(e);
            e.next.take();
            e.previous.take();
            this.length.update(|length| length - 1);
            e.list.take();
        }
        e.Value.get()
    }

    /// Makes the element the first.
    #[track_caller]
    pub fn MoveToFront(this: &Ptr<Self>, e: &Ptr<Element>) {
        List::move_after(this, e, Ptr::NIL);
    }

    /// Makes the element the last.
    #[track_caller]
    pub fn MoveToBack(this: &Ptr<Self>, e: &Ptr<Element>) {
        List::move_after(this, e, this.Back());
    }

    /// Puts the element just before `mark`.
    #[track_caller]
    pub fn MoveBefore(this: &Ptr<Self>, e: &Ptr<Element>, mark: &Ptr<Element>) {
        if e != mark && List::has(this, mark) {
            List::move_after(this, e, mark.Prev());
        }
    }

    /// Puts the element just after `mark`.
    #[track_caller]
    pub fn MoveAfter(this: &Ptr<Self>, e: &Ptr<Element>, mark: &Ptr<Element>) {
        if List::has(this, mark) {
            List::move_after(this, e, mark.clone());
        }
    }

    #[inline]
    #[track_caller]
    fn has(this: &Ptr<Self>, element: &Ptr<Element>) -> bool {
        element.list.view() == this
    }

    fn values(&self) -> Vec<Any> {
        let elements = std::iter::successors(Some(self.Front()), |element| {
            (!element.is_nil()).then(|| element.Next())
        });
        elements.filter(|element| !element.is_nil()).map(|element| element.Value.get()).collect()
    }

    #[track_caller]
    fn insert(this: &Ptr<Self>, value: Any, previous: Ptr<Element>) -> Ptr<Element> {
        let (list, Value) = (this.clone().into(), value.into());
        let element = Ptr::new(Element { list, Value, ..Element::default() });
        this.length.update(|length| length + 1);
        element.next.set(element.clone());
        element.previous.set(element.clone());
        this.link(&element, &previous);
        element
    }

    #[inline]
    #[track_caller]
    fn move_after(this: &Ptr<Self>, element: &Ptr<Element>, previous: Ptr<Element>) {
        if List::has(this, element) && *element != previous {
            this.unlink(element);
            this.link(element, &previous);
        }
    }

    /// Leaves `element` as its own neighbour. Links are only exchanged, so their counts stay.
    #[inline]
    fn unlink(&self, element: &Ptr<Element>) {
        let (previous, next) = (element.Prev(), element.Next());
        self.get_next_link(&previous).swap(&element.next);
        self.get_previous_link(&next).swap(&element.previous);
    }

    /// The inverse of `unlink`. If `previous` is nil, `element` becomes the first.
    #[inline]
    fn link(&self, element: &Ptr<Element>, previous: &Ptr<Element>) {
        self.get_next_link(previous).swap(&element.next);
        self.get_previous_link(&element.Next()).swap(&element.previous);
    }

    /// The link that follows `element`, where nil stands for the start of the list.
    #[inline]
    fn get_next_link<'a>(&'a self, element: &'a Ptr<Element>) -> &'a Var<Ptr<Element>> {
        if element.is_nil() { &self.front } else { &element.next }
    }

    /// The link that precedes `element`, where nil stands for the end of the list.
    #[inline]
    fn get_previous_link<'a>(&'a self, element: &'a Ptr<Element>) -> &'a Var<Ptr<Element>> {
        if element.is_nil() { &self.back } else { &element.previous }
    }
}
