//! The engine's functions as its types declare them, so that a new one is fuzzed before any rule names it.

use std::sync::LazyLock;

const TYPES: &str = include_str!("../../../scripts/types/reprise.d.luau");

/// The rule `declared_call`, in the grammar's notation: a call of each with any values.
pub static RULE: LazyLock<String> = LazyLock::new(|| {
    let calls =
        functions().into_iter().map(|name| format!("\t{name}($<$value|$value, $value|$value, $value, $value>)\n"));
    format!("declared_call\n{}", calls.collect::<String>())
});

/// Each as it is called: `spawn`, `world.all` or `e1:remove`.
pub fn functions() -> Vec<String> {
    let (mut names, mut library) = (Vec::new(), None);
    for line in TYPES.lines().take_while(|line| !line.starts_with("-- Only in tests")) {
        if let Some((name, _)) = line.strip_prefix("declare function ").and_then(|rest| rest.split_once('(')) {
            names.push(name.to_string());
        } else if let Some((name, _)) = line.split_once(": (self") {
            names.push(format!("e1:{}", name.trim()));
        } else if !line.starts_with('\t') {
            library = line.strip_prefix("declare ").and_then(|rest| rest.strip_suffix(": {"));
        } else if let Some((library, (name, _))) = library.zip(line.split_once(": (")) {
            names.push(format!("{library}.{}", name.trim()));
        }
    }
    names
}
