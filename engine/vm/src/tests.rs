//! What only the engine's own side can bring about or see. Whole games are tested in `reprise-runtime`.

use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use reprise_guard::catch;
use reprise_luau::{Anchors, Columns, Lua, Outcome, Pinned};
use reprise_packages::{File, Origin, Package};
use reprise_script::Host;

use crate::{EntityId, Options, Plain, Program, Vm};

fn package(id: &str, main: &str) -> Arc<Package> {
    let manifest = File::new(format!("id = '{id}'\ntitle = 'T'\nversion = '1.0.0'"));
    let files = [("package.toml".into(), manifest), ("main.lua".into(), File::new(main))];
    Arc::new(Package::new(id, Origin::Bundled, files.into()).unwrap())
}

fn start(main: &str) -> Vm {
    let program = Rc::new(Program::new(package("std", ""), package("g", main), &[], Default::default()).unwrap());
    let mut vm = Vm::load(&program, &Rc::default(), Options::default()).unwrap();
    vm.begin(0, Plain::Nil, Default::default()).unwrap();
    vm
}

#[test]
fn a_pinned_value_is_refused_by_another_machine_even_after_its_own_has_gone() {
    let pinned = start("").look(1, |lua, _| Ok(Pinned::new(lua, lua.table(0, 0)))).unwrap();
    let crash = start("").look(1, |lua, _| Ok(pinned.get(lua).is_nil())).unwrap_err();
    assert!(crash.problem.message.contains("pinned in another machine"), "{crash:?}");
}

#[test]
fn no_value_can_be_carried_into_a_machine_that_is_entered_from_another() {
    let (mut outer, mut inner) = (start(""), start(""));
    let nested = outer.look(1, |_, _| Ok(catch(|| inner.look(1, |_, _| Ok(()))).unwrap_err().to_string()));
    assert!(nested.unwrap().contains("only one machine at a time"));
    assert!(inner.draw().is_ok() && outer.draw().is_ok());
}

#[test]
fn columns_reach_only_the_vectors_of_their_own_tables() {
    let seen = start("").look(1, |lua, _| {
        let tables = Anchors::new(lua);
        tables.put(lua, 0, lua.record(&[("a", Vec3::X.into()), ("b", lua.str("text").into())]));
        tables.put(lua, 1, 7.0);
        let names = ["a", "b", "c"].map(|name| Pinned::new(lua, lua.str(name)));
        let columns = Columns::new(lua, &tables, names);
        assert!([1, 2, 1000, usize::MAX].iter().all(|index| columns.row(*index).is_none()));
        let row = columns.row(0).unwrap();
        for column in 0..3 {
            row.overwrite(column, Vec3::Y);
        }
        let read = [0, 1, 2].map(|column| row.get(column));
        Ok((read, reprise_script::show(lua, tables.at(lua, 0), 1)))
    });
    assert_eq!(seen.unwrap(), ([Some(Vec3::Y), None, None], "{a = vec(0, 1), b = \"text\"}".into()));
}

const NESTED: &str = "kind 'hero' { speed = 3, wave = function() end }
    on('start', function()
        hero = spawn('hero', { bag = { coins = 5, ['odd key'] = { 10, 20 }, [{}] = { 1 } } })
        hero.bag.owner = hero
        hero_count = 1
    end)";

#[test]
fn the_inspector_opens_nested_tables_and_gives_the_lua_that_changes_each_field() {
    let mut vm = start(NESTED);
    let mut open = |path: &[usize]| vm.inspect(EntityId(1), path).unwrap().fields;
    let bag = open(&[]).iter().position(|field| field.name == "bag" && field.is_table).unwrap();
    let names: Vec<_> = open(&[bag]).into_iter().map(|field| field.name).collect();
    assert_eq!(names, ["coins", "[\"odd key\"]", "owner", "[a table]"]);
    assert!(open(&[bag, 2]).iter().any(|field| field.name == "speed" && field.value == "3"));
    assert_eq!(open(&[bag, 3])[0].access, None);
    let access = open(&[bag, 1])[1].access.clone().unwrap();
    vm.evaluate(&format!("{access} = 99")).unwrap();
    assert_eq!(vm.evaluate("hero.bag['odd key']").unwrap(), "{10, 99}");
    assert!(vm.inspect(EntityId(1), &[bag, 0]).is_none() && vm.inspect(EntityId(1), &[999]).is_none());
}

#[test]
fn the_console_completes_globals_members_and_fields() {
    let mut vm = start(NESTED);
    let mut complete = |line: &str| {
        let (start, names) = vm.completions(line);
        format!("{}|{}", &line[..start], names.join(" "))
    };
    assert_eq!(complete("print(her"), "print(|hero hero_count");
    assert_eq!(complete("é = world.fi"), "é = world.|finish first");
    assert_eq!(complete("hero.bag.owner.sp"), "hero.bag.owner.|speed spin");
    assert_eq!(complete("hero:rem"), "hero:|remove");
    assert_eq!(complete("hero_count..tost"), "hero_count..|tostring");
    assert_eq!(complete("nothing.her"), "nothing.|");
    assert_eq!(complete("f().her"), "f().|");
}

#[test]
fn a_panic_in_a_binding_is_the_packages_error_and_no_pcall_hides_it() {
    fn faulty(_: &mut Lua, _: &Host) -> Outcome {
        panic!("out of order")
    }
    let mut vm = start("");
    let called = vm.look(1, |lua, _| {
        lua.push(lua.globals().field(lua, "pcall"));
        lua.push(lua.binding(faulty));
        lua.call(1, Some(0));
        Ok(())
    });
    let problem = called.unwrap_err().problem;
    assert!(problem.package == "g" && problem.message.contains("out of order"), "{problem:?}");
    assert!(vm.draw().is_ok());
}

#[test]
#[cfg(target_os = "linux")]
fn luau_asks_the_c_library_for_no_maths_and_nothing_of_the_locale() {
    let listed = std::process::Command::new("nm").args(["--undefined-only", reprise_luau::ARCHIVE]).output().unwrap();
    let listed = String::from_utf8(listed.stdout).unwrap();
    let names: Vec<_> = listed.lines().filter_map(|line| line.trim().strip_prefix("U ")).collect();
    assert!(names.contains(&"reprise_sin"), "{listed}");
    let inexact = "sin cos tan asin acos atan atan2 sinh cosh tanh sincos exp exp2 log log2 log10 pow hypot cbrt";
    let of_locale = "toupper tolower isalpha isalnum isdigit isxdigit islower isupper isspace ispunct iscntrl isgraph \
        __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc strcoll localeconv";
    let is_barred = |name: &&str| {
        inexact.split(' ').any(|it| [Some(*name), name.strip_suffix('f')].contains(&Some(it)))
            || of_locale.split_whitespace().any(|it| it == *name)
    };
    assert_eq!(names.into_iter().filter(is_barred).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_librarys_call_is_left_behind_when_the_time_is_up() {
    let (deadline, (_sender, receiver)) = (reprise_guard::Deadline::default(), std::sync::mpsc::channel::<()>());
    deadline.set_passed(true);
    let waited = catch(|| deadline.apply(|| reprise_guard::abandon_if_late(move || receiver.recv())));
    deadline.set_passed(false);
    assert!(matches!(waited, Err(reprise_guard::Stop::Deadline)));
}
