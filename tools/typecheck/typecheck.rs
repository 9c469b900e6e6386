//! Usage: reprise-typecheck DEFINITIONS FILE...
//!
//! Checks each file in strict mode. The checker follows no `require`, so what one returns counts as `any`.

use std::error::Error;
use std::fs::read_to_string;
use std::process::ExitCode;

/// What this version of the solver turns `any` into after a test such as `if value then`, and then complains of.
const NARROWED_ANY: [&str; 2] = ["~(false?)", "*error-type*"];

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut paths = std::env::args().skip(1);
    let definitions = read_to_string(paths.next().ok_or("usage: reprise-typecheck DEFINITIONS FILE...")?)?;
    let mut checker = luau_analyze::Checker::new()?;
    checker.add_definitions(&format!("{definitions}\ndeclare function untyped(name: string): any"))?;
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        let checked = checker.check(&read_to_string(&path)?.replace("require(", "untyped("))?;
        for error in
            checked.errors().iter().filter(|error| !NARROWED_ANY.iter().any(|name| error.message.contains(name)))
        {
            eprintln!("{path}:{}:{}: {}", error.line + 1, error.col + 1, error.message);
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
