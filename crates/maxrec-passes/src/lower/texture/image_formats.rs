//! Gives an image a format if the host needs one. Tracing has already asked the guest.

use maxrec_interface::{ApproximationKind, Error, Features, ImageFormat, NumberType};
use maxrec_ir::{Inst, Op, Value};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "image_formats",
    matches: Ops::of(&[Op::ImageLoad, Op::ImageStore, Op::TexelPointer]),
    applies: |_, cx| !cx.has(Features::IMAGE_READ_WITHOUT_FORMAT | Features::IMAGE_WRITE_WITHOUT_FORMAT),
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let formatless = if inst.op == Op::ImageLoad {
        Features::IMAGE_READ_WITHOUT_FORMAT
    } else {
        Features::IMAGE_WRITE_WITHOUT_FORMAT
    };
    let number = rw.f[inst.args[0]].imm as usize;
    let image = &mut rw.f.program.images[number];
    if image.format.is_none() && !l.has(formatless) {
        image.format = Some(match image.number {
            NumberType::Float => ImageFormat::Rgba32Float,
            NumberType::Signed => ImageFormat::Rgba32Sint,
            NumberType::Unsigned => ImageFormat::Rgba32Uint,
        });
        rw.f.approximate_without(formatless, ApproximationKind::ImageFormat);
    }
    Ok(Outcome::Keep)
}
