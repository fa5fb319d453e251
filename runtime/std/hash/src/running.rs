//! A hash function that is under way, as an interface value.

use std::cell::RefCell;

use gopr_runtime::{Any, Array, Method, Shared, Slice, TypeOf, Untraced};
use sha2::digest::block_api::BlockSizeUser;
use sha2::digest::{Digest, Reset};

pub trait Function: 'static {
    fn write(&mut self, bytes: &[u8]);
    fn reset(&mut self);
    fn sum_size(&self) -> usize;

    /// The sum, in the lowest bits, if that has up to 8 bytes. Any other function defines `sum`.
    fn get_number(&self) -> u64 {
        0
    }

    /// Highest byte first.
    fn sum(&self) -> Vec<u8> {
        self.get_number().to_be_bytes()[8 - self.sum_size()..].into()
    }

    fn block_size(&self) -> usize {
        1
    }
}

/// One of RustCrypto's digests.
#[derive(Default)]
pub struct Crypto<D>(D);

impl<D: Digest + BlockSizeUser + Reset + Clone + 'static> Function for Crypto<D> {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn reset(&mut self) {
        Reset::reset(&mut self.0);
    }

    fn sum(&self) -> Vec<u8> {
        self.0.clone().finalize().to_vec()
    }

    fn sum_size(&self) -> usize {
        <D as Digest>::output_size()
    }

    fn block_size(&self) -> usize {
        D::block_size()
    }
}

pub fn digest_of<D: Digest, const N: usize>(data: &Slice<u8>) -> Array<u8, N> {
    Array::from_slice(&Slice::from_bytes(&D::digest(data.lend())))
}

type Running = Shared<Untraced<RefCell<Box<dyn Function>>>>;

fn function(this: &Any) -> &RefCell<Box<dyn Function>> {
    &this.receiver::<Running>().get().expect("`start` makes no nil hash").0
}

fn number(this: &Any) -> u64 {
    function(this).borrow().get_number()
}

macro_rules! hash_type {
    ($name:literal $(, $method:expr)?) => {
        TypeOf::opaque_comparable($name).methods(&[
            Method::new("Write", |this, (bytes,): (Slice<u8>,)| {
                function(this).borrow_mut().write(bytes.lend());
                (bytes.len(), Any::NIL)
            }),
            Method::new("Sum", |this, (mut bytes,): (Slice<u8>,)| {
                bytes.extend_bytes(&function(this).borrow().sum());
                bytes
            }),
            Method::new("Reset", |this, ()| function(this).borrow_mut().reset()),
            Method::new("Size", |this, ()| function(this).borrow().sum_size() as i64),
            Method::new("BlockSize", |this, ()| function(this).borrow().block_size() as i64),
            $($method)?
        ])
    };
}

static DIGEST: TypeOf<Running> = hash_type!("*hash.digest");
static SUM_32: TypeOf<Running> =
    hash_type!("*hash.sum32", Method::new("Sum32", |this, ()| number(this) as u32));
static SUM_64: TypeOf<Running> =
    hash_type!("*hash.sum64", Method::new("Sum64", |this, ()| number(this)));

/// A `hash.Hash`; also a `Hash32` or a `Hash64` if its sum has that size.
pub fn start(function: impl Function) -> Any {
    let ty = match function.sum_size() {
        4 => &SUM_32,
        8 => &SUM_64,
        _ => &DIGEST,
    };
    Any::new(ty, Shared::new(Untraced(RefCell::new(Box::new(function) as Box<dyn Function>))))
}
