//! What the caller adds to a module: names, lines and decorations.

use std::fmt::Arguments;

use maxrec_interface::{Decorated, Error, ErrorKind, Extras};
use maxrec_ir::Traits;
use rspirv::spirv::Op as Spv;

use crate::module::Id;
use crate::writer::Writer;

/// The file that lines name. A line's number is a Maxwell address.
const SOURCE: &str = "maxwell";

pub(crate) fn check(extras: &Extras) -> Result<(), Error> {
    let mut lists = extras.execution_modes.iter().chain(extras.decorations.iter().map(|(_, words)| words));
    if lists.any(Vec::is_empty) {
        return Err(ErrorKind::BadRequest("an extra execution mode or decoration has no number").into());
    }
    match extras.extensions.iter().any(|name| name.is_empty() || name.contains('\0')) {
        true => Err(ErrorKind::BadRequest("the name of an extra extension is empty or holds a zero byte").into()),
        false => Ok(()),
    }
}

impl Writer<'_> {
    /// Gives a variable its name and the caller's decorations.
    #[inline]
    pub(crate) fn annotate(&mut self, variable: Id, target: Option<Decorated>, name: Arguments) {
        if self.cx.options().debug_names {
            self.debug_text(Spv::Name, variable, &name.to_string());
        }
        for (_, words) in self.cx.extras().decorations.iter().filter(|(decorated, _)| Some(*decorated) == target) {
            self.m.decorations.list(Spv::Decorate, [variable], words);
        }
    }

    #[cold]
    fn debug_text(&mut self, op: Spv, id: Id, text: &str) {
        let start = self.m.names.open(op, [id]);
        self.m.names.string(text);
        self.m.names.close(start);
    }

    /// Declares the file of the lines if there are to be any. It must come before every name.
    pub(crate) fn declare_source(&mut self) -> Option<Id> {
        let source = self.cx.options().debug_lines.then(|| self.m.id())?;
        self.debug_text(Spv::String, source, SOURCE);
        Some(source)
    }

    /// Writes the body with a line wherever the address or the block changes.
    #[cold]
    pub(crate) fn body_with_lines(&mut self, source: Id) -> Result<(), Error> {
        let mut last = None;
        for place in self.f.body() {
            let inst = &self.f[*place];
            if inst.traits.contains(Traits::FLOW) || inst.op.is_phi() {
                last = None;
            } else if last.replace(inst.address) != Some(inst.address) {
                self.m.body.op(Spv::Line, [source, inst.address, 0]);
            }
            self.cold_instruction(place)?;
        }
        Ok(())
    }
}
