//! Builds the C# example with the .NET SDK, and runs it.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::conda;
use crate::process::run;
use crate::workspace::{capi, root, target};

/// `libraries` is the folder of the shared library.
pub(crate) fn build_and_run(libraries: &Path, shader: &str) -> Result<()> {
    let (prefix, output) = (target()?.join("dotnet"), target()?.join("csharp"));
    let sdk = prefix.join("lib/dotnet");
    if !sdk.join("dotnet").exists() {
        conda::install(&prefix, &["dotnet-sdk=10"])?;
    }
    let dotnet = || {
        let mut command = Command::new(sdk.join("dotnet"));
        command.env("DOTNET_ROOT", &sdk).env("DOTNET_CLI_HOME", &output).env("LD_LIBRARY_PATH", libraries);
        command.envs(
            ["DOTNET_CLI_TELEMETRY_OPTOUT", "DOTNET_NOLOGO", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"]
                .map(|name| (name, "1")),
        );
        command
    };
    let mut build = dotnet();
    build.args(["build", "--disable-build-servers", "--verbosity", "quiet", "--artifacts-path"]).arg(&output);
    run(build.arg(capi().join("csharp/Example")))?;
    run(dotnet().arg(output.join("bin/Example/debug/Example.dll")).arg(root().join(shader)))
}
