macro_rules! count {
    ($name:ident = $sum:expr;) => { pub const $name: i64 = $sum; };
    ($name:ident = $sum:expr; $first:tt $($rest:tt)*) => { count!($name = $sum + 1; $($rest)*); };
}
count!(TOKENS = 0; a::b => 'x (1 2) >>= "s" ..= &&'y);

macro_rules! sums {
    ($scale:expr, $($name:ident: [$($term:literal)|*] $(+ $extra:tt)?),+ $(,)?) => {
        $(pub const $name: i64 = $scale * (0 $(+ $term)* $(+ $extra)?);)+
    };
}
sums!(1 + 1, NONE: [], SOME: [1 | 2 | -4] + 10,);

macro_rules! is_byte {
    ($name:ident u8) => { pub const $name: i64 = 1; };
    ($name:ident $other:tt) => { pub const $name: i64 = 0; };
}
macro_rules! pass_on {
    ($a:ident $word:ident, $b:ident $ty:ty, $c:ident $long:ty) => {
        is_byte!($a $word);
        is_byte!($b $ty);
        is_byte!($c $long);
    };
}
pass_on!(AS_WORD u8, AS_TYPE u8, AS_LONG_TYPE Vec<Vec<u8>>);

macro_rules! define {
    ($new:ident $value:expr) => {
        macro_rules! $new { ($name:ident) => { pub const $name: i64 = $value; }; }
    };
}
define!(seven 7);
seven!(SEVEN);

macro_rules! everything {
    (
        $(#[$meta:meta])* $vis:vis $name:ident<$life:lifetime> $path:path, $block:block $pat:pat,
        $param:pat_param, $($stmt:stmt);* => $item:item
    ) => {
        $(#[$meta])* $vis const $name: i64 = 1;
        $item
    };
}
everything! {
    /// It has every kind of fragment.
    #[cfg(all())]
    pub ALL_KINDS<'a> a::B<u8>, { f() } 1 | 2, Some(_), let x: u8 = 1; x + 1 =>
    pub const AN_ITEM: i64 = 2;
}
