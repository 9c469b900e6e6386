//! The insertions that are made in every file before it is compiled.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::parse::{What, walk_syntax};

/// What the inserted names start with, so that they are none of the file's own.
pub(super) fn unused_prefix(source: &str) -> String {
    if source.contains("__each") || source.contains("__anynext") {
        // A file cannot hold its own hash.
        format!("__{:x}_", xxh3_64(source.as_bytes()))
    } else {
        "__".into()
    }
}

/// Makes five kinds of insertion:
/// - A generic `for` goes through `__each`, which gives tables their one order.
/// - `next(t)`, where it only asks whether `t` is empty, becomes `__anynext(t)`, which needs no order.
/// - A file-level local that functions capture gets an assignment that never runs. It then lives in one cell and is
///   never folded into a constant, so an edit that removes its last real assignment does not lose its value.
/// - A function inside a method captures `self`, so that an edit may start to use it in closures that already exist.
/// - `pos`, `vel` and `dt` get types in arithmetic, which native code then does inline. A wrong guess only costs speed.
pub(super) fn rewrite(source: &str, prefix: &str) -> String {
    let mut insertions = Vec::new();
    let mut emptiness_tests = Vec::new();
    let mut has_own_next = false;
    // For each function that is open, whether it is a method or inside one.
    let mut within_method = Vec::new();
    let mut file_locals = Vec::new();
    let mut captured = FxHashSet::default();
    walk_syntax(source, |event| match event.what {
        What::Enter => {
            let inherits = within_method.last().copied().unwrap_or(false);
            if inherits && event.local == 0 {
                insertions.push((event.mark, " do local _=self end ".to_string()));
            }
            within_method.push(inherits || event.local != 0);
        }
        What::Leave => {
            within_method.pop();
        }
        What::Read | What::Write if !within_method.is_empty() => {
            captured.insert(event.local);
        }
        What::Declare if within_method.is_empty() => {
            file_locals.push((event.local, event.mark, event.text().into_owned()));
        }
        What::Loop => insertions.extend([(event.start, format!(" {prefix}each(")), (event.end, ")".into())]),
        What::LikelyVector => insertions.extend([(event.start, "(".into()), (event.end, "::vector)".into())]),
        What::LikelyNumber => insertions.push((event.end, ":number".into())),
        What::Emptiness => emptiness_tests.push((event.start, format!("{prefix}any"))),
        What::SetGlobal => has_own_next |= event.text() == "next",
        _ => {}
    });
    for (local, end, name) in file_locals {
        if captured.contains(&local) {
            insertions.push((end, format!(" if false then {name}={name} end ")));
        }
    }
    if !has_own_next {
        insertions.extend(emptiness_tests);
    }
    insertions.sort_by_key(|(at, _)| *at);
    let (mut rewritten, mut done) = (String::with_capacity(source.len() * 9 / 8), 0);
    for (at, text) in insertions {
        rewritten.extend([&source[done..at as usize], &text]);
        done = at as usize;
    }
    rewritten + &source[done..]
}
