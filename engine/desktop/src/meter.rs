//! `--frames`: how long whole frames take, and how much of that is the engine's.

use std::time::{Duration, Instant};

pub(crate) struct Meter {
    frames: usize,
    last: Instant,
    /// Each frame's whole time, and the part before it was handed to the driver.
    times: Vec<[Duration; 2]>,
}

impl Meter {
    pub fn new(frames: u32) -> Self {
        Self { frames: frames as usize, last: Instant::now(), times: Vec::new() }
    }

    /// Counts a frame that has been shown. After the last, it prints the medians over the second half and returns true.
    pub fn count(&mut self, own: Duration, calls: usize) -> bool {
        let now = Instant::now();
        self.times.push([now - self.last, own]);
        self.last = now;
        if self.times.len() != self.frames {
            return false;
        }
        let [frame, engine] = [0, 1].map(|part| {
            let mut times: Vec<_> = self.times[self.frames / 2..].iter().map(|times| times[part]).collect();
            times.sort_unstable();
            times[times.len() / 2].as_secs_f64() * 1e3
        });
        println!(r#"{{"frames":{},"frame_ms":{frame:.3},"engine_ms":{engine:.3},"draw_calls":{calls}}}"#, self.frames);
        true
    }
}
