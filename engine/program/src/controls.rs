//! Actions, the controls that are bound to them, and how to name those to a player.

use reprise_packages::{Problem, did_you_mean};

const KEYS: &str = "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 up down left right space \
    enter tab backspace delete insert shift ctrl alt comma period slash backslash semicolon quote backquote minus equal \
    bracket_left bracket_right home end page_up page_down numpad_0 numpad_1 numpad_2 numpad_3 numpad_4 numpad_5 \
    numpad_6 numpad_7 numpad_8 numpad_9 mouse_left mouse_right mouse_middle wasd arrows";
const PAD: &str = "pad_a pad_b pad_x pad_y pad_lb pad_rb pad_lt pad_rt pad_back pad_up pad_down pad_left pad_right \
    dpad left_stick right_stick";
const TOUCH: &str = "touch touch_button touch_left touch_right drag thumb_up thumb_down thumb_left thumb_right";

/// Sticks made of four buttons: up, left, down and right.
const CROSSES: [(&str, [&str; 4]); 3] = [
    ("wasd", ["w", "a", "s", "d"]),
    ("arrows", ["up", "left", "down", "right"]),
    ("dpad", ["pad_up", "pad_left", "pad_down", "pad_right"]),
];
/// The left thumb's stick as four buttons, in the same order.
pub const THUMB: [&str; 4] = ["thumb_up", "thumb_left", "thumb_down", "thumb_right"];

/// The labels that do not follow from a name.
const LABELS: [(&str, &str); 23] = [
    ("up", "↑"),
    ("down", "↓"),
    ("left", "←"),
    ("right", "→"),
    ("wasd", "W A S D"),
    ("dpad", "D-pad"),
    ("bracket_left", "["),
    ("bracket_right", "]"),
    ("mouse_left", "Left click"),
    ("mouse_right", "Right click"),
    ("mouse_middle", "Middle click"),
    ("pad_up", "D-pad ↑"),
    ("pad_down", "D-pad ↓"),
    ("pad_left", "D-pad ←"),
    ("pad_right", "D-pad →"),
    ("pad_back", "Back"),
    ("touch", "Tap"),
    ("touch_left", "Left thumb"),
    ("touch_right", "Right thumb"),
    ("thumb_up", "Left thumb ↑"),
    ("thumb_down", "Left thumb ↓"),
    ("thumb_left", "Left thumb ←"),
    ("thumb_right", "Left thumb →"),
];

const DEFAULT_ACTIONS: [(&str, &str); 9] = [
    ("move", "wasd arrows left_stick dpad touch_left"),
    ("aim", "right_stick touch_right"),
    ("fire", "mouse_left x pad_rt pad_x touch_right"),
    ("jump", "space z pad_a touch_button"),
    ("confirm", "enter space mouse_left pad_a touch"),
    ("left", "left a pad_left thumb_left"),
    ("right", "right d pad_right thumb_right"),
    ("up", "up w pad_up thumb_up"),
    ("down", "down s pad_down thumb_down"),
];

/// What a player plays with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Device {
    /// The keyboard and the mouse.
    #[default]
    Keys,
    /// A game pad.
    Pad,
    /// A touch screen.
    Touch,
}

impl Device {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Keys, Self::Pad, Self::Touch];

    /// What scripts call it.
    pub fn name(self) -> &'static str {
        ["keys", "pad", "touch"][self as usize]
    }

    fn controls(self) -> impl Iterator<Item = Control> {
        [KEYS, PAD, TOUCH][self as usize].split_whitespace().map(Control)
    }
}

/// A key, a button or a stick, by the name that scripts use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Control(pub &'static str);

fn in_words(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>().replace('_', " ")
}

impl Control {
    /// Every control.
    pub fn all() -> impl Iterator<Item = Self> {
        Device::ALL.into_iter().flat_map(Device::controls)
    }

    /// The control of that name.
    pub fn named(name: &str) -> Result<Self, Problem> {
        let help = || did_you_mean(name, Self::all().map(|control| control.0));
        let reserved = ["escape", "pad_start"].contains(&name).then(|| "that one opens the pause menu".to_string());
        let unknown = || Problem::new(format!("no control named \"{name}\"")).help(reserved.or_else(help));
        Self::all().find(|control| control.0.eq_ignore_ascii_case(name)).ok_or_else(unknown)
    }

    /// What it is part of. `drag` counts as touch, though a mouse can do it too.
    pub fn device(self) -> Device {
        match self.0.split('_').next().unwrap_or_default() {
            "touch" | "thumb" | "drag" => Device::Touch,
            start if start == "pad" || start == "dpad" || self.0.ends_with("_stick") => Device::Pad,
            _ => Device::Keys,
        }
    }

    /// Its buttons for up, left, down and right, if it is made of four.
    pub fn cross(self) -> Option<[Self; 4]> {
        CROSSES.iter().find(|(name, _)| *name == self.0).map(|(_, buttons)| buttons.map(Self))
    }

    fn is_stick(self) -> bool {
        self.cross().is_some() || self.0.ends_with("_stick") || ["drag", "touch_left", "touch_right"].contains(&self.0)
    }

    fn label(self) -> String {
        let named = || self.0.strip_prefix("pad_").map_or_else(|| in_words(self.0), str::to_uppercase);
        LABELS.iter().find(|(name, _)| *name == self.0).map_or_else(named, |(_, label)| label.to_string())
    }
}

/// Something that the player can do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Action {
    /// What scripts call it.
    pub name: String,
    /// What does it.
    pub controls: Vec<Control>,
    /// Four keys of the player's choice that make a stick: up, left, down and right.
    pub cross: Option<[Control; 4]>,
}

impl Action {
    /// Those of a game that names none.
    pub fn defaults() -> Vec<Self> {
        let action = |(name, controls): (&str, &'static str)| Self {
            name: name.into(),
            controls: controls.split(' ').map(Control).collect(),
            cross: None,
        };
        DEFAULT_ACTIONS.map(action).into()
    }

    /// Whether it is a direction, and no mere press. A thumb's stick beside a button is held as a button.
    pub fn is_directional(&self) -> bool {
        let sticks = || self.controls.iter().filter(|control| control.is_stick());
        sticks().any(|stick| !stick.0.starts_with("touch")) || (sticks().count() == self.controls.len().max(1))
    }

    /// Gives each of `actions` a touch control, unless any has one. `others` are those that the game has already.
    pub fn provide_for_touch(actions: &mut [Self], others: &[Self]) {
        let has = |action: &Self, name: &str| action.controls.iter().any(|control| control.0 == name);
        if actions.iter().flat_map(|action| &action.controls).any(|control| control.device() == Device::Touch) {
            return;
        }
        let is_taken = |stick: &&str| others.iter().any(|action| has(action, stick));
        let mut sticks: Vec<&str> = ["touch_left", "touch_right"].into_iter().filter(|it| !is_taken(it)).collect();
        // An action on all four arrows or letters moves the player, and is the first to get a stick.
        let mut order: Vec<usize> = (0..actions.len()).collect();
        order.sort_by_key(|at| !["wasd", "left_stick"].iter().any(|it| has(&actions[*at], it)));
        let has_directions = !actions.iter().any(Self::is_directional) && sticks.contains(&"touch_left");
        for at in order {
            reprise_guard::check_deadline();
            let action = &mut actions[at];
            let way = (0..4).find(|way| CROSSES.iter().any(|(_, buttons)| has(action, buttons[*way])));
            let sideways =
                way.filter(|way| has_directions && (way % 2 == 1 || action.name.contains(CROSSES[1].1[*way])));
            let control = match sideways {
                _ if action.is_directional() && sticks.is_empty() => continue,
                _ if action.is_directional() => sticks.remove(0),
                Some(way) => THUMB[way],
                None if has(action, "mouse_left") => "touch",
                None => "touch_button",
            };
            action.controls.push(Control(control));
        }
    }

    /// The action with the controls of that list instead. An entry such as `i+j+k+l` is a [`Self::cross`].
    pub fn rebound(&self, names: &[String]) -> Result<Self, Problem> {
        let mut action = Self { name: self.name.clone(), ..Self::default() };
        for name in names {
            match name.split('+').map(Control::named).collect::<Result<Vec<_>, _>>()?[..] {
                [control] => action.controls.push(control),
                [up, left, down, right] => action.cross = Some([up, left, down, right]),
                _ => return Err(Problem::new(format!("\"{name}\" is neither one control nor four keys"))),
            }
        }
        Ok(action)
    }

    /// The name and the label of each control that it has on a device. The names are as [`Self::rebound`] takes them.
    pub fn on(&self, device: Device) -> Vec<(String, String)> {
        let cross = self.cross.filter(|_| device == Device::Keys);
        let cross = cross.map(|keys| (keys.map(|key| key.0).join("+"), keys.map(Control::label).join(" ")));
        let label = |it: &Control| if it.0 == "touch_button" { self.button_label() } else { it.label() };
        let own = self.controls.iter().filter(|control| control.device() == device);
        cross.into_iter().chain(own.map(|control| (control.0.into(), label(control)))).collect()
    }

    /// Its name in words, as on its on-screen button.
    pub fn button_label(&self) -> String {
        in_words(&self.name)
    }

    /// Its first control on a device, in words, or failing that on another.
    pub fn prompt(&self, device: Device) -> String {
        let first = [device, Device::Keys, Device::Touch, Device::Pad]
            .into_iter()
            .find_map(|it| self.on(it).into_iter().next());
        first.map_or("nothing".into(), |(_, label)| label)
    }
}
