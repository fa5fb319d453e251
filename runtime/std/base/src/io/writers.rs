//! Writers that are made of other writers, or of none.

use gopr_runtime::{Any, Error, Method, Ptr, Rest, Slice, Str, TypeOf, Variable, variable};

use super::{Writer, write_whole};

/// A writer that accepts everything and keeps nothing.
pub fn Discard() -> Variable<Writer> {
    static TYPE: TypeOf<bool> = TypeOf::opaque_comparable("io.discard").methods(&[
        Method::new("Write", |_, (p,): (Slice<u8>,)| (p.len(), Any::NIL)),
        Method::new("WriteString", |_, (s,): (Str,)| (s.size(), Any::NIL)),
    ]);
    variable!(Writer, Any::new(&TYPE, false))
}

/// A writer that writes to each of the given ones, and stops at the first that fails.
pub fn MultiWriter(writers: Rest<Writer>) -> Writer {
    type Writers = Ptr<Slice<Writer>>;
    fn write(this: &Any, (p,): (Slice<u8>,)) -> (i64, Error) {
        let writers = this.receiver::<Writers>().get();
        let mut outcomes = writers.iter().map(|writer| write_whole(&writer, &p));
        outcomes.find(|(_, failure)| !failure.is_nil()).unwrap_or((p.len(), Any::NIL))
    }
    static TYPE: TypeOf<Writers> = TypeOf::opaque_comparable("*io.multiWriter").methods(&[
        Method::new("Write", write),
        Method::new("WriteString", |this, (s,): (Str,)| write(this, (s.to_bytes(),))),
    ]);
    Any::new(&TYPE, Ptr::new(Slice::of(writers)))
}
