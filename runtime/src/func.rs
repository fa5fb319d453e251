//! Go's function values.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::heap::{HEADER_SIZE, Owner};
use crate::value::value_wrapper;
use crate::{Shared, Trace, Untraced, fault};

/// A `func` whose parameters are the tuple `A` and whose results are `R`: nothing, one value or
/// a tuple.
#[repr(C)]
pub struct Func<A, R> {
    /// They are explicit, so that the cycle collector can follow them.
    captures: Owner,
    /// Beside the captures rather than among them, so that the optimiser can see what is called.
    code: Option<fn(*const u8, A) -> R>,
    single_threaded: PhantomData<*mut (A, R)>,
}

struct Identity(usize);

type IdentityEntry = Cell<Option<(usize, Owner)>>;

thread_local! {
    static IDENTITIES: ManuallyDrop<RefCell<FxHashMap<usize, Owner>>> =
        const { ManuallyDrop::new(RefCell::new(FxHashMap::with_hasher(FxBuildHasher))) };
    /// A direct-mapped cache of `IDENTITIES`.
    static RECENT_IDENTITIES: ManuallyDrop<[IdentityEntry; 128]> =
        const { ManuallyDrop::new([const { Cell::new(None) }; 128]) };
}

fn share_identity(identity: usize) -> Owner {
    RECENT_IDENTITIES.with(|recent| {
        let entry = &recent[identity % recent.len()];
        let owner = match entry.take() {
            Some((key, owner)) if key == identity => owner,
            _ => find_identity(identity),
        };
        entry.set(Some((identity, owner.clone())));
        owner
    })
}

#[cold]
fn find_identity(identity: usize) -> Owner {
    let create = || Owner::from_any(Rc::new(Identity(identity)));
    IDENTITIES.with(|all| all.borrow_mut().entry(identity).or_insert_with(create).clone())
}

value_wrapper!([A: 'static, R: 'static] Func<A, R>, captures, links: true);

impl<A: 'static, R: 'static> Func<A, R> {
    #[inline]
    pub fn new<C: Trace>(captures: C, code: fn(&C, A) -> R) -> Self {
        let captures = match size_of::<C>() == 0
            && align_of::<C>() <= HEADER_SIZE
            && !std::mem::needs_drop::<C>()
        {
            true => Owner::NONE,
            false => Shared::new(captures).into_owner(),
        };
        // SAFETY: the object holds the captures, or they have no bytes.
        unsafe { Func::from_parts(captures, code) }
    }

    /// # Safety
    ///
    /// The payload of `captures` starts with a `C`, unless that has no bytes.
    #[inline(always)]
    unsafe fn from_parts<C>(captures: Owner, code: fn(&C, A) -> R) -> Self {
        // SAFETY: a reference and a pointer are passed alike, and `call` passes these captures.
        let code = unsafe { std::mem::transmute::<fn(&C, A) -> R, fn(*const u8, A) -> R>(code) };
        Func { captures, code: Some(code), single_threaded: PhantomData }
    }

    /// The value of a declared function. Each use of that function passes the same `identity`.
    #[doc(hidden)]
    pub fn declared(identity: usize, _captures: (), code: fn(&(), A) -> R) -> Self {
        // SAFETY: the captures have no bytes.
        unsafe { Func::from_parts(share_identity(identity), code) }
    }

    /// What stands for the function's code: 0 for nil, and equal for closures of one literal.
    pub(crate) fn identify_code(&self) -> usize {
        match self.get_any().and_then(|captures| captures.downcast_ref()) {
            Some(Identity(identity)) => *identity,
            None => self.code.map_or(0, |code| code as usize),
        }
    }

    /// Wraps a Rust closure. A cycle through what it captures is never freed.
    pub fn from_fn(closure: impl Fn(A) -> R + 'static) -> Self {
        Func::new(Untraced(closure), |closure, arguments| closure.0(arguments))
    }

    /// Makes a function whose captures [`Func::get_any`] returns.
    pub(crate) fn from_any(
        captures: Rc<dyn Any>,
        code: fn(&Untraced<Rc<dyn Any>>, A) -> R,
    ) -> Self {
        // SAFETY: the object's payload has the type of `code`'s first parameter.
        unsafe { Func::from_parts(Owner::from_any(captures), code) }
    }

    pub(crate) fn get_any(&self) -> Option<&dyn Any> {
        self.captures.get_any()
    }
}

impl<T: 'static> Func<(T,), ()> {
    /// Of a function that takes its one parameter by reference.
    pub fn borrowing(function: fn(&T)) -> Self {
        Func::from_fn(move |(argument,)| function(&argument))
    }
}

impl<A, R> Func<A, R> {
    #[inline(always)]
    #[track_caller]
    pub fn call(&self, arguments: A) -> R {
        match self.code {
            Some(code) => code(self.get_captures(), arguments),
            None => fault::nil_dereference(),
        }
    }

    /// Captures without bytes have no object, but a reference to them must not be null.
    #[inline(always)]
    fn get_captures(&self) -> *const u8 {
        let payload = self.captures.payload();
        if payload.is_null() { std::ptr::without_provenance(HEADER_SIZE) } else { payload }
    }

    /// Panics as a call of a nil function does.
    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn require_non_nil(&self) {
        if self.is_nil() {
            fault::nil_dereference();
        }
    }

    /// Whether one is a copy of the other.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let identity = |func: &Self| (func.code.map(|code| code as usize), func.captures.payload());
        identity(self) == identity(other)
    }

    #[inline(always)]
    pub fn is_nil(&self) -> bool {
        self.code.is_none()
    }
}

impl<A, R> Clone for Func<A, R> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Func { captures: self.captures.clone(), ..*self }
    }
}
