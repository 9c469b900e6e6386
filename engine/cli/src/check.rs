//! `reprise check`.

use std::rc::Rc;

use reprise_packages::Problem;
use reprise_runtime::Library;
use reprise_vm::{Crash, Options, Plain, Program, Vm, check_files};

use crate::arguments::Packages;
use crate::outcome::{Outcome, Status, progress, say};

pub fn check(library: &Library, packages: &Packages) -> Outcome {
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    match packages.program(library, &[], Default::default()) {
        Ok((program, id)) => {
            let checked: Vec<_> =
                program.packages()[1..].iter().filter(|it| it.id() == id || it.manifest.game.is_some()).collect();
            let bar = progress(Some(checked.iter().map(|package| package.files.len() as u64).sum()), "files");
            errors.extend(checked.iter().flat_map(|package| check_files(&program, package, || bar.inc(1))));
            let ids: Vec<&str> = checked.iter().map(|package| package.id()).collect();
            if let Err(crash) = check_loaded(&program, &ids, &mut errors, &mut warnings) {
                errors.push(crash.problem);
            }
        }
        // A mistake in a manifest is one of those that this command looks for.
        Err(problem)
            if problem.file == reprise_packages::Manifest::FILE && (problem.line > 0 || problem.help.is_none()) =>
        {
            errors.push(problem)
        }
        Err(problem) => return Err(problem),
    }
    errors.sort_by_key(|it| (it.package.clone(), it.file.clone(), it.line, it.message.clone()));
    errors.dedup_by(|a, b| a.place() == b.place() && a.message == b.message);
    for warning in &warnings {
        eprintln!("warning: {warning}");
    }
    for error in &errors {
        eprintln!("error: {error}");
    }
    let count = |count: usize, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
    say(format!("{}, {}", count(errors.len(), "error"), count(warnings.len(), "warning")));
    Ok(Status::failing_if(!errors.is_empty()))
}

fn check_loaded(
    program: &Rc<Program>,
    ids: &[&str],
    errors: &mut Vec<Problem>,
    warnings: &mut Vec<Problem>,
) -> Result<(), Crash> {
    let mut vm = Vm::load(program, &Rc::default(), Options { careful: true, ..Options::default() })?;
    for id in ids {
        errors.extend(vm.check(id)?);
    }
    let conflicts = vm
        .conflicts()
        .into_iter()
        .map(|it| Problem::new(format!("{} and {} both change {}; {1} wins", it.loser, it.winner, it.what)));
    warnings.extend(conflicts.chain(vm.take_output().warnings));
    // Library modules check their tables here, and again when play first uses them.
    vm.begin(0, Plain::Nil, Default::default())?;
    vm.draw()?;
    vm.tell("check", &Plain::Nil)
}
