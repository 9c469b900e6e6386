//! Checks what scripts hand to the engine, and says what was wrong with it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};
use reprise_geometry::MAX_MAGNITUDE;
use reprise_luau::{Function, Lua, Table, Typed, Value};
use reprise_packages::{Problem, did_you_mean};
use reprise_scene::Color;
use smallvec::SmallVec;

use super::describe::brief;
use super::identity::{Identity, identify};

const MAX: f64 = MAX_MAGNITUDE as f64;
/// What is copied out of Lua is past its cap on memory, and so has these of its own.
const MAX_TEXT: usize = 1 << 16;
const MAX_LIST: usize = 4_000_000;

/// A value, and what to call it if it is wrong.
#[derive(Clone, Copy)]
pub struct Named<'l> {
    /// Where it lives.
    pub lua: &'l Lua,
    /// What a message calls it.
    pub name: &'l str,
    /// The value.
    pub value: Value<'l>,
}

/// Something that a script may have got wrong.
pub type Checked<T> = Result<T, Problem>;

/// The arguments of a binding.
pub trait Arguments {
    /// The one at that place, counted from 1.
    fn named<'l>(&'l self, place: usize, name: &'l str) -> Named<'l>;
}

impl Arguments for Lua {
    #[inline]
    fn named<'l>(&'l self, place: usize, name: &'l str) -> Named<'l> {
        Named { lua: self, name, value: self.arg(place) }
    }
}

#[inline]
pub(crate) fn is_sane(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all()
}

impl<'l> Named<'l> {
    /// The problem that it is not what was wanted.
    #[cold]
    pub fn wrong(self, wanted: &str) -> Problem {
        Problem::new(format!("{} must be {wanted}, not {}", self.name, brief(self.lua, self.value)))
    }

    /// Checks it unless it is `nil`.
    #[inline]
    pub fn optional<T>(self, check: impl FnOnce(Self) -> Checked<T>) -> Checked<Option<T>> {
        if self.value.is_nil() { Ok(None) } else { check(self).map(Some) }
    }

    /// Checks it unless it is `nil` or `false`.
    pub fn unless_off<T>(self, check: impl FnOnce(Self) -> Checked<T>) -> Checked<Option<T>> {
        if self.value.is_true() { check(self).map(Some) } else { Ok(None) }
    }

    /// Checks it, or gives a default for `nil`.
    #[inline]
    pub fn or<T>(self, default: T, check: impl FnOnce(Self) -> Checked<T>) -> Checked<T> {
        Ok(self.optional(check)?.unwrap_or(default))
    }

    /// A number in a range.
    #[inline]
    pub fn within(self, range: RangeInclusive<f64>) -> Checked<f64> {
        let short = |limit: &f64| if limit.abs() >= 1e7 { format!("{limit:e}") } else { limit.to_string() };
        match self.value.typed() {
            Typed::Number(number) if range.contains(&number) => Ok(number),
            Typed::Number(_) => {
                Err(self.wrong(&format!("between {} and {}", short(range.start()), short(range.end()))))
            }
            _ => Err(self.wrong("a number")),
        }
    }

    /// A number of a size that the engine can work with.
    #[inline]
    pub fn number(self) -> Checked<f64> {
        self.within(-MAX..=MAX)
    }

    /// The same, as an `f32`.
    #[inline]
    pub fn real(self) -> Checked<f32> {
        Ok(self.number()? as f32)
    }

    /// A number that is not negative.
    #[inline]
    pub fn amount(self) -> Checked<f32> {
        Ok(self.within(0.0..=MAX)? as f32)
    }

    /// A number, rounded down.
    pub fn count(self, range: RangeInclusive<u32>) -> Checked<u32> {
        Ok(self.within(f64::from(*range.start())..=f64::from(*range.end()))? as u32)
    }

    /// Seconds, as ticks.
    pub fn ticks(self) -> Checked<reprise_sim::Tick> {
        Ok(reprise_sim::ticks(self.within(-MAX..=1e7)?))
    }

    /// A vector of a size that the engine can work with.
    #[inline]
    pub fn vector(self) -> Checked<Vec3> {
        match self.value.typed() {
            Typed::Vector(vector) if is_sane(vector) => Ok(vector),
            Typed::Vector(_) => Err(self.wrong("a vector with each part between -1e9 and 1e9")),
            _ => Err(self.wrong("a vector, such as vec(0, 0)")),
        }
    }

    /// A vector, without its z.
    #[inline]
    pub fn flat(self) -> Checked<Vec2> {
        Ok(self.vector()?.truncate())
    }

    /// A vector, or a number for the z axis alone.
    pub fn turn(self) -> Checked<Vec3> {
        if matches!(self.value.typed(), Typed::Vector(_)) {
            self.vector()
        } else {
            self.real().map(|z| Vec3::new(0.0, 0.0, z))
        }
    }

    /// A vector, or one number for both axes.
    pub fn both_axes(self) -> Checked<Vec2> {
        if matches!(self.value.typed(), Typed::Vector(_)) { self.flat() } else { self.real().map(Vec2::splat) }
    }

    /// A list of two numbers, or one number for both.
    pub fn range(self) -> Checked<[f32; 2]> {
        let Some(pair) = self.value.table() else { return Ok([self.real()?; 2]) };
        Ok([Self { value: pair.at(0), ..self }.real()?, Self { value: pair.at(1), ..self }.real()?])
    }

    /// A boolean, or `nil` for `false`.
    pub fn flag(self) -> Checked<bool> {
        match self.value.typed() {
            Typed::Bool(flag) => Ok(flag),
            Typed::Nil => Ok(false),
            _ => Err(self.wrong("true or false")),
        }
    }

    /// A string.
    #[inline]
    pub fn text(self) -> Checked<Cow<'l, str>> {
        match self.value.str() {
            Some(text) if text.bytes().len() <= MAX_TEXT => Ok(text.text()),
            Some(_) => Err(Problem::new(format!("{} is longer than 64 KiB", self.name))),
            None => Err(self.wrong("a string")),
        }
    }

    /// One of some strings. Returns its place among them.
    pub fn choice(self, choices: &[&str]) -> Checked<usize> {
        let text = self.value.str().map(|text| text.bytes());
        let quoted = || choices.iter().map(|choice| format!("\"{choice}\"")).collect::<Vec<_>>().join(" or ");
        choices.iter().position(|choice| Some(choice.as_bytes()) == text).ok_or_else(|| self.wrong(&quoted()))
    }

    /// A table.
    #[inline]
    pub fn table(self) -> Checked<Table<'l>> {
        self.value.table().ok_or_else(|| self.wrong("a table"))
    }

    /// Each item of a list, checked.
    pub fn list<T>(self, check: impl Fn(Self) -> Checked<T>) -> Checked<Vec<T>> {
        let check_item = |(index, value)| {
            reprise_guard::check_deadline();
            if index == MAX_LIST {
                return Err(Problem::new(format!("{} holds more than 4,000,000 items", self.name)));
            }
            check(Self { value, ..self })
        };
        self.table()?.items().enumerate().map(check_item).collect()
    }

    /// A list of strings, or one string.
    pub fn names(self) -> Checked<Vec<Cow<'l, str>>> {
        if self.value.str().is_some() { Ok(vec![self.text()?]) } else { self.list(Self::text) }
    }

    /// A function.
    #[inline]
    pub fn function(self) -> Checked<Function<'l>> {
        self.value.function().ok_or_else(|| self.wrong("a function"))
    }

    /// An entity, living or not.
    #[inline]
    pub fn entity(self) -> Checked<Identity> {
        identify(self.value).ok_or_else(|| self.wrong("an entity"))
    }

    /// A CSS colour, or a vector of red, green and blue.
    pub fn color(self) -> Checked<Color> {
        match self.value.typed() {
            Typed::Str(text) if text.bytes().len() < 100 => Color::parse(&text.text()),
            Typed::Vector(rgb) if rgb.is_finite() => Some(Color(rgb.clamp(Vec3::ZERO, Vec3::splat(16.0)).extend(1.0))),
            _ => None,
        }
        .ok_or_else(|| self.wrong("a colour, such as \"#ff8800\", \"gold\" or vec(1, 0.5, 0)"))
    }

    /// A table of named options, or `nil` for none.
    #[inline]
    pub fn options(self) -> Checked<OptionTable<'l>> {
        let mut options = OptionTable { lua: self.lua, given: SmallVec::new(), asked: SmallVec::new() };
        for (key, value) in self.optional(Self::table)?.into_iter().flat_map(Table::entries) {
            let unnamed =
                || Problem::new(format!("each entry of {} needs a name, as in {{ name = value }}", self.name));
            options.given.push((key.str().ok_or_else(unnamed)?.bytes(), value));
        }
        Ok(options)
    }
}

/// A table of named options, from which each is taken once.
pub struct OptionTable<'l> {
    lua: &'l Lua,
    given: SmallVec<[(&'l [u8], Value<'l>); 8]>,
    asked: SmallVec<[&'static str; 28]>,
}

impl<'l> OptionTable<'l> {
    /// The option of that name, which may be `nil`.
    #[inline]
    pub fn take(&mut self, name: &'static str) -> Named<'l> {
        self.asked.push(name);
        let place = self.given.iter().position(|(key, _)| *key == name.as_bytes());
        Named { lua: self.lua, name, value: place.map_or(Value::NIL, |place| self.given.swap_remove(place).1) }
    }

    /// Those that were not taken.
    pub fn rest(self) -> impl ExactSizeIterator<Item = (&'l [u8], Value<'l>)> {
        self.given.into_iter()
    }

    /// Refuses any that was not taken.
    #[inline]
    pub fn finish(self) -> Checked<()> {
        let Some(unknown) = self.given.iter().map(|(key, _)| String::from_utf8_lossy(key)).min() else { return Ok(()) };
        let help = did_you_mean(&unknown, self.asked.iter().copied());
        Err(Problem::new(format!("no option named \"{unknown}\""))
            .help(help.unwrap_or_else(|| format!("there are {}", self.asked.join(", ")))))
    }
}
