//! The declarations so far.

use std::collections::{BTreeMap, BTreeSet};

use maxrec_interface::{ConstantWord, Context, Layout, Reflection};

use super::identifiers::Identifiers;
use crate::helpers::HELPERS;
use crate::ty::{Scalar, Ty};
use crate::{Settings, Target};

/// The groups of declarations, in their order in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Section {
    Constants,
    Parameters,
    Buffers,
    Textures,
    Images,
    Inputs,
    Outputs,
    Variables,
    Helpers,
}

impl Section {
    /// Those of one group stand together, without an empty line.
    pub(super) fn group(self) -> Self {
        match self {
            Self::Parameters | Self::Buffers | Self::Textures | Self::Images => Self::Constants,
            Self::Outputs | Self::Variables => Self::Inputs,
            own @ (Self::Constants | Self::Inputs | Self::Helpers) => own,
        }
    }
}

pub(super) struct Declaration {
    pub(super) name: String,
    pub(super) scalar: Scalar,
    pub(super) text: String,
}

pub(crate) struct Globals<'a> {
    pub(crate) reflection: &'a Reflection,
    pub(crate) cx: &'a Context<'a>,
    pub(crate) settings: &'a Settings,
    pub(super) identifiers: Identifiers,
    pub(super) extensions: BTreeSet<&'static str>,
    pub(super) notes: Vec<String>,
    /// By section, and by a number that orders them within it.
    pub(super) declarations: BTreeMap<(Section, u32), Declaration>,
    /// For each word of a constant buffer that is not an array, its member and its component of that.
    pub(super) members: BTreeMap<ConstantWord, (String, Ty, u8)>,
    pub(super) row_counts: BTreeMap<u8, u64>,
    /// The slot whose words stand in the text.
    pub(crate) constant_array_slot: Option<u8>,
    /// The bindings that were given out, as the guest's layout has none for a resource.
    pub(super) spare_bindings: BTreeSet<(Section, u32)>,
    /// A bit for each location that a per-patch input has, and the same for outputs.
    pub(super) patch_locations: [u32; 2],
    pub(super) lacks_locations: bool,
}

impl<'a> Globals<'a> {
    pub(crate) fn new(reflection: &'a Reflection, cx: &'a Context<'a>, settings: &'a Settings) -> Self {
        let (extensions, notes, declarations, members, row_counts, spare_bindings) = Default::default();
        Self {
            reflection,
            cx,
            settings,
            identifiers: Identifiers::new(settings.target, reflection.stage),
            extensions,
            notes,
            declarations,
            members,
            row_counts,
            constant_array_slot: None,
            spare_bindings,
            patch_locations: [0; 2],
            lacks_locations: false,
        }
    }

    pub(crate) fn target(&self) -> Target {
        self.settings.target
    }

    pub(crate) fn layout(&self) -> Layout {
        self.settings.layout.unwrap_or(Layout::Deko3d)
    }

    /// Whether the compiler must round each operation as the program does. uam contracts as the first compiler did.
    pub(crate) fn is_precise(&self) -> bool {
        let options = self.cx.options();
        options.exact || self.target() != Target::Uam && !options.relaxed
    }

    pub(crate) fn require(&mut self, extension: &'static str) {
        self.extensions.insert(extension);
    }

    /// The declaration with a key, which `make` writes the first time.
    pub(super) fn declare(&mut self, key: (Section, u32), make: impl FnOnce(&mut Self) -> Declaration) -> &Declaration {
        if !self.declarations.contains_key(&key) {
            let declaration = make(self);
            self.declarations.insert(key, declaration);
        }
        &self.declarations[&key]
    }

    /// Notes a call, which may be that of a helper.
    pub(crate) fn call(&mut self, name: &str, lanes: usize) {
        let Some((number, helper)) = (0..).zip(&HELPERS).find(|(_, helper)| helper.name == name) else { return };
        for lanes in [1, lanes] {
            let definition = |_: &mut Self| Declaration {
                name: String::new(),
                scalar: Scalar::Opaque,
                text: helper.definition(lanes),
            };
            self.declare((Section::Helpers, 8 * number + lanes as u32), definition);
        }
    }
}
