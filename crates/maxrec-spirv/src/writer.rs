//! One module being written. Each other file adds its methods.

use maxrec_interface::{Context, Reflection};
use maxrec_ir::Function;

use crate::module::Module;
use crate::state::flow::Flow;
use crate::state::values::Values;
use crate::state::variables::{ConstantVariables, Resources, Slots};

pub(crate) struct Writer<'a> {
    pub(crate) f: &'a Function,
    pub(crate) reflection: &'a Reflection,
    pub(crate) cx: &'a Context<'a>,
    pub(crate) constants: ConstantVariables,
    pub(crate) m: Module,
    pub(crate) values: Values,
    pub(crate) flow: Flow,
    pub(crate) resources: Resources,
    pub(crate) io: Slots,
}
