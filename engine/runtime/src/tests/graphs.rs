//! Random object graphs, random play and random edits, against a model of the merge.

use std::collections::BTreeMap;
use std::fmt::Write;

use proptest::prelude::*;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Held {
    Number(u8),
    Table(usize),
    /// A closure that returns the number in a variable which it shares with others.
    Reader(usize),
}

/// A table with named fields and a list.
#[derive(Clone, Debug, Default, PartialEq)]
struct Node {
    fields: BTreeMap<u8, Held>,
    list: Vec<Held>,
}

/// The loaded tables are `nodes[..LOADED]`, each in a local of its own.
#[derive(Clone, Debug)]
struct Heap {
    nodes: Vec<Node>,
    variables: Vec<u8>,
}

const LOADED: usize = 6;

#[derive(Clone, Debug)]
enum Change {
    Set(usize, u8, Option<Held>),
    Append(usize, Held),
    Pop(usize),
    NewTable,
    NewVariable,
    Assign(usize, u8),
}

fn change(in_play: bool) -> impl Strategy<Value = Change> {
    let held = || {
        prop_oneof![
            any::<u8>().prop_map(Held::Number),
            (0..99usize).prop_map(Held::Table),
            (0..99usize).prop_map(Held::Reader)
        ]
    };
    let play_only = u32::from(in_play);
    prop::strategy::Union::new_weighted(
        [
            (
                6,
                (0..99usize, 0..4u8, prop::option::weighted(0.85, held()))
                    .prop_map(|(a, b, c)| Change::Set(a, b, c))
                    .boxed(),
            ),
            (2, (0..99usize, held()).prop_map(|(a, b)| Change::Append(a, b)).boxed()),
            (1, (0..99usize).prop_map(Change::Pop).boxed()),
            (2, (0..99usize, any::<u8>()).prop_map(|(a, b)| Change::Assign(a, b)).boxed()),
            (play_only, Just(Change::NewTable).boxed()),
            (play_only, Just(Change::NewVariable).boxed()),
        ]
        .into_iter()
        .filter(|(weight, _)| *weight > 0)
        .collect(),
    )
}

fn table(index: usize) -> String {
    if index < LOADED { format!("t{index}") } else { format!("made[{index}]") }
}

fn lua(held: Held) -> String {
    match held {
        Held::Number(number) => number.to_string(),
        Held::Table(index) => table(index),
        Held::Reader(index) if index < LOADED => format!("read{index}"),
        Held::Reader(index) => format!("pairs_of[{index}].read"),
    }
}

impl Heap {
    /// Makes a change, and returns the Lua that makes the same one.
    fn apply(&mut self, change: &Change) -> String {
        let (nodes, variables) = (self.nodes.len(), self.variables.len());
        let fit = |held: Held| match held {
            Held::Table(index) => Held::Table(index % nodes),
            Held::Reader(index) => Held::Reader(index % variables),
            number => number,
        };
        match *change {
            Change::Set(node, key, held) => {
                let fields = &mut self.nodes[node % nodes].fields;
                fields.remove(&key);
                fields.extend(held.map(|held| (key, fit(held))));
                format!("{}.f{key} = {}", table(node % nodes), held.map_or("nil".into(), |held| lua(fit(held))))
            }
            Change::Append(node, held) => {
                self.nodes[node % nodes].list.push(fit(held));
                format!("table.insert({}, {})", table(node % nodes), lua(fit(held)))
            }
            Change::Pop(node) => {
                self.nodes[node % nodes].list.pop();
                format!("table.remove({})", table(node % nodes))
            }
            Change::NewTable => {
                self.nodes.push(Node::default());
                format!("made[{nodes}] = {{ id = {nodes} }}")
            }
            Change::NewVariable => {
                self.variables.push(0);
                format!("pairs_of[{variables}] = new_pair()")
            }
            Change::Assign(variable, number) => {
                let index = variable % variables;
                self.variables[index] = number;
                if index < LOADED {
                    format!("v{index} = {number}")
                } else {
                    format!("pairs_of[{index}].write({number})")
                }
            }
        }
    }

    /// What the game's `show` should give.
    fn show(&self) -> String {
        let held = |held: &Held| match *held {
            Held::Number(number) => number.to_string(),
            Held::Table(index) => format!("#{index}"),
            Held::Reader(index) => format!("({})", self.variables[index]),
        };
        let node = |node: &Node| {
            node.list
                .iter()
                .map(held)
                .chain(node.fields.iter().map(|(key, it)| format!("f{key}={}", held(it))))
                .collect::<Vec<_>>()
                .join(" ")
        };
        self.nodes.iter().map(node).collect::<Vec<_>>().join(";")
    }

    /// Where play changed a value it stays, and a list is one value; everything else is as edited.
    fn merge(loaded: &Self, mut played: Self, edited: &Self) -> Self {
        for index in 0..LOADED {
            let (was, now, node) = (&loaded.nodes[index], &edited.nodes[index], &mut played.nodes[index]);
            for key in (0..4).filter(|key| node.fields.get(key) == was.fields.get(key)).collect::<Vec<_>>() {
                node.fields.remove(&key);
                node.fields.extend(now.fields.get(&key).map(|held| (key, *held)));
            }
            if node.list == was.list {
                node.list.clone_from(&now.list);
            }
            if played.variables[index] == loaded.variables[index] {
                played.variables[index] = edited.variables[index];
            }
        }
        played
    }
}

fn source(order: &[usize], setup: &[String], play: &[String], noise: bool) -> String {
    let mut text = String::from("local made, pairs_of = {}, {}\n");
    for index in order {
        if noise {
            writeln!(text, "do local v{index}, t{index} = 7, {{}}; on('tick', function() v{index} += 1; t{index}.n = v{index} end) end").unwrap();
        }
        writeln!(
            text,
            "local t{index}, v{index} = {{ id = {index} }}, 0\nlocal function read{index}() return v{index} end"
        )
        .unwrap();
    }
    let steps = play
        .iter()
        .enumerate()
        .map(|(tick, line)| format!("if world.tick == {} then {line} end\n", tick + 1))
        .collect::<String>();
    text + &format!(
        r##"{}
        local function new_pair()
            local shared = 0
            return {{ read = function() return shared end, write = function(number) shared = number end }}
        end
        on("tick", function() {steps} end)
        on("show", function()
            local all, lines = {{ t0, t1, t2, t3, t4, t5 }}, {{}}
            for _, node in made do table.insert(all, node) end
            local _ = {{ read0, read1, read2, read3, read4, read5, pairs_of, new_pair }}
            for place, node in all do
                local parts = {{}}
                for key, held in node do
                    local word = if type(held) == "table" then "#" .. table.find(all, held) - 1 elseif type(held) == "function" then `({{held()}})` else held
                    if key ~= "id" then table.insert(parts, if type(key) == "string" then `{{key}}={{word}}` else word) end
                end
                lines[place] = table.concat(parts, " ")
            end
            print(table.concat(lines, ";"))
        end)"##,
        setup.join("\n")
    )
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn restore_and_merge_agree_with_the_model(
        (setup, play, edits) in (prop::collection::vec(change(false), 0..30), prop::collection::vec(change(true), 0..25), prop::collection::vec(change(false), 0..12)),
        (order, noise) in (Just((0..LOADED).collect::<Vec<_>>()).prop_shuffle(), any::<bool>()),
    ) {
        let mut loaded = Heap { nodes: vec![Node::default(); LOADED], variables: vec![0; LOADED] };
        let mut setup: Vec<String> = setup.iter().map(|change| loaded.apply(change)).collect();
        let (mut played, mut edited) = (loaded.clone(), loaded.clone());
        let play: Vec<String> = play.iter().map(|change| played.apply(change)).collect();
        let mut game = Played::new(&source(&(0..LOADED).collect::<Vec<_>>(), &setup, &play, false));
        let shown = |game: &mut Played| {
            game.value("emit('show')");
            game.run(0).prints.pop().unwrap()
        };
        prop_assert_eq!(shown(game.verify(play.len() as u32)), played.show());
        setup.extend(edits.iter().map(|change| edited.apply(change)));
        prop_assert_eq!(shown(game.edit(&source(&order, &setup, &play, noise)).verify(1)), Heap::merge(&loaded, played, &edited).show());
    }
}
