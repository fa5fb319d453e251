use std::ops::{Add, Mul};

#[derive(Clone)]
pub struct Ratio<T>(pub T);
pub type Exact = Ratio<i64>;
pub trait Twice { fn twice(&self) {} }

macro_rules! operator {
    (impl<$($life:lifetime)?> $trait:ident, $method:ident for $left:ty) => {
        impl<$($life,)? T: Clone> $trait<$left> for Ratio<T> {
            type Output = Ratio<T>;
            fn $method(self, _: $left) -> Ratio<T> { /* $x */ let _ = "$y"; self }
        }
    };
    ($($trait:ident $method:ident)*) => {$(
        operator!(impl<> $trait, $method for Ratio<T>);
        operator!(impl<'a> $trait, $method for &'a Ratio<T>);
    )*};
}
macro_rules! getters { ($($name:ident),*) => { $(pub fn $name(&self) -> &T { &self.0 })* }; }
macro_rules! verbatim { ($($token:tt)*) => { $($token)* }; }

mod elsewhere {
    use super::*;
    operator!(Add add Mul mul);
    verbatim! { impl<T: Clone> Twice for T {} }
}

impl<T> Ratio<T> { getters!(numer, top); }
