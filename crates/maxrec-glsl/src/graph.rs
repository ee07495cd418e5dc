//! The expressions of a function, which share their operands.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use crate::ty::{Scalar, Ty};

pub(crate) type Text = Cow<'static, str>;
pub(crate) type Ids = SmallVec<[Id; 4]>;
pub(crate) type Lanes = SmallVec<[u8; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Id(pub(crate) usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Literal(u64),
    Name(Text),
    Swizzle(Lanes),
    /// A vector of its operands' components, or of its one operand in each.
    Construct,
    /// The same number as another type.
    Convert,
    /// The same bits as another type.
    Bitcast,
    Call(Text),
    Infix(&'static str),
    Prefix(&'static str),
    Suffix(&'static str),
    Select,
    Index,
    /// A variable that each edge into the merge with this number assigns. It has an operand for each.
    Phi(usize),
}

/// Where an expression may be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Class {
    /// At each use.
    Cheap,
    /// Wherever its operands are known.
    Pure,
    /// Within its segment, and not under a condition: it reads memory or other lanes.
    Pinned,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) ty: Ty,
    pub(crate) operands: Ids,
    pub(crate) class: Class,
    /// It does the same to each component of vectors.
    pub(crate) is_componentwise: bool,
    pub(crate) segment: usize,
}

#[derive(Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    addresses: Vec<u32>,
    are_constant: Vec<bool>,
    known: HashMap<Node, Id>,
    /// What new nodes get.
    pub(crate) segment: usize,
    pub(crate) address: u32,
}

impl Node {
    /// Whether a compiler could contract it.
    pub(crate) fn is_float_arithmetic(&self) -> bool {
        matches!(self.ty.scalar, Scalar::Float | Scalar::Double)
            && (matches!(self.kind, Kind::Infix("+" | "-" | "*")) || self.is_call("fma"))
    }

    pub(crate) fn is_call(&self, name: &str) -> bool {
        matches!(&self.kind, Kind::Call(own) if own == name)
    }

    pub(crate) fn is_literal(&self) -> bool {
        matches!(self.kind, Kind::Literal(_))
    }

    /// The operands that are evaluated with it. Those of a phi are evaluated on its edges.
    pub(crate) fn inputs(&self) -> &[Id] {
        if matches!(self.kind, Kind::Phi(_)) { &[] } else { &self.operands }
    }
}

impl Graph {
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn address_of(&self, id: Id) -> u32 {
        self.addresses[id.0]
    }

    /// Whether it was made of literals and constants alone, so that a compiler may evaluate it.
    pub(crate) fn is_constant(&self, id: Id) -> bool {
        self.are_constant[id.0]
    }

    pub(crate) fn node(&self, kind: Kind, ty: impl Into<Ty>, operands: &[Id], class: Class) -> Node {
        let segment = if class == Class::Cheap { 0 } else { self.segment };
        Node { kind, ty: ty.into(), operands: operands.into(), class, is_componentwise: false, segment }
    }

    /// Adds a node that no other use shares.
    pub(crate) fn push(&mut self, node: Node) -> Id {
        let has_only_constants = !node.inputs().is_empty() && node.inputs().iter().all(|&it| self.is_constant(it));
        self.are_constant.push(node.is_literal() || has_only_constants);
        self.nodes.push(node);
        self.addresses.push(self.address);
        Id(self.nodes.len() - 1)
    }

    /// Adds a node, unless its segment has an equal one.
    fn intern(&mut self, node: Node) -> Id {
        if node.class == Class::Pinned {
            return self.push(node);
        }
        let id = self.known.get(&node).copied().unwrap_or_else(|| self.push(node.clone()));
        *self.known.entry(node).or_insert(id)
    }

    /// Must be called before nodes are changed.
    pub(crate) fn stop_sharing(&mut self) {
        self.known = HashMap::new();
    }

    pub(crate) fn add(&mut self, kind: Kind, ty: impl Into<Ty>, operands: &[Id], class: Class) -> Id {
        self.intern(self.node(kind, ty, operands, class))
    }

    pub(crate) fn componentwise(&mut self, kind: Kind, ty: impl Into<Ty>, operands: &[Id], class: Class) -> Id {
        self.intern(Node { is_componentwise: true, ..self.node(kind, ty, operands, class) })
    }

    pub(crate) fn call(&mut self, name: impl Into<Text>, ty: impl Into<Ty>, operands: &[Id], class: Class) -> Id {
        self.add(Kind::Call(name.into()), ty, operands, class)
    }

    /// A function of each component, whose result has the type of its first operand.
    pub(crate) fn function(&mut self, name: &'static str, operands: &[Id]) -> Id {
        self.componentwise(Kind::Call(name.into()), self[operands[0]].ty, operands, Class::Pure)
    }

    pub(crate) fn infix(&mut self, a: Id, operator: &'static str, b: Id) -> Id {
        self.componentwise(Kind::Infix(operator), self[a].ty, &[a, b], Class::Pure)
    }

    pub(crate) fn relation(&mut self, a: Id, operator: &'static str, b: Id) -> Id {
        let mirrored = [("<", ">"), ("<=", ">="), (">", "<"), (">=", "<=")].into_iter().find(|pair| pair.0 == operator);
        let (operator, operands) =
            mirrored.filter(|_| self[a].is_literal()).map_or((operator, [a, b]), |pair| (pair.1, [b, a]));
        self.add(Kind::Infix(operator), Scalar::Bool, &operands, Class::Pure)
    }

    pub(crate) fn literal(&mut self, scalar: Scalar, bits: impl Into<u64>) -> Id {
        self.add(Kind::Literal(bits.into()), scalar, &[], Class::Cheap)
    }

    pub(crate) fn name(&mut self, name: impl Into<Text>, ty: impl Into<Ty>) -> Id {
        self.add(Kind::Name(name.into()), ty, &[], Class::Cheap)
    }

    /// The name of an array that is declared `const`.
    pub(crate) fn constant_array(&mut self, name: impl Into<Text>) -> Id {
        let array = self.name(name, Scalar::Opaque);
        self.are_constant[array.0] = true;
        array
    }

    pub(crate) fn swizzle(&mut self, vector: Id, lanes: &[u8]) -> Id {
        match self[vector].ty {
            Ty { lanes: 1, .. } if lanes.len() == 1 => vector,
            ty => self.add(Kind::Swizzle(lanes.into()), ty.scalar.times(lanes.len()), &[vector], Class::Cheap),
        }
    }

    pub(crate) fn element(&mut self, array: Id, index: Id, ty: impl Into<Ty>) -> Id {
        let class = if self[index].is_literal() { Class::Cheap } else { Class::Pure };
        self.add(Kind::Index, ty, &[array, index], class)
    }

    pub(crate) fn construct(&mut self, parts: &[Id]) -> Id {
        let [first, _, ..] = *parts else { return parts[0] };
        let ty = self[first].ty.scalar.times(parts.iter().map(|&part| self[part].ty.lanes).sum());
        self.push(self.node(Kind::Construct, ty, parts, Class::Pure))
    }

    pub(crate) fn convert(&mut self, value: Id, to: Scalar) -> Id {
        self.componentwise(Kind::Convert, to.times(self[value].ty.lanes), &[value], Class::Pure)
    }

    pub(crate) fn bitcast(&mut self, value: Id, to: Scalar) -> Id {
        let value = if self[value].kind == Kind::Bitcast { self[value].operands[0] } else { value };
        match self[value] {
            Node { ty, .. } if ty.scalar == to => value,
            Node { kind: Kind::Literal(bits), .. } => self.literal(to, bits),
            Node { ty, .. } => self.componentwise(Kind::Bitcast, to.times(ty.lanes), &[value], Class::Cheap),
        }
    }

    /// `-value` of a float, or `!value`.
    pub(crate) fn negate(&mut self, value: Id) -> Id {
        let operator = if self[value].ty.scalar == Scalar::Bool { "!" } else { "-" };
        if self[value].kind == Kind::Prefix(operator) {
            return self[value].operands[0];
        }
        self.componentwise(Kind::Prefix(operator), self[value].ty, &[value], Class::Cheap)
    }

    /// The operator that holds just when a comparison does not.
    pub(crate) fn opposite_relation(&self, id: Id) -> Option<&'static str> {
        const PAIRS: [[&str; 2]; 3] = [["==", "!="], ["<", ">="], [">", "<="]];
        let Kind::Infix(own) = self[id].kind else { return None };
        // With a NaN, neither `<` nor `>=` holds.
        let pairs = if self[self[id].operands[0]].ty.scalar.is_integer() { &PAIRS[..] } else { &PAIRS[..1] };
        pairs.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|&it| it == own)?]))
    }

    /// The node whose components an expression takes, and which ones.
    pub(crate) fn components(&self, mut id: Id) -> (Id, Lanes) {
        let mut lanes: Lanes = (0..self[id].ty.lanes as u8).collect();
        while let Kind::Swizzle(taken) = &self[id].kind {
            lanes.iter_mut().for_each(|lane| *lane = taken[usize::from(*lane)]);
            id = self[id].operands[0];
        }
        (id, lanes)
    }
}

impl Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0]
    }
}

impl IndexMut<Id> for Graph {
    fn index_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id.0]
    }
}
