//! The writers with which `Output` and `CombinedOutput` collect what a child prints.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use gopr_runtime::{Any, Error, Method, Ptr, Shared, Slice, TypeOf, Untraced};
use gopr_std_base::io;

/// How many bytes an [`Excerpt`] keeps at each end.
const EXCERPT_END_SIZE: usize = 32 * 1024;

/// Keeps all that is written to it.
pub struct Capture(Ptr<Slice<u8>>);

impl Capture {
    pub fn new() -> Capture {
        Capture(Ptr::new(Slice::make(0)))
    }

    pub fn to_writer(&self) -> io::Writer {
        fn write(this: &Any, (bytes,): (Slice<u8>,)) -> (i64, Error) {
            let kept = this.receiver::<Ptr<Slice<u8>>>();
            kept.set(kept.take().append_all(&bytes));
            (bytes.len(), Any::NIL)
        }
        static TYPE: TypeOf<Ptr<Slice<u8>>> =
            TypeOf::opaque_comparable("*exec.capture").methods(&[Method::new("Write", write)]);
        Any::new(&TYPE, self.0.clone())
    }

    pub fn to_bytes(&self) -> Slice<u8> {
        self.0.get()
    }
}

/// Keeps the start and the end of what is written to it, so that its memory is bounded.
pub struct Excerpt(Shared<Untraced<Ends>>);

#[derive(Default)]
struct Ends {
    head: RefCell<Vec<u8>>,
    tail: RefCell<VecDeque<u8>>,
    omitted_count: Cell<usize>,
}

fn get_ends(shared: &Shared<Untraced<Ends>>) -> &Ends {
    &shared.get().expect("`Excerpt::new` allocates it").0
}

impl Excerpt {
    pub fn new() -> Excerpt {
        Excerpt(Shared::new(Untraced(Ends::default())))
    }

    pub fn to_writer(&self) -> io::Writer {
        fn write(this: &Any, (bytes,): (Slice<u8>,)) -> (i64, Error) {
            let ends = get_ends(this.receiver());
            let (mut head, mut tail) = (ends.head.borrow_mut(), ends.tail.borrow_mut());
            let head_size = (EXCERPT_END_SIZE - head.len()).min(bytes.lend().len());
            head.extend(&bytes.lend()[..head_size]);
            tail.extend(&bytes.lend()[head_size..]);
            let excess = tail.len().saturating_sub(EXCERPT_END_SIZE);
            tail.drain(..excess);
            ends.omitted_count.update(|count| count + excess);
            (bytes.len(), Any::NIL)
        }
        static TYPE: TypeOf<Shared<Untraced<Ends>>> =
            TypeOf::opaque_comparable("*exec.excerpt").methods(&[Method::new("Write", write)]);
        Any::new(&TYPE, self.0.clone())
    }

    pub fn to_bytes(&self) -> Slice<u8> {
        let ends = get_ends(&self.0);
        let mut bytes = Slice::NIL;
        bytes.extend_from(&ends.head.borrow());
        if let count @ 1.. = ends.omitted_count.get() {
            bytes.extend_from(format!("\n... omitting {count} bytes ...\n").as_bytes());
        }
        bytes.extend_from(ends.tail.borrow_mut().make_contiguous());
        bytes
    }
}
