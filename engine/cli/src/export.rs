//! `reprise export`.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use reprise_packages::Problem;
use reprise_runtime::{Cartridge, Library, licences};
use reprise_vm::{Options, Vm};

use crate::arguments::Export;
use crate::mods::without_products;
use crate::outcome::{Outcome, Status, note_copy, say};

pub fn export(library: &Library, arguments: &Export) -> Outcome {
    let find = |name: &String| without_products(library.find(name)?).map(Arc::new);
    let packages = [&arguments.game].into_iter().chain(&arguments.mods).map(find).collect::<Result<Vec<_>, _>>()?;
    let game = packages[0].clone();
    if let Some(target) = &game.manifest.game {
        let help = format!("to build it into its game, export {target} with --mod {}", arguments.game);
        return Err(Problem::new(format!("{} is a mod, not a game", game.id())).help(help));
    }
    let program = library.program(game.clone(), &packages[1..], Default::default())?;
    if let Err(crash) = Vm::load(&program, &Rc::default(), Options::default()) {
        eprintln!("error: {}", crash.problem);
        return Ok(Status::Failure);
    }
    let cartridge = Cartridge { packages };
    if arguments.android {
        return crate::gradle::write_project(&cartridge, arguments).map(|()| Status::Success);
    }
    let runtime = arguments.runtime.clone().map_or_else(std::env::current_exe, Ok).map_err(Problem::new)?;
    let ending = runtime.extension().filter(|ending| ending.eq_ignore_ascii_case("exe")).map_or("", |_| ".exe");
    let usual = PathBuf::from(format!("{}{ending}", game.id()));
    let path =
        arguments.output.clone().unwrap_or(if usual.is_dir() { format!("{}-game", game.id()).into() } else { usual });
    if path.canonicalize().is_ok_and(|path| runtime.canonicalize().is_ok_and(|runtime| runtime == path)) {
        return Err(Problem::new(format!("{} is the program that it would be made from", path.display())));
    }
    note_copy(&path, cartridge.write_program(library.storage(), &runtime, &path)?);
    let notice = path.with_file_name(format!("{}-licences.txt", game.id()));
    let unwritable = |error| Problem::new(format!("cannot write {}: {error}", path.display()));
    make_runnable(&path).and_then(|()| std::fs::write(&notice, licences())).map_err(unwritable)?;
    say(format!("wrote {}, and {} to pass on with it", path.display(), notice.display()));
    Ok(Status::Success)
}

pub fn make_runnable(path: &Path) -> std::io::Result<()> {
    let permissions = path.metadata()?.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt;
        std::fs::Permissions::from_mode(permissions.mode() | 0o111)
    };
    std::fs::set_permissions(path, permissions)
}
