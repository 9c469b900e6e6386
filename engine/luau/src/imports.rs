//! What the patched Luau calls in Rust. The headers `native/reprise_*.h` declare these.

// SAFETY: the name is ours alone.
#[unsafe(no_mangle)]
extern "C-unwind" fn reprise_check_deadline() {
    reprise_guard::check_deadline();
}

macro_rules! maths {
    ($($name:ident($($argument:ident),+))*) => {
        $(
            // SAFETY: the name is ours alone.
            #[unsafe(export_name = concat!("reprise_", stringify!($name)))]
            extern "C" fn $name($($argument: f64),+) -> f64 {
                libm::$name($($argument),+)
            }
        )*

        /// Refers to each, so that a linker which reads in one pass has them when it comes to Luau.
        pub(crate) fn link() {
            std::hint::black_box([reprise_check_deadline as *const (), $($name as *const ()),*]);
        }
    };
}

maths! {
    sin(x) cos(x) tan(x) asin(x) acos(x) atan(x) atan2(y, x) sinh(x) cosh(x) tanh(x)
    exp(x) log(x) log2(x) log10(x) pow(x, y)
}
