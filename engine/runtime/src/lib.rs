//! A running game: input, history, reload, saves, replays and errors.
