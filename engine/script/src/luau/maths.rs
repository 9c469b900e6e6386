//! The C maths functions, replaced for the whole program by the `libm` crate's, which give the same bits everywhere.
//! Luau calls them by name from its library, its fast calls, `^`, its constant folder and its native code.

macro_rules! replace {
    ($($name:ident($($argument:ident),+))*) => {
        $(
            // SAFETY: the signature is that of the C function whose place it takes.
            #[unsafe(no_mangle)]
            extern "C" fn $name($($argument: f64),+) -> f64 {
                libm::$name($($argument),+)
            }
        )*

        /// Refers to each, so that the linker takes them from here.
        pub(super) fn link() {
            std::hint::black_box([$($name as *const ()),*]);
        }
    };
}

replace! {
    sin(x) cos(x) tan(x) asin(x) acos(x) atan(x) atan2(y, x) sinh(x) cosh(x) tanh(x)
    exp(x) log(x) log2(x) log10(x) pow(x, y)
}
