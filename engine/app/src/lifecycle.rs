//! Going out of sight and coming back, in this process or in the next.

use reprise_packages::Problem;
use reprise_runtime::PUSHED;

use crate::app::App;
use crate::launch::{Launch, Opening};

/// In the data folder: the id of the game that was on show when a phone put the program away.
const SUSPENDED: &str = "suspended";

impl App {
    /// Pauses, saves and falls silent. After this, a kill loses nothing.
    pub(crate) fn hide(&mut self) {
        self.is_hidden = true;
        self.audio.close();
        self.devices.release_all();
        let is_normal_play = self.session.as_ref().is_some_and(|session| session.is_normal_play());
        if is_normal_play && !self.is_menu_open {
            self.pause()
        } else {
            self.keep()
        }
        if let Some(session) = self.session.as_mut().filter(|_| is_normal_play && self.platform.is_phone())
            && let Err(problem) = self.library.home.write(SUSPENDED, session.id().as_bytes())
        {
            self.notices.warn(&problem);
        }
    }

    pub(crate) fn unhide(&mut self) {
        (self.is_hidden, self.is_stale) = (false, true);
        self.library.home.take_note(SUSPENDED);
    }

    /// With nothing asked for: what a developer has pushed, the game that a kill cut short, or the usual start.
    pub(crate) fn open_unasked(&mut self) -> Result<(), Problem> {
        let suspended = self.library.home.take_note(SUSPENDED).filter(|id| self.library.home.has_save(id));
        if let Some(ids) = self.library.home.take_note(&format!("{PUSHED}/launch")) {
            let open = |id| self.library.open(&self.library.home.path(format!("{PUSHED}/{id}.zip")));
            let packages = ids.split_whitespace().map(open).collect::<Result<Vec<_>, _>>()?;
            let (game, mods) = packages.split_first().ok_or_else(|| Problem::new("no game was pushed"))?;
            let program = self.library.program(game.clone(), mods, Default::default())?;
            return self.open(Opening::Game(Launch { is_dev: true, ..Launch::of(program) }));
        }
        if suspended.is_some() {
            self.chosen = suspended;
            match self.launch_chosen(true) {
                Ok(()) => {
                    self.show_menu(Some("pause"));
                    return Ok(());
                }
                Err(problem) => self.notices.warn(&problem),
            }
        }
        match self.library.own_game.as_ref().map(|game| self.library.by_id(game.id())).transpose()? {
            Some(game) => self.program_for(game, Vec::new()).and_then(|it| self.open(Opening::Game(Launch::of(it)))),
            None => {
                self.show_menu(Some("launcher"));
                Ok(())
            }
        }
    }
}
