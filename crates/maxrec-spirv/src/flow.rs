//! Constructs and phis.

use maxrec_interface::Dialect;
use maxrec_ir::{Op, Value};
use rspirv::spirv::Op as Spv;

use crate::module::Id;
use crate::state::flow::{Edge, Frame};
use crate::ty::Ty;
use crate::writer::Writer;

impl Writer<'_> {
    pub(crate) fn begin_function(&mut self) -> Id {
        (self.flow.depth, self.flow.most_cases) = (0, 0);
        self.flow.frames.resize_with(self.flow.frames.len().max(1), Frame::default);
        let (void, signature, main, entry) = (self.m.ty(Ty::VOID), self.m.id(), self.m.id(), self.m.id());
        self.m.globals.op(Spv::TypeFunction, [signature, void]);
        self.m.body.op(Spv::Function, [void, main, 0, signature]);
        self.label(entry);
        main
    }

    fn label(&mut self, label: Id) {
        self.m.body.op(Spv::Label, [label]);
        self.flow.block = label;
    }

    fn edge(&self) -> Edge {
        Edge { block: self.flow.block, end: self.m.body.len() }
    }

    fn top(&mut self) -> &mut Frame {
        &mut self.flow.frames[self.flow.depth]
    }

    fn open(&mut self, op: Op) -> Id {
        let Frame { innermost_breakable, innermost_loop, .. } = *self.top();
        self.flow.depth += 1;
        let (depth, merge, casts_before) = (self.flow.depth, self.m.id(), self.values.casts.len());
        if depth == self.flow.frames.len() {
            self.flow.frames.push(Frame::default());
        }
        let frame = self.top();
        (frame.op, frame.merge, frame.casts_before, frame.skip) = (op, merge, casts_before, None);
        frame.innermost_breakable = if op == Op::If { innermost_breakable } else { depth };
        frame.innermost_loop = if op == Op::Loop { depth } else { innermost_loop };
        frame.exits.clear();
        merge
    }

    /// Breaks from the construct at `depth`, or continues it, always or on a condition.
    fn jump(&mut self, depth: usize, is_continue: bool, condition: Value) {
        let condition = condition.present().map(|condition| self.scalar(condition, Ty::BOOL));
        let edge = self.edge();
        let frame = &mut self.flow.frames[depth];
        let (edges, target) =
            if is_continue { (&mut frame.continues, frame.continue_target) } else { (&mut frame.exits, frame.merge) };
        edges.push(edge);
        if let Some(condition) = condition {
            let next = self.m.id();
            self.m.body.op(Spv::BranchConditional, [condition, target, next]);
            self.label(next);
        } else {
            self.m.body.op(Spv::Branch, [target]);
            self.flow.block = 0;
        }
    }

    fn end_arm(&mut self) {
        let Frame { op, casts_before, .. } = *self.top();
        if self.flow.block != 0 {
            self.jump(self.flow.depth, op == Op::Loop, Value::NONE);
        }
        self.values.forget_casts(casts_before);
    }

    /// Takes the instruction's place in the body, as a loop is written together with the phis after it.
    pub(crate) fn control(&mut self, place: &Value) {
        let (value, body) = (*place, self.f.body());
        let inst = &self.f[value];
        let Frame { innermost_breakable, innermost_loop, .. } = *self.top();
        match inst.op {
            Op::If => {
                let condition = self.scalar(inst.args[0], Ty::BOOL);
                let (edge, merge, arm) = (self.edge(), self.open(Op::If), self.m.id());
                self.m.body.op(Spv::SelectionMerge, [merge, 0]);
                self.m.body.op(Spv::BranchConditional, [condition, arm, merge]);
                self.top().skip = Some((edge, self.m.body.len() - 1));
                self.label(arm);
            }
            Op::Else => {
                self.end_arm();
                let arm = self.m.id();
                if let Some((_, target)) = self.top().skip.take() {
                    self.m.body.set(target, arm);
                }
                self.label(arm);
            }
            Op::Scope | Op::Switch => self.switch(value),
            Op::Case => {
                self.end_arm();
                self.top().head += 1;
                let arm = self.top().head;
                self.label(arm);
            }
            Op::Loop => self.open_loop(body.element_offset(place).map_or(&[], |position| &body[position + 1..])),
            Op::End => self.close(),
            Op::Break | Op::BreakIf => self.jump(innermost_breakable, false, inst.args[0]),
            Op::Continue | Op::ContinueIf => self.jump(innermost_loop, true, inst.args[0]),
            Op::Return | Op::Unreachable => {
                self.m.body.op(if inst.op == Op::Return { Spv::Return } else { Spv::Unreachable }, []);
                self.flow.block = 0;
            }
            // The IR goes on after it, so a block that nothing reaches takes the rest.
            Op::Kill => {
                self.m.body.op(Spv::Kill, []);
                let next = self.m.id();
                self.label(next);
            }
            Op::Demote => self.m.body.op(Spv::DemoteToHelperInvocation, []),
            // A loop's phis were written with its head.
            _ if self.slot(value).id != 0 => {}
            _ => {
                let (ty, edges) = (self.phi_type(value), std::mem::take(&mut self.flow.merged));
                let id = self.phi(ty, self.f.operands(value), &edges);
                self.define(value, ty, id);
                self.flow.merged = edges;
            }
        }
    }

    fn switch(&mut self, value: Value) {
        let (f, inst) = (self.f, &self.f[value]);
        let (selector, cases) = match f.operands(value) {
            [selector, cases @ ..] if inst.op == Op::Switch => (*selector, cases),
            _ => (Value::ZERO, &[][..]),
        };
        let (selector, merge, default) = (self.uint(selector), self.open(inst.op), self.m.id());
        self.m.next_id = self.m.next_id.wrapping_add(inst.imm);
        self.flow.most_cases = self.flow.most_cases.max(cases.len() / 2);
        self.top().head = default;
        self.m.body.op(Spv::SelectionMerge, [merge, 0]);
        let start = self.m.body.open(Spv::Switch, [selector, default]);
        for &[literal, arm] in cases.as_chunks().0 {
            self.m.body.push([f[literal].imm, default.wrapping_add(f[arm].imm)], []);
        }
        self.m.body.close(start);
        self.label(default);
    }

    fn phi_type(&self, phi: Value) -> Ty {
        if self.f[phi].op == Op::PhiFlag { Ty::BOOL } else { self.common_type(self.f.operands(phi)) }
    }

    fn phi(&mut self, ty: Ty, operands: &[Value], edges: &[Edge]) -> Id {
        let (type_id, id) = (self.m.ty(ty), self.m.id());
        let start = self.m.body.open(Spv::Phi, [type_id, id]);
        for (&operand, edge) in operands.iter().zip(edges) {
            let operand = self.convert(operand, ty, Some(edge.end));
            self.m.body.push([operand, edge.block], []);
        }
        self.m.body.close(start);
        id
    }

    fn open_loop(&mut self, rest: &[Value]) {
        let (f, entry) = (self.f, self.edge());
        let (merge, head, continue_target, body) = (self.open(Op::Loop), self.m.id(), self.m.id(), self.m.id());
        let frame = self.top();
        (frame.head, frame.continue_target) = (head, continue_target);
        frame.continues.clear();
        frame.phis.clear();
        self.m.body.op(Spv::Branch, [head]);
        self.label(head);
        for &phi in rest.iter().take_while(|&&next| f[next].op.is_phi()) {
            let ty = self.phi_type(phi);
            let first = self.convert(f.operands(phi).first().copied().unwrap_or(Value::ZERO), ty, Some(entry.end));
            let id = self.m.compute(Spv::Phi, ty, [first, entry.block, 0, continue_target]);
            self.define(phi, ty, id);
            let word = self.m.body.len() - 2;
            self.top().phis.push((phi, word));
        }
        self.m.body.op(Spv::LoopMerge, [merge, continue_target, 0]);
        self.m.body.op(Spv::Branch, [body]);
        self.label(body);
    }

    fn close(&mut self) {
        self.end_arm();
        let mut frame = std::mem::take(self.top());
        if frame.op == Op::Loop {
            self.label(frame.continue_target);
            for &(phi, word) in &frame.phis {
                let (own, operands) = (self.slot(phi), self.f.operands(phi).get(1..).unwrap_or_default());
                let id = match (operands, &frame.continues[..]) {
                    ([], _) => own.id,
                    ([operand], [edge]) if !self.cx.keeps_to(Dialect::PHIS_IN_CONTINUE) => {
                        self.convert(*operand, own.ty, Some(edge.end))
                    }
                    _ => self.phi(own.ty, operands, &frame.continues),
                };
                self.m.body.set(word, id);
            }
            self.m.body.op(Spv::Branch, [frame.head]);
        }
        frame.exits.extend(frame.skip.map(|(edge, _)| edge));
        self.flow.merged.clone_from(&frame.exits);
        self.label(frame.merge);
        *self.top() = frame;
        self.flow.depth = self.flow.depth.saturating_sub(1);
    }
}
