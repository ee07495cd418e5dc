//! Joins the two halves of a vertex program. The second reads what the first has written to a generic attribute.

use maxrec_interface::Attributes;
use maxrec_ir::{Build, Function, Immediate, Inst, IoSlot, Op, PrivateVariable, Traits, Value};
use smallvec::SmallVec;

/// The address of the generic component that an instruction reads or writes first.
fn generic(inst: Inst, op: Op) -> Option<u32> {
    let (address, _) = (inst.op == op).then(|| inst.immediate::<IoSlot>().address())??;
    Attributes::GENERIC.contains(address).then_some(address)
}

/// The second half starts at a position of the body, and its labels must count on from the first half's.
pub(crate) fn join(f: &mut Function, old: &mut Vec<Value>, second: usize, labels: u32) {
    let mut written = Attributes::default();
    f.take_body(old, Traits::empty());
    let (first, second) = old.split_at(second);
    for &value in first {
        f.body_mut().push(value);
        let (inst, stored) = (f[value], f[value].args[0]);
        let Some(address) = generic(inst, Op::StoreOutput) else { continue };
        let words = SmallVec::<[Value; 4]>::from_slice(if f[stored].op == Op::Vector {
            f.operands(stored)
        } else {
            &inst.args[..1]
        });
        f.address = inst.address;
        for (address, word) in (address..).step_by(4).zip(words) {
            written.insert(address);
            f.store_private(word, PrivateVariable::handed_on(address));
        }
    }
    if second.first().is_none_or(|&value| f[value].op != Op::Label) {
        f.label(labels);
    }
    for &value in second {
        let inst = f[value];
        if inst.traits.contains(Traits::UNSTRUCTURED) {
            f.replace(value, inst.op, inst.args, inst.imm + labels);
        } else if let Some(address) = generic(inst, Op::Input).filter(|&address| written.contains(address)) {
            f.replace(value, Op::Recall, [Value::NONE; 3], PrivateVariable::handed_on(address).encode());
        }
        f.body_mut().push(value);
    }
}
