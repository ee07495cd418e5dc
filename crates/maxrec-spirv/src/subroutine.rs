//! Calls, and the functions that they lead to.

use maxrec_interface::Error;
use maxrec_ir::{Function, Op, Value};
use rspirv::spirv::Op as Spv;

use crate::module::Id;
use crate::ty::Ty;
use crate::writer::Writer;

/// The most operands of a call: the words of three doubles.
const MOST_ARGUMENTS: usize = 6;

/// The word or the vector of words that a subroutine returns.
fn result(subroutine: &Function) -> (Value, Ty) {
    let value = subroutine.body().last().map_or(Value::ZERO, |&last| subroutine[last].args[0]);
    (value, Ty::U32.times(if subroutine[value].op == Op::Vector { subroutine.operands(value).len() as u32 } else { 1 }))
}

impl Writer<'_> {
    #[cold]
    pub(crate) fn call(&mut self, value: Value) {
        let (f, number) = (self.f, self.f[value].imm as usize);
        let given = f.operands(value).len().min(MOST_ARGUMENTS);
        let known = self.resources.subroutines.iter().find(|&&(known, ..)| known == number).map(|&(_, id, _)| id);
        let mut operands = [known.unwrap_or_else(|| self.m.id()); 1 + MOST_ARGUMENTS];
        self.resources.subroutines.extend(known.is_none().then_some((number, operands[0], given)));
        operands[1..].iter_mut().zip(f.operands(value)).for_each(|(id, &word)| *id = self.uint(word));
        let (_, ty) = result(&f.subroutines[number]);
        let type_id = self.m.ty(ty);
        let id = self.m.compute_list(Spv::FunctionCall, type_id, &operands[..=given]);
        self.define(value, ty, id);
    }

    /// Writes those that were called. Each ends the function before it, and the module's head ends the last.
    #[cold]
    pub(crate) fn write_subroutines(&mut self) -> Result<(), Error> {
        let main = self.f;
        while let Some((number, id, count)) = self.resources.subroutines.pop() {
            self.f = &main.subroutines[number];
            self.subroutine(id, count)?;
        }
        self.f = main;
        Ok(())
    }

    fn subroutine(&mut self, id: Id, count: usize) -> Result<(), Error> {
        let (f, (returned, ty)) = (self.f, result(self.f));
        let (word, ty) = (self.m.ty(Ty::U32), self.m.ty(ty));
        let signature = self.m.once(Spv::TypeFunction, [ty, count as u32], |m, id| {
            m.globals.list(Spv::TypeFunction, [id, ty], &[word; MOST_ARGUMENTS][..count])
        });
        self.m.body.op(Spv::FunctionEnd, []);
        self.m.body.op(Spv::Function, [ty, id, 0, signature]);
        let mut arguments = [0; MOST_ARGUMENTS];
        arguments[..count].fill_with(|| self.m.compute(Spv::FunctionParameter, Ty::U32, []));
        let entry = self.m.id();
        self.m.body.op(Spv::Label, [entry]);
        self.values.reset(f);
        for place in f.body() {
            match (f[*place].op, arguments.get(f[*place].imm as usize)) {
                (Op::Argument, Some(&argument)) => self.define(*place, Ty::U32, argument),
                (Op::ReturnValue, _) => {
                    let returned = self.words(returned, Ty::U32);
                    self.m.body.op(Spv::ReturnValue, [returned]);
                }
                _ => self.cold_instruction(place)?,
            }
        }
        Ok(())
    }
}
