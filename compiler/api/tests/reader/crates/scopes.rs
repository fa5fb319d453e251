macro_rules! level { ($name:ident) => { pub const $name: i64 = 1; }; }
level!(ABOVE);

mod keeps {
    macro_rules! level { ($name:ident) => { pub const $name: i64 = 2; }; }
    level!(INSIDE);

    macro_rules! by_path { ($name:ident) => { pub const $name: i64 = 4; }; }
    pub(crate) use by_path;
}
level!(BELOW);

#[macro_use]
mod gives {
    #[macro_use]
    mod deeper {
        macro_rules! level { ($name:ident) => { pub const $name: i64 = 3; }; }
    }
    #[cfg(any())]
    macro_rules! level { ($name:ident) => { pub const $name: i64 = 0; }; }
}

macro_rules! wrap { ($($item:item)*) => { $(#[cfg(all())] $item)* }; }
wrap! {
    mod made {
        use super::keeps::by_path as renamed;
        level!(GIVEN);
        renamed!(IMPORTED);
    }
    pub use made::*;
}
keeps::by_path!(NAMED);
pub use keeps::INSIDE;
