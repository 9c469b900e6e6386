//! Has the crate rebuilt when a bundled file is added or removed, which rust-embed does not notice by itself.

fn main() {
    println!("cargo::rerun-if-changed=../../content");
    println!("cargo::rerun-if-changed=../../scripts");
}
