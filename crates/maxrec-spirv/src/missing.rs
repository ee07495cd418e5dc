//! Checks what any module declares against a profile.

use std::fmt;

use maxrec_interface::Profile;
use rspirv::spirv::{Capability, MAGIC_NUMBER, Op};

use crate::capability::rows;

const HEADER_WORDS: usize = 5;

/// Something that a module declares and a profile does not allow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Missing {
    /// A version of SPIR-V: the major number, then the minor.
    Version(u32, u32),
    /// A capability, by its number. It is displayed by its name.
    Capability(u32),
    /// An extension.
    Extension(String),
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(major, minor) => write!(f, "SPIR-V {major}.{minor}"),
            Self::Capability(number) => match Capability::from_u32(*number) {
                Some(capability) => write!(f, "{capability:?}"),
                None => write!(f, "capability {number}"),
            },
            Self::Extension(name) => name.escape_debug().fmt(f),
        }
    }
}

/// Lists what any SPIR-V module declares and a profile does not allow, or gives `None` if the words are no module.
///
/// A profile allows only what one of its features stands for, so all else is listed.
pub fn missing(words: &[u32], profile: &Profile) -> Option<Vec<Missing>> {
    let (&[MAGIC_NUMBER, version, ..], mut rest) = words.split_first_chunk::<HEADER_WORDS>()? else { return None };
    let version = (version >> 16 & 0xff, version >> 8 & 0xff);
    let mut missing =
        Vec::from_iter((version > (1, profile.spirv as u32)).then_some(Missing::Version(version.0, version.1)));
    let rows = rows(profile.usable());
    let has_subgroups = !profile.subgroup_stages.is_empty() && !profile.portable;
    let basic = has_subgroups.then_some(Capability::GroupNonUniform);
    let capabilities = rows.clone().flat_map(|row| row.declared.iter().chain(row.allowed)).chain(&basic);
    // Vulkan 1.1 took this one in.
    let extensions = rows.filter_map(|row| Some(row.extension?.0)).chain(["SPV_KHR_storage_buffer_storage_class"]);
    while let Some(&first) = rest.first() {
        let (instruction, after) = rest.split_at_checked((first >> 16) as usize)?;
        match (Op::from_u32(first & 0xffff), instruction.get(1..)?) {
            (Some(Op::Capability), &[number]) if capabilities.clone().all(|&known| known as u32 != number) => {
                missing.push(Missing::Capability(number));
            }
            (Some(Op::Extension), text) => {
                let bytes: Vec<_> =
                    text.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
                let name = String::from_utf8_lossy(&bytes);
                missing.extend(extensions.clone().all(|known| known != name).then(|| Missing::Extension(name.into())));
            }
            _ => {}
        }
        rest = after;
    }
    Some(missing)
}
