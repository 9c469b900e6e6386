//! What is in the window, and its time: a game, the menus over it, or the menus alone.

use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use reprise_packages::Problem;
use reprise_render::Letterbox;
use reprise_runtime::{Library, Preferences, TICK};
use reprise_script::{Action, Plain};

use crate::audio::Audio;
use crate::devices::Devices;
use crate::notices::Notices;
use crate::overlay::Tools;
use crate::session::Session;
use crate::shell::{Shell, view_of};
use crate::{Launch, Opening};

/// After a stall, no more ticks than this are caught up.
const MAX_CATCH_UP: u32 = 6;
/// Menus animate for this long after the last input, and then cost nothing.
const MENU_AWAKE: Duration = Duration::from_secs(1);

pub(crate) struct App {
    pub library: Library,
    pub preferences: Preferences,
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
    audio: Audio,
    /// The window's size.
    pub pixels: UVec2,
    /// Whether the game must be drawn again.
    pub is_stale: bool,
    pub is_quitting: bool,
    /// When time was last counted, and how much of it has yet to be played.
    clock: (Instant, Duration),
    last_input: Instant,
}

impl App {
    pub fn new(library: Library, opening: Opening) -> Result<Self, Problem> {
        let (preferences, problem) = Preferences::read(&library.home);
        let (session, set_aside, offered, shell, chosen, tools, devices, notices) = Default::default();
        let (audio, pixels, clock, last_input) =
            (Audio::new(), UVec2::new(1280, 720), (Instant::now(), Duration::ZERO), Instant::now());
        let (is_menu_open, is_stale, is_quitting) = (false, true, false);
        let mut app = Self {
            library,
            preferences,
            session,
            set_aside,
            offered,
            shell,
            is_menu_open,
            chosen,
            tools,
            devices,
            notices,
            audio,
            pixels,
            is_stale,
            is_quitting,
            clock,
            last_input,
        };
        problem.inspect(|problem| app.notices.warn(problem));
        match opening {
            Opening::Launcher => app.show_menu(Some("launcher")),
            Opening::Replay(playback) => app.show_replay(*playback),
            Opening::Game(launch)
                if launch.is_in_earnest()
                    && launch.seed.is_none()
                    && app.library.home.save(launch.program.game().id()).exists() =>
            {
                (app.chosen, app.offered) = (Some(launch.program.game().id().into()), Some(launch));
                app.show_menu(Some("game"));
            }
            Opening::Game(launch) => {
                let session = Session::play(&app.library, launch, None, &mut app.notices)?;
                app.begin(session);
            }
        }
        Ok(app)
    }

    pub fn begin(&mut self, mut session: Session) {
        self.keep();
        self.tools = session.launch().filter(|launch| launch.is_dev).map(|_| Tools::default());
        session.summon_ghost(&self.library, &self.preferences);
        self.chosen = Some(session.id());
        self.set_aside = self.session.take().filter(|_| session.launch().is_none());
        self.offered.take_if(|_| session.launch().is_some());
        self.session = Some(session);
        self.close_menu();
    }

    /// Writes what the game keeps from one time to the next.
    pub fn keep(&mut self) {
        if let Some(Err(problem)) = self.session.as_mut().map(|session| session.keep(&self.library)) {
            self.notices.warn(&problem);
        }
    }

    /// Leaves a game for the launcher, or a replay for what was there before.
    pub fn leave(&mut self) {
        self.keep();
        let was_replay = self.session.as_ref().is_some_and(|session| session.launch().is_none());
        self.session = self.set_aside.take();
        self.tools =
            self.session.as_ref().and_then(Session::launch).filter(|launch| launch.is_dev).map(|_| Tools::default());
        self.is_quitting |= was_replay && self.shell.is_none();
        self.is_stale = true;
        self.show_menu((!was_replay).then_some("launcher"));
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

    /// Escape, or a pad's Start.
    pub fn back(&mut self) {
        match &self.session {
            _ if self.is_menu_open => self.tell_menu("back", Plain::Nil),
            Some(session) if session.launch().is_none() => self.leave(),
            _ => self.pause(),
        }
    }

    pub fn pause(&mut self) {
        if !self.is_menu_open && self.session.as_ref().is_some_and(|session| session.launch().is_some()) {
            self.keep();
            self.show_menu(Some("pause"));
        }
    }

    pub fn wake(&mut self) {
        self.last_input = Instant::now();
    }

    /// The actions of whatever takes input now, and where its view lies in the window.
    pub fn listener(&mut self) -> (Vec<Action>, Letterbox) {
        let menus = view_of(self.pixels.as_vec2());
        let (actions, view) = match (&self.shell, self.session.as_mut().and_then(|session| session.game().vm())) {
            (Some(shell), _) if self.is_menu_open => (shell.vm.settings().actions.clone(), menus),
            (_, Some(vm)) => (vm.settings().actions.clone(), vm.settings().view),
            _ => (Vec::new(), menus),
        };
        (actions, Letterbox::new(view, self.pixels))
    }

    /// The view of the game, if there is one.
    pub fn game_view(&mut self) -> Option<Vec2> {
        Some(self.session.as_mut()?.game().vm()?.settings().view)
    }

    pub fn fault(&mut self) -> Option<Problem> {
        self.session.as_mut()?.game().fault().cloned()
    }

    fn is_game_running(&mut self) -> bool {
        let is_held =
            self.is_menu_open || self.tools.as_ref().is_some_and(|tools| tools.is_paused) || self.fault().is_some();
        !is_held && self.session.as_ref().is_some_and(|session| !session.is_replay_over())
    }

    /// Whether frames are needed even if nothing more happens.
    pub fn is_animating(&mut self) -> bool {
        self.is_game_running() || self.last_input.elapsed() < MENU_AWAKE
    }

    /// How far the game is through its next tick.
    pub fn blend(&mut self) -> f32 {
        if self.is_game_running() { self.clock.1.div_duration_f32(TICK).min(1.0) } else { 1.0 }
    }

    /// Plays the ticks that are due.
    pub fn advance(&mut self) {
        let speed = self.tools.as_ref().filter(|_| !self.is_menu_open).map_or(1.0, |tools| tools.speed);
        let (began, passed) = (Instant::now(), std::mem::replace(&mut self.clock.0, Instant::now()).elapsed());
        self.clock.1 = (self.clock.1 + passed.mul_f32(speed)).min(TICK * MAX_CATCH_UP);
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
        let music = self.session.as_mut().and_then(|session| session.game().vm()).map(|vm| vm.music());
        let volume = self.preferences.music_volume as f32 * if self.is_game_running() { 1.0 } else { 0.35 };
        self.audio.set_music(music, volume.clamp(0.0, 1.0));
        std::mem::take(&mut self.audio.problems).iter().for_each(|problem| self.notices.warn(problem));
    }

    pub fn relay(&mut self) {
        let Some(session) = &mut self.session else { return };
        let printed = session.relay(&self.library, &self.preferences, &mut self.notices);
        if let Some(tools) = &mut self.tools {
            tools.follow(session, printed);
        }
    }

    pub fn step_game(&mut self) {
        let (actions, place) = self.listener();
        let Some(session) = &mut self.session else { return };
        session.step(self.devices.sample(&actions, place));
        let cues = std::mem::take(&mut session.game().stage().borrow_mut().cues);
        cues.iter().for_each(|cue| self.audio.play(cue, self.preferences.sound_volume.clamp(0.0, 1.0) as f32));
        session
            .is_replay_over()
            .then(|| self.notices.add(crate::notices::Tone::Plain, "The replay is over. Escape leaves it."));
        self.is_stale = true;
        self.wake();
        self.relay();
    }

    fn step_menu(&mut self) {
        let (actions, place) = self.listener();
        let (Some(shell), input) = (&mut self.shell, self.devices.sample(&actions, place)) else { return };
        let requests = shell.step(&input, view_of(self.pixels.as_vec2()));
        (!input.is_idle()).then(|| self.wake());
        match requests {
            Ok(requests) => requests
                .iter()
                .for_each(|request| self.grant(request).unwrap_or_else(|problem| self.notices.warn(&problem))),
            Err(problem) => self.lose_shell(&problem),
        }
    }
}
