//! The system's sound device.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use kira::backend::cpal::cpal::ErrorKind;
use kira::track::MainTrackHandle;
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use reprise_app::Speaker;

/// With no device, one is looked for this often.
const RETRY: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct SoundDevice {
    manager: Option<AudioManager>,
    /// A device can take long to open, so another thread waits for that.
    opening: Option<JoinHandle<Option<AudioManager>>>,
    last_try: Option<Instant>,
}

fn open_device() -> Option<AudioManager> {
    // ALSA would write a page of complaints to standard error for each try.
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();
    match AudioManager::new(AudioManagerSettings::default()) {
        Ok(manager) => Some(manager),
        Err(error) => {
            log::debug!("no sound device opens: {error}");
            None
        }
    }
}

/// kira tries one other device by itself, but if there is none just then, it stays silent for good.
fn is_lost(manager: &mut AudioManager) -> bool {
    while let Some(error) = manager.backend_mut().pop_error() {
        log::warn!("the sound device: {error}");
        if matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated) {
            return true;
        }
    }
    false
}

impl Speaker for SoundDevice {
    fn keep_open(&mut self) -> bool {
        let has_gone = self.manager.as_mut().is_some_and(is_lost);
        if has_gone {
            self.close();
        }
        if let Some(thread) = self.opening.take_if(|thread| thread.is_finished()) {
            self.manager = thread.join().ok().flatten();
        }
        if self.manager.is_none() && self.opening.is_none() && self.last_try.is_none_or(|it| it.elapsed() > RETRY) {
            (self.opening, self.last_try) = (Some(std::thread::spawn(open_device)), Some(Instant::now()));
        }
        has_gone
    }

    fn close(&mut self) {
        // kira may take half a second to end its stream.
        if let Some(mut manager) = self.manager.take() {
            manager.main_track().set_volume(Decibels::SILENCE, Tween::default());
        }
        (self.opening, self.last_try) = (None, None);
    }

    fn track(&mut self) -> Option<&mut MainTrackHandle> {
        self.manager.as_mut().map(AudioManager::main_track)
    }
}
