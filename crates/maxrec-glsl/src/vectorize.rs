//! Joins scalars that do the same into vectors again, which is superword-level parallelism (Larsen and Amarasinghe, 2000).
//!
//! It starts from where the program gathers words itself, such as outputs and coordinates, and from dot products, and works
//! back through the operands. Each scalar that is joined becomes a component of the new vector.

use std::collections::{BinaryHeap, HashSet};

use smallvec::smallvec;

use crate::flow::Flow;
use crate::graph::{Class, Graph, Id, Ids, Kind, Lanes, Node};
use crate::ty::Scalar;

/// How far the operands of two scalars are compared.
const LOOK_AHEAD: u32 = 2;

struct Vectorizer<'a> {
    g: &'a mut Graph,
    flow: &'a Flow,
    /// The scalars that have several users.
    used_again: HashSet<Id>,
}

/// Built-in functions that sum are recognised only if `is_loose`, as a compiler may round them in its own way.
pub(crate) fn run(g: &mut Graph, flow: &Flow, is_loose: bool) {
    // Users come before their operands, and what was just made before all else.
    let mut pending: BinaryHeap<_> = flow.segments.iter().flat_map(|segment| segment.roots()).collect();
    let (mut used, mut seen) = (HashSet::new(), HashSet::new());
    let used_again =
        (0..g.len()).flat_map(|id| g[Id(id)].operands.clone()).filter(|&operand| !used.insert(operand)).collect();
    let mut this = Vectorizer { g, flow, used_again };
    while let Some(id) = pending.pop() {
        if !seen.insert(id) {
            continue;
        }
        (this.g.segment, this.g.address) = (this.g[id].segment, this.g.address_of(id));
        match this.g[id].kind {
            Kind::Construct => this.gather(id),
            Kind::Infix("+") if is_loose && this.g[id].ty == Scalar::Float.into() => drop(this.dot_product(id)),
            _ => {}
        }
        pending.extend(this.g[id].operands.iter().copied());
    }
    for id in (0..this.g.len()).map(Id).filter(|_| is_loose) {
        crate::vector_idioms::recognise(this.g, id);
    }
}

impl Vectorizer<'_> {
    /// How well two scalars suit one vector. With 0, they do not.
    fn likeness(&self, a: Id, b: Id, depth: u32) -> u32 {
        let (x, y) = (&self.g[a], &self.g[b]);
        match (&x.kind, &y.kind) {
            _ if a == b => 8,
            _ if x.ty != y.ty => 0,
            (Kind::Literal(_), Kind::Literal(_)) => 4,
            (Kind::Swizzle(_), Kind::Swizzle(_)) => match [a, b].map(|it| self.g.components(it)) {
                [(first, _), (second, _)] if first != second => 0,
                [(_, first), (_, second)] => {
                    if first < second {
                        7
                    } else {
                        4
                    }
                }
            },
            (Kind::Phi(_), _) => 5 * u32::from(x.kind == y.kind && x.ty.scalar != Scalar::Bool),
            _ if x.kind != y.kind || !x.is_componentwise || x.ty.scalar == Scalar::Bool || x.segment != y.segment => 0,
            _ if x.class != y.class
                || x.operands.iter().zip(&y.operands).any(|(&p, &q)| self.g[p].ty != self.g[q].ty) =>
            {
                0
            }
            (Kind::Select, _) if x.operands[0] != y.operands[0] => 0,
            _ if depth == 0 => 2,
            _ => self.aligned(a, b, depth).0,
        }
    }

    /// The operands of `b` in the order that best matches those of `a`, and how well.
    fn aligned(&self, a: Id, b: Id, depth: u32) -> (u32, Ids) {
        let (own, given) = (&self.g[a].operands, self.g[b].operands.clone());
        let score = |operands: &Ids| {
            let scores = own.iter().zip(operands).map(|(&p, &q)| self.likeness(p, q, depth - 1));
            let (sum, unlike) =
                scores.fold((0, 0), |(sum, unlike), score| (sum + score, unlike + usize::from(score == 0)));
            if unlike > usize::from(own.len() > 1) { 0 } else { 1 + sum / own.len().max(1) as u32 }
        };
        let commutes = matches!(self.g[a].kind, Kind::Infix("+" | "*" | "&" | "|" | "^"))
            || ["min", "max", "fma", "mulZero"].iter().any(|name| self.g[a].is_call(name));
        let mut swapped = given.clone();
        if commutes {
            swapped.swap(0, 1);
        }
        [swapped, given]
            .into_iter()
            .map(|operands| (score(&operands), operands))
            .max_by_key(|it| it.0)
            .unwrap_or_default()
    }

    /// Whether none of some scalars is computed from another.
    fn are_independent(&self, lanes: &[Id]) -> bool {
        let (segment, mut seen) = (self.g[lanes[0]].segment, HashSet::new());
        let mut pending: Vec<_> = lanes.iter().flat_map(|&lane| self.g[lane].inputs()).copied().collect();
        while let Some(id) = pending.pop() {
            if lanes.contains(&id) {
                return false;
            }
            if (self.g[id].class == Class::Cheap || self.g[id].segment == segment) && seen.insert(id) {
                pending.extend(self.g[id].inputs());
            }
        }
        true
    }

    /// Joins the runs of a constructor's scalars.
    fn gather(&mut self, id: Id) {
        let (scalars, mut parts) = (self.g[id].operands.clone(), Ids::new());
        let mut rest = &scalars[..];
        if scalars.iter().all(|&it| it == scalars[0]) {
            (rest, parts) = (&[], smallvec![scalars[0]]);
        }
        while let Some(&first) = rest.first() {
            let is_component = matches!(self.g[first].kind, Kind::Swizzle(_));
            let joins = |&at: &usize| {
                (is_component || !rest[..at].contains(&rest[at])) && self.likeness(first, rest[at], LOOK_AHEAD) > 0
            };
            let length = 1 + (1..rest.len()).take_while(joins).count();
            let joined = (2..=length).rev().find_map(|length| Some((self.join_in_order(&rest[..length])?, length)));
            let (part, length) = joined.unwrap_or((first, 1));
            parts.push(part);
            rest = &rest[length..];
        }
        let (lanes, is_literal) = (self.g[id].ty.lanes, parts.iter().all(|&part| self.g[part].is_literal()));
        let is_whole = self.g[parts[0]].ty.lanes == lanes;
        let node = &mut self.g[id];
        node.operands = parts;
        if is_whole {
            node.kind = Kind::Swizzle((0..lanes as u8).collect());
        }
        if is_whole || is_literal {
            node.class = Class::Cheap;
        }
    }

    /// The components that some scalars are computed from, if those are of one vector.
    fn origins(&self, lanes: &[Id], depth: u32) -> Option<Lanes> {
        if !lanes[1..].iter().all(|&lane| lane != lanes[0] && self.likeness(lanes[0], lane, LOOK_AHEAD) > 0) {
            return None;
        }
        if matches!(self.g[lanes[0]].kind, Kind::Swizzle(_)) {
            return Some(lanes.iter().map(|&lane| self.g.components(lane).1[0]).collect());
        }
        let rows: Vec<_> = lanes.iter().map(|&lane| self.aligned(lanes[0], lane, LOOK_AHEAD).1).collect();
        let column = |at: usize| self.origins(&rows.iter().map(|row| row[at]).collect::<Ids>(), depth.checked_sub(1)?);
        (0..self.g[lanes[0]].inputs().len()).find_map(column)
    }

    /// What has several users gets the order of its origins, as the first user may have swizzled it.
    fn join_in_order(&mut self, lanes: &[Id]) -> Option<Id> {
        let has_several_uses = self.g[lanes[0]].class != Class::Cheap && self.used_again.contains(&lanes[0]);
        let Some(origins) = has_several_uses.then(|| self.origins(lanes, 4)).flatten() else { return self.join(lanes) };
        let mut order: Vec<_> = (0..lanes.len()).collect();
        order.sort_by_key(|&at| origins[at]);
        self.join(&order.iter().map(|&at| lanes[at]).collect::<Ids>())?;
        self.join(lanes)
    }

    fn join(&mut self, lanes: &[Id]) -> Option<Id> {
        let first = self.g[lanes[0]].clone();
        let ty = first.ty.scalar.times(lanes.len());
        let rows: Vec<Ids> = match first.kind {
            Kind::Literal(_) => return None,
            Kind::Swizzle(_)
                if first.class == Class::Cheap && lanes.iter().all(|&lane| self.g[lane].class == Class::Cheap) =>
            {
                let taken: Lanes = lanes.iter().map(|&lane| self.g.components(lane).1[0]).collect();
                let vector = self.g.components(lanes[0]).0;
                return Some(self.g.push(self.g.node(Kind::Swizzle(taken), ty, &[vector], Class::Cheap)));
            }
            Kind::Phi(_) => lanes.iter().map(|&lane| self.g[lane].operands.clone()).collect(),
            _ if !first.is_componentwise || first.class != Class::Cheap && !self.are_independent(lanes) => return None,
            _ => lanes.iter().map(|&lane| self.aligned(lanes[0], lane, LOOK_AHEAD).1).collect(),
        };

        let (own_segment, mut operands) = (self.g.segment, Ids::new());
        for (position, &operand) in first.operands.iter().enumerate() {
            self.g.segment = match first.kind {
                Kind::Phi(merge) => self.flow.edges[merge][position],
                _ if first.class == Class::Cheap => own_segment,
                _ => first.segment,
            };
            let column: Ids = rows.iter().map(|row| row[position]).collect();
            operands.push(if (&first.kind, position) == (&Kind::Select, 0) {
                operand
            } else {
                self.g.construct(&column)
            });
        }
        (self.g.segment, self.g.address) = (own_segment, self.g.address_of(lanes[0]));
        let vector = self.g.push(Node { ty, operands, ..first.clone() });
        // A cheap one has other uses that the rest of the vector may not dominate.
        for (lane, &id) in (0..).zip(lanes).filter(|_| first.class != Class::Cheap) {
            self.g[id] = self.g.node(Kind::Swizzle(smallvec![lane]), first.ty, &[vector], Class::Cheap);
        }
        Some(vector)
    }

    /// A sum of two to four products whose factors make two vectors.
    fn dot_product(&mut self, id: Id) -> Option<()> {
        let factors = |id: Id| (self.g[id].kind == Kind::Infix("*")).then(|| [0, 1].map(|at| self.g[id].operands[at]));
        let (mut terms, mut rest) = (Vec::new(), id);
        while self.g[rest].kind == Kind::Infix("+") && terms.len() < 3 {
            terms.push(factors(self.g[rest].operands[1])?);
            rest = self.g[rest].operands[0];
        }
        terms.push(factors(rest)?);
        terms.reverse();

        let ([a, b], least) = (terms[0], if terms.len() == 2 { 4 } else { 1 });
        let is_square = terms.iter().all(|[a, b]| a == b);
        for term in terms[1..].iter_mut().filter(|_| !is_square) {
            let side =
                |a: Id, b: Id| if a == b && !self.g[a].is_literal() { 0 } else { self.likeness(a, b, LOOK_AHEAD) };
            let score = |[x, y]: [Id; 2]| side(a, x).min(side(b, y));
            *term =
                [[term[1], term[0]], *term].into_iter().max_by_key(|&it| score(it)).filter(|&it| score(it) >= least)?;
        }
        let mut side = |at: usize| self.g.construct(&terms.iter().map(|term| term[at]).collect::<Ids>());
        let left = side(0);
        let operands = [left, if is_square { left } else { side(1) }];
        self.g[id] = self.g.node(Kind::Call("dot".into()), Scalar::Float, &operands, Class::Pure);
        Some(())
    }
}
