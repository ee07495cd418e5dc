//! Mesa's drivers for real GPUs, which compile without one on their drm-shims. They come from Debian's packages, which
//! are unpacked under the target folder with all their libraries.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::debian;
use crate::workspace::{files_in, target};

const SUITE: &str = "trixie";
const PACKAGES: [&str; 3] = ["mesa-vulkan-drivers", "mesa-drm-shim", "libvulkan1"];

pub(super) struct Gpu {
    pub(super) name: &'static str,
    /// The driver's name for its count of machine instructions.
    pub(super) statistic: &'static str,
    driver: &'static str,
    shim: &'static str,
    /// The variable by which the shim is told the chip.
    chip: (&'static str, &'static str),
}

pub(super) const GPUS: [Gpu; 3] = [
    Gpu {
        name: "navi21",
        statistic: "Instructions",
        driver: "radeon",
        shim: "amdgpu",
        chip: ("AMDGPU_GPU_ID", "navi21"),
    },
    Gpu {
        name: "ga102",
        statistic: "Instruction count",
        driver: "nouveau",
        shim: "nouveau",
        chip: ("NOUVEAU_CHIPSET", "172"),
    },
    Gpu {
        name: "a740",
        statistic: "Instruction Count",
        driver: "freedreno",
        shim: "freedreno",
        chip: ("FD_GPU_ID", "740"),
    },
];

/// The root of the unpacked packages.
pub(super) struct Drivers(PathBuf);

impl Drivers {
    pub(super) fn find_or_install() -> Result<Self> {
        let (root, backports) = (target()?.join("gpu-drivers"), format!("{SUITE}-backports"));
        let with_libraries = ["install", "--download-only", "--no-install-recommends", "--target-release", &backports];
        debian::unpack(&root, &[SUITE, &backports], &with_libraries, &PACKAGES)?;
        Ok(Self(root))
    }

    fn file(&self, start: &str) -> Result<PathBuf> {
        let is_it = |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start));
        files_in(&self.0.join("usr")).find(is_it).with_context(|| format!("the drivers have no {start}"))
    }

    /// Runs a program on a GPU's driver. That needs a newer C library than the system may have, so it has its own loader.
    pub(super) fn command(&self, gpu: &Gpu, program: &Path) -> Result<Command> {
        let shim = self.file(&format!("lib{}_noop_drm_shim", gpu.shim))?;
        let mut command = Command::new(self.file("ld-linux")?);
        command.arg("--library-path").args(shim.parent()).arg("--preload").arg(&shim).arg(program);
        command.env("VK_DRIVER_FILES", self.file(&format!("{}_icd", gpu.driver))?).env(gpu.chip.0, gpu.chip.1);
        command.env("MESA_SHADER_CACHE_DISABLE", "true");
        Ok(command)
    }
}
