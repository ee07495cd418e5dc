//! Gives a phi to each value that leaves a loop, which is loop-closed SSA. Without one, SwiftShader overwrites it in the
//! lanes that have left while others go on. Its optimizer would remove a phi whose operands are all alike, so each loop also
//! gets an exit that is never taken.

use maxrec_interface::{Error, Workarounds};
use maxrec_ir::{Build, Function, Op, Traits, Type, Value};
use rustc_hash::FxHashSet;

use crate::choice::{Words, word_count};
use crate::lower::fallback::FunctionFallback;
use crate::lower::ops::Ops;

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "loop_exit_values",
    matches: Ops::of(&[Op::Loop]),
    applies: |_, cx| cx.needs(Workarounds::LOOP_EXIT_VALUES),
    run: |_, rw| {
        let false_exits = add_false_exits(rw.f);
        close_loops(rw.f, &false_exits)
    },
};

/// An open construct that a break leaves.
#[derive(Default)]
struct Open {
    is_loop: bool,
    exits: usize,
    has_false_exit: bool,
    /// The phis at its head, whose later operands are not known before its end.
    head: Vec<Value>,
    /// What it has made that may be used after it, with the words or the flag that stand for that.
    made: Vec<(Value, Words)>,
}

/// For each value, the position of its last use. A phi uses its operands where their edges start.
fn last_uses(f: &Function) -> Vec<usize> {
    let (mut last, mut open, mut marker) = (vec![0; f.value_count()], Vec::new(), 0);
    let mut note = |user: Value, position: usize| {
        f.operands(user).iter().for_each(|it| last[it.index()] = position.max(last[it.index()]))
    };
    for (position, &value) in f.body().iter().enumerate() {
        match f[value].op {
            Op::If | Op::Loop | Op::Scope | Op::Switch => open.push(position),
            Op::End => {
                let after_start = &f.body()[open.pop().unwrap_or(position) + 1..];
                after_start.iter().take_while(|&&it| f[it].op.is_phi()).for_each(|&phi| note(phi, position));
            }
            _ => {}
        }
        marker = if f[value].op.is_phi() { marker } else { position };
        note(value, marker);
    }
    last
}

fn redirect(f: &mut Function, user: Value, first: usize, replacements: &[Value]) {
    for operand in f.operands_mut(user).iter_mut().skip(first) {
        *operand = replacements.get(operand.index()).and_then(|it| it.present()).unwrap_or(*operand);
    }
}

/// Starts each loop that has an exit with a `break_if` on a phi that is never 2, and returns those.
fn add_false_exits(f: &mut Function) -> FxHashSet<Value> {
    // For each loop in order, its edges back and whether it is ever left.
    let (mut loops, mut open, body) = (Vec::<(usize, bool)>::new(), Vec::new(), std::mem::take(f.body_mut()));
    for (position, &value) in body.iter().enumerate() {
        let innermost =
            |wanted: fn(Op) -> bool| open.iter().rfind(|&&(op, _)| wanted(op)).filter(|it| it.0 == Op::Loop);
        match f[value].op {
            op @ (Op::If | Op::Loop | Op::Scope | Op::Switch) => {
                open.push((op, loops.len()));
                loops.extend((op == Op::Loop).then_some((0, false)));
            }
            Op::Continue | Op::ContinueIf => {
                innermost(|op| op == Op::Loop).into_iter().for_each(|it| loops[it.1].0 += 1)
            }
            Op::Break | Op::BreakIf => innermost(|op| op != Op::If).into_iter().for_each(|it| loops[it.1].1 = true),
            Op::End => {
                if let Some((Op::Loop, number)) = open.pop() {
                    loops[number].0 += usize::from(!f[body[position - 1]].traits.contains(Traits::TERMINATOR));
                }
            }
            _ => {}
        }
    }

    let mut false_exits = FxHashSet::default();
    let (mut loops, mut has_exit, mut pending, mut follows_loop) = (loops.into_iter(), Vec::new(), None, false);
    for &value in &body {
        let op = f[value].op;
        if let Some(edges) = pending.take_if(|_| !op.is_phi()) {
            let operands = [vec![Value::ZERO], vec![f.literal(1); edges]].concat();
            let is_repeated = f.phi(&operands);
            let never = f.ieq(is_repeated, 2);
            false_exits.insert(f.break_if(never));
        }
        f.body_mut().push(value);
        match op {
            Op::Phi | Op::PhiFlag if follows_loop => {
                let unused = if op == Op::Phi { Value::ZERO } else { Value::FALSE };
                f.set_list(value, &[&[unused], f.operands(value)].concat());
                continue;
            }
            Op::Loop => {
                pending = loops.next().and_then(|(edges, is_left)| (is_left && edges > 0).then_some(edges));
                has_exit.push(pending.is_some());
            }
            Op::If | Op::Scope | Op::Switch => has_exit.push(false),
            _ => {}
        }
        follows_loop = op == Op::End && has_exit.pop() == Some(true);
    }
    false_exits
}

fn close_loops(f: &mut Function, false_exits: &FxHashSet<Value>) -> Result<(), Error> {
    let (last_use, body) = (last_uses(f), std::mem::take(f.body_mut()));
    let (mut replacements, mut ops, mut open) = (vec![Value::NONE; f.value_count()], Vec::new(), Vec::<Open>::new());
    // The loop that has just ended, and where. Its new phis follow its old ones.
    let (mut ended, mut is_at_head) = (None::<(Open, usize)>, false);
    for (position, &value) in body.iter().enumerate() {
        let inst = f[value];
        if let Some((closed, end)) = ended.take_if(|_| !inst.op.is_phi()) {
            let mut leaving: Vec<_> =
                closed.made.into_iter().filter(|(it, _)| last_use[it.index()] > end && closed.exits > 0).collect();
            for (old, word) in leaving.iter_mut().flat_map(|(old, words)| words.iter_mut().map(|word| (*old, word))) {
                let mut operands = vec![*word; closed.exits];
                if closed.has_false_exit {
                    operands[0] = if f[old].op.result() == Type::Bool { Value::FALSE } else { Value::ZERO };
                }
                *word = if f[old].op.result() == Type::Bool { f.phi_bool(&operands) } else { f.phi(&operands) };
                f.work.spend(closed.exits);
            }
            leaving.iter().for_each(|(old, words)| replacements[old.index()] = f.words(words));
            open.iter_mut().rfind(|it| it.is_loop).into_iter().for_each(|outer| outer.made.append(&mut leaving));
            f.check_work()?;
        }
        redirect(f, value, 0, &replacements);
        f.body_mut().push(value);
        f.address = inst.address;
        match inst.op {
            Op::If => ops.push(inst.op),
            Op::Loop | Op::Scope | Op::Switch => {
                ops.push(inst.op);
                open.push(Open { is_loop: inst.op == Op::Loop, ..Open::default() });
            }
            Op::Break | Op::BreakIf => open.last_mut().into_iter().for_each(|it| {
                it.exits += 1;
                it.has_false_exit |= false_exits.contains(&value);
            }),
            Op::End => {
                if let Some(closed) = (ops.pop() != Some(Op::If)).then(|| open.pop()).flatten().filter(|it| it.is_loop)
                {
                    closed.head.iter().for_each(|&phi| redirect(f, phi, 1, &replacements));
                    ended = Some((closed, position));
                }
            }
            _ => {
                let words: Words = match inst.op.result() {
                    Type::U32 | Type::F32 | Type::Word | Type::Bool => Words::from_slice(&[value]),
                    Type::Vector if inst.op == Op::Vector => f.operands(value).into(),
                    Type::Vector
                        if matches!(
                            inst.op,
                            Op::LoadWords
                                | Op::ConstantVector
                                | Op::Sample
                                | Op::SampleLevel
                                | Op::Fetch
                                | Op::Gather
                                | Op::ImageLoad
                        ) && open.iter().any(|it| it.is_loop) =>
                    {
                        (0..word_count(&inst)).map(|at| f.extract(value, at)).collect()
                    }
                    _ => Words::new(),
                };
                if let Some(innermost) = open.iter_mut().rfind(|it| it.is_loop) {
                    innermost.head.extend((is_at_head && inst.op.is_phi()).then_some(value));
                    innermost.made.extend((!words.is_empty()).then_some((value, words)));
                }
            }
        }
        is_at_head = inst.op == Op::Loop || is_at_head && inst.op.is_phi();
    }
    Ok(())
}
