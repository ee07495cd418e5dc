//! The built-in functions of vectors, from what a compiler makes of them.

use smallvec::smallvec;

use crate::graph::{Class, Graph, Id, Ids, Kind, Node};

pub(crate) fn recognise(g: &mut Graph, id: Id) {
    let call = |name, operands: Option<Ids>| operands.map(|operands| (name, operands));
    let found = call("length", rooted(g, id, "sqrt").map(|vector| smallvec![vector]))
        .or_else(|| call("normalize", normalized(g, id).map(|vector| smallvec![vector])))
        .or_else(|| call("cross", crossed(g, id)));
    if let Some((name, operands)) = found {
        (g[id].kind, g[id].operands, g[id].is_componentwise) = (Kind::Call(name.into()), operands, false);
    }
}

/// The operands of the whole of an expression, if it is of a kind.
fn operands<const N: usize>(g: &Graph, id: Id, kind: &Kind) -> Option<[Id; N]> {
    let (whole, lanes) = g.components(id);
    g[whole].operands[..]
        .try_into()
        .ok()
        .filter(|_| g[whole].kind == *kind && lanes.into_iter().eq(0..g[whole].ty.lanes as u8))
}

/// The vector of which a call of a root takes the square.
fn rooted(g: &Graph, id: Id, name: &'static str) -> Option<Id> {
    let [radicand] = operands(g, id, &Kind::Call(name.into())).filter(|_| g[id].class != Class::Cheap)?;
    let [square] = operands(g, radicand, &Kind::Call("abs".into())).unwrap_or([radicand]);
    operands(g, square, &Kind::Call("dot".into())).filter(|[a, b]| a == b).map(|[vector, _]| vector)
}

fn normalized(g: &Graph, id: Id) -> Option<Id> {
    let [a, b] = operands(g, id, &Kind::Infix("*")).filter(|_| g[id].class != Class::Cheap)?;
    let are_same = |a: Id, b: Id| {
        let are_built_alike = g[a].kind == Kind::Construct && g[a] == Node { segment: g[a].segment, ..g[b].clone() };
        are_built_alike || g.components(a) == g.components(b)
    };
    [(a, b), (b, a)].into_iter().find_map(|(vector, scale)| {
        let [root] = operands(g, scale, &Kind::Construct)?;
        are_same(rooted(g, root, "inversesqrt")?, vector).then_some(vector)
    })
}

/// `a.yzx * b.zxy - a.zxy * b.yzx`.
fn crossed(g: &mut Graph, id: Id) -> Option<Ids> {
    let [x, y] = operands(g, id, &Kind::Infix("+")).filter(|_| g[id].class != Class::Cheap)?;
    let factors = |product: Id| {
        let [a, b] = operands(g, product, &Kind::Infix("*"))?.map(|factor| g.components(factor));
        [[a.clone(), b.clone()], [b, a]]
            .into_iter()
            .find(|[a, b]| a.1[..] == [1, 2, 0] && b.1[..] == [2, 0, 1])
            .map(|it| it.map(|it| it.0))
    };
    let vectors = [(x, y), (y, x)].into_iter().find_map(|(added, negated)| {
        let ([a, b], [subtracted]) = (factors(added)?, operands(g, negated, &Kind::Prefix("-"))?);
        (factors(subtracted)? == [b, a]).then_some([a, b])
    })?;
    Some(vectors.iter().map(|&vector| g.swizzle(vector, &[0, 1, 2])).collect())
}
