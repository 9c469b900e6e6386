//! Makes text from the rules in `grammar/`.
//!
//! A rule is a name, and under it one choice on each indented line; `3× ` before a choice makes it thrice as likely.
//! In a choice, `$name` is a rule, `$name?` is it or nothing, `$name*` is up to five of it, `$<a|b>` is `a` or `b`,
//! and `\n` ends a line. A rule's first choice must lead to an end, for it is the one taken where the text is deep.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::declared;

/// Every rule that is written by hand.
pub const RULES: [&str; 5] = [
    include_str!("../grammar/program.txt"),
    include_str!("../grammar/language.txt"),
    include_str!("../grammar/builtins.txt"),
    include_str!("../grammar/bindings.txt"),
    include_str!("../grammar/greed.txt"),
];
const MAX_DEPTH: u32 = 11;

/// The rules, with the odds that one text is made by.
pub struct Grammar {
    /// Each choice is there as often as its weight.
    rules: BTreeMap<&'static str, Vec<&'static str>>,
    random: Rng,
}

impl Grammar {
    /// Half of all seeds leave out some choices, so that the others meet each other more often.
    pub fn new(seed: u64) -> Self {
        let mut rules = BTreeMap::new();
        let mut random = Rng::with_seed(seed);
        let share_left_out = if random.bool() { 0.0 } else { 0.7 * random.f32() };
        let mut name = "";
        for line in RULES.into_iter().chain([declared::RULE.as_str()]).flat_map(str::lines) {
            let Some(line) = line.strip_prefix('\t') else {
                name = line;
                continue;
            };
            let (weight, choice) = line.split_once("× ").unwrap_or(("1", line));
            let choices: &mut Vec<_> = rules.entry(name).or_default();
            if choices.is_empty() || random.f32() >= share_left_out {
                choices.extend(std::iter::repeat_n(choice, weight.parse().expect("a weight")));
            }
        }
        Self { rules, random }
    }

    /// A text that the rule allows.
    pub fn make(&mut self, rule: &str) -> String {
        let mut text = String::new();
        self.expand(rule, 0, &mut text);
        text
    }

    fn expand(&mut self, rule: &str, depth: u32, text: &mut String) {
        let choices = self.rules.get(rule).unwrap_or_else(|| panic!("there is no rule {rule}"));
        let choice = choices[if depth > MAX_DEPTH { 0 } else { self.random.usize(..choices.len()) }];
        self.write(choice, depth + 1, text);
    }

    fn write(&mut self, mut rest: &str, depth: u32, text: &mut String) {
        while let Some((plain, after)) = rest.split_once('$') {
            text.push_str(&plain.replace("\\n", "\n"));
            rest = match after.strip_prefix('<') {
                Some(options) => self.write_option(options, depth, text),
                None => self.write_rule(after, depth, text),
            };
        }
        text.push_str(&rest.replace("\\n", "\n"));
    }

    /// Takes what follows `$<`, and returns what follows its `>`.
    fn write_option<'a>(&mut self, source: &'a str, depth: u32, text: &mut String) -> &'a str {
        let mut options = Vec::new();
        let mut start = 0;
        let mut open = 0;
        for (place, letter) in source.char_indices() {
            match letter {
                '<' if source[..place].ends_with('$') => open += 1,
                '>' if open > 0 => open -= 1,
                '|' | '>' if open == 0 => {
                    options.push(&source[start..place]);
                    start = place + 1;
                    if letter == '>' {
                        break;
                    }
                }
                _ => {}
            }
        }
        let option = options[if depth > MAX_DEPTH + 1 { 0 } else { self.random.usize(..options.len()) }];
        self.write(option, depth, text);
        &source[start..]
    }

    /// Takes what follows `$`, and returns what follows the rule's name.
    fn write_rule<'a>(&mut self, source: &'a str, depth: u32, text: &mut String) -> &'a str {
        let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let (rule, rest) = source.split_at(source.find(|letter| !is_in_name(letter)).unwrap_or(source.len()));
        if let Some(rest) = rest.strip_prefix('*') {
            for _ in 0..self.random.u32(1..=5) {
                text.push('\n');
                self.expand(rule, depth, text);
            }
            return rest;
        }
        let optional = rest.strip_prefix('?');
        if optional.is_none() || self.random.bool() {
            self.expand(rule, depth, text);
        }
        optional.unwrap_or(rest)
    }
}
