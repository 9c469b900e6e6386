//! What the shell is told: the games, their mods and leaderboards, and the player's settings.

use std::rc::Rc;
use std::sync::Arc;

use reprise_packages::{Package, Problem};
use reprise_runtime::{Entry, Leaderboard, Recorded};
use reprise_vm::{Action, Device, Options, Plain, Program, Setting, Vm};

use crate::app::App;
use crate::session::Session;
use crate::shell::cover;

fn setting(setting: &Setting) -> Plain {
    Plain::record([
        ("name", setting.name.as_str().into()),
        ("title", setting.title.as_str().into()),
        ("value", setting.value.clone()),
        ("choices", Plain::list(setting.choices.clone())),
        ("range", setting.range.map(|range| Plain::list(range.map(Plain::from))).into()),
    ])
}

/// `own` is the action as the game has it.
fn action(own: &Action, bound: &Action) -> Plain {
    let on = |device: Device| {
        let (names, labels): (Vec<_>, Vec<_>) = bound.on(device).into_iter().unzip();
        (device.name(), Plain::record([("names", names.join(" ").into()), ("label", labels.join(",  ").into())]))
    };
    let about = [
        ("name", own.name.as_str().into()),
        ("title", own.button_label().into()),
        ("is_directional", own.is_directional().into()),
        ("is_changed", (own != bound).into()),
    ];
    Plain::record(about.into_iter().chain(Device::ALL.map(on)))
}

fn recorded(it: &Recorded) -> Plain {
    let (first, last) = it.replay.span().into_inner();
    Plain::record([
        ("path", it.path.display().to_string().into()),
        ("sort", it.sort.into()),
        ("when", it.when.as_str().into()),
        ("ticks", f64::from(last.saturating_sub(first)).into()),
        ("score", it.replay.finish.as_ref().and_then(|finish| finish.score).into()),
        ("outcome", it.replay.finish.as_ref().and_then(|finish| finish.outcome.clone()).into()),
    ])
}

impl App {
    /// A game with the mods that are on.
    pub(crate) fn program_for(
        &mut self,
        game: Arc<Package>,
        mut mods: Vec<Arc<Package>>,
    ) -> Result<Rc<Program>, Problem> {
        let enabled: Vec<String> = self.preferences.mods.iter().cloned().collect();
        for problem in self.library.add_enabled(&game, &mut mods, &enabled) {
            self.notices.warn(&problem);
        }
        self.library.program(game, &mods, self.preferences.choices())
    }

    /// The program of the game being played, or waiting to be continued.
    pub(crate) fn program_in_use(&mut self) -> Option<Rc<Program>> {
        let playing = self
            .session
            .as_mut()
            .filter(|session| session.launch().is_some())
            .map(|session| session.game().program().clone());
        playing.or_else(|| self.offered.as_ref().map(|launch| launch.program.clone()))
    }

    /// The installed and bundled games, with the one in use in its own id's place.
    pub(crate) fn games(&mut self) -> Vec<Arc<Package>> {
        let (in_use, (all, problems)) =
            (self.program_in_use().map(|program| program.game().clone()), self.library.all());
        for problem in &problems {
            self.notices.warn(problem);
        }
        let others = all
            .into_iter()
            .filter(|it| it.manifest.game.is_none() && in_use.as_ref().is_none_or(|game| game.id() != it.id()));
        others.chain(in_use.clone()).collect()
    }

    fn describe_mods(&mut self, game: &Arc<Package>) -> Vec<(&'static str, Plain)> {
        let in_use = self.program_in_use().filter(|program| program.game().id() == game.id());
        let program = in_use.map_or_else(|| self.program_for(game.clone(), Vec::new()), Ok);
        let loaded = program
            .clone()
            .and_then(|program| Vm::load(&program, &Rc::default(), Options::default()).map_err(|crash| crash.problem));
        let on: Vec<Arc<Package>> = program.map(|program| program.mods().to_vec()).unwrap_or_default();
        let mut mods = self.library.all().0;
        mods.retain(|it| {
            it.manifest.game.as_deref() == Some(game.id()) && on.iter().all(|other| other.id() != it.id())
        });
        mods.extend(on.iter().cloned());
        mods.sort_by(|a, b| a.id().cmp(b.id()));
        let (settings, conflicts) = loaded.as_ref().map(|vm| (vm.choices(), vm.conflicts())).unwrap_or_default();
        let settings_of = |id: &str| Plain::list(settings.iter().filter(|it| it.package == id).map(setting));
        let errors: Vec<&Problem> =
            self.session.iter().flat_map(|session| &session.mod_errors).chain(loaded.as_ref().err()).collect();
        let describe = |package: &Arc<Package>| {
            let (id, manifest) = (package.id(), &package.manifest);
            let lost = conflicts
                .iter()
                .filter(|it| it.loser == id)
                .map(|it| format!("{} overrides its change to {}", it.winner, it.what));
            let error = errors
                .iter()
                .rfind(|problem| problem.package == id)
                .map(|problem| format!("{}: {}", problem.place(), problem.message));
            Plain::record([
                ("id", id.into()),
                ("title", format!("{} {}", manifest.title, manifest.version).into()),
                ("description", manifest.description.as_str().into()),
                ("on", on.iter().any(|it| it.id() == id).into()),
                ("is_installed", self.library.installed(id).is_some().into()),
                ("troubles", Plain::list(error.into_iter().chain(lost).map(Plain::from))),
                ("settings", settings_of(id)),
            ])
        };
        let actions = loaded.iter().flat_map(|vm| vm.settings().actions.clone());
        let actions = actions.map(|own| action(&own, &self.preferences.bound(game.id(), &own)));
        vec![
            ("mods", Plain::list(mods.iter().map(describe))),
            ("settings", settings_of(game.id())),
            ("actions", Plain::list(actions)),
        ]
    }

    fn describe_game(&mut self, game: &Arc<Package>) -> Plain {
        let (board, problem) = Leaderboard::read(&self.library.home, game.id());
        if let Some(problem) = problem {
            self.notices.warn(&problem);
        }
        let latest = self.session.as_ref().and_then(|session| session.entered.as_ref()).map(|entry| entry.key);
        let entry = |entry: &Entry| {
            Plain::record([
                ("key", entry.key.to_string().into()),
                ("rank", (board.rank(entry) as f64).into()),
                ("name", entry.name.as_str().into()),
                ("score", entry.score.into()),
                ("day", entry.day().into()),
                ("board", entry.board().join(", ").into()),
                ("is_latest", (Some(entry.key) == latest).into()),
            ])
        };
        let mut fields = vec![
            ("id", game.id().into()),
            ("title", game.manifest.title.as_str().into()),
            ("description", game.manifest.description.as_str().into()),
            ("cover", cover(game).map(|(path, _)| path).into()),
            ("can_continue", self.library.home.has_save(game.id()).into()),
            ("scores", Plain::list(board.entries().iter().map(entry))),
        ];
        // Finding these out means loading the game, so it is done only for the one that the menus are about.
        if self.chosen.as_deref() == Some(game.id()) {
            fields.extend(self.describe_mods(game));
            fields.push(("replays", Plain::list(self.library.home.recordings(game.id()).iter().map(recorded))));
        }
        Plain::record(fields)
    }

    /// `screen` is the one to go to, if any.
    pub(crate) fn model(&mut self, screen: Option<&str>) -> Plain {
        let games = Plain::list(self.games().iter().map(|game| self.describe_game(game)));
        let replay = self.session.as_mut().and_then(|session| {
            let (pace, playback) = (session.pace, session.playback()?);
            let (now, (first, last)) = (playback.game.now(), playback.span().into_inner());
            let ticks =
                [("tick", now), ("first", first), ("last", last)].map(|(name, it)| (name, f64::from(it).into()));
            Some(Plain::record(ticks.into_iter().chain([("pace", f64::from(pace).into())])))
        });
        let numbers = self.preferences.levels().map(|(name, value, [least, most])| {
            (name, Plain::record([("value", (*value).into()), ("least", least.into()), ("most", most.into())]))
        });
        let it = &self.preferences;
        let others =
            [("name", it.name.as_str().into()), ("full_screen", it.full_screen.into()), ("ghost", it.ghost.into())];
        Plain::record([
            ("screen", screen.into()),
            ("games", games),
            ("chosen", self.chosen.clone().into()),
            ("is_over_game", self.session.is_some().into()),
            ("has_run_at_stake", self.session.as_mut().is_some_and(Session::is_at_stake).into()),
            ("is_exported", self.library.own_game.is_some().into()),
            ("is_phone", self.platform.is_phone().into()),
            ("replay", replay.into()),
            ("exchange", self.library.home.path("exchange").display().to_string().into()),
            ("preferences", Plain::record(numbers.into_iter().chain(others))),
        ])
    }
}
