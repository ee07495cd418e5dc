//! Constructs, jumps and phis.

use maxrec_ir::{Op, Value};

use super::builder::{Builder, Open};
use crate::Target;
use crate::flow::{Arm, Construct, Statement, end_of, head_of};
use crate::graph::{Class, Id, Kind};
use crate::ty::Scalar;

impl Builder<'_, '_> {
    pub(super) fn control(&mut self, value: Value) -> Option<Id> {
        let inst = self.f[value];
        let condition =
            matches!(inst.op, Op::If | Op::BreakIf | Op::ContinueIf).then(|| self.word(inst.args[0], Scalar::Bool));
        match inst.op {
            Op::Phi | Op::PhiFlag => return Some(self.phi(value)),
            Op::If | Op::Loop | Op::Scope | Op::Switch => self.open(value, condition),
            Op::Else | Op::Case | Op::End => self.end_arm(inst.op == Op::End)?,
            Op::Break | Op::BreakIf => self.jump(Statement::Jump("break", condition), end_of(self.open.last()?.breaks)),
            Op::Continue | Op::ContinueIf => {
                let continued = self.open.last()?.continues;
                let within = self.open.iter().rev().take_while(|it| it.construct >= continued);
                within.for_each(|it| self.flow.constructs[it.construct].has_continue = true);
                self.jump(Statement::Jump("continue", condition), head_of(continued));
            }
            Op::Return if !self.open.is_empty() => self.statement(Statement::Jump("return", None)),
            Op::ReturnValue => {
                let mut parts = self.parts(inst.args[0], Scalar::Uint);
                parts.resize(2, self.g.literal(Scalar::Uint, 0u32));
                let pair = self.g.construct(&parts);
                self.statement(Statement::ReturnValue(pair));
            }
            Op::Demote if self.globals.target() == Target::Vulkan => {
                self.globals.require("GL_EXT_demote_to_helper_invocation");
                self.statement(Statement::Jump("demote", None));
            }
            Op::Kill | Op::Demote => self.statement(Statement::Jump("discard", None)),
            _ => {}
        }
        self.is_reachable = !inst.traits.contains(maxrec_ir::Traits::TERMINATOR);
        None
    }

    fn phi(&mut self, value: Value) -> Id {
        let scalar = match self.f[value].op {
            Op::PhiFlag => Scalar::Bool,
            _ => self.choice_type(value, self.f.operands(value)),
        };
        let phi = self.g.push(self.g.node(Kind::Phi(self.merge), scalar, &[], Class::Pure));
        self.phis.push((phi, value));
        phi
    }

    fn add_edge(&mut self, segment: usize, merge: usize) {
        self.flow.segments[segment].edge = Some((merge, self.flow.edges[merge].len()));
        self.flow.edges[merge].push(segment);
    }

    fn jump(&mut self, statement: Statement, merge: usize) {
        self.statement(statement);
        self.add_edge(self.g.segment - 1, merge);
    }

    fn start_arm(&mut self, Open { construct, outer_arm, .. }: Open) {
        let is_loop = self.flow.constructs[construct].op == Op::Loop;
        let loop_start = if is_loop { self.g.segment } else { self.flow.arms[outer_arm].loop_start };
        self.arm = self.flow.arms.len();
        self.flow.arms.push(Arm { construct: Some(construct), last_segment: 0, loop_start });
    }

    fn open(&mut self, value: Value, mut condition: Option<Id>) {
        let (op, construct, mut labels) = (self.f[value].op, self.flow.constructs.len(), Vec::new());
        if let (Op::Switch, [selector, cases @ ..]) = (op, self.f.operands(value)) {
            condition = Some(self.integer(*selector));
            labels.resize(self.f[value].imm as usize + 1, Vec::new());
            cases
                .as_chunks()
                .0
                .iter()
                .for_each(|&[literal, arm]| labels[self.f[arm].imm as usize].push(self.f[literal].imm));
        }
        let first_segment = self.g.segment;
        self.flow.constructs.push(Construct { op, first_segment, last_segment: 0, labels, has_continue: false });
        self.flow.edges.extend([Vec::new(), Vec::new()]);
        self.statement(Statement::Open(construct, condition));
        if op == Op::Loop {
            self.add_edge(first_segment, head_of(construct));
        }

        let (breaks, continues) = self.open.last().map_or((0, 0), |outer| (outer.breaks, outer.continues));
        let open = Open {
            construct,
            outer_arm: self.arm,
            breaks: if op == Op::If { breaks } else { construct },
            continues: if op == Op::Loop { construct } else { continues },
            may_be_skipped: op == Op::If,
        };
        self.open.push(open);
        self.start_arm(open);
        self.merge = head_of(construct);
    }

    fn end_arm(&mut self, is_last: bool) -> Option<()> {
        let open = self.open.pop()?;
        let (construct, segment) = (open.construct, self.g.segment);
        let Construct { op, first_segment, .. } = self.flow.constructs[construct];
        (self.flow.arms[self.arm].last_segment, self.flow.constructs[construct].last_segment) = (segment, segment);
        self.statement(if is_last { Statement::Close(construct) } else { Statement::NextArm(construct) });
        if self.is_reachable {
            self.add_edge(segment, if op == Op::Loop { head_of(construct) } else { end_of(construct) });
        }
        if !is_last {
            self.open.push(Open { may_be_skipped: false, ..open });
            self.start_arm(open);
            return Some(());
        }
        // The values of the edge that skips an `if` are assigned before it.
        if open.may_be_skipped {
            self.add_edge(first_segment, end_of(construct));
        }
        (self.arm, self.merge) = (open.outer_arm, end_of(construct));
        Some(())
    }
}
