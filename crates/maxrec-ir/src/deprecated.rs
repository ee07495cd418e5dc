//! The names that earlier releases used. Each stays for good.

use maxrec_interface::{Parameter, Parameters};

use crate::{Function, IoSlot, Location, PrivateVariable, Traits, Value, Variable};

#[doc(hidden)]
#[deprecated(note = "use `IoSlot`")]
pub type Port = IoSlot;

#[doc(hidden)]
#[deprecated(note = "use `PrivateVariable`")]
pub type Note = PrivateVariable;

// An alias of a type would not let its variants be imported.
#[doc(hidden)]
#[deprecated(note = "use `Location`")]
pub use crate::io::Location as Place;

impl Function {
    #[doc(hidden)]
    #[deprecated(note = "use `load_parameter`, which records the read")]
    pub fn supplied(&mut self, parameters: &Parameters, parameter: Parameter) -> Value {
        self.load_setting(parameters.word(parameter), parameter)
    }
}

impl IoSlot {
    #[doc(hidden)]
    #[deprecated(note = "use `location`")]
    pub fn place(self) -> Location {
        self.location()
    }
}

impl Value {
    #[doc(hidden)]
    #[deprecated(note = "use `from_bool`")]
    pub const fn truth(holds: bool) -> Self {
        Self::from_bool(holds)
    }
}

impl Variable {
    #[doc(hidden)]
    #[deprecated(note = "use `bool`")]
    pub const fn flag(number: u8) -> Self {
        Self::bool(number)
    }

    #[doc(hidden)]
    #[deprecated(note = "use `is_bool`")]
    pub const fn is_flag(self) -> bool {
        self.is_bool()
    }
}

impl Traits {
    #[doc(hidden)]
    #[deprecated(note = "use `CSE`")]
    pub const SHARED: Self = Self::CSE;
}
