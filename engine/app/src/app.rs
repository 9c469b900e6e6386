//! What is in the window, and its time: a game, the menus over it, or the menus alone.

use std::rc::Rc;
use std::time::Duration;

use glam::{UVec2, Vec2, vec2};
use reprise_packages::Problem;
use reprise_render::Letterbox;
use reprise_runtime::{Game, Library, Preferences, Save, Stores, TICK};
use reprise_scene::Viewer;
use reprise_vm::{Action, Device, Plain, Vm};

use crate::audio::Audio;
use crate::devices::Devices;
use crate::host::{Clock, Host, Orientation, Platform, WindowStyle};
use crate::launch::{Launch, Opening};
use crate::notices::Notices;
use crate::overlay::Overlay;
use crate::session::Session;
use crate::shell::{Shell, view_of};

/// After a stall, no more ticks than this are caught up.
const MAX_CATCH_UP: u32 = 6;
/// A game may set its store in every tick, so the file is written only this often.
const STORE_PERIOD: Duration = Duration::from_secs(1);
/// Menus animate for this long after the last input, and then cost nothing.
const MENU_AWAKE: Duration = Duration::from_secs(1);

/// All that is in one window.
pub struct App {
    pub(crate) clock: Rc<dyn Clock>,
    pub(crate) platform: Rc<dyn Platform>,
    pub(crate) library: Library,
    pub(crate) preferences: Preferences,
    pub(crate) stores: Stores,
    stores_written: Duration,
    /// What went wrong then, which is not told again.
    store_problems: Vec<Problem>,
    pub(crate) session: Option<Session>,
    /// The game that was being played when a replay was put on.
    set_aside: Option<Session>,
    /// A game from the command line that is waiting for "Continue" or "New game".
    pub(crate) offered: Option<Launch>,
    pub(crate) shell: Option<Shell>,
    pub(crate) is_menu_open: bool,
    /// The id of the game that the menus are about.
    pub(crate) chosen: Option<String>,
    pub(crate) overlay: Option<Overlay>,
    pub(crate) devices: Devices,
    pub(crate) notices: Notices,
    pub(crate) audio: Audio,
    /// The size of the part of the window that nothing covers, and its top left corner.
    pub(crate) pixels: UVec2,
    pub(crate) corner: UVec2,
    /// Whether the game must be drawn again.
    pub(crate) is_stale: bool,
    pub(crate) is_hidden: bool,
    pub(crate) is_quitting: bool,
    /// Whether the window was opened for one replay, and closes with it.
    is_for_replay: bool,
    last_advance: Duration,
    /// The time that has yet to be played.
    owed: Duration,
    last_input: Duration,
}

impl App {
    /// Loads what it is opened for.
    pub fn new(host: Host, library: Library, opening: Opening) -> Result<Self, Problem> {
        let (preferences, problem) = Preferences::read(&library.home);
        let now = host.clock.now();
        let mut app = Self {
            clock: host.clock,
            platform: host.platform,
            library,
            preferences,
            stores: Stores::default(),
            stores_written: now,
            store_problems: Vec::new(),
            session: None,
            set_aside: None,
            offered: None,
            shell: None,
            is_menu_open: false,
            chosen: None,
            overlay: None,
            devices: Devices::default(),
            notices: Notices::default(),
            audio: Audio::new(host.speaker),
            pixels: UVec2::new(1280, 720),
            corner: UVec2::ZERO,
            is_stale: true,
            is_hidden: false,
            is_quitting: false,
            is_for_replay: matches!(opening, Opening::Replay(_)),
            last_advance: now,
            owed: Duration::ZERO,
            last_input: now,
        };
        if let Some(problem) = problem {
            app.notices.warn(&problem);
        }
        app.devices.is_mouse_a_finger =
            matches!(opening, Opening::Launcher(true) | Opening::Game(Launch { is_touch: true, .. }));
        if app.devices.is_mouse_a_finger || app.platform.is_phone() {
            app.devices.in_use = Device::Touch;
        }
        app.open(opening)?;
        Ok(app)
    }

    pub(crate) fn open(&mut self, opening: Opening) -> Result<(), Problem> {
        match opening {
            Opening::Launcher(_) => self.open_unasked()?,
            Opening::Replay(playback) => self.show_replay(*playback),
            Opening::Game(launch)
                if launch.is_normal_play()
                    && launch.seed.is_none()
                    && self.library.home.has_save(launch.program.game().id()) =>
            {
                (self.chosen, self.offered) = (Some(launch.program.game().id().into()), Some(launch));
                self.show_menu(Some("game"));
            }
            Opening::Game(launch) => self.play(launch, None)?,
        }
        Ok(())
    }

    pub(crate) fn begin(&mut self, mut session: Session) {
        self.keep();
        self.overlay = self.overlay_for(&session);
        session.summon_ghost(&self.library, &self.preferences);
        self.chosen = Some(session.id());
        self.set_aside = self.session.take().filter(|_| session.launch().is_none());
        self.offered.take_if(|_| session.launch().is_some());
        self.session = Some(session);
        self.close_menu();
    }

    /// Writes what the game keeps from one time to the next.
    pub fn keep(&mut self) {
        self.relay();
        self.write_stores();
        if let Some(session) = &mut self.session {
            session.keep(&self.library, &mut self.notices);
        }
    }

    fn write_stores(&mut self) {
        let problems = self.stores.write(&self.library.home);
        for problem in problems.iter().filter(|problem| !self.store_problems.contains(problem)) {
            self.notices.warn(problem);
        }
        (self.stores_written, self.store_problems) = (self.clock.now(), problems);
    }

    /// Keeps whatever has waited long enough.
    fn keep_in_time(&mut self) {
        if self.session.as_ref().is_some_and(Session::is_save_due) {
            self.keep();
        } else if self.clock.now() - self.stores_written >= STORE_PERIOD {
            self.write_stores();
        }
    }

    /// Starts a game, or goes on from a save.
    pub(crate) fn play(&mut self, launch: Launch, save: Option<Save>) -> Result<(), Problem> {
        self.keep();
        let (stores, problem) = self.stores.read(&self.library.home, launch.program.game().id());
        if let Some(problem) = problem {
            self.notices.warn(&problem);
        }
        self.begin(Session::play(launch, save, stores, &self.library.home, self.clock.clone())?);
        Ok(())
    }

    /// Leaves a game for the launcher, or a replay for what was there before.
    pub(crate) fn leave(&mut self) {
        self.keep();
        let was_replay = self.session.as_ref().is_some_and(|session| session.launch().is_none());
        self.session = self.set_aside.take();
        self.overlay = self.session.as_ref().and_then(|session| self.overlay_for(session));
        self.is_quitting |= self.is_for_replay;
        self.is_stale = true;
        self.show_menu(Some(if was_replay { "back" } else { "launcher" }));
    }

    /// The overlay needs a keyboard and a mouse.
    fn overlay_for(&self, session: &Session) -> Option<Overlay> {
        session.launch().filter(|launch| launch.is_dev && !self.platform.is_phone()).map(|_| Overlay::new())
    }

    /// Opens the menus at a screen, or with `None`, brings the present one up to date.
    pub(crate) fn show_menu(&mut self, screen: Option<&str>) {
        if !self.is_menu_open {
            self.is_menu_open = true;
            self.devices.release_all();
        }
        self.wake();
        if let Err(problem) = self.show_model(screen) {
            self.lose_shell(&problem);
        }
    }

    fn show_model(&mut self, screen: Option<&str>) -> Result<(), Problem> {
        let (games, model) = (self.games(), self.model(screen));
        let shell = match &mut self.shell {
            Some(shell) => shell,
            None => self.shell.insert(Shell::new(&self.library, &games)?),
        };
        shell.tell("show", &model)
    }

    /// The menus have failed. A game goes on without them.
    pub(crate) fn lose_shell(&mut self, problem: &Problem) {
        self.notices.warn(problem);
        (self.shell, self.is_menu_open) = (None, false);
        self.is_quitting |= self.session.is_none();
    }

    pub(crate) fn close_menu(&mut self) {
        (self.is_menu_open, self.is_stale) = (false, true);
        self.devices.release_all();
    }

    /// Tells the open menus of something that is no action, such as typed text.
    pub(crate) fn tell_menu(&mut self, event: &str, value: Plain) {
        if let Some(shell) = self.shell.as_mut().filter(|_| self.is_menu_open)
            && let Err(problem) = shell.tell(event, &value)
        {
            self.lose_shell(&problem);
        }
    }

    /// Escape, a pad's Start, or a phone's Back.
    pub(crate) fn back(&mut self) {
        if self.is_menu_open { self.tell_menu("back", Plain::Nil) } else { self.pause() }
    }

    pub(crate) fn pause(&mut self) {
        if let Some(is_replay) = self.session.as_ref().filter(|_| !self.is_menu_open).map(|it| it.launch().is_none()) {
            self.keep();
            self.show_menu(Some(if is_replay { "replay" } else { "pause" }));
        }
    }

    /// Has it animate for a while, as after any event.
    pub fn wake(&mut self) {
        self.last_input = self.clock.now();
    }

    /// The actions of whatever takes input now, and where its view lies in the window.
    pub(crate) fn listener(&mut self) -> (Vec<Action>, Letterbox) {
        let menus = view_of(self.pixels.as_vec2());
        let (actions, view) = match self.shell.as_ref().filter(|_| self.is_menu_open) {
            Some(shell) => (shell.vm.settings().actions.clone(), menus),
            None if self.session.as_ref().is_some_and(|it| it.launch().is_none()) => (Vec::new(), menus),
            None => (self.game_actions(), self.game_view().unwrap_or(menus)),
        };
        (actions, Letterbox::new(view, self.game_pixels()))
    }

    /// The game's actions, as the player has bound them.
    fn game_actions(&mut self) -> Vec<Action> {
        let Some(vm) = self.session.as_mut().and_then(|session| session.game().vm()) else { return Vec::new() };
        vm.settings().actions.iter().map(|action| self.preferences.bound(vm.program().game().id(), action)).collect()
    }

    /// What the game's drawing may know of the player.
    pub(crate) fn viewer(&mut self) -> Viewer {
        let (device, actions) = (self.devices.in_use, self.game_actions());
        Viewer {
            shake: self.preferences.shake as f32,
            flashes: self.preferences.flashes as f32,
            device: device.name(),
            prompts: actions.into_iter().map(|action| (action.name.clone(), action.prompt(device))).collect(),
        }
    }

    /// The view of the game, if there is one.
    pub(crate) fn game_view(&mut self) -> Option<Vec2> {
        Some(self.session.as_mut()?.game().vm()?.settings().view)
    }

    /// Why the game has stopped, if it has.
    pub fn fault(&mut self) -> Option<Problem> {
        self.session.as_mut()?.game().fault().cloned()
    }

    fn is_game_running(&mut self) -> bool {
        let is_held = self.is_menu_open
            || self.is_hidden
            || self.overlay.as_ref().is_some_and(|overlay| overlay.is_paused)
            || self.fault().is_some();
        !is_held && self.session.as_ref().is_some_and(|session| !session.is_replay_over())
    }

    /// Whether frames are needed even if nothing more happens.
    pub fn is_animating(&mut self) -> bool {
        // After a stall, a menu has yet to see what was pressed before it.
        let is_awake =
            self.clock.now() - self.last_input < MENU_AWAKE || (self.is_menu_open && self.devices.holds.has_news());
        self.is_game_running() || (is_awake && !self.is_hidden)
    }

    /// How far the game is through its next tick.
    pub(crate) fn blend(&mut self) -> f32 {
        if self.is_game_running() { self.owed.div_duration_f32(TICK).min(1.0) } else { 1.0 }
    }

    /// Plays the ticks that are due.
    pub fn advance(&mut self) {
        let speed = match (&self.overlay, &self.session) {
            (Some(overlay), _) if !self.is_menu_open => overlay.speed,
            (_, Some(session)) if !self.is_menu_open => {
                session.launch().map_or(session.pace, |_| self.preferences.speed as f32)
            }
            _ => 1.0,
        };
        let began = self.clock.now();
        let passed = began - self.last_advance;
        self.last_advance = began;
        self.owed = (self.owed + scaled(passed, speed)).min(scaled(TICK * MAX_CATCH_UP, speed.max(1.0)));
        let has_reloaded = self.session.as_mut().is_some_and(Session::poll_files);
        let has_expired = self.notices.expire(began);
        if has_reloaded || has_expired {
            self.is_stale = true;
            self.wake();
        }
        self.relay();
        while self.owed >= TICK && self.clock.now() - began < TICK * MAX_CATCH_UP {
            self.owed -= TICK;
            if self.is_menu_open && self.is_animating() {
                self.step_menu();
            } else if self.is_game_running() {
                self.step_game();
            }
        }
        self.keep_in_time();
        self.update_sound();
    }

    fn update_sound(&mut self) {
        let music = self.session.as_mut().and_then(|session| session.game().vm()).map(|vm| vm.music());
        let share = if self.is_game_running() || music.is_none() { 1.0 } else { 0.35 };
        let music = music.or_else(|| self.shell.as_ref().map(|shell| shell.vm.music()));
        if !self.is_hidden {
            self.audio.keep_open();
            self.audio.set_music(music, self.preferences.music_volume as f32 * share);
        }
        for problem in self.audio.problems.drain(..) {
            self.notices.warn(&problem);
        }
    }

    pub(crate) fn relay(&mut self) {
        let Some(session) = &mut self.session else { return };
        let printed = session.relay(&self.library, &self.preferences, &mut self.stores, &mut self.notices);
        if let Some(overlay) = &mut self.overlay {
            overlay.follow(session.game(), printed);
        }
    }

    /// Plays one tick of the game, whatever the time.
    pub fn step_game(&mut self) {
        let (actions, place) = self.listener();
        let Some(session) = &mut self.session else { return };
        session.step(self.devices.sample(&actions, place));
        self.audio.play(&mut session.game().stage().borrow_mut(), self.preferences.sound_volume as f32);
        if session.is_replay_over() {
            self.pause();
        }
        self.is_stale = true;
        self.wake();
        self.relay();
    }

    fn step_menu(&mut self) {
        let (actions, place) = self.listener();
        let (Some(shell), input) = (&mut self.shell, self.devices.sample(&actions, place)) else { return };
        let requests = shell.step(&input, view_of(self.pixels.as_vec2()));
        self.audio.play(&mut shell.stage.borrow_mut(), self.preferences.sound_volume as f32);
        if !input.is_idle() {
            self.wake();
        }
        let requests = match requests {
            Ok(requests) => requests,
            Err(problem) => return self.lose_shell(&problem),
        };
        for request in &requests {
            if let Err(problem) = self.grant(request) {
                self.notices.warn(&problem);
            }
        }
    }

    /// The game or the replay that is on.
    pub fn game(&mut self) -> Option<&mut Game> {
        self.session.as_mut().map(Session::game)
    }

    /// The size of the part of the window that the game, or else the menus, can have.
    pub(crate) fn game_pixels(&self) -> UVec2 {
        let timeline = self.overlay.as_ref().filter(|_| !self.is_menu_open).map_or(0, |it| it.timeline_pixels);
        self.pixels.saturating_sub(UVec2::Y * timeline).max(UVec2::ONE)
    }

    pub(crate) fn show_overlay(&mut self, ui: &mut egui::Ui) {
        if let (Some(overlay), Some(session), false) = (&mut self.overlay, &mut self.session, self.is_menu_open) {
            overlay.show(ui, session.game(), self.clock.now());
        }
    }

    /// Does what the overlay has asked for.
    pub(crate) fn obey_overlay(&mut self) {
        let Some(overlay) = &mut self.overlay else { return };
        let requests = std::mem::take(&mut overlay.requests);
        self.is_stale |= requests.redraw;
        for _ in 0..requests.steps {
            self.step_game();
        }
    }

    /// Whether keys are for a line of the overlay.
    pub fn is_typing(&self) -> bool {
        !self.is_menu_open && self.overlay.as_ref().is_some_and(|overlay| overlay.is_typing)
    }

    /// Whether the menus are on show.
    pub fn is_menu_open(&self) -> bool {
        self.is_menu_open
    }

    /// Whether the window is to close.
    pub fn is_quitting(&self) -> bool {
        self.is_quitting
    }

    /// Whether an editor is in the middle of a save, so that it is worth advancing again very soon.
    pub fn is_awaiting_save(&self) -> bool {
        self.session.as_ref().and_then(|session| session.files.as_ref()).is_some_and(|files| files.is_busy())
    }

    /// How its window is to be.
    pub fn window_style(&mut self) -> WindowStyle {
        let program = self.game().map(|game| game.program().clone()).or_else(|| self.program_in_use());
        let orientation = match self.game_view() {
            Some(view) if view.y > view.x => Orientation::Portrait,
            Some(view) if view.y < view.x => Orientation::Landscape,
            _ => Orientation::Any,
        };
        WindowStyle {
            title: program.map_or("Reprise".into(), |it| it.game().manifest.title.replace(char::is_control, " ")),
            full_screen: self.preferences.full_screen && !self.platform.is_phone(),
            orientation,
        }
    }

    /// The size that its window is to open with, in points, on a screen that has that much `room`.
    pub fn first_window_size(&mut self, room: Option<Vec2>) -> Vec2 {
        let of_offered = |launch: &Launch| {
            let vm = Vm::load(&launch.program, &Rc::default(), Default::default()).ok()?;
            Some(vm.settings().view)
        };
        let view =
            self.game_view().or_else(|| self.offered.as_ref().and_then(of_offered)).unwrap_or(vec2(1280.0, 720.0));
        // A tiny view is enlarged by whole steps, and a large one shrunk to fit.
        let wanted = view * (720.0 / view.max_element()).ceil();
        let timeline = Vec2::Y * if self.overlay.is_some() { Overlay::timeline_height(wanted.x) } else { 0.0 };
        let shrink = room.map_or(1.0, |room| ((room - timeline) / wanted).min_element().min(1.0));
        (wanted * shrink + timeline).max(Vec2::splat(64.0))
    }
}

fn scaled(time: Duration, speed: f32) -> Duration {
    Duration::from_nanos((time.as_nanos() as f64 * f64::from(speed)) as u64)
}
