//! hecs's own storage as plain slices, for the passes that touch every entity.
//! Entities that were spawned together lie together, so a pass can decide once for a whole run of them.

use std::ops::Range;

/// A pass hands out rows in jobs of this many, and no run is longer.
pub(crate) const ROWS: usize = 2048;
const BLOCK: usize = 32;

/// The stretches over which a column has one value.
#[inline]
pub(crate) fn runs<T: Copy + PartialEq>(column: &[T]) -> impl Iterator<Item = (T, Range<usize>)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, value) = (end, *column.get(end)?);
        let rest = &column[start..column.len().min(start + ROWS)];
        // A fold has no early exit, and so compiles to vector compares.
        let is_uniform =
            |block: &&[T; BLOCK]| block[1] == value && block.iter().fold(true, |all, it| all & (*it == value));
        let whole = rest.as_chunks().0.iter().take_while(is_uniform).count() * BLOCK;
        end += whole + rest[whole..].iter().take_while(|it| **it == value).count();
        Some((value, start..end))
    })
}

/// The rows of each job in a pass over `count`.
pub(crate) fn jobs(count: usize) -> Vec<Range<usize>> {
    (0..count).step_by(ROWS).map(|start| start..count.min(start + ROWS)).collect()
}

/// A column that every archetype with entities has.
pub(crate) fn column<'a, T: hecs::ComponentRef<'a>>(archetype: &'a hecs::Archetype) -> T::Column {
    archetype.get::<T>().expect("every entity has its core components")
}

/// The archetypes that hold entities.
pub(crate) fn archetypes(ecs: &hecs::World) -> impl Iterator<Item = &hecs::Archetype> {
    ecs.archetypes().filter(|archetype| !archetype.is_empty())
}
