//! Declarations, statements and constructs.

use maxrec_ir::Op;

use super::literal::literal;
use super::printer::Printer;
use crate::flow::{Construct, Statement, head_of};
use crate::graph::{Id, Kind};

impl Printer<'_, '_> {
    /// A variable that is needed after its arm is declared before the construct that it must outlive.
    pub(super) fn place_declarations(&mut self) {
        let (flow, schedule) = (self.flow, self.schedule);
        let phis = (0..).zip(&schedule.phis).flat_map(|(merge, phis)| {
            phis.iter().map(move |&phi| (phi, Some(merge / 2), flow.construct_of(merge).first_segment))
        });
        let others = schedule.variables.iter().flatten().map(|&id| (id, None, self.g[id].segment));
        for (id, mut before, segment) in phis.chain(others) {
            let mut arm = flow.arms[flow.segments[segment].arm];
            while let Some(construct) = arm.construct.filter(|_| arm.last_segment < schedule.needed_until(id)) {
                (before, arm) =
                    (Some(construct), flow.arms[flow.segments[flow.constructs[construct].first_segment].arm]);
            }
            before.into_iter().for_each(|construct| self.ahead[construct].push(id));
        }
    }

    /// Writes the variables that an expression needs and that its segment has not defined yet.
    fn define(&mut self, root: Id, segment: usize) {
        let mut pending: Vec<_> =
            self.schedule.variables_in(self.g, root).into_iter().rev().map(|id| (id, false)).collect();
        while let Some((id, has_operands)) = pending.pop() {
            let node = &self.g[id];
            if has_operands {
                let (value, outer) = (self.definition(id), std::mem::replace(&mut self.address, self.g.address_of(id)));
                let is_unused = matches!(self.flow.segments[segment].statement, Statement::Evaluate(own) if own == id)
                    && !self.schedule.is_used_again(id);
                let text = if is_unused { format!("{value};") } else { format!("{} = {value};", self.target(id)) };
                self.line(text);
                self.address = outer;
            } else if node.segment == segment
                && !matches!(node.kind, Kind::Phi(_))
                && !std::mem::replace(&mut self.is_defined[id.0], true)
            {
                pending.push((id, true));
                let operands = node.operands.iter().flat_map(|&operand| self.schedule.variables_in(self.g, operand));
                pending.extend(operands.rev().map(|id| (id, false)));
            }
        }
    }

    pub(super) fn segment(&mut self, number: usize) {
        let (segment, copies) = (&self.flow.segments[number], self.copies(number));
        self.address = segment.address;
        for &(target, value) in &segment.outputs {
            [target, value].into_iter().for_each(|root| self.define(root, number));
            self.address = self.g.address_of(self.g.components(value).0).max(self.g.address_of(value));
            self.assign(target, value);
            self.address = segment.address;
        }
        let effect = if let Statement::Evaluate(id) = segment.statement { Some(id) } else { None };
        let others = self.schedule.variables[number].iter().copied().filter(|&id| Some(id) != effect);
        others.chain(effect).for_each(|id| self.define(id, number));

        match segment.statement {
            Statement::Nothing | Statement::Evaluate(_) => {}
            Statement::Assign(target, value) => self.assign(target, value),
            Statement::ReturnValue(value) => {
                let value = self.expression(value);
                self.line(format!("return {value};"));
            }
            Statement::Jump(..) if self.in_loop_head == Some(number) => {}
            Statement::Jump(keyword, condition) => {
                let first_line = condition.map(|condition| {
                    let condition = self.expression(condition);
                    self.open_braces(format!("if ({condition})"))
                });
                self.write_edge(number, copies);
                self.line(format!("{keyword};"));
                first_line.into_iter().for_each(|first_line| self.close_if(first_line));
            }
            Statement::Open(construct, condition) => self.open(construct, condition, copies),
            Statement::NextArm(construct) => self.end_arm(construct, number, copies, false),
            Statement::Close(construct) => self.end_arm(construct, number, copies, true),
        }
    }

    fn assign(&mut self, target: Id, value: Id) {
        let text = format!("{} = {};", self.expression(target), self.expression(value));
        self.line(text);
    }

    /// Writes an edge's copies, but for that which the head of a `for` makes.
    fn write_edge(&mut self, segment: usize, mut copies: Vec<(Id, Id)>) {
        let counter = self.flow.segments[segment].edge.and_then(|(merge, _)| self.counters.get(&merge));
        copies.retain(|copy| Some(&copy.0) != counter);
        self.write_copies(&copies);
    }

    fn open_braces(&mut self, head: String) -> usize {
        self.line(head + " {");
        self.depth += 1;
        self.lines.len() - 1
    }

    fn close_braces(&mut self, text: &str) {
        self.depth -= 1;
        self.line(text.into());
    }

    /// An `if` of one statement takes one line.
    fn close_if(&mut self, first_line: usize) {
        let is_short = self.lines.len() == first_line + 2;
        let Some(only) = self.lines.pop_if(|_| is_short) else { return self.close_braces("}") };
        self.depth -= 1;
        self.lines[first_line].text.pop();
        self.lines[first_line].text += &only.text;
    }

    fn open(&mut self, number: usize, condition: Option<Id>, mut copies: Vec<(Id, Id)>) {
        let construct = &self.flow.constructs[number];
        let counter = self.counter(number).and_then(|counter| copies.extract_if(.., |copy| copy.0 == counter).next());
        // A counter that is needed after its loop is declared before it.
        let is_local = |&(phi, _): &(Id, Id)| self.schedule.needed_until(phi) <= construct.last_segment;
        let local = counter.filter(is_local);
        copies.extend(counter.filter(|_| local.is_none()));
        self.write_copies(&copies);
        let mut rest = std::mem::take(&mut self.ahead[number]);
        rest.retain(|id| !self.names.contains_key(id) && local.is_none_or(|local| local.0 != *id));
        let declarators: Vec<_> = rest.into_iter().map(|id| self.declarator(id)).collect();
        for alike in declarators.chunk_by(|a, b| a.0 == b.0).flat_map(|alike| alike.chunks(12)) {
            self.line(format!("{} {};", alike[0].0, alike.iter().map(|it| &*it.1).collect::<Vec<_>>().join(", ")));
        }

        let condition = condition.map_or(String::new(), |condition| self.expression(condition));
        let head = match construct.op {
            Op::If => format!("if ({condition})"),
            Op::Switch => format!("switch ({condition})"),
            Op::Loop => self.loop_head(number, counter.map(|it| it.0), local),
            // Within a `do`, a `continue` would go on with that.
            _ if construct.has_continue => "switch (0) { default:".into(),
            _ => "do".into(),
        };
        self.opened[number] = (self.open_braces(head), 0);
        if construct.op == Op::Switch {
            self.open_case(number);
        }
    }

    /// The phi of a loop that only its end steps, and by a literal.
    fn counter(&self, construct: usize) -> Option<Id> {
        let merge = head_of(construct);
        let [_, last] = self.flow.edges[merge][..].try_into().ok()?;
        let counts = |&(phi, next): &(Id, Id)| {
            let step = &self.g[next];
            matches!(step.kind, Kind::Infix("+" | "-" | "<<" | ">>"))
                && step.operands[0] == phi
                && self.g[step.operands[1]].is_literal()
                && step.ty.scalar.is_integer()
        };
        let is_at_end = last == self.flow.constructs[construct].last_segment;
        self.copies(last)
            .into_iter()
            .find(|copy| is_at_end && counts(copy) && !self.schedule.is_variable(copy.1))
            .map(|copy| copy.0)
    }

    fn loop_head(&mut self, construct: usize, counter: Option<Id>, local: Option<(Id, Id)>) -> String {
        let start = local.map_or(String::new(), |(phi, value)| self.assignment(phi, value));
        let first = self.flow.constructs[construct].first_segment + 1;
        let is_bare = self.schedule.variables[first].is_empty()
            && self.flow.segments[first].outputs.is_empty()
            && self.copies(first).is_empty();
        let condition = match self.flow.segments[first].statement {
            Statement::Jump("break", Some(leaves)) if is_bare => {
                self.in_loop_head = Some(first);
                Some(self.opposite(leaves))
            }
            _ => None,
        };
        let Some(counter) = counter else { return format!("while ({})", condition.as_deref().unwrap_or("true")) };
        self.counters.insert(head_of(construct), counter);
        let step = self.assignment(counter, self.g[counter].operands[1]);
        format!("for ({start};{}; {step})", condition.map_or(String::new(), |text| format!(" {text}")))
    }

    fn open_case(&mut self, number: usize) {
        let (Construct { labels, first_segment, .. }, arm) = (&self.flow.constructs[number], self.opened[number].1);
        let selector =
            self.flow.segments[*first_segment].roots().last().map_or(crate::ty::Scalar::Int, |id| self.g[id].ty.scalar);
        let label = |&value: &u32| format!("case {}:", literal(selector, value.into()));
        let labels = labels.get(arm).into_iter().flatten().map(label).chain((arm == 0).then(|| "default:".into()));
        self.open_braces(labels.collect::<Vec<_>>().join(" "));
    }

    fn end_arm(&mut self, number: usize, segment: usize, copies: Vec<(Id, Id)>, is_last: bool) {
        let (construct, (first_line, arm)) = (&self.flow.constructs[number], self.opened[number]);
        self.write_edge(segment, copies);
        self.opened[number].1 += 1;
        match construct.op {
            Op::If if is_last && arm == 0 => self.close_if(first_line),
            Op::If if !is_last => {
                self.close_braces("} else {");
                self.depth += 1;
            }
            Op::Switch => {
                if self.flow.segments[segment].edge.is_some() {
                    self.line("break;".into());
                }
                self.close_braces("}");
                if is_last { self.close_braces("}") } else { self.open_case(number) }
            }
            Op::Scope => self.close_braces(if construct.has_continue { "} }" } else { "} while (false);" }),
            _ => self.close_braces("}"),
        }
    }
}
