//! What the shell may ask for, and files dropped on the window.

use std::path::Path;
use std::rc::Rc;

use reprise_packages::Problem;
use reprise_runtime::{Entry, Leaderboard, LiveFiles, Playback, Replay, Save, Setup};
use reprise_vm::Plain;

use crate::app::App;
use crate::launch::Launch;
use crate::notices::Tone;
use crate::session::{Session, new_seed};

impl App {
    pub(crate) fn grant(&mut self, request: &Plain) -> Result<(), Problem> {
        let text = |name: &str| request.field(name).text().unwrap_or_default();
        match text("action") {
            "choose" => self.chosen = Some(text("game").into()),
            "play" => return self.launch_chosen(*request.field("from_save") == Plain::Bool(true)),
            "resume" => {
                self.close_menu();
                return Ok(());
            }
            "restart" => {
                if let Some(session) = &mut self.session {
                    session.game().restart(new_seed());
                }
                self.close_menu();
                return Ok(());
            }
            "leave" => {
                self.leave();
                return Ok(());
            }
            "bind" => self.bind(text("name"), request.field("controls"))?,
            "release" => self.devices.release_all(),
            "pace" => {
                if let Some(session) = &mut self.session {
                    session.pace = request.field("value").number().unwrap_or(1.0) as f32;
                }
            }
            "seek" => {
                let tick = request.field("tick").number().unwrap_or_default() as u32;
                if let Some(playback) = self.session.as_mut().and_then(Session::playback) {
                    playback.seek(tick);
                }
                self.is_stale = true;
            }
            "view" => return self.watch(Replay::read(self.library.storage(), Path::new(text("path")))?),
            "pick" => self.platform.pick_file(),
            "remove" => {
                self.library.switch(&mut self.preferences, text("mod"), false)?;
                self.apply_mods(Some(text("mod")))?;
                self.library.uninstall(text("mod"))?;
            }
            "quit" => self.is_quitting = true,
            "prefer" => self.prefer(text("name"), request.field("value"))?,
            "switch" => {
                let (id, on) = (text("mod"), *request.field("on") == Plain::Bool(true));
                self.library.switch(&mut self.preferences, id, on)?;
                self.apply_mods((!on).then_some(id))?;
            }
            "set" => {
                self.preferences.choose(text("package"), text("name"), request.field("value"));
                self.apply_mods(None)?;
            }
            "watch" => return self.entry(text("key")).and_then(|(board, entry)| self.watch(board.replay(&entry)?)),
            "export" => {
                let (board, entry) = self.entry(text("key"))?;
                let path = self.library.home.path(format!(
                    "exchange/{}-{}-{:x}.replay",
                    self.chosen.as_deref().unwrap_or_default(),
                    entry.score,
                    entry.key as u32
                ));
                board.replay(&entry)?.write(self.library.storage(), &path)?;
                self.notices.add(Tone::Plain, format!("Exported to {}", path.display()));
            }
            "import" => {
                let folder = self.library.home.path("exchange");
                let files = self.library.storage().list(&folder);
                if files.is_empty() {
                    self.notices.add(Tone::Warning, format!("There is nothing to import in {}", folder.display()));
                }
                for file in &files {
                    self.take_file(file);
                }
            }
            other => return Err(Problem::new(format!("the shell asked for \"{other}\""))),
        }
        self.show_menu(None);
        Ok(())
    }

    pub(crate) fn launch_chosen(&mut self, from_save: bool) -> Result<(), Problem> {
        let id = self.chosen.clone().unwrap_or_default();
        let launch = match self.offered.clone().filter(|launch| launch.program.game().id() == id) {
            Some(launch) => launch,
            None => Launch::of(self.program_for(self.library.by_id(&id)?, Vec::new())?),
        };
        let home = &self.library.home;
        let save = if from_save { Some(Save::read(home.storage(), &home.save(&id), &id)?) } else { None };
        self.play(launch, save)
    }

    /// Gives an action of the chosen game a list of controls, or with `nil` its own. With no name, that goes for all.
    fn bind(&mut self, action: &str, controls: &Plain) -> Result<(), Problem> {
        let own = self.preferences.bindings.entry(self.chosen.clone().unwrap_or_default()).or_default();
        match controls.text() {
            Some(names) => {
                own.insert(action.into(), names.split_whitespace().map(String::from).collect());
            }
            None => own.retain(|name, _| name != action && !action.is_empty()),
        }
        self.preferences.bindings.retain(|_, own| !own.is_empty());
        // The press that was bound must not also work the menu.
        self.devices.release_all();
        self.is_stale = true;
        self.preferences.write(&self.library.home)
    }

    pub(crate) fn prefer(&mut self, name: &str, value: &Plain) -> Result<(), Problem> {
        let (it, flag) = (&mut self.preferences, *value == Plain::Bool(true));
        match name {
            "full_screen" => it.full_screen = flag,
            "ghost" => it.ghost = flag,
            "name" => it.name = value.text().unwrap_or_default().into(),
            _ => {
                if let Some((_, level, _)) = it.levels().into_iter().find(|(known, ..)| *known == name) {
                    *level = value.number().unwrap_or(*level);
                }
                it.keep_in_range();
            }
        }
        self.is_stale = true;
        if let Some(session) = self.session.as_mut().filter(|_| name == "ghost") {
            session.summon_ghost(&self.library, &self.preferences);
        }
        let written = self.preferences.write(&self.library.home);
        // A new name is also that of the run that was just entered.
        if let Some(entered) =
            self.session.as_ref().and_then(|session| session.entered.as_ref()).filter(|_| name == "name")
        {
            let (mut board, entry) = self.entry(&entered.key.to_string())?;
            board.rename(&entry, &self.preferences.name)?;
        }
        written
    }

    /// Keeps the choice of mods and settings, and brings the game in use into line with it.
    fn apply_mods(&mut self, without: Option<&str>) -> Result<(), Problem> {
        self.preferences.write(&self.library.home)?;
        let Some(old) = self.program_in_use().filter(|program| Some(program.game().id()) == self.chosen.as_deref())
        else {
            return Ok(());
        };
        let kept = without.map_or_else(|| old.mods().to_vec(), |id| old.without(id).mods().to_vec());
        let program = Rc::into_inner(self.program_for(old.game().clone(), kept)?)
            .map_or(old.clone(), |new| Rc::new(new.following(&old)));
        if let Some(launch) = &mut self.offered {
            launch.program = program.clone();
        }
        if let Some(session) = &mut self.session {
            session.mod_errors.clear();
            if session.files.is_some() {
                session.files = Some(LiveFiles::new(&self.library.home, &program)?);
            }
            session.game().reload(program);
            session.summon_ghost(&self.library, &self.preferences);
        }
        self.is_stale = true;
        Ok(())
    }

    fn entry(&self, key: &str) -> Result<(Leaderboard, Entry), Problem> {
        let (board, _) = Leaderboard::read(&self.library.home, self.chosen.as_deref().unwrap_or_default());
        let entry = board.entries().iter().find(|entry| entry.key.to_string() == key).cloned();
        entry.map(|entry| (board, entry)).ok_or_else(|| Problem::new("that entry is no longer on the leaderboard"))
    }

    fn watch(&mut self, replay: Replay) -> Result<(), Problem> {
        let in_use = self.program_in_use().map(|program| program.packages().to_vec()).unwrap_or_default();
        let program = replay.program(&self.library, &in_use, Path::new(""))?;
        self.show_replay(Playback::new(replay, program, Setup::default()));
        Ok(())
    }

    pub(crate) fn show_replay(&mut self, playback: Playback) {
        self.notices.add(Tone::Plain, "Replay. Pause it to skip, hurry or leave.");
        for change in &playback.changes {
            self.notices.add(Tone::Warning, format!("Since this replay was made, {change}."));
        }
        if let Some(change) = &playback.change_of_rules {
            self.notices.add(Tone::Plain, format!("Note: {change}."));
        }
        self.begin(Session::watch(playback.into(), self.clock.clone()));
    }

    fn import(&mut self, path: &Path) -> Result<(), Problem> {
        let replay = Replay::read(self.library.storage(), path)?;
        let outcome = Leaderboard::import(&self.library, &replay, self.clock.date(), || {});
        self.notices.add(Tone::Plain, outcome.map_err(|problem| problem.in_file("", &path.display().to_string()))?);
        Ok(())
    }

    /// A replay goes on the leaderboard; anything else is installed.
    pub(crate) fn take_file(&mut self, path: &Path) {
        if let Err(problem) = self.import_or_install(path) {
            self.notices.warn(&problem);
        }
    }

    fn import_or_install(&mut self, path: &Path) -> Result<(), Problem> {
        if path.extension().is_some_and(|ending| ending == "replay") {
            self.import(path)?;
        } else {
            let package = self.library.install(path)?;
            self.notices.add(Tone::Plain, format!("Installed {} {}", package.manifest.title, package.manifest.version));
            if package.manifest.game.is_some() {
                self.library.switch(&mut self.preferences, package.id(), true)?;
                self.apply_mods(None)?;
            }
            // The shell holds the games' covers, so it is made again.
            self.shell.take_if(|_| package.manifest.game.is_none());
        }
        if self.is_menu_open {
            self.show_menu(self.shell.is_none().then_some(if self.session.is_some() { "pause" } else { "launcher" }));
        }
        Ok(())
    }
}
