//! Finds or installs lavapipe, the validation layers, SPIRV-Tools and glslang.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::conda;

/// The oldest Vulkan version of lavapipe and the layers. Older lavapipes lack sparse images.
const VULKAN: [u32; 2] = [1, 4];
const SPIRV_TOOLS: [u32; 2] = [2025, 1];
const PACKAGES: [&str; 5] =
    ["glslang", "mesa-lavapipe>=26.2", "libvulkan-loader", "vulkan-validation-layers", "spirv-tools"];

/// A whole set of tools that are new enough.
pub(crate) struct Tools {
    /// lavapipe's manifest.
    driver: PathBuf,
    /// The folder of the layers' manifest.
    layers: PathBuf,
    /// Where they are installed, unless they are the system's.
    prefix: Option<PathBuf>,
}

impl Tools {
    pub(crate) fn find_or_install(target: &Path) -> Result<Self> {
        let prefix = target.join("vulkan");
        if let Some(tools) = Self::find(None).or_else(|| Self::find(Some(&prefix))) {
            return Ok(tools);
        }
        eprintln!("xtask: the system's Vulkan tools are absent or old; installing them in {}", prefix.display());
        conda::install(&prefix, &PACKAGES).context("the system's tools are absent or old")?;
        Self::find(Some(&prefix)).context("micromamba installed no tools that are new enough")
    }

    fn find(prefix: Option<&Path>) -> Option<Self> {
        let (shares, validator) = match prefix {
            Some(prefix) => (vec![prefix.join("share")], prefix.join("bin/spirv-val")),
            None => {
                let shares = env::var_os("XDG_DATA_DIRS").unwrap_or("/usr/local/share:/usr/share".into());
                (env::split_paths(&shares).collect(), "spirv-val".into())
            }
        };
        Command::new(validator.with_file_name("glslangValidator")).arg("--version").output().ok()?;
        let banner = String::from_utf8(Command::new(validator).arg("--version").output().ok()?.stdout).ok()?;
        version(banner.strip_prefix("SPIRV-Tools ")?.trim_start_matches('v')).filter(|&found| found >= SPIRV_TOOLS)?;

        let manifest = |names: &[&str], key: &str| {
            let mut paths =
                shares.iter().flat_map(|share| names.iter().map(move |name| share.join("vulkan").join(name)));
            paths.find(|path| manifest_version(path, key) >= Some(VULKAN))
        };
        let driver = manifest(&[&format!("icd.d/lvp_icd.{}.json", env::consts::ARCH), "icd.d/lvp_icd.json"], "ICD")?;
        let layers = manifest(&["explicit_layer.d/VkLayer_khronos_validation.json"], "layer")?.parent()?.into();
        Some(Self { driver, layers, prefix: prefix.map(Into::into) })
    }

    pub(crate) fn program(&self, name: &str) -> PathBuf {
        self.prefix.as_ref().map_or(name.into(), |prefix| prefix.join("bin").join(name))
    }

    /// The start of a command line that runs a program with these tools.
    pub(crate) fn wrapper(&self) -> Vec<String> {
        let mut words = vec![
            "env".into(),
            format!("VK_DRIVER_FILES={}", self.driver.display()),
            format!("VK_LAYER_PATH={}", self.layers.display()),
        ];
        if let Some(prefix) = &self.prefix {
            for (name, folder) in [("PATH", "bin"), ("LD_LIBRARY_PATH", "lib")] {
                let rest = env::var(name).map(|rest| format!(":{rest}")).unwrap_or_default();
                words.push(format!("{name}={}{rest}", prefix.join(folder).display()));
            }
        }
        words
    }
}

/// How to get the tools.
pub(crate) fn advice() -> String {
    let ([major, minor], [year, release]) = (VULKAN, SPIRV_TOOLS);
    format!(
        "To run them, put micromamba on PATH, or install the Vulkan loader, Mesa's lavapipe and the validation layers \
         for Vulkan {major}.{minor} or later, glslang, and SPIRV-Tools {year}.{release} or later."
    )
}

fn manifest_version(path: &Path, key: &str) -> Option<[u32; 2]> {
    let manifest: serde_json::Value = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    version(manifest[key]["api_version"].as_str()?)
}

/// The two numbers that a text starts with.
fn version(text: &str) -> Option<[u32; 2]> {
    let mut numbers = text.split(|character: char| !character.is_ascii_digit()).map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??])
}
