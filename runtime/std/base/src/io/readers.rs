//! Readers that are made of other readers.

use gopr_runtime::{Any, Error, Int64, Method, Ptr, Rest, Slice, TypeOf, Var, record};

use super::{
    EOF, ReadCloser, Reader, ReaderAt, ReaderAtMethods, ReaderMethods, SeekCurrent, SeekEnd,
    SeekStart, Writer, WriterMethods, error, is_eof,
};

/// Reads from `R` until `N` bytes have been read.
pub struct LimitedReader {
    pub R: Var<Reader>,
    pub N: Var<Int64>,
}
record!(LimitedReader { R, N });

impl LimitedReader {
    /// Reads no more than what is left of the limit.
    #[track_caller]
    pub fn Read(&self, p: &Slice<u8>) -> (i64, Error) {
        if self.N.get() <= 0 {
            return (0, EOF().get());
        }
        let (count, failure) = self.R.get().Read(p.slice(0, p.len().min(self.N.get())));
        self.N.update(|left| left - count);
        (count, failure)
    }
}

/// A reader that ends after `n` bytes of `r`.
pub fn LimitReader(r: &Reader, n: Int64) -> Reader {
    static TYPE: TypeOf<Ptr<LimitedReader>> = TypeOf::opaque_comparable("*io.LimitedReader")
        .methods(&[Method::new("Read", |this, (p,)| {
            this.receiver::<Ptr<LimitedReader>>().Read(&p)
        })]);
    Any::new(&TYPE, Ptr::new(LimitedReader { R: r.clone().into(), N: n.into() }))
}

/// A reader that reads each of the given ones in turn.
pub fn MultiReader(readers: Rest<Reader>) -> Reader {
    type Remaining = Ptr<Slice<Reader>>;
    fn read(this: &Any, (p,): (Slice<u8>,)) -> (i64, Error) {
        let remaining = this.receiver::<Remaining>();
        while !remaining.is_empty() {
            let (count, failure) = remaining.get_at(0).Read(p.clone());
            if !is_eof(&failure) {
                return (count, failure);
            }
            remaining.update(|readers| readers.from(1));
            if count > 0 {
                return (count, if remaining.is_empty() { failure } else { Any::NIL });
            }
        }
        (0, EOF().get())
    }
    static TYPE: TypeOf<Remaining> =
        TypeOf::opaque_comparable("*io.multiReader").methods(&[Method::new("Read", read)]);
    Any::new(&TYPE, Ptr::new(Slice::of(readers)))
}

struct Tee {
    source: Var<Reader>,
    copy: Var<Writer>,
}
record!(Tee { source, copy });

/// A reader that writes to `w` whatever it reads from `r`.
pub fn TeeReader(r: &Reader, w: &Writer) -> Reader {
    fn read(this: &Any, (p,): (Slice<u8>,)) -> (i64, Error) {
        let tee = this.receiver::<Ptr<Tee>>();
        let (count, failure) = tee.source.get().Read(p.clone());
        let written = (count > 0).then(|| tee.copy.get().Write(p.slice(0, count)));
        written.filter(|(_, failure)| !failure.is_nil()).unwrap_or((count, failure))
    }
    static TYPE: TypeOf<Ptr<Tee>> =
        TypeOf::opaque_comparable("*io.teeReader").methods(&[Method::new("Read", read)]);
    Any::new(&TYPE, Ptr::new(Tee { source: r.clone().into(), copy: w.clone().into() }))
}

/// Gives a reader a `Close` method that does nothing.
pub fn NopCloser(r: &Reader) -> ReadCloser {
    static TYPE: TypeOf<Ptr<Reader>> = TypeOf::opaque_comparable("io.nopCloser").methods(&[
        Method::new("Read", |this, (p,)| this.receiver::<Ptr<Reader>>().get().Read(p)),
        Method::new("Close", |_, ()| Any::NIL),
    ]);
    Any::new(&TYPE, Ptr::new(r.clone()))
}

/// Reads a stretch of a `ReaderAt` as if it were the whole.
pub struct SectionReader {
    whole: Var<ReaderAt>,
    start: Var<Int64>,
    size: Var<Int64>,
    position: Var<Int64>,
}
record!(SectionReader { whole, start, size, position });

/// The `n` bytes of `r` that begin at `off`.
pub fn NewSectionReader(r: &ReaderAt, off: Int64, n: Int64) -> Ptr<SectionReader> {
    let whole = r.clone().into();
    Ptr::new(SectionReader { whole, start: off.into(), size: n.into(), position: 0.into() })
}

impl SectionReader {
    /// Reads from the current position.
    pub fn Read(&self, p: &Slice<u8>) -> (i64, Error) {
        let left = (self.Size() - self.position.get()).max(0);
        let (count, failure) = self.ReadAt(&p.slice(0, p.len().min(left)), self.position.get());
        self.position.update(|position| position + count);
        (count, failure)
    }

    /// Reads at an offset from the start of the section.
    pub fn ReadAt(&self, p: &Slice<u8>, off: Int64) -> (i64, Error) {
        if !(0..self.Size()).contains(&off) {
            return (0, EOF().get());
        }
        let fitting = p.slice(0, p.len().min(self.Size() - off));
        match self.whole.get().ReadAt(fitting, self.start.get() + off) {
            (count, failure) if failure.is_nil() && count < p.len() => (count, EOF().get()),
            outcome => outcome,
        }
    }

    /// Moves the position, and returns the new one.
    pub fn Seek(&self, offset: Int64, whence: i64) -> (Int64, Error) {
        let position = match whence {
            SeekStart => offset,
            SeekCurrent => self.position.get() + offset,
            SeekEnd => self.Size() + offset,
            _ => return (0, error("Seek: invalid whence")),
        };
        if position < 0 {
            return (0, error("Seek: invalid offset"));
        }
        self.position.set(position);
        (position, Any::NIL)
    }

    /// The length of the section.
    pub fn Size(&self) -> Int64 {
        self.size.get()
    }
}
