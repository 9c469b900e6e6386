//! Every example in the docs runs, and the reference, the types and the bindings name the same things.

use std::collections::BTreeSet;
use std::fs::read_to_string;

use crate::{Desk, names_in, repository};

/// Each fenced block: its language, the path after that if any, and its text.
fn blocks(page: &str) -> Vec<(String, Option<String>, String)> {
    let text = read_to_string(repository(page)).unwrap();
    let block = |fenced: &str| {
        let (opening, body) = fenced.split_once('\n').unwrap();
        let (language, path) =
            opening.split_once(' ').map_or((opening, None), |(language, path)| (language, Some(path.into())));
        (language.into(), path, body.into())
    };
    text.split("```").skip(1).step_by(2).map(block).collect()
}

fn reference_pages() -> impl Iterator<Item = String> {
    names_in("docs/reference")
        .into_iter()
        .filter(|name| name != "README.md")
        .map(|name| format!("docs/reference/{name}"))
}

#[test]
fn each_example_of_the_reference_and_the_readme_plays() {
    for page in reference_pages().chain(["README.md", "docs/live-state.md", "docs/packages.md"].map(String::from)) {
        let (desk, blocks) = (Desk::new(), blocks(&page));
        assert!(blocks.iter().any(|(language, ..)| language == "lua"), "{page} has no example");
        desk.package("example", "", "");
        for (_, path, text) in &blocks {
            if let Some(path) = path {
                desk.write(&format!("example/{path}"), text);
            }
        }
        for (.., main) in blocks.iter().filter(|(language, path, _)| language == "lua" && path.is_none()) {
            desk.write("example/main.lua", main).run("run example --ticks 240 --verify-state=20").ok();
        }
        for command in ["check example", "test example"] {
            desk.run(command).ok();
        }
    }
}

#[test]
fn the_tutorials_work_when_followed_word_for_word() {
    for page in ["docs/first-game.md", "docs/first-mod.md"] {
        let desk = Desk::new();
        for (language, path, text) in blocks(page) {
            assert!(language != "lua" || path.is_some(), "{page}: a block of Lua has no path");
            if let Some(path) = path {
                desk.write(&path, &text);
            }
            if language != "sh" {
                continue;
            }
            for line in text.lines() {
                let command = line.strip_prefix("reprise ").unwrap();
                if !command.starts_with("dev") && !command.starts_with("play") {
                    desk.run(command).ok();
                }
            }
        }
    }
}

#[test]
fn the_reference_the_types_and_the_bindings_agree() {
    let types = read_to_string(repository("scripts/types/reprise.d.luau")).unwrap();
    let mut library = "";
    let mut declared = BTreeSet::new();
    for line in types.lines().take_while(|line| !line.starts_with("-- Only in")) {
        let name = line
            .trim_start_matches("declare ")
            .trim_start_matches("function ")
            .trim()
            .split([':', '('])
            .next()
            .unwrap();
        if line.starts_with("declare") {
            library = if line.ends_with('{') { name } else { "" };
            declared.insert(name.to_string());
        } else if line.starts_with('\t') && !library.is_empty() {
            declared.insert(format!("{library}.{name}"));
        }
    }
    let lists = declared.iter().map(|name| format!("assert({name} ~= nil, '{name}'); print('{name}'); if type({name}) == 'table' then for member in {name} do print('{name}.' .. member) end end\n"));
    let bound = Desk::new().package("g", "", &lists.collect::<String>()).run("run g --ticks 0").ok().out;
    assert_eq!(
        bound.lines().filter(|line| !line.starts_with('{')).map(String::from).collect::<BTreeSet<_>>(),
        declared
    );
    let reference: String = reference_pages().map(|page| read_to_string(repository(&page)).unwrap()).collect();
    let lints = read_to_string(repository("scripts/types/reprise.yml")).unwrap();
    for name in &declared {
        assert!(
            reference.contains(&format!("`{name}")) && (name.contains('.') || lints.contains(&format!("  {name}:"))),
            "{name}"
        );
    }
    let index = read_to_string(repository("docs/reference/README.md")).unwrap();
    let modules = names_in("scripts/std");
    for module in modules.iter().filter_map(|file| file.strip_suffix(".lua")).filter(|module| !module.contains('_')) {
        assert!(
            index.contains(&format!("({module}.md)")) && repository(&format!("tests/std/tests/{module}.lua")).exists(),
            "{module}"
        );
    }
}
