//! Go's `sort`. Every sort here is stable.

pub(crate) mod engine;

use gopr_runtime::reflect::{Place, Shape};
use gopr_runtime::{
    Any, Field, Func, Method, Named, Ptr, Slice, Str, TypeOf, Var, interface, panic_text, record,
};

use crate::cmp::is_less;
use crate::slices::{BinarySearch, IsSorted as is_ascending};

interface! {
    /// A sequence that can be sorted.
    pub trait InterfaceMethods for Interface {
        fn Len() -> i64;
        fn Less(i: i64, j: i64) -> bool;
        fn Swap(i: i64, j: i64);
    }
}

#[inline(always)]
#[track_caller]
pub(crate) fn method<A: 'static, R: 'static>(data: &Interface, name: &str) -> fn(&Any, A) -> R {
    let Some(method) = data.method(name) else { data.no_method(name) };
    method
}

/// A method of two positions, looked up once for many calls.
#[inline(always)]
#[track_caller]
pub(crate) fn bound<R: 'static>(data: &Interface, name: &str) -> impl Fn(i64, i64) -> R {
    let method = method(data, name);
    move |i, j| method(data, (i, j))
}

/// Sorts the sequence.
#[track_caller]
pub fn Sort(data: &Interface) {
    if let Some(reversed) = data.get(&REVERSED_POINTER) {
        let inner = reversed.inner.get();
        let less = bound(&inner, "Less");
        return engine::sort(inner.Len(), &|i, j| less(j, i), &bound(&inner, "Swap"));
    }
    engine::sort(data.Len(), &bound(data, "Less"), &bound(data, "Swap"));
}

/// Sorts the sequence, keeping equal elements in their order.
#[track_caller]
pub fn Stable(data: &Interface) {
    Sort(data);
}

/// Whether the sequence is sorted.
#[track_caller]
pub fn IsSorted(data: &Interface) -> bool {
    engine::is_sorted(data.Len(), &bound(data, "Less"))
}

struct Reversed {
    inner: Var<Interface>,
}
record!(Reversed { inner });

static INTERFACE: TypeOf<Any> = TypeOf::interface("sort.Interface", &[]);
static REVERSED: TypeOf<Reversed> =
    TypeOf::record("sort.reverse", &[Field::new("Interface", &INTERFACE).embedded()]);
static REVERSED_POINTER: TypeOf<Ptr<Reversed>> = TypeOf::pointer("*sort.reverse", &REVERSED)
    .methods(&[
        Method::new("Len", |this, ()| unreversed(this).Len()),
        Method::new("Less", |this, (i, j)| unreversed(this).Less(j, i)),
        Method::new("Swap", |this, (i, j)| unreversed(this).Swap(i, j)),
    ]);

fn unreversed(this: &Any) -> Interface {
    this.receiver::<Ptr<Reversed>>().inner.get()
}

/// The same sequence with the opposite order.
pub fn Reverse(data: Interface) -> Interface {
    Any::new(&REVERSED_POINTER, Ptr::new(Reversed { inner: data.into() }))
}

/// Sorts a slice by a comparison of positions.
#[track_caller]
pub fn Slice(x: &Any, less: impl Fn(i64, i64) -> bool) {
    sort_slice(x, &less);
}

#[track_caller]
fn sort_slice(x: &Any, less: engine::Less) {
    let slice = slice_in(x);
    let swap = |i: i64, j: i64| slice.swap_elements(i as usize, j as usize);
    engine::sort(slice.length() as i64, less, &swap);
}

/// `Slice`, keeping equal elements in their order.
#[track_caller]
pub fn SliceStable(x: &Any, less: impl Fn(i64, i64) -> bool) {
    sort_slice(x, &less);
}

/// Whether a slice is sorted by a comparison of positions.
#[track_caller]
pub fn SliceIsSorted(x: &Any, less: &Func<(i64, i64), bool>) -> bool {
    engine::is_sorted(slice_in(x).length() as i64, &|i: i64, j: i64| less.call((i, j)))
}

#[track_caller]
fn slice_in(value: &Any) -> Place {
    match Place::of(value) {
        Some(place) if matches!(place.ty().shape(), Shape::Slice(_)) => place,
        _ => panic_text(&format!("sort: {} is not a slice", value.type_name())),
    }
}

/// The first `i` below `n` for which `f` is true, or `n`. It must stay true from there on.
#[inline]
pub fn Search(n: i64, f: impl Fn(i64) -> bool) -> i64 {
    engine::first_passing(n, f)
}

/// The first `i` below `n` for which `cmp` is not positive, and whether it is zero there.
pub fn Find(n: i64, cmp: impl Fn(i64) -> i64) -> (i64, bool) {
    let at = engine::first_passing(n, |at| cmp(at) <= 0);
    (at, at < n && cmp(at) == 0)
}

/// Sorts in increasing order.
pub fn Ints(x: &Slice<i64>) {
    x.clone().lend_mut().sort_unstable();
}

/// Sorts in increasing order, with NaNs first.
pub fn Float64s(x: &Slice<f64>) {
    let rank = |number: f64| match (number + 0.0).to_bits() as i64 {
        _ if number.is_nan() => i64::MIN,
        bits @ ..0 => bits ^ i64::MAX,
        bits => bits,
    };
    // The two zeros are the only equals that a program can tell apart.
    let zeros: Vec<f64> = x.iter().filter(|&number| number == 0.0).collect();
    let (mut zeros, ranks) = (zeros.into_iter(), x.iter().map(rank).collect());
    Ints(&ranks);
    for (cell, rank) in x.cells().iter().zip(ranks.iter()) {
        cell.set(match rank {
            i64::MIN => f64::NAN,
            _ if rank < 0 => f64::from_bits((rank ^ i64::MAX) as u64),
            0 => zeros.next().unwrap_or(0.0),
            _ => f64::from_bits(rank as u64),
        });
    }
}

/// Sorts in increasing order.
pub fn Strings(x: &Slice<Str>) {
    // Most comparisons are settled by the first bytes, kept beside each string as a number.
    let keyed = |text: Str| {
        let first = (0..8).fold(0, |key, at| key << 8 | u64::from(*text.get(at).unwrap_or(&0)));
        (first, text)
    };
    let mut texts: Vec<(u64, Str)> = x.cells().iter().map(Var::take).map(keyed).collect();
    texts.sort_unstable();
    x.cells().iter().zip(texts).for_each(|(cell, (_, text))| cell.set(text));
}

/// Whether the integers are in increasing order.
pub fn IntsAreSorted(x: &Slice<i64>) -> bool {
    is_ascending(x)
}

/// Where `x` is, or belongs, among sorted integers.
pub fn SearchInts(a: &Slice<i64>, x: i64) -> i64 {
    BinarySearch(a, x).0
}

/// A slice of integers as an `Interface`.
pub type IntSlice = Named<Slice<i64>>;

/// How many integers there are.
pub fn Gopt_IntSlice_Len(x: &IntSlice) -> i64 {
    x.len()
}

/// Compares the integers at two positions.
#[inline]
#[track_caller]
pub fn Gopt_IntSlice_Less(x: &IntSlice, i: i64, j: i64) -> bool {
    is_less(&x.at(i).get(), &x.at(j).get())
}

/// Exchanges the integers at two positions.
#[inline]
#[track_caller]
pub fn Gopt_IntSlice_Swap(x: &IntSlice, i: i64, j: i64) {
    x.at(i).swap(x.at(j));
}

/// The same as `Ints`.
pub fn Gopt_IntSlice_Sort(x: &IntSlice) {
    Ints(x);
}

/// The same as `SearchInts`.
pub fn Gopt_IntSlice_Search(p: &IntSlice, x: i64) -> i64 {
    SearchInts(p, x)
}

/// Whether the floats are in increasing order.
pub fn Float64sAreSorted(x: &Slice<f64>) -> bool {
    is_ascending(x)
}

/// Where `x` is, or belongs, among sorted floats.
pub fn SearchFloat64s(a: &Slice<f64>, x: f64) -> i64 {
    BinarySearch(a, x).0
}

/// A slice of floats as an `Interface`.
pub type Float64Slice = Named<Slice<f64>>;

/// How many floats there are.
pub fn Gopt_Float64Slice_Len(x: &Float64Slice) -> i64 {
    x.len()
}

/// Compares the floats at two positions.
#[inline]
#[track_caller]
pub fn Gopt_Float64Slice_Less(x: &Float64Slice, i: i64, j: i64) -> bool {
    is_less(&x.at(i).get(), &x.at(j).get())
}

/// Exchanges the floats at two positions.
#[inline]
#[track_caller]
pub fn Gopt_Float64Slice_Swap(x: &Float64Slice, i: i64, j: i64) {
    x.at(i).swap(x.at(j));
}

/// The same as `Float64s`.
pub fn Gopt_Float64Slice_Sort(x: &Float64Slice) {
    Float64s(x);
}

/// The same as `SearchFloat64s`.
pub fn Gopt_Float64Slice_Search(p: &Float64Slice, x: f64) -> i64 {
    SearchFloat64s(p, x)
}

/// Whether the strings are in increasing order.
pub fn StringsAreSorted(x: &Slice<Str>) -> bool {
    is_ascending(x)
}

/// Where `x` is, or belongs, among sorted strings.
pub fn SearchStrings(a: &Slice<Str>, x: Str) -> i64 {
    BinarySearch(a, x).0
}

/// A slice of strings as an `Interface`.
pub type StringSlice = Named<Slice<Str>>;

/// How many strings there are.
pub fn Gopt_StringSlice_Len(x: &StringSlice) -> i64 {
    x.len()
}

/// Compares the strings at two positions.
#[inline]
#[track_caller]
pub fn Gopt_StringSlice_Less(x: &StringSlice, i: i64, j: i64) -> bool {
    is_less(&x.at(i).get(), &x.at(j).get())
}

/// Exchanges the strings at two positions.
#[inline]
#[track_caller]
pub fn Gopt_StringSlice_Swap(x: &StringSlice, i: i64, j: i64) {
    x.at(i).swap(x.at(j));
}

/// The same as `Strings`.
pub fn Gopt_StringSlice_Sort(x: &StringSlice) {
    Strings(x);
}

/// The same as `SearchStrings`.
pub fn Gopt_StringSlice_Search(p: &StringSlice, x: Str) -> i64 {
    SearchStrings(p, x)
}
