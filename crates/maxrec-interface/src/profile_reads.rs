//! Which parts of a profile have shaped a translation.

use crate::{Features, Profile, Workarounds};

macro_rules! profile_limits {
    ($($field:ident: $ty:ty;)*) => {
        /// Hands the fields that are read whole to a macro, with their types.
        macro_rules! with_profile_limits {
            ($apply:ident) => { $apply! { $($field: $ty;)* } };
        }
        pub(crate) use with_profile_limits;

        #[allow(non_camel_case_types, reason = "they are the fields' names")]
        pub(crate) enum ProfileLimit {
            $($field,)*
        }

        impl ProfileReads {
            /// A profile in which all that was not read is as in the least of hosts.
            pub(crate) fn filter(&self, profile: &Profile) -> Profile {
                let (least, is_read) = (Profile::minimal(), |limit: ProfileLimit| self.limits & limit.bit() != 0);
                Profile {
                    spirv: profile.spirv,
                    portable: profile.portable,
                    features: profile.usable() & self.features,
                    faults: profile.faults & self.workarounds,
                    $($field: if is_read(ProfileLimit::$field) { profile.$field } else { least.$field },)*
                }
            }
        }
    };
}

// A field's position is its bit in a stored record, so a new one goes last.
profile_limits! {
    subgroup_size: u32;
    subgroup_stages: Stages;
    shared_bytes: u32;
    clip_distances: u32;
    storage_alignment: u32;
}

data! {
    /// Which parts of a profile have shaped a translation. Its version and its dialect always have.
    #[derive(Copy)]
    pub(crate) struct ProfileReads {
        pub(crate) features: Features,
        pub(crate) workarounds: Workarounds,
        /// One bit for each [`ProfileLimit`].
        pub(crate) limits: u32,
    }
}

impl ProfileLimit {
    #[inline]
    pub(crate) const fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl ProfileReads {
    pub(crate) const NONE: Self = Self { features: Features::empty(), workarounds: Workarounds::empty(), limits: 0 };

    /// The whole profile, which is also what a record stands for that does not say.
    pub(crate) const fn all() -> Self {
        Self { features: Features::all(), workarounds: Workarounds::all(), limits: u32::MAX }
    }

    /// Whether another profile would give what the recorded one did.
    #[inline]
    pub(crate) fn agree(&self, recorded: &Profile, other: &Profile) -> bool {
        recorded == other || other.validate().is_ok() && self.filter(recorded) == self.filter(other)
    }
}
