//! What is in the window, and its time: a game, the menus over it, or the menus alone.

use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use reprise_packages::Problem;
use reprise_render::Letterbox;
use reprise_runtime::{Library, Preferences, Save, Stores, TICK};
use reprise_scene::Viewer;
use reprise_script::{Action, Device, Plain};

use crate::audio::Audio;
use crate::devices::Devices;
use crate::notices::Notices;
use crate::overlay::Tools;
use crate::session::Session;
use crate::shell::{Shell, view_of};
use crate::{Launch, Opening, Platform};

/// After a stall, no more ticks than this are caught up.
const MAX_CATCH_UP: u32 = 6;
/// A game may set its store in every tick, so the file is written only this often.
const STORE_PERIOD: Duration = Duration::from_secs(1);
/// Menus animate for this long after the last input, and then cost nothing.
const MENU_AWAKE: Duration = Duration::from_secs(1);

pub(crate) struct App {
    pub platform: Box<dyn Platform>,
    pub library: Library,
    pub preferences: Preferences,
    pub stores: Stores,
    /// When the stores were last written, and what went wrong then, which is not told again.
    stores_written: (Instant, Vec<Problem>),
    pub session: Option<Session>,
    /// The game that was being played when a replay was put on.
    set_aside: Option<Session>,
    /// A game from the command line that is waiting for "Continue" or "New game".
    pub offered: Option<Launch>,
    pub shell: Option<Shell>,
    pub is_menu_open: bool,
    /// The id of the game that the menus are about.
    pub chosen: Option<String>,
    pub tools: Option<Tools>,
    pub devices: Devices,
    pub notices: Notices,
    pub audio: Audio,
    /// The size of the part of the window that nothing covers, and its top left corner.
    pub pixels: UVec2,
    pub corner: UVec2,
    /// Whether the game must be drawn again.
    pub is_stale: bool,
    pub is_hidden: bool,
    pub is_quitting: bool,
    /// Whether the window was opened for one replay, and closes with it.
    is_for_replay: bool,
    /// When time was last counted, and how much of it has yet to be played.
    clock: (Instant, Duration),
    last_input: Instant,
}

impl App {
    pub fn new(platform: Box<dyn Platform>, library: Library, opening: Opening) -> Result<Self, Problem> {
        let (preferences, problem) = Preferences::read(&library.home);
        let mut app = Self {
            platform,
            library,
            preferences,
            stores: Stores::default(),
            stores_written: (Instant::now(), Vec::new()),
            session: None,
            set_aside: None,
            offered: None,
            shell: None,
            is_menu_open: false,
            chosen: None,
            tools: None,
            devices: Devices::default(),
            notices: Notices::default(),
            audio: Audio::default(),
            pixels: UVec2::new(1280, 720),
            corner: UVec2::ZERO,
            is_stale: true,
            is_hidden: false,
            is_quitting: false,
            is_for_replay: matches!(opening, Opening::Replay(_)),
            clock: (Instant::now(), Duration::ZERO),
            last_input: Instant::now(),
        };
        problem.inspect(|problem| app.notices.warn(problem));
        app.devices.is_mouse_a_finger =
            matches!(opening, Opening::Launcher(true) | Opening::Game(Launch { is_touch: true, .. }));
        if app.devices.is_mouse_a_finger || app.platform.is_phone() {
            app.devices.in_use = Device::Touch;
        }
        app.open(opening).map(|()| app)
    }

    pub fn open(&mut self, opening: Opening) -> Result<(), Problem> {
        match opening {
            Opening::Launcher(_) => self.open_unasked()?,
            Opening::Replay(playback) => self.show_replay(*playback),
            Opening::Game(launch)
                if launch.is_in_earnest()
                    && launch.seed.is_none()
                    && self.library.home.save(launch.program.game().id()).exists() =>
            {
                (self.chosen, self.offered) = (Some(launch.program.game().id().into()), Some(launch));
                self.show_menu(Some("game"));
            }
            Opening::Game(launch) => self.play(launch, None)?,
        }
        Ok(())
    }

    pub fn begin(&mut self, mut session: Session) {
        self.keep();
        self.tools = self.tools_for(&session);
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
        for problem in problems.iter().filter(|problem| !self.stores_written.1.contains(problem)) {
            self.notices.warn(problem);
        }
        self.stores_written = (Instant::now(), problems);
    }

    /// Keeps whatever has waited long enough.
    fn keep_in_time(&mut self) {
        if self.session.as_ref().is_some_and(Session::is_save_due) {
            self.keep();
        } else if self.stores_written.0.elapsed() >= STORE_PERIOD {
            self.write_stores();
        }
    }

    /// Starts a game, or goes on from a save.
    pub fn play(&mut self, launch: Launch, save: Option<Save>) -> Result<(), Problem> {
        self.keep();
        let (stores, problem) = self.stores.read(&self.library.home, launch.program.game().id());
        if let Some(problem) = problem {
            self.notices.warn(&problem);
        }
        self.begin(Session::play(launch, save, stores)?);
        Ok(())
    }

    /// Leaves a game for the launcher, or a replay for what was there before.
    pub fn leave(&mut self) {
        self.keep();
        let was_replay = self.session.as_ref().is_some_and(|session| session.launch().is_none());
        self.session = self.set_aside.take();
        self.tools = self.session.as_ref().and_then(|session| self.tools_for(session));
        self.is_quitting |= self.is_for_replay;
        self.is_stale = true;
        self.show_menu(Some(if was_replay { "back" } else { "launcher" }));
    }

    /// The overlay needs a keyboard and a mouse.
    fn tools_for(&self, session: &Session) -> Option<Tools> {
        session.launch().filter(|launch| launch.is_dev && !self.platform.is_phone()).map(|_| Tools::default())
    }

    /// Opens the menus at a screen, or with `None`, brings the present one up to date.
    pub fn show_menu(&mut self, screen: Option<&str>) {
        if !std::mem::replace(&mut self.is_menu_open, true) {
            self.devices.release_all();
        }
        self.wake();
        let (games, model) = (self.games(), self.model(screen));
        let shell = self.shell.take().map_or_else(|| Shell::new(&self.library, &games), Ok);
        match shell.and_then(|mut shell| shell.tell("show", &model).map(|()| shell)) {
            Ok(shell) => self.shell = Some(shell),
            Err(problem) => self.lose_shell(&problem),
        }
    }

    /// The menus have failed. A game goes on without them.
    pub fn lose_shell(&mut self, problem: &Problem) {
        self.notices.warn(problem);
        (self.shell, self.is_menu_open) = (None, false);
        self.is_quitting |= self.session.is_none();
    }

    pub fn close_menu(&mut self) {
        (self.is_menu_open, self.is_stale) = (false, true);
        self.devices.release_all();
    }

    /// Tells the open menus of something that is no action, such as typed text.
    pub fn tell_menu(&mut self, event: &str, value: Plain) {
        if let Some(Err(problem)) =
            self.shell.as_mut().filter(|_| self.is_menu_open).map(|shell| shell.tell(event, &value))
        {
            self.lose_shell(&problem);
        }
    }

    /// Escape, a pad's Start, or a phone's Back.
    pub fn back(&mut self) {
        if self.is_menu_open { self.tell_menu("back", Plain::Nil) } else { self.pause() }
    }

    pub fn pause(&mut self) {
        if let Some(is_replay) = self.session.as_ref().filter(|_| !self.is_menu_open).map(|it| it.launch().is_none()) {
            self.keep();
            self.show_menu(Some(if is_replay { "replay" } else { "pause" }));
        }
    }

    pub fn wake(&mut self) {
        self.last_input = Instant::now();
    }

    /// The actions of whatever takes input now, and where its view lies in the window.
    pub fn listener(&mut self) -> (Vec<Action>, Letterbox) {
        let menus = view_of(self.pixels.as_vec2());
        let (actions, view) = match self.shell.as_ref().filter(|_| self.is_menu_open) {
            Some(shell) => (shell.vm.settings().actions.clone(), menus),
            None if self.session.as_ref().is_some_and(|it| it.launch().is_none()) => (Vec::new(), menus),
            None => (self.game_actions(), self.game_view().unwrap_or(menus)),
        };
        (actions, Letterbox::new(view, self.pixels))
    }

    /// The game's actions, as the player has bound them.
    fn game_actions(&mut self) -> Vec<Action> {
        let Some(vm) = self.session.as_mut().and_then(|session| session.game().vm()) else { return Vec::new() };
        vm.settings().actions.iter().map(|action| self.preferences.bound(vm.program().game().id(), action)).collect()
    }

    /// What the game's drawing may know of the player.
    pub fn viewer(&mut self) -> Viewer {
        let (device, actions) = (self.devices.in_use, self.game_actions());
        Viewer {
            shake: self.preferences.shake as f32,
            flashes: self.preferences.flashes as f32,
            device: device.name(),
            prompts: actions.into_iter().map(|action| (action.name.clone(), action.prompt(device))).collect(),
        }
    }

    /// The view of the game, if there is one.
    pub fn game_view(&mut self) -> Option<Vec2> {
        Some(self.session.as_mut()?.game().vm()?.settings().view)
    }

    pub fn fault(&mut self) -> Option<Problem> {
        self.session.as_mut()?.game().fault().cloned()
    }

    fn is_game_running(&mut self) -> bool {
        let is_held = self.is_menu_open
            || self.is_hidden
            || self.tools.as_ref().is_some_and(|tools| tools.is_paused)
            || self.fault().is_some();
        !is_held && self.session.as_ref().is_some_and(|session| !session.is_replay_over())
    }

    /// Whether frames are needed even if nothing more happens.
    pub fn is_animating(&mut self) -> bool {
        // After a stall, a menu has yet to see what was pressed before it.
        let is_awake = self.last_input.elapsed() < MENU_AWAKE || (self.is_menu_open && self.devices.holds.has_news());
        self.is_game_running() || (is_awake && !self.is_hidden)
    }

    /// How far the game is through its next tick.
    pub fn blend(&mut self) -> f32 {
        if self.is_game_running() { self.clock.1.div_duration_f32(TICK).min(1.0) } else { 1.0 }
    }

    /// Plays the ticks that are due.
    pub fn advance(&mut self) {
        let speed = match (&self.tools, &self.session) {
            (Some(tools), _) if !self.is_menu_open => tools.speed,
            (_, Some(session)) if !self.is_menu_open => {
                session.launch().map_or(session.pace, |_| self.preferences.speed as f32)
            }
            _ => 1.0,
        };
        let (began, passed) = (Instant::now(), std::mem::replace(&mut self.clock.0, Instant::now()).elapsed());
        self.clock.1 = (self.clock.1 + passed.mul_f32(speed)).min((TICK * MAX_CATCH_UP).mul_f32(speed.max(1.0)));
        if self.session.as_mut().is_some_and(Session::poll_files) | self.notices.expire() {
            self.is_stale = true;
            self.wake();
        }
        self.relay();
        while self.clock.1 >= TICK && began.elapsed() < TICK * MAX_CATCH_UP {
            self.clock.1 -= TICK;
            if self.is_menu_open && self.is_animating() {
                self.step_menu();
            } else if self.is_game_running() {
                self.step_game();
            }
        }
        self.keep_in_time();
        let music = self.session.as_mut().and_then(|session| session.game().vm()).map(|vm| vm.music());
        let share = if self.is_game_running() || music.is_none() { 1.0 } else { 0.35 };
        let music = music.or_else(|| self.shell.as_ref().map(|shell| shell.vm.music()));
        if !self.is_hidden {
            self.audio.keep_open();
            self.audio.set_music(music, self.preferences.music_volume as f32 * share);
        }
        std::mem::take(&mut self.audio.problems).iter().for_each(|problem| self.notices.warn(problem));
    }

    pub fn relay(&mut self) {
        let Some(session) = &mut self.session else { return };
        let printed = session.relay(&self.library, &self.preferences, &mut self.stores, &mut self.notices);
        if let Some(tools) = &mut self.tools {
            tools.follow(session, printed);
        }
    }

    pub fn step_game(&mut self) {
        let (actions, place) = self.listener();
        let Some(session) = &mut self.session else { return };
        session.step(self.devices.sample(&actions, place));
        self.audio.play(&mut session.game().stage().borrow_mut(), self.preferences.sound_volume as f32);
        session.is_replay_over().then(|| self.pause());
        self.is_stale = true;
        self.wake();
        self.relay();
    }

    fn step_menu(&mut self) {
        let (actions, place) = self.listener();
        let (Some(shell), input) = (&mut self.shell, self.devices.sample(&actions, place)) else { return };
        let requests = shell.step(&input, view_of(self.pixels.as_vec2()));
        self.audio.play(&mut shell.stage.borrow_mut(), self.preferences.sound_volume as f32);
        (!input.is_idle()).then(|| self.wake());
        match requests {
            Ok(requests) => requests
                .iter()
                .for_each(|request| self.grant(request).unwrap_or_else(|problem| self.notices.warn(&problem))),
            Err(problem) => self.lose_shell(&problem),
        }
    }
}
