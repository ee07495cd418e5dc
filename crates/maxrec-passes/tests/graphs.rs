//! Structuring, SSA and simplification keep the meaning of random graphs, irreducible ones included.

#![cfg(test)]

use fastrand::Rng;
use maxrec_interface::{Context, Profile, Request, Snapshot, Stage};
use maxrec_ir::{Build, Function, IoSlot, Op, Traits, Value, Variable, verify};
use maxrec_passes::{Folding, Passes};

const GRAPHS: u64 = 3000;
/// A run is cut off after this many stores, as a graph may loop for ever.
const STORES: usize = 120;

/// Each block stores its number and a variable, changes variables, and goes on by what they hold.
fn random_graph(random: &mut Rng) -> Function {
    let mut f = Function::new(Stage::Vertex);
    let blocks = random.u32(1..=14);
    // Some graphs mostly go forward, as programs do, and others anywhere.
    let backward_share = random.u32(1..=8);
    for block in 0..blocks {
        let target = |random: &mut Rng| {
            let first = if random.u32(..8) < backward_share { 0 } else { (block + 1).min(blocks - 1) };
            random.u32(first..blocks)
        };
        let (word, flag) = (Variable::word(random.u8(..4)), Variable::bool(random.u8(..2)));
        f.label(block);
        let (old, input) = (f.get(word), f.input(None, IoSlot::target(0, 0)));
        f.store_output(block, IoSlot::target(0, 0));
        f.store_output(old, IoSlot::target(0, 0));
        let product = f.imul(old, 0x9e37_79b1_u32);
        let sum = f.iadd(product, input);
        let mixed = f.iadd(sum, random.u32(..));
        let holds = f.ult(mixed, random.u32(..));
        for _ in 0..random.u8(..3) {
            let other = Variable::word(random.u8(..4));
            match random.u8(..5) {
                0 => _ = f.set(mixed, other),
                1 => _ = f.set_bool(holds, flag),
                2 => _ = f.set(random.u32(..3), other),
                3 => {
                    let moved = f.get(other);
                    f.set(moved, word);
                    f.set(old, other);
                }
                _ => {
                    f.if_(holds);
                    f.set(mixed, word);
                    f.end();
                }
            }
        }
        let (condition, selector) = (if random.bool() { holds } else { f.get_bool(flag) }, f.ushr(mixed, 29));
        // Some branches go by what may turn out to be a literal.
        let (condition, selector) =
            if random.u8(..4) == 0 { (f.ieq(old, random.u32(..3)), old) } else { (condition, selector) };
        if random.u8(..4) == 0 {
            f.reconverge(target(random));
        }
        match random.u8(..10) {
            0 => {
                f.ret();
                continue;
            }
            1 | 2 => {}
            3 | 4 => (0..random.u32(1..8)).for_each(|case| _ = f.jump_case(selector, case, target(random))),
            _ => _ = f.jump_if(condition, target(random)),
        }
        f.jump(target(random));
    }
    f
}

/// An edge into a merge or a loop's head: the position of its `end` or `repeat`, and the edge's number there.
type Edge = (usize, usize);

/// Where control goes from each instruction of flow.
struct Map {
    /// The edge that the instruction at a position takes. An arm's last edge belongs to what ends the arm.
    edges: Vec<Option<Edge>>,
    /// For each construct, by its opener's position, the positions after which its arms start.
    arms: Vec<Vec<usize>>,
}

impl Map {
    fn new(f: &Function) -> Self {
        let ops: Vec<_> = f.body().iter().map(|&value| f[value].op).collect();
        let mut map = Self { edges: vec![None; ops.len()], arms: vec![Vec::new(); ops.len()] };
        // Each open construct, with the instructions that leave it and those that start it again.
        let mut open: Vec<(usize, Vec<usize>, Vec<usize>)> = Vec::new();
        for (at, &op) in ops.iter().enumerate() {
            let falls = at > 0 && !ops[at - 1].traits().contains(Traits::TERMINATOR);
            match op {
                Op::If | Op::Loop | Op::Scope | Op::Switch => {
                    map.arms[at].push(at);
                    open.push((at, Vec::new(), Vec::from_iter((op == Op::Loop).then_some(at))));
                }
                Op::Else | Op::Case => {
                    let (opener, exits, _) = open.last_mut().unwrap();
                    map.arms[*opener].push(at);
                    exits.extend(falls.then_some(at));
                }
                Op::Break | Op::BreakIf => open.iter_mut().rfind(|it| ops[it.0] != Op::If).unwrap().1.push(at),
                Op::Continue | Op::ContinueIf => open.iter_mut().rfind(|it| ops[it.0] == Op::Loop).unwrap().2.push(at),
                Op::End => {
                    let (opener, mut exits, mut entries) = open.pop().unwrap();
                    if ops[opener] == Op::Loop { &mut entries } else { &mut exits }.extend(falls.then_some(at));
                    exits.extend((ops[opener] == Op::If && map.arms[opener].len() == 1).then_some(opener));
                    for (target, sources) in [(at, exits), (opener, entries)] {
                        sources.into_iter().enumerate().for_each(|(edge, from)| map.edges[from] = Some((target, edge)));
                    }
                }
                _ => {}
            }
        }
        map
    }
}

/// What a function stores, in any of its forms.
fn evaluate(f: &Function, input: u32) -> Vec<u32> {
    let (body, map) = (f.body(), Map::new(f));
    let label = |number| body.iter().position(|&value| (f[value].op, f[value].imm) == (Op::Label, number)).unwrap();
    let (mut values, mut variables) = (vec![None; f.value_count()], [0; Variable::COUNT]);
    let (mut stores, mut at) = (Vec::new(), 0);
    for _ in 0..1000 * STORES {
        let read = |value: Value| match f[value].op {
            Op::Literal | Op::Truth => f[value].imm,
            _ => values[value.index()].expect("an operand has been computed"),
        };
        let (value, inst, operands) = (body[at], f[body[at]], f.operands(body[at]));
        let operand = |index: usize| read(operands[index]);
        let (mut result, mut edge) = (0, None);
        match inst.op {
            Op::Get | Op::GetFlag => result = variables[inst.imm as usize],
            Op::Set | Op::SetFlag => variables[inst.imm as usize] = operand(0),
            Op::Input => result = input,
            Op::StoreOutput => stores.push(operand(0)),
            Op::IAdd => result = operand(0).wrapping_add(operand(1)),
            Op::IMul => result = operand(0).wrapping_mul(operand(1)),
            Op::UShr => result = operand(0) >> operand(1),
            Op::IEq => result = (operand(0) == operand(1)).into(),
            Op::INe => result = (operand(0) != operand(1)).into(),
            Op::ULt => result = (operand(0) < operand(1)).into(),
            Op::ULe => result = (operand(0) <= operand(1)).into(),
            Op::Negate => result = operand(0) ^ 1,
            Op::Both => result = operand(0) & operand(1),
            Op::Either => result = operand(0) | operand(1),
            Op::Select | Op::SelectFlag => result = operand(if operand(0) != 0 { 1 } else { 2 }),
            Op::Jump => at = label(inst.imm),
            Op::JumpIf if operand(0) != 0 => at = label(inst.imm),
            Op::JumpCase if operand(0) == operand(1) => at = label(inst.imm),
            Op::If if operand(0) == 0 => match map.arms[at].get(1) {
                Some(&arm) => at = arm,
                None => edge = map.edges[at],
            },
            Op::Switch => {
                let case = operands[1..].chunks(2).find(|case| read(case[0]) == operand(0));
                at = map.arms[at][case.map_or(0, |case| read(case[1])) as usize];
            }
            Op::BreakIf | Op::ContinueIf if operand(0) == 0 => {}
            Op::Loop | Op::Else | Op::Case | Op::End | Op::Break | Op::BreakIf | Op::Continue | Op::ContinueIf => {
                edge = Some(map.edges[at].expect("control reaches only live edges"));
            }
            Op::Label | Op::Reconverge | Op::JumpIf | Op::JumpCase | Op::If | Op::Scope => {}
            Op::Return => return stores,
            op => panic!("the run reaches {}", op.name()),
        }
        if let Some((target, edge)) = edge {
            let phis = body[target + 1..].iter().take_while(|&&phi| matches!(f[phi].op, Op::Phi | Op::PhiFlag));
            let chosen: Vec<_> = phis.map(|&phi| (phi, read(f.operands(phi)[edge]))).collect();
            at = target + chosen.len();
            chosen.into_iter().for_each(|(phi, bits)| values[phi.index()] = Some(bits));
        }
        values[value.index()] = Some(result);
        if stores.len() == STORES {
            return stores;
        }
        at += 1;
    }
    panic!("the run loops without storing");
}

#[test]
fn blocks_run_in_the_same_order_and_store_the_same_values() {
    let (mut passes, mut irreducible) = (Passes::new(), 0);
    let (request, guest, profile, mut flattened) = (Request::default(), Snapshot::default(), Profile::desktop(), 0);
    for seed in 0..GRAPHS {
        let mut random = Rng::with_seed(seed);
        let original = random_graph(&mut random);
        verify(&original).unwrap();
        let inputs = [0; 4].map(|_| random.u32(..));
        let expected = inputs.map(|input| evaluate(&original, input));
        let check = |f: &Function, pass: &str| {
            let context = || format!("seed {seed}, after {pass}:\n{original}\n{f}");
            assert_eq!(verify(f), Ok(()), "{}", context());
            assert_eq!(inputs.map(|input| evaluate(f, input)), expected, "{}", context());
        };

        let mut f = original.clone();
        passes.structure(&mut f).unwrap();
        check(&f, "structure");
        let reads = |variable: Variable| {
            f.body().iter().any(|&value| f[value].op == Op::Get && f[value].imm as usize == variable.index())
        };
        irreducible += u64::from(reads(Variable::ENTRY_SELECTOR));
        flattened += u64::from(reads(Variable::MERGE_SELECTOR));
        passes.rewrite_ssa(&mut f, [Folding::Off, Folding::Constants, Folding::All][seed as usize % 3]).unwrap();
        check(&f, "rewrite_ssa");
        passes.remove_dead_code(&mut f);
        check(&f, "remove_dead_code");
        passes.run_range("simplify_cfg", "simplify_cfg", &mut f, &Context::new(&request, &guest, &profile)).unwrap();
        check(&f, "simplify_cfg");
        let is_literal = |value: Value| matches!(f[f.operands(value)[0]].op, Op::Literal | Op::Truth);
        assert!(
            !f.body().iter().any(|&value| f[value].traits.contains(Traits::FLOW) && is_literal(value)),
            "seed {seed}:\n{f}"
        );
        assert!(
            f.body().iter().all(|&value| !f[value].op.traits().intersects(Traits::VARIABLE | Traits::UNSTRUCTURED))
        );
    }
    assert!(irreducible > GRAPHS / 20, "only {irreducible} graphs were irreducible");
    assert!(flattened > GRAPHS / 100, "only {flattened} graphs had merges to flatten");
}
