//! What only the engine's own side can bring about or see. Whole games are tested in `reprise-runtime`.

use std::rc::Rc;
use std::sync::Arc;

use reprise_packages::{File, Origin, Package};

use crate::host::{Host, Phase};
use crate::luau::{Lua, Outcome};
use crate::{Options, Program, Vm};

fn package(id: &str) -> Arc<Package> {
    let manifest = File::new(format!("id = '{id}'\ntitle = 'T'\nversion = '1.0.0'"));
    let files = [("package.toml".into(), manifest), ("main.lua".into(), File::new(""))];
    Arc::new(Package::new(id, Origin::Bundled, files.into()).unwrap())
}

#[test]
fn a_panic_in_a_binding_is_the_packages_error_and_no_pcall_hides_it() {
    fn faulty(_: &mut Lua, _: &Host) -> Outcome {
        panic!("out of order")
    }
    let program = Rc::new(Program::new(package("std"), package("g"), &[], Default::default()).unwrap());
    let mut vm = Vm::load(&program, &Rc::default(), Options::default()).unwrap();
    let called = vm.enter(Phase::Drawing, 1, |lua, _| {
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
    let waited = reprise_guard::catch(|| deadline.apply(|| reprise_guard::abandon_if_late(move || receiver.recv())));
    deadline.set_passed(false);
    assert!(matches!(waited, Err(reprise_guard::Stop::Deadline)));
}
