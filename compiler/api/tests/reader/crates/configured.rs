#[cfg(target_env = "gnu")] pub const ENVIRONMENT: i32 = 1;
#[cfg(not(target_env = "gnu"))] pub const ENVIRONMENT: i32 = 2;
#[cfg(target_vendor = "unknown")] pub const VENDOR: i32 = 1;
#[cfg(not(target_vendor = "unknown"))] pub const VENDOR: i32 = 2;
#[cfg(target_feature = "fxsr")] pub const FEATURE: i32 = 1;
#[cfg(not(target_feature = "fxsr"))] pub const FEATURE: i32 = 2;
#[cfg(target_has_atomic = "128")] pub const ATOMIC: i32 = 1;
#[cfg(not(target_has_atomic = "128"))] pub const ATOMIC: i32 = 2;
#[cfg(all(windows, true))] pub const LITERAL: i32 = 1;
#[cfg_attr(true, cfg_attr(not(false), cfg(false)))] pub const LITERAL: i32 = 2;
#[cfg(any(unix, false,))] pub const LITERAL: i32 = 3;

cfg_select! {
    windows => { pub const SELECTED: i32 = 1; }
    any(unix, target_os = "wasi") => { pub const SELECTED: i32 = 2; },
    true => { pub const SELECTED: i32 = 3; }
}
core::cfg_select! {
    false => { pub const FALLBACK: i32 = 1; }
    _ => { cfg_select! { unix => { pub const NESTED: i32 = 4; } } pub const FALLBACK: i32 = 2; }
}
macro_rules! declare { ($value:expr) => { pub const UNBRACED: i32 = $value; }; }
cfg_select! {
    windows => declare! { 1 },
    _ => declare! { 2 },
}
