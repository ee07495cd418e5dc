//! Makes a failing program small.

use super::program::{Part, Program, Statement};

/// Each way to make a block smaller by one step: without a statement, or with only one of its blocks.
fn smaller(block: &[Statement]) -> Vec<Vec<Statement>> {
    let mut all = Vec::new();
    for (position, statement) in block.iter().enumerate().rev() {
        let with = |replacement: &[Statement]| [&block[..position], replacement, &block[position + 1..]].concat();
        all.push(with(&[]));
        for (index, part) in statement.iter().enumerate() {
            let Part::Block(inner) = part else { continue };
            all.push(with(inner));
            all.extend(smaller(inner).into_iter().map(|inner| {
                let mut statement = statement.clone();
                statement[index] = Part::Block(inner);
                with(&[statement])
            }));
        }
    }
    all
}

/// A part of `program` that still `fails`, and that no longer does without any one of its statements.
pub fn shrink(mut program: Program, mut fails: impl FnMut(&Program) -> bool) -> Program {
    loop {
        // A step that failed to help is tried again only in the next round.
        let (mut next, mut has_shrunk) = (0, false);
        while let Some(body) = smaller(&program.body).into_iter().nth(next) {
            let candidate = Program { body, ..program.clone() };
            if fails(&candidate) {
                (program, has_shrunk) = (candidate, true);
            } else {
                next += 1;
            }
        }
        if !has_shrunk {
            return program;
        }
    }
}
