//! What building a function keeps, and how an operand becomes an expression of some type.

use std::collections::BTreeMap;

use maxrec_ir::{Function, Op, Value};

use crate::declare::Globals;
use crate::flow::{Arm, Flow, Segment, Statement};
use crate::graph::{Graph, Id, Ids};
use crate::ty::Scalar;
use crate::word_types::{Wanted, wanted};

/// A construct that has not ended yet.
#[derive(Clone, Copy)]
pub(super) struct Open {
    pub(super) construct: usize,
    pub(super) outer_arm: usize,
    /// The constructs that a `break` and a `continue` act on.
    pub(super) breaks: usize,
    pub(super) continues: usize,
    /// It is an `if` that has had no `else`.
    pub(super) may_be_skipped: bool,
}

pub(super) struct Builder<'a, 'b> {
    pub(super) f: &'a Function,
    pub(super) globals: &'a mut Globals<'b>,
    pub(super) g: Graph,
    pub(super) flow: Flow,
    pub(super) nodes: Vec<Option<Id>>,
    pub(super) wanted: Vec<Wanted>,
    pub(super) open: Vec<Open>,
    pub(super) arm: usize,
    pub(super) is_reachable: bool,
    /// Buffers or images may have been written before this place.
    pub(super) may_have_written: bool,
    /// The merge that phis belong to now, and all phis so far.
    pub(super) merge: usize,
    pub(super) phis: Vec<(Id, Value)>,
    /// The segment's outputs: for each variable, the value of each component.
    pub(super) outputs: BTreeMap<Id, BTreeMap<u8, Id>>,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub(super) fn new(f: &'a Function, globals: &'a mut Globals<'b>) -> Self {
        Self {
            f,
            globals,
            g: Graph::default(),
            flow: Flow { arms: vec![Arm { last_segment: usize::MAX, ..Arm::default() }], ..Flow::default() },
            nodes: vec![None; f.value_count()],
            wanted: wanted(f),
            open: Vec::new(),
            arm: 0,
            is_reachable: true,
            may_have_written: false,
            merge: 0,
            phis: Vec::new(),
            outputs: BTreeMap::new(),
        }
    }

    pub(super) fn finish(mut self) -> (Graph, Flow) {
        self.statement(Statement::Nothing);
        for (phi, value) in std::mem::take(&mut self.phis) {
            let scalar = self.g[phi].ty.scalar;
            self.g[phi].operands = self.f.operands(value).iter().map(|&operand| self.word(operand, scalar)).collect();
        }
        self.g.stop_sharing();
        (self.g, self.flow)
    }

    /// Ends the segment.
    pub(super) fn statement(&mut self, statement: Statement) {
        let g = &mut self.g;
        let outputs = std::mem::take(&mut self.outputs).into_iter().map(|(variable, components)| {
            let (lanes, values): (Vec<_>, Ids) = components.into_iter().unzip();
            (g.swizzle(variable, &lanes), g.construct(&values))
        });
        let outputs = outputs.collect();
        self.flow.segments.push(Segment { outputs, edge: None, statement, address: g.address, arm: self.arm });
        g.segment += 1;
    }

    /// Evaluates an expression at this place among the effects.
    pub(super) fn evaluate(&mut self, node: Id) -> Id {
        self.statement(Statement::Evaluate(node));
        node
    }

    /// A word or a bool as a type, or a double.
    pub(super) fn word(&mut self, value: Value, scalar: Scalar) -> Id {
        match self.nodes[value.index()] {
            Some(node) => self.g.bitcast(node, scalar),
            None => self.g.literal(scalar, self.f[value].imm),
        }
    }

    /// Each word of a vector, or a word alone.
    pub(super) fn parts(&mut self, value: Value, scalar: Scalar) -> Ids {
        match self.nodes[value.index()] {
            _ if self.f[value].op == Op::Vector => {
                self.f.operands(value).iter().map(|&it| self.word(it, scalar)).collect()
            }
            Some(node) => {
                let lanes: Ids = (0..self.g[node].ty.lanes as u8).map(|lane| self.g.swizzle(node, &[lane])).collect();
                lanes.into_iter().map(|lane| self.g.bitcast(lane, scalar)).collect()
            }
            None => Ids::from_slice(&[self.word(value, scalar)]),
        }
    }

    pub(super) fn words(&mut self, value: Value, scalar: Scalar) -> Id {
        let parts = self.parts(value, scalar);
        self.g.construct(&parts)
    }

    pub(super) fn own_type(&self, value: Value) -> Option<Scalar> {
        self.nodes[value.index()].map(|node| self.g[node].ty.scalar)
    }

    /// A word as an integer of whichever sign it has.
    pub(super) fn integer(&mut self, value: Value) -> Id {
        self.word(value, self.own_type(value).filter(|it| it.is_integer()).unwrap_or(Scalar::Int))
    }

    /// The type of a value that is one of some words.
    pub(super) fn choice_type(&self, value: Value, choices: &[Value]) -> Scalar {
        let is_no_float = |bits: u32| bits << 1 != 0 && !f32::from_bits(bits).is_normal();
        let (mut known, wanted) =
            (choices.iter().filter_map(|&it| self.own_type(it)), self.wanted[value.index()].scalar());
        let scalar = known.clone().find(|&it| Some(it) == wanted).or(known.next()).or(wanted).unwrap_or(Scalar::Float);
        // A compiler may change the bits of a NaN or a denormal that it folds.
        let has_other_bits = choices.iter().any(|&it| self.f.as_literal(it).is_some_and(is_no_float));
        if scalar == Scalar::Float && has_other_bits { Scalar::Int } else { scalar }
    }
}
