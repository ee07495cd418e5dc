//! Loads, stores, atomics and barriers.

use maxrec_interface::{ErrorKind, Stage};
use maxrec_ir::{Array, AtomicOp, Op, Scope, Space, Value};

use super::builder::Builder;
use crate::flow::Statement;
use crate::graph::{Class, Id, Ids, Kind, Node};
use crate::ty::{Scalar, Ty};

/// What follows `atomic` or `imageAtomic`.
fn atomic_name(op: AtomicOp) -> Option<&'static str> {
    Some(match op {
        AtomicOp::Add => "Add",
        AtomicOp::UMin => "Min",
        AtomicOp::UMax => "Max",
        AtomicOp::And => "And",
        AtomicOp::Or => "Or",
        AtomicOp::Xor => "Xor",
        AtomicOp::Exchange => "Exchange",
        AtomicOp::CompareSwap => "CompSwap",
        _ => return None,
    })
}

impl Builder<'_, '_> {
    pub(super) fn memory(&mut self, value: Value) -> Result<Option<Id>, ErrorKind> {
        let inst = self.f[value];
        let [a, b, _] = inst.args;
        Ok(match inst.op {
            Op::Entry => {
                let name = self.globals.table(inst.immediate());
                let (table, index) = (self.g.name(name, Scalar::Opaque), self.index(a));
                Some(self.g.element(table, index, Scalar::Uint))
            }
            Op::BufferWords => Some(self.buffer_words(inst.immediate())),
            Op::Atomic => Some(self.atomic(value)?),
            Op::Barrier | Op::Fence => self.barrier(inst.op, inst.immediate()),
            _ => {
                let (place, stored) = match inst.op {
                    Op::Recall | Op::Remember => {
                        let name = self.globals.private_variable(inst.immediate());
                        (self.g.name(name, Scalar::Uint), a)
                    }
                    _ => (self.element(a), b),
                };
                if stored == Value::NONE {
                    return Ok(Some(self.g.push(Node {
                        class: Class::Pinned,
                        segment: self.g.segment,
                        ..self.g[place].clone()
                    })));
                }
                let stored = self.words(stored, self.g[place].ty.scalar);
                self.statement(Statement::Assign(place, stored));
                None
            }
        })
    }

    pub(super) fn buffer_words(&mut self, space: Space) -> Id {
        let name = self.globals.array(Array(space, maxrec_ir::View::U32));
        let array = self.g.name(name, Scalar::Opaque);
        self.g.add(Kind::Suffix(".length()"), Scalar::Int, &[array], Class::Cheap)
    }

    /// The place that a pointer names.
    fn element(&mut self, pointer: Value) -> Id {
        let (inst, Array(space, view)) = (self.f[pointer], self.f[pointer].immediate());
        let (name, ty) = (self.globals.array(inst.immediate()), Scalar::Uint.times(view.bytes() as usize / 4));
        if space == Space::Device {
            let (index, bytes) = (self.word(inst.args[0], Scalar::Uint), self.g.literal(Scalar::Uint, view.bytes()));
            let address = [self.g.infix(index, "*", bytes), self.word(inst.args[1], Scalar::Uint)];
            let address = self.g.construct(&address);
            let reference = self.g.call(name, Scalar::Opaque, &[address], Class::Cheap);
            return self.g.add(Kind::Suffix(".value"), ty, &[reference], Class::Cheap);
        }
        let execution = &self.globals.reflection.execution;
        let bytes = match space {
            Space::Local => execution.local_bytes,
            Space::Shared => execution.shared_bytes,
            _ => 0,
        };
        let (mut place, indices) = (self.g.name(name, Scalar::Opaque), if inst.op == Op::ElementWord { 2 } else { 1 });
        for (depth, &index) in (1..).zip(&inst.args[..indices]) {
            let (index, word) = (
                self.own_index(index, (bytes / view.bytes()).wrapping_sub(1)),
                Ty::from(if indices == 2 && depth == 1 { Scalar::Opaque } else { Scalar::Uint }),
            );
            place = self.g.add(Kind::Index, word, &[place, index], Class::Cheap);
        }
        place
    }

    fn atomic(&mut self, value: Value) -> Result<Id, ErrorKind> {
        let [pointer, stored, expected] = self.f[value].args;
        let name = atomic_name(self.f[value].immediate())
            .ok_or(ErrorKind::PassOrder { operation: "atomic", pass: "atomic_loops" })?;
        let (prefix, mut operands) = match (self.f[pointer].op, self.f[pointer].args) {
            (Op::TexelPointer, [image, coordinates, _]) => (
                "imageAtomic",
                Ids::from_slice(&[self.descriptor(image, false)?, self.words(coordinates, Scalar::Int)]),
            ),
            _ => ("atomic", Ids::from_slice(&[self.element(pointer)])),
        };
        operands.extend([expected, stored].into_iter().filter_map(|it| Some(self.word(it.present()?, Scalar::Uint))));
        let call = self.g.call(format!("{prefix}{name}"), Scalar::Uint, &operands, Class::Pinned);
        Ok(self.evaluate(call))
    }

    fn barrier(&mut self, op: Op, scope: Scope) -> Option<Id> {
        let reflection = self.globals.reflection;
        let is_compute = reflection.stage == Stage::Compute;
        let names: &[_] = match op {
            // GLSL's barrier orders only shared memory.
            Op::Barrier if is_compute && self.may_have_written => &["groupMemoryBarrier", "barrier"],
            Op::Barrier => &["barrier"],
            _ if is_compute && scope == Scope::Workgroup => &["groupMemoryBarrier"],
            _ => &["memoryBarrier"],
        };
        for &name in names {
            let call = self.g.call(name, Scalar::Opaque, &[], Class::Pinned);
            self.evaluate(call);
        }
        None
    }
}
