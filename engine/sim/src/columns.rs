//! hecs's own storage as plain slices, for the passes that touch every entity.
//! Entities that were spawned together lie together, so a pass can decide once for a whole run of them.

use std::ops::Range;

/// No run is longer, so that a second look at it finds it in the cache.
const LONGEST_RUN: usize = 1024;
const BLOCK: usize = 32;

/// The stretches over which a column has one value.
#[inline]
pub(crate) fn runs<T: Copy + PartialEq>(column: &[T]) -> impl Iterator<Item = (T, Range<usize>)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, value) = (end, *column.get(end)?);
        let rest = &column[start..column.len().min(start + LONGEST_RUN)];
        // A fold has no early exit, and so compiles to vector compares.
        let is_uniform =
            |block: &&[T; BLOCK]| block[1] == value && block.iter().fold(true, |all, it| all & (*it == value));
        let whole = rest.as_chunks().0.iter().take_while(is_uniform).count() * BLOCK;
        end += whole + rest[whole..].iter().take_while(|it| **it == value).count();
        Some((value, start..end))
    })
}

/// A column that every archetype with entities has.
pub(crate) fn column<'a, T: hecs::ComponentRef<'a>>(archetype: &'a hecs::Archetype) -> T::Column {
    archetype.get::<T>().expect("every entity has its core components")
}

/// The archetypes that hold entities.
pub(crate) fn archetypes(ecs: &hecs::World) -> impl Iterator<Item = &hecs::Archetype> {
    ecs.archetypes().filter(|archetype| !archetype.is_empty())
}
