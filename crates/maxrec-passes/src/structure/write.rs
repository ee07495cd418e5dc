//! Writes a layout as IR, in which a break leaves only the innermost construct.
//!
//! Every way out of a construct sets a selector to the place that is meant, and after a construct that was left on the
//! way to somewhere else, a test carries on. The SSA pass drops all the settings that no test reads.

use maxrec_interface::{Error, ErrorKind, Limit};
use maxrec_ir::{Build, Function, Traits, Value, Variable};

use super::graph::{EdgeKind, Exit, Graph};
use super::layout::{Condition, Item, Kind, Layout};

/// SPIR-V allows 1023 levels. Later passes add a few.
const NESTING_LIMIT: usize = 1000;

/// An open loop, scope or switch.
#[derive(Clone, Copy, Debug, Default)]
struct Level {
    is_loop: bool,
    /// Some edge reaches its merge, and some edge means to stay there.
    is_left: bool,
    is_destination: bool,
    /// It is left in order to start the loop around it again.
    continues_parent: bool,
    /// The depth of the outermost construct that a jump through this one must also leave.
    outermost_left: usize,
}

#[derive(Debug, Default)]
pub(super) struct Writer {
    levels: Vec<Level>,
    /// For each open `if`: whether its merge is reached other than from the arm being written.
    ifs: Vec<bool>,
    is_reached: bool,
    /// The constructs that opened where control cannot be, and are being passed over.
    skipped: usize,
    operands: Vec<Value>,
}

fn selector_for(depth: usize, is_continue: bool) -> u32 {
    2 * depth as u32 + u32::from(is_continue)
}

fn condition_value(f: &mut Function, (value, holds): Condition) -> Value {
    if holds { value } else { f.logical_not(value) }
}

impl Writer {
    pub(super) fn run(
        &mut self,
        f: &mut Function,
        code: &[Value],
        graph: &Graph,
        layout: &mut Layout,
    ) -> Result<(), Error> {
        self.levels.clear();
        self.ifs.clear();
        (self.is_reached, self.skipped) = (true, 0);
        for index in 0..layout.items.len() {
            let item = layout.items[index];
            if let Item::Open(construct) | Item::Close(construct) = item
                && layout.constructs[construct].kind == Kind::Scope
                && !layout.constructs[construct].is_left
            {
                continue;
            }
            match item {
                Item::If(_) | Item::Open(_) if !self.is_reached => self.skipped += 1,
                Item::EndIf | Item::Close(_) if self.skipped > 0 => self.skipped -= 1,
                Item::Code(_) | Item::Jump { .. } if !self.is_reached => {}
                _ if self.skipped > 0 => {}
                _ => self.item(f, code, graph, layout, item),
            }
            if self.levels.len() + self.ifs.len() > NESTING_LIMIT {
                return Err(Error::at(f.address, ErrorKind::Limit(Limit::Nesting, NESTING_LIMIT as u32)));
            }
        }
        if self.is_reached {
            f.ret();
        }
        Ok(())
    }

    fn item(&mut self, f: &mut Function, code: &[Value], graph: &Graph, layout: &mut Layout, item: Item) {
        match item {
            Item::Code(node) => {
                let node = &graph.nodes[node];
                let code = &code[node.code.clone()];
                f.body_mut().extend_from_slice(code);
                let last = code.last().map(|&last| f[last]);
                f.address = last.map_or(f.address, |last| last.address);
                if let Some((selector, number)) = node.sets {
                    f.set(number, selector);
                }
                self.is_reached = node.exit != Exit::Stop;
                if !self.is_reached && last.is_none_or(|last| !last.traits.contains(Traits::TERMINATOR)) {
                    f.ret();
                }
            }
            Item::If(condition) => {
                let condition = condition_value(f, condition);
                f.if_(condition);
                self.ifs.push(true);
            }
            Item::Else => {
                f.else_();
                self.ifs.pop();
                self.ifs.push(std::mem::replace(&mut self.is_reached, true));
            }
            Item::EndIf => {
                let is_left = self.ifs.pop().unwrap_or_default() || self.is_reached;
                self.end(f, is_left);
            }
            Item::Open(construct) => {
                let kind = layout.constructs[construct].kind;
                layout.constructs[construct].depth = self.levels.len();
                self.levels.push(Level { is_loop: kind == Kind::Loop, outermost_left: usize::MAX, ..Level::default() });
                match kind {
                    Kind::Scope => f.scope(),
                    Kind::Loop => f.loop_(),
                    Kind::Switch(node) => self.switch(f, graph, layout, node),
                };
            }
            Item::Case => {
                self.end_arm(f);
                f.case();
                self.is_reached = true;
            }
            Item::Close(_) => self.close(f),
            Item::Jump { construct, is_continue, condition } => {
                let condition = condition.map(|condition| condition_value(f, condition));
                self.jump(f, layout.constructs[construct].depth, is_continue, condition);
            }
        }
    }

    fn switch(&mut self, f: &mut Function, graph: &Graph, layout: &mut Layout, node: usize) -> Value {
        let last_arm = layout.number_arms(graph, node);
        self.operands.clear();
        self.operands.push(match graph.nodes[node].exit {
            Exit::Switch(selector) if selector != Value::NONE => selector,
            _ => f.get(Variable::ENTRY_SELECTOR),
        });
        for edge in graph.real_edges(node) {
            if let (EdgeKind::Real(literal), arm @ 1..) = (edge.kind, layout.arm(edge.to)) {
                self.operands.extend([literal, f.literal(arm as u32)]);
            }
        }
        f.switch(&self.operands, last_arm as u32)
    }

    fn jump(&mut self, f: &mut Function, depth: usize, is_continue: bool, condition: Option<Value>) {
        self.is_reached = condition.is_some();
        // Mesa's drivers lose a continue that leaves two switches at once.
        if is_continue && matches!(self.levels[depth + 1..], [] | [Level { is_loop: false, .. }]) {
            match condition {
                Some(condition) => f.continue_if(condition),
                None => f.continue_(),
            };
            return;
        }
        match is_continue {
            true => self.levels[depth + 1].continues_parent = true,
            false => self.levels[depth].is_destination = true,
        }
        f.set(selector_for(depth, is_continue), Variable::EXIT_SELECTOR);
        self.break_out(f, depth + usize::from(is_continue), condition);
    }

    /// Leaves the innermost construct, on the way out of the one at `depth`.
    fn break_out(&mut self, f: &mut Function, depth: usize, condition: Option<Value>) {
        if let Some(level) = self.levels.last_mut() {
            level.is_left = true;
            level.outermost_left = level.outermost_left.min(depth);
        }
        match condition {
            Some(condition) => f.break_if(condition),
            None => f.break_(),
        };
    }

    /// Notes the edge from the end of a scope or of a switch's arm.
    fn end_arm(&mut self, f: &mut Function) {
        let depth = self.levels.len().saturating_sub(1);
        if let Some(level) = self.levels.last_mut().filter(|level| self.is_reached && !level.is_loop) {
            (level.is_left, level.is_destination) = (true, true);
            f.set(selector_for(depth, false), Variable::EXIT_SELECTOR);
        }
    }

    fn end(&mut self, f: &mut Function, is_left: bool) {
        f.end();
        self.is_reached = is_left;
        if !is_left {
            f.unreachable();
        }
    }

    fn close(&mut self, f: &mut Function) {
        self.end_arm(f);
        let level = self.levels.pop().unwrap_or_default();
        self.end(f, level.is_left);
        let depth = self.levels.len();
        let leaves_parent = level.outermost_left < depth;
        if !level.is_left || !(leaves_parent || level.continues_parent) {
            return;
        }
        let selector = f.get(Variable::EXIT_SELECTOR);
        if level.continues_parent && (leaves_parent || level.is_destination) {
            let is_meant = f.ieq(selector, selector_for(depth - 1, true));
            f.continue_if(is_meant);
        } else if level.continues_parent {
            f.continue_();
        }
        if leaves_parent {
            let goes_on = level.is_destination.then(|| f.ult(selector, selector_for(depth, false)));
            self.break_out(f, level.outermost_left, goes_on);
        }
        self.is_reached = level.is_destination;
    }
}
