//! Checks what any module declares against what a host supports.

use std::collections::BTreeSet;
use std::fmt;

use maxrec_interface::Profile;
use rspirv::dr::Operand;
use rspirv::spirv::{Capability, MAGIC_NUMBER, Op};

use crate::capability::rows;

const HEADER_WORDS: usize = 5;

/// Something that a module declares and a host does not support.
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

/// A profile, with the further SPIR-V capabilities and extensions that its host supports.
///
/// These serve to check modules from elsewhere. A translation uses only the profile's features.
///
/// ```
/// use maxrec_interface::Profile;
/// use maxrec_spirv::{Missing, TargetEnvironment, missing};
///
/// let number = TargetEnvironment::capability_number("AtomicStorage").unwrap();
/// // A header, and one OpCapability.
/// let words = [0x0723_0203, 0x1_0300, 0, 1, 0, 2 << 16 | 17, number];
/// assert_eq!(missing(&words, &Profile::desktop()), Some(vec![Missing::Capability(number)]));
///
/// let host = TargetEnvironment::new(&Profile::desktop()).with_capability(number);
/// assert_eq!(host.missing(&words), Some(vec![]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetEnvironment {
    profile: Profile,
    capabilities: BTreeSet<u32>,
    extensions: BTreeSet<String>,
}

impl TargetEnvironment {
    /// A host that supports only what the profile's features stand for.
    pub fn new(profile: &Profile) -> Self {
        Self { profile: profile.clone(), capabilities: BTreeSet::new(), extensions: BTreeSet::new() }
    }

    /// The number of the capability that has this name in the SPIR-V specification, if maxrec knows the name.
    pub fn capability_number(name: &str) -> Option<u32> {
        name.parse::<Capability>().ok().map(|capability| capability as u32)
    }

    /// Adds a capability, and those that it implicitly declares. The number need not be one that maxrec knows.
    #[must_use]
    pub fn with_capability(mut self, number: u32) -> Self {
        let mut pending = vec![number];
        while let Some(number) = pending.pop() {
            if self.capabilities.insert(number)
                && let Some(known) = Capability::from_u32(number)
            {
                pending.extend(Operand::Capability(known).required_capabilities().into_iter().map(|it| it as u32));
            }
        }
        self
    }

    /// Adds an extension, such as `SPV_KHR_ray_query`. Its capabilities are added one by one, as a device may lack some.
    #[must_use]
    pub fn with_extension(mut self, name: impl Into<String>) -> Self {
        self.extensions.insert(name.into());
        self
    }

    /// Lists what any SPIR-V module declares and the host does not support, or gives `None` if the words are no module.
    pub fn missing(&self, words: &[u32]) -> Option<Vec<Missing>> {
        let (&[MAGIC_NUMBER, version, ..], mut rest) = words.split_first_chunk::<HEADER_WORDS>()? else { return None };
        let profile = &self.profile;
        let version = (version >> 16 & 0xff, version >> 8 & 0xff);
        let mut missing =
            Vec::from_iter((version > (1, profile.spirv as u32)).then_some(Missing::Version(version.0, version.1)));
        let rows = rows(profile.usable());
        let has_subgroups = !profile.subgroup_stages.is_empty() && !profile.portable;
        let basic = has_subgroups.then_some(Capability::GroupNonUniform);
        let capabilities = rows.clone().flat_map(|row| row.declared.iter().chain(row.allowed)).chain(&basic);
        let capabilities = capabilities.map(|&known| known as u32).chain(self.capabilities.iter().copied());
        // Vulkan 1.1 took this one in.
        let extensions = rows.filter_map(|row| Some(row.extension?.0)).chain(["SPV_KHR_storage_buffer_storage_class"]);
        let extensions = extensions.chain(self.extensions.iter().map(String::as_str));
        while let Some(&first) = rest.first() {
            let (instruction, after) = rest.split_at_checked((first >> 16) as usize)?;
            match (Op::from_u32(first & 0xffff), instruction.get(1..)?) {
                (Some(Op::Capability), &[number]) if capabilities.clone().all(|known| known != number) => {
                    missing.push(Missing::Capability(number));
                }
                (Some(Op::Extension), text) => {
                    let bytes: Vec<_> =
                        text.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
                    let name = String::from_utf8_lossy(&bytes);
                    missing
                        .extend(extensions.clone().all(|known| known != name).then(|| Missing::Extension(name.into())));
                }
                _ => {}
            }
            rest = after;
        }
        Some(missing)
    }
}

/// Lists what any SPIR-V module declares and a profile does not allow, or gives `None` if the words are no module.
///
/// A profile allows only what one of its features stands for. A [`TargetEnvironment`] can allow more.
///
/// ```
/// use maxrec_interface::Profile;
///
/// // A module's header, and `OpCapability Float64`.
/// let words = [0x0723_0203, 0x1_0300, 0, 1, 0, 2 << 16 | 17, 10];
/// assert_eq!(maxrec_spirv::missing(&words, &Profile::desktop()).map(|list| list.len()), Some(0));
/// assert_eq!(maxrec_spirv::missing(&words, &Profile::mobile()).map(|list| list.len()), Some(1));
/// ```
pub fn missing(words: &[u32], profile: &Profile) -> Option<Vec<Missing>> {
    TargetEnvironment::new(profile).missing(words)
}

#[cfg(test)]
mod tests {
    use rspirv::binary::Assemble;
    use rspirv::dr::Builder;

    use super::*;

    fn module(capabilities: &[Capability], extensions: &[&str]) -> Vec<u32> {
        let mut builder = Builder::new();
        builder.set_version(1, 3);
        capabilities.iter().for_each(|&capability| builder.capability(capability));
        extensions.iter().for_each(|&name| builder.extension(name));
        builder.module().assemble()
    }

    fn names(host: &TargetEnvironment, words: &[u32]) -> Vec<String> {
        host.missing(words).unwrap().iter().map(Missing::to_string).collect()
    }

    fn minimal() -> TargetEnvironment {
        TargetEnvironment::new(&Profile::minimal())
    }

    #[test]
    fn a_host_supports_what_it_declares_and_no_more() {
        let words = module(&[Capability::Shader, Capability::AtomicStorage, Capability::Linkage], &["SPV_A", "SPV_B"]);
        assert_eq!(names(&minimal(), &words), ["AtomicStorage", "Linkage", "SPV_A", "SPV_B"]);
        let host = minimal().with_capability(Capability::AtomicStorage as u32).with_extension("SPV_B");
        assert_eq!(names(&host, &words), ["Linkage", "SPV_A"]);
    }

    #[test]
    fn a_capability_brings_all_that_it_implies() {
        let words = module(&[Capability::ImageMipmap, Capability::ImageBasic, Capability::Kernel], &[]);
        assert_eq!(names(&minimal().with_capability(Capability::ImageMipmap as u32), &words), [""; 0]);
        assert_eq!(names(&minimal().with_capability(Capability::ImageBasic as u32), &words), ["ImageMipmap"]);
    }

    #[test]
    fn a_capability_of_the_future_has_a_number_but_no_name() {
        let words = [module(&[], &[]), vec![2 << 16 | Op::Capability as u32, 99_999]].concat();
        assert_eq!(names(&minimal(), &words), ["capability 99999"]);
        assert_eq!(names(&minimal().with_capability(99_999), &words), [""; 0]);
        assert_eq!(["AtomicStorage", "Future"].map(TargetEnvironment::capability_number), [Some(21), None]);
    }
}
