//! What packages declare while they load: `game { … }`, and the settings that a player can choose.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use glam::Vec2;
use reprise_luau::{Lua, Pinned, Table};
use reprise_packages::{Problem, did_you_mean};
use reprise_program::{Action, GAME, PackageId, Plain};
use reprise_scene::{Camera, Color};

use crate::context::Context;
use crate::values::Checked;

/// What `game { … }` sets.
#[derive(Clone)]
pub struct Settings {
    /// The size of the view.
    pub view: Vec2,
    /// What shows where nothing is drawn.
    pub background: Color,
    /// What the player can do.
    pub actions: Vec<Action>,
    /// The kind that stands for the player in the ghost of another run.
    pub ghost: Option<String>,
    /// The camera, wherever play has not set it.
    pub camera: Camera,
    /// Whether it is a 3D game, if it says.
    pub is_3d: Option<bool>,
    /// Whether the game has named its actions, so that any other name is a mistake.
    names_actions: bool,
}

/// Something that a package lets the player choose.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The package's id.
    pub package: String,
    /// What scripts call it.
    pub name: String,
    /// What players see.
    pub title: String,
    /// What it is now.
    pub value: Plain,
    /// What it is unless the player chooses otherwise.
    pub default: Plain,
    /// What it may be, if that is a list.
    pub choices: Vec<Plain>,
    /// The least, the greatest and the step, if it is a number.
    pub range: Option<[f64; 3]>,
}

impl Setting {
    /// Whether it may be that.
    pub fn allows(&self, value: &Plain) -> bool {
        self.choices.contains(value)
            || self.range.zip(value.number()).is_some_and(|([min, max, _], number)| (min..=max).contains(&number))
    }
}

/// All of it comes back with the code, and so none of it is state.
pub struct Config {
    context: Rc<Context>,
    settings: RefCell<Settings>,
    is_3d: Cell<bool>,
    player_settings: RefCell<Vec<Setting>>,
    world_table: Pinned,
}

impl Config {
    pub(crate) fn new(lua: &Lua, context: Rc<Context>) -> Self {
        let settings = Settings {
            view: Vec2::new(1280.0, 720.0),
            background: Color::BLACK,
            actions: Action::defaults(),
            ghost: None,
            camera: Camera::default(),
            is_3d: None,
            names_actions: false,
        };
        let world_table = Pinned::new(lua, lua.record(&[("view", settings.view.into())]));
        Self {
            context,
            settings: settings.into(),
            is_3d: false.into(),
            player_settings: RefCell::default(),
            world_table,
        }
    }

    /// The global `world`, which shows scripts the view and the time.
    pub fn world_table<'l>(&self, lua: &'l Lua) -> Table<'l> {
        self.world_table.table(lua)
    }

    /// What `game { … }` has set so far.
    pub fn settings(&self) -> Ref<'_, Settings> {
        self.settings.borrow()
    }

    /// The size of the view.
    pub fn view(&self) -> Vec2 {
        self.settings.borrow().view
    }

    /// Changes the size of the view.
    pub fn set_view(&self, lua: &Lua, view: Vec2) {
        self.settings.borrow_mut().view = view;
        self.world_table(lua).set_field(lua, "view", view);
    }

    /// Takes what a package's `game { … }` has said. The game's own first `actions` replace the usual ones, and any
    /// others are added.
    pub fn set(&self, lua: &Lua, mut settings: Settings, actions: Option<Vec<Action>>, package: PackageId) {
        if let Some(mut added) = actions {
            if package == GAME && !settings.names_actions {
                settings.names_actions = true;
                settings.actions.clear();
            }
            for new in &added {
                reprise_guard::check_deadline();
                settings.actions.retain(|action| action.name != new.name);
            }
            if !self.context.options.is_shell {
                Action::provide_for_touch(&mut added, &settings.actions);
            }
            settings.actions.extend(added);
        }
        self.is_3d.set(settings.is_3d == Some(true));
        self.set_view(lua, settings.view);
        self.settings.replace(settings);
    }

    /// Whether it is a 3D game. Until loading has ended, that is only what it has said.
    #[inline]
    pub fn is_3d(&self) -> bool {
        self.is_3d.get()
    }

    /// Ends the question, by `has_depth` if the game has not said.
    pub(crate) fn decide_dimensions(&self, has_depth: impl FnOnce() -> bool) {
        let said = self.settings.borrow().is_3d;
        self.is_3d.set(said.unwrap_or_else(has_depth));
    }

    /// Refuses a name that is none of the game's actions, if the game has named them.
    pub fn check_action(&self, name: &str) -> Checked<()> {
        let settings = self.settings.borrow();
        let known = || settings.actions.iter().map(|action| action.name.as_str());
        if settings.names_actions && !known().any(|known| known == name) {
            let help = did_you_mean(name, known())
                .unwrap_or_else(|| format!("the game has {}", known().collect::<Vec<_>>().join(", ")));
            return Err(Problem::new(format!("no action named \"{name}\"")).help(help));
        }
        Ok(())
    }

    /// Adds a setting, with what the player has chosen for it if that is allowed. Returns its value, and any choice
    /// that is not.
    pub fn add_player_setting(&self, mut setting: Setting) -> (Plain, Option<&Plain>) {
        let chosen = self.context.program.choices.get(&setting.package).and_then(|own| own.get(&setting.name));
        let refused = chosen.filter(|chosen| !setting.allows(chosen));
        if let (Some(chosen), None) = (chosen, refused) {
            setting.value = chosen.clone();
        }
        let value = setting.value.clone();
        self.player_settings.borrow_mut().push(setting);
        (value, refused)
    }

    /// What packages let the player choose.
    pub fn player_settings(&self) -> Vec<Setting> {
        self.player_settings.borrow().clone()
    }
}
