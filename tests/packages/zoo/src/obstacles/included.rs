macro_rules! constant_function {
    ($name:ident) => {
        pub fn $name() -> i64 {
            1
        }
    };
}
