//! Lifts the graph's nodes as labelled blocks.

use maxrec_interface::{ApproximationKind, CONSTANT_BUFFER_BYTES, ConstantWord, Dialect, Error};
use maxrec_ir::{Build, Immediate, Op, Value};
use maxrec_isa::modifiers::FlowTest;
use maxrec_isa::schedule::next_instruction;
use maxrec_isa::{Condition, decode, ops};
use smallvec::SmallVec;

use crate::flow::{Control, Destination, Exit, Graph, Node};
use crate::state::{Lift, variable};

/// The work is checked after so many bytes of code.
const CHECKED_BYTES: u32 = 1024;

const MOST_INDEXED_CASES: u32 = 64;

/// The values of a selector, each with its node.
type Cases = SmallVec<[(u32, usize); MOST_INDEXED_CASES as usize]>;

impl Lift<'_> {
    /// Returns the number of labels. The ends of a first half jump to the label with that number.
    pub(crate) fn blocks(&mut self, graph: &Graph) -> Result<u32, Error> {
        // An indirect branch with a guard gets a block of its own, after all the others.
        let guarded_tables =
            || graph.nodes().filter(|node| matches!(node.exit, Exit::Sometimes(Destination::Table, _)));
        let labels = graph.nodes().filter(|node| node.label.is_some()).count() as u32;
        let after = if graph.is_first_half { labels + guarded_tables().count() as u32 } else { labels };
        // A program that never jumps is structured as it is.
        let is_straight = labels == 1
            && !graph.is_first_half
            && graph.nodes().any(|node| matches!(node.exit, Exit::Always(Destination::End)));
        let mut tables = SmallVec::<[&Node; 16]>::new();
        for first in graph.nodes() {
            let Some(label) = first.label else { continue };
            self.f.address = first.code.start;
            self.may_have_diverged |= !first.is_reached_only_at_entry();
            if !is_straight {
                self.start_block(label);
            }
            let start = self.f.body().len();
            let (last, exit) = self.chain(first, graph)?;
            match exit {
                Exit::Always(Destination::Table) => self.table(last, start, graph),
                Exit::Always(Destination::End) if graph.is_first_half => {
                    self.end_block(start, false);
                    self.jump(after);
                }
                Exit::Always(Destination::End) => {
                    self.finish_invocation();
                    self.end_block(start, false);
                    self.ret();
                }
                Exit::Always(Destination::Node(next)) => {
                    self.end_block(start, true);
                    self.jump(label_of(graph, next));
                }
                Exit::Sometimes(destination, next) => {
                    let condition = self.acts(last);
                    self.end_block(start, true);
                    let taken = match destination {
                        Destination::Node(taken) => label_of(graph, taken),
                        Destination::End => after,
                        Destination::Table => {
                            tables.push(last);
                            labels + tables.len() as u32 - 1
                        }
                    };
                    self.jump_if(condition, taken);
                    self.jump(label_of(graph, next));
                }
            }
            self.error.take().map_or(Ok(()), Err)?;
        }
        for (label, node) in (labels..).zip(tables) {
            self.start_block(label);
            self.table(node, self.f.body().len(), graph);
        }
        self.scratch.deferred = self.deferred;
        self.error.take().map_or(Ok(after), Err)
    }

    fn start_block(&mut self, label: u32) {
        self.f.label_positions.push(self.f.body().len());
        self.label(label);
    }

    /// Lifts a node and those that go on its block, and returns the last with the exit that is still to be made.
    fn chain<'g>(&mut self, mut node: &'g Node, graph: &'g Graph) -> Result<(&'g Node, Exit), Error> {
        loop {
            self.node(node)?;
            self.may_have_diverged |= matches!(node.exit, Exit::Sometimes(..));
            self.scratch.reconvergence_labels.extend(node.reconverges_at.and_then(|target| graph.node(target).label));
            let next = match node.exit {
                Exit::Always(Destination::Node(next)) => next,
                Exit::Sometimes(Destination::Node(taken), next) if node.skips_next => {
                    let guard = match node.control {
                        Some(control) if control.test == FlowTest::True => {
                            let guard = control.instruction.guard();
                            (self.pred(guard.pred()), !guard.negated())
                        }
                        _ => (self.acts(node), true),
                    };
                    self.skippable(guard, |this| this.node(graph.node(next)))?;
                    taken
                }
                Exit::Sometimes(Destination::End, next) if !graph.is_first_half => {
                    let condition = self.acts(node);
                    self.if_(condition);
                    self.finish_invocation();
                    self.ret();
                    self.end();
                    next
                }
                exit => return Ok((node, exit)),
            };
            if graph.node(next).label.is_some() {
                return Ok((node, Exit::Always(Destination::Node(next))));
            }
            node = graph.node(next);
        }
    }

    /// Lifts a node's instructions, but for what its control instruction does.
    #[inline(always)]
    fn node(&mut self, node: &Node) -> Result<(), Error> {
        let mut address = node.code.start;
        loop {
            self.f.check_work()?;
            if address >= node.code.end {
                break;
            }
            address = self.run(address, node.code.end)?;
        }
        self.f.address = node.code.end;
        node.control.inspect(|control| self.note_control(control));
        Ok(())
    }

    fn note_control(&mut self, control: &Control) {
        let instruction = control.instruction;
        self.opcode = instruction.opcode();
        // BRA.U, which branches only if all lanes do, needs no report: compilers use it where either way gives the same.
        if control.is_absolute() || control.has_constant_target() || control.tests_culling() {
            self.unconfirmed();
        }
    }

    /// Whether a node's control instruction acts.
    fn acts(&mut self, node: &Node) -> Value {
        node.control.map_or(Value::TRUE, |control| self.holds(control.instruction.guard(), control.test))
    }

    pub(crate) fn holds(&mut self, guard: Condition, test: FlowTest) -> Value {
        let guard = self.condition(guard);
        if test == FlowTest::True {
            return guard;
        }
        let test = self.flow_test(test);
        self.logical_and(guard, test)
    }

    /// Ends a block with an indirect branch. The last target also serves for values that are not in the table.
    fn table(&mut self, node: &Node, start: usize, graph: &Graph) {
        let register = node.control.map(|control| ops::Brx::from(control.instruction).a());
        let mut selector = register.map_or(Value::ZERO, |register| self.reg(register));
        if self.code.may_miss_indices(node.code.end) {
            self.f.program.approximate(ApproximationKind::BranchTargets, node.code.end);
        }
        let mut cases = Cases::from_slice(&graph.cases[node.cases.clone()]);
        if let Some(by_index) = self.by_table_index(selector, &cases) {
            (selector, cases) = by_index;
        }
        self.end_block(start, true);
        if let Some((&(_, default), cases)) = cases.split_last() {
            for &(index, target) in cases.iter().filter(|&&(_, target)| target != default) {
                self.jump_case(selector, index, label_of(graph, target));
            }
            self.jump(label_of(graph, default));
        }
    }

    /// The same cases by their place in a table whose entry is the selector, which saves the GPU a load.
    fn by_table_index(&self, selector: Value, cases: &[(u32, usize)]) -> Option<(Value, Cases)> {
        let (f, entry) = (&*self.f, self.f[selector]);
        let scaled = (entry.op == Op::ConstantAt)
            .then(|| f[entry.args[0]])
            .filter(|it| it.op == Op::Shl && f.as_literal(it.args[1]) == Some(2))?;
        let index = Some(scaled.args[0]).filter(|&index| f[index].op == Op::UMin)?;
        let last = f.as_literal(f[index].args[1]).filter(|&last| last < MOST_INDEXED_CASES)?;
        let case = |place: u32| {
            let offset =
                f[entry.args[1]].imm.checked_add(4 * place).filter(|&offset| offset < CONSTANT_BUFFER_BYTES)?;
            let value = self.cx.constant(ConstantWord { slot: entry.imm as u8, offset })?;
            cases.iter().find(|&&(known, _)| known == value).map(|&(_, target)| (place, target))
        };
        let by_index: Cases = (0..=last).map(case).collect::<Option<_>>()?;
        (by_index.len() == cases.len() || !self.cx.keeps_to(Dialect::ONE_LITERAL_FOR_EACH_CASE))
            .then_some((index, by_index))
    }

    /// Moves the block's reads of variables to its start, and ends its code with its writes if another may follow.
    fn end_block(&mut self, start: usize, has_successor: bool) {
        self.deferred.forget();
        let (body, reads) = (self.f.body_mut(), &mut self.scratch.reads);
        if !reads.is_empty() {
            let end = body.len();
            body.extend_from_slice(reads);
            body.copy_within(start..end, start + reads.len());
            body[start..start + reads.len()].copy_from_slice(reads);
            reads.clear();
        }
        let (f, values) = (&mut *self.f, &mut self.values);
        std::mem::take(&mut self.written).for_each(
            #[inline(always)]
            |slot| {
                let (variable, value) = (variable(slot), std::mem::take(&mut values[slot]).value());
                if has_successor {
                    let op = if variable.is_bool() { Op::SetFlag } else { Op::Set };
                    let set = f.create(op, [value, Value::NONE, Value::NONE], variable.encode());
                    f.body_mut().push(set);
                }
            },
        );
        std::mem::take(&mut self.read).for_each(|slot| self.values[slot] = Default::default());
        for label in self.scratch.reconvergence_labels.drain(..).filter(|_| has_successor) {
            self.f.reconverge(label);
        }
    }

    /// Lifts some of the instructions up to `end`, and returns the address after them.
    #[inline(never)]
    fn run(&mut self, mut address: u32, end: u32) -> Result<u32, Error> {
        let code = self.code;
        let words = code.words_before(end.min(address + CHECKED_BYTES));
        while let Some(&word) = words.get(address as usize / 8) {
            let Some(instruction) = decode(u64::from_le_bytes(word)) else {
                return code.instruction(address).map(|_| end);
            };
            self.f.address = address;
            if instruction.guard() == Condition::ALWAYS {
                self.instruction(instruction);
                address = next_instruction(address);
            } else {
                address = self.predicated_run(end)?;
            }
        }
        Ok(address)
    }
}

fn label_of(graph: &Graph, node: usize) -> u32 {
    graph.node(node).label.unwrap_or_default()
}
