//! The tasks that run the tests, or the programs of their package.

use std::env;
use std::ffi::OsString;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::run;
use crate::tools::{self, Tools};
use crate::workspace::{cargo, target};

/// Tells the tests to leave out whatever needs Vulkan or SPIRV-Tools.
pub(crate) const WITHOUT_TOOLS: &str = "MAXREC_WITHOUT_TOOLS";
/// Nearly all of a random program's time goes to lavapipe's LLVM, and these halve it.
const QUICK_LAVAPIPE: [(&str, &str); 3] =
    [("GALLIVM_PERF", "nopt"), ("LP_NATIVE_VECTOR_WIDTH", "128"), ("MESA_SHADER_CACHE_DISABLE", "true")];

/// Cargo's setting that gives the tools to what it runs. The compiler and the linker must keep their own libraries.
fn runner_with_tools() -> Result<String> {
    let tools = Tools::find_or_install(&target()?)?;
    Ok(format!("target.'cfg(all())'.runner = {}", serde_json::to_string(&tools.wrapper())?))
}

/// A program of the tests' package, with the tools.
pub(crate) fn test_program(name: &str) -> Result<Command> {
    let mut command = cargo();
    command.args(["run", "--quiet", "--profile", "test", "--package", "maxrec-tests", "--bin", name]);
    command.args(["--config", &runner_with_tools()?, "--"]);
    Ok(command)
}

pub(crate) fn differential(arguments: &[OsString]) -> Result<()> {
    let unset = QUICK_LAVAPIPE.into_iter().filter(|(name, _)| env::var_os(name).is_none());
    run(test_program("differential")?.args(arguments).envs(unset))
}

pub(crate) fn tests_with_tools(arguments: &[OsString]) -> Result<Command> {
    Ok(cargo_test(&["--config", &runner_with_tools()?], arguments))
}

pub(crate) fn test(arguments: &[OsString]) -> Result<()> {
    match tests_with_tools(arguments) {
        Ok(mut command) => run(&mut command),
        Err(error) => {
            let rest = run(cargo_test(&[], arguments).env(WITHOUT_TOOLS, "1"));
            eprintln!("\nLeft out: every run of a shader on Vulkan, and every check by spirv-val.");
            eprintln!("Why: {error:#}.\n{}", tools::advice());
            rest?;
            ensure!(env::var_os("CI").is_none_or(|value| value.is_empty()), "nothing may be left out when CI is set");
            Ok(())
        }
    }
}

pub(crate) fn coverage() -> Result<()> {
    let generator = ["--package", "maxrec-tests", "--test", "translator", "coverage::"].map(OsString::from);
    run(cargo_test(&[], &generator).env("MAXREC_WRITE_COVERAGE", "1"))
}

pub(crate) fn snapshots() -> Result<()> {
    run(cargo_test(&[], &[]).env("INSTA_UPDATE", "always").env(WITHOUT_TOOLS, "1"))
}

fn cargo_test(options: &[&str], arguments: &[OsString]) -> Command {
    let mut command = cargo();
    command.args(["test", "--no-fail-fast"]).args(options);
    command.args(arguments.is_empty().then_some("--workspace")).args(arguments);
    command
}
