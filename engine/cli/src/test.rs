//! `reprise test`.

use std::rc::Rc;

use reprise_packages::Problem;
use reprise_runtime::Library;
use reprise_vm::Vm;

use crate::arguments::Packages;
use crate::outcome::{Outcome, Status, say};

pub fn test(library: &Library, packages: &Packages, filter: Option<&str>) -> Outcome {
    let (program, id) = packages.program(library, &[], Default::default())?;
    let paths = program.packages().iter().filter(|package| package.id() == id).flat_map(|package| package.files.keys());
    let files = paths
        .filter(|path| path.strip_prefix("tests/").is_some_and(|name| name.ends_with(".lua") && !name.contains('/')));
    let (stage, mut counts) = (Rc::default(), [0, 0]);
    let mut report = |name: &str, result: Result<(), Problem>| {
        say(format!("{} {name}", if result.is_ok() { "ok    " } else { "FAILED" }));
        counts[usize::from(result.is_err())] += 1;
        if let Err(problem) = result {
            eprintln!("error: {problem}");
        }
    };
    for file in files {
        let load = || Vm::load_tests(&program, &stage, (&id, file)).map_err(|crash| crash.problem);
        let names = match load() {
            Ok(vm) => vm.test_names(),
            Err(problem) => {
                report(file, Err(problem));
                continue;
            }
        };
        let names = names.into_iter().map(|name| format!("{file}: {name}")).enumerate();
        for (index, name) in names.filter(|(_, name)| filter.is_none_or(|filter| name.contains(filter))) {
            let result = load().and_then(|mut vm| {
                vm.discard_prints();
                let result = vm.run_test(index);
                for line in vm.take_output().prints {
                    say(line);
                }
                result.map_err(|crash| crash.problem)
            });
            report(&name, result);
        }
    }
    if let Some(filter) = filter.filter(|_| counts == [0, 0]) {
        eprintln!("error: no test's file or name holds \"{filter}\"");
        return Ok(Status::Failure);
    } else if counts == [0, 0] {
        eprintln!("warning: no test ran; a test is a call of test(name, function) in a file in tests/");
    }
    say(format!("{} passed, {} failed", counts[0], counts[1]));
    Ok(Status::failing_if(counts[1] > 0))
}
