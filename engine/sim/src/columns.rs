//! hecs's own storage as plain slices, for the passes that touch every entity.
//! Entities that were spawned together lie together, so a pass can decide once for a whole run of them.

use std::ops::Range;

use bytemuck::{Pod, cast_slice};

/// A pass hands out rows in jobs of this many, and no run is longer.
pub(crate) const ROWS: usize = 2048;
/// More entities than this are unlikely to fit in the cache, and are worth prefetching.
pub(crate) const UNCACHED: usize = 150_000;

/// The stretches over which a column has one value.
#[inline]
pub(crate) fn runs<T: Pod + PartialEq>(column: &[T]) -> impl Iterator<Item = (T, Range<usize>)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, value) = (end, *column.get(end)?);
        let rest = &column[start..column.len().min(start + ROWS)];
        // A stretch has one value if it equals itself moved along by one, which `memcmp` tells at full speed.
        let is_uniform = |part: &[T]| cast_slice::<_, u8>(&part[1..]) == cast_slice::<_, u8>(&part[..part.len() - 1]);
        let is_whole = rest[rest.len() - 1] == value && rest[rest.len() / 2] == value && is_uniform(rest);
        end += if is_whole { rest.len() } else { rest.iter().take_while(|it| **it == value).count() };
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
