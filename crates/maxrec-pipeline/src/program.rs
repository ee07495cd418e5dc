//! What a pipeline is translated from.

use maxrec::{Guest, Request};

/// One of a guest's programs. A pair of a request and a guest is one.
///
/// ```
/// use maxrec::{Guest, Request, Snapshot};
///
/// struct Shader {
///     request: Request,
///     memory: Snapshot,
/// }
///
/// impl maxrec_pipeline::Program for Shader {
///     fn request(&self) -> &Request {
///         &self.request
///     }
///
///     fn guest(&self) -> &dyn Guest {
///         &self.memory
///     }
/// }
/// ```
pub trait Program {
    /// What to translate.
    fn request(&self) -> &Request;
    /// What this stage sees of the guest.
    fn guest(&self) -> &dyn Guest;
}

impl<G: Guest> Program for (Request, G) {
    fn request(&self) -> &Request {
        &self.0
    }

    fn guest(&self) -> &dyn Guest {
        &self.1
    }
}
