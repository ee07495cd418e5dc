//! The small functions that stand for Maxwell's edge cases, and for what GLSL has no expression.

use crate::ty::{Scalar, Ty};

pub(crate) struct Helper {
    pub(crate) name: &'static str,
    about: &'static str,
    result: Ty,
    operands: (Scalar, &'static [&'static str]),
    body: &'static str,
}

const fn one(scalar: Scalar) -> Ty {
    Ty { scalar, lanes: 1 }
}

pub(crate) const HELPERS: [Helper; 6] = [
    Helper {
        name: "mulZero",
        about: "Zero times anything is zero, also times an infinity or a NaN.",
        result: one(Scalar::Float),
        operands: (Scalar::Float, &["a", "b"]),
        body: "return min(abs(a), abs(b)) == 0.0 ? 0.0 : a * b;",
    },
    Helper {
        name: "toInt",
        about: "Saturates, and gives 0 for a NaN.",
        result: one(Scalar::Int),
        operands: (Scalar::Float, &["x"]),
        body: "return isnan(x) ? 0 : x >= 2147483648.0 ? 0x7fffffff : int(max(x, -2147483648.0));",
    },
    Helper {
        name: "toUint",
        about: "Saturates, and gives 0 for a NaN.",
        result: one(Scalar::Uint),
        operands: (Scalar::Float, &["x"]),
        body: "return x >= 4294967296.0 ? 0xffffffffu : x > 0.0 ? uint(x) : 0u;",
    },
    Helper {
        name: "mulHigh",
        about: "The high word of a product.",
        result: one(Scalar::Uint),
        operands: (Scalar::Uint, &["a", "b"]),
        body: "uint high, low; umulExtended(a, b, high, low); return high;",
    },
    Helper {
        name: "mulHighSigned",
        about: "The high word of a product.",
        result: one(Scalar::Int),
        operands: (Scalar::Int, &["a", "b"]),
        body: "int high, low; imulExtended(a, b, high, low); return high;",
    },
    Helper {
        name: "ballot",
        about: "A bit for each lane in which the condition holds.",
        result: Ty { scalar: Scalar::Uint, lanes: 4 },
        operands: (Scalar::Bool, &["condition"]),
        body: "return uvec4(unpackUint2x32(ballotARB(condition)), 0u, 0u);",
    },
];

impl Helper {
    /// Its definition for operands of so many components. That for vectors calls that for scalars.
    pub(crate) fn definition(&self, lanes: usize) -> String {
        let (Self { name, about, .. }, (scalar, names)) = (self, self.operands);
        let list = |each: &dyn Fn(&str) -> String| names.iter().map(|name| each(name)).collect::<Vec<_>>().join(", ");
        let parameters = list(&|name| format!("{} {name}", scalar.times(lanes)));
        if lanes == 1 {
            return format!("// {about}\n{} {name}({parameters}) {{ {} }}", self.result, self.body);
        }
        let calls =
            "xyzw".chars().take(lanes).map(|lane| format!("{name}({})", list(&|name| format!("{name}.{lane}"))));
        let result = self.result.scalar.times(lanes);
        format!("{result} {name}({parameters}) {{ return {result}({}); }}", calls.collect::<Vec<_>>().join(", "))
    }
}
