//! Nested expressions of IR.

/// Builds an expression of a builder's methods, innermost first: `nested!(b, iadd(imul(x, 3), y))`. An operand that is
/// no call is one token, or stands in parentheses.
macro_rules! nested {
    ($b:ident, $method:ident($($head:tt $(($($inner:tt)*))?),* $(,)?)) => {
        $crate::nested::nested!(@call $b $method [] $([$head $(($($inner)*))?])*)
    };
    ($b:ident, ($leaf:expr)) => { $leaf };
    ($b:ident, $leaf:tt) => { $leaf };
    (@call $b:ident $method:ident [$($done:ident)*]) => { $b.$method($($done),*) };
    (@call $b:ident $method:ident [$($done:ident)*] [$($next:tt)*] $($rest:tt)*) => {{
        let operand = $crate::nested::nested!($b, $($next)*);
        $crate::nested::nested!(@call $b $method [$($done)* operand] $($rest)*)
    }};
}

pub(crate) use nested;
