//! The world and one tick: motion, contacts, timers and spawner patterns.
