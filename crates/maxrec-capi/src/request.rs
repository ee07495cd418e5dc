//! What to translate, and how.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use maxrec::{Bindings, Options, Request, Setting, Setup};

use crate::convert::{FromC, ToC, field, mirror};
use crate::error::{Result, guard, produce, required};
use crate::growable::{Growable, read, write};
use crate::text::{from_json, to_json};
use crate::*;

/// What to translate, and how. To change a part, get it, change its fields and set it: zero is not every default.
pub struct MaxrecRequest(pub(crate) Request);

/// Which program a request is for, and the launch of a compute program.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecProgram {
    pub size: u32,
    pub stage: MaxrecStage,
    pub address: u32,
    /// For a vertex program in two halves, where the first starts. Otherwise `MAXREC_NONE`.
    pub vertex_a: u32,
    pub sets_layer: MaxrecBool,
    pub workgroup_size: [u32; 3],
    pub shared_bytes: u32,
    pub local_bytes: u32,
}

mirror!(Request -> MaxrecProgram {
    stage, address, vertex_a, sets_layer;
    |it| workgroup_size: it.launch.workgroup_size, shared_bytes: it.launch.shared_bytes,
    local_bytes: it.launch.local_bytes
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecOptions {
    pub size: u32,
    pub exact: MaxrecBool,
    pub folds: MaxrecBool,
    pub tracing: MaxrecBool,
    pub bake_constants: MaxrecBool,
    pub vulkan_memory_model: MaxrecBool,
    pub uniform_control_flow: MaxrecBool,
    pub maximal_reconvergence: MaxrecBool,
    pub zero_shared_memory: MaxrecBool,
    pub scalar_layout: MaxrecBool,
    pub invariant_position: MaxrecBool,
    pub debug_names: MaxrecBool,
    pub debug_lines: MaxrecBool,
    /// The iterations that all loops of an invocation may run together, or `MAXREC_NONE`.
    pub loop_budget: u32,
    pub warp_size: u32,
    pub relaxed: MaxrecBool,
    pub absent_textures: MaxrecTextureClasses,
    pub promote_1d: MaxrecBool,
    pub emulate_stages: MaxrecBool,
    pub spill_shared_memory: MaxrecBool,
}

mirror!(Options <-> MaxrecOptions {
    exact, folds, tracing, bake_constants, vulkan_memory_model, uniform_control_flow, maximal_reconvergence,
    zero_shared_memory, scalar_layout, invariant_position, debug_names, debug_lines, loop_budget, warp_size,
    relaxed, absent_textures, promote_1d,
    emulate_stages, spill_shared_memory
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecBindings {
    pub size: u32,
    pub set: u32,
    pub first: u32,
    pub by_slot: MaxrecBool,
    pub storage_buffers: MaxrecBinding,
    pub texel_buffers: MaxrecBinding,
    pub storage_texel_buffers: MaxrecBinding,
    pub textures: MaxrecBinding,
    pub images: MaxrecBinding,
    pub samplers: MaxrecBinding,
    pub own_buffers: MaxrecBinding,
    /// From this set on, each array of textures or images has a set to itself, at binding 0. Or `MAXREC_NONE`.
    pub array_sets: u32,
    pub first_push_constant: u32,
    pub first_specialization: u32,
}

mirror!(Bindings <-> MaxrecBindings {
    set, first, by_slot, storage_buffers, texel_buffers, storage_texel_buffers, textures, images, samplers, own_buffers,
    array_sets, first_push_constant, first_specialization
});

/// `from` must follow the pointer rule.
unsafe fn replace<C: Growable, T: ToC<C> + FromC<C>>(part: &mut T, from: *const C, name: &str) -> Result<()> {
    // SAFETY: the pointer rule.
    *part = field(unsafe { read(from, name, || part.to_c()) }?, name)?;
    Ok(())
}

/// Makes a request for the program at address 0, with defaults for all else.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_request_new(
    stage: MaxrecStage,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecRequest>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(Some(Box::new(MaxrecRequest(Request::new(FromC::from_c(stage)?))))))
}

/// Copies a request, as for another thread.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_request_clone(
    request: Option<&MaxrecRequest>,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecRequest>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(Some(Box::new(MaxrecRequest(required(request, "request")?.0.clone())))))
}

/// Makes a request from `{"version": 1, "request": {...}}`, which can also hold extras and limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_request_from_json(
    json: *const c_char,
    length: usize,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecRequest>>>>,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    produce(result, || Ok(Some(Box::new(MaxrecRequest(unsafe { from_json::<Setup>(json, length) }?.request)))))
}

/// Writes a request.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_request_to_json(
    request: Option<&MaxrecRequest>,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecText>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        let mut setup = Setup::default();
        setup.request.clone_from(&required(request, "request")?.0);
        to_json(&setup)
    })
}

/// Frees a request.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_request_free(request: Option<Box<MaxrecRequest>>) {
    drop(request);
}

/// Gives the stage, the addresses and the launch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_request_get_program(
    request: Option<&MaxrecRequest>,
    result: *mut MaxrecProgram,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, required(request, "request")?.0.to_c()) })
}

/// Sets the stage, the addresses and the launch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_request_set_program(
    request: Option<&mut MaxrecRequest>,
    program: *const MaxrecProgram,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        let request = &mut required(request, "request")?.0;
        // SAFETY: the pointer rule.
        let program = unsafe { read(program, "program", || request.to_c()) }?;
        (request.stage, request.vertex_a) = (field(program.stage, "stage")?, FromC::from_c(program.vertex_a)?);
        (request.address, request.sets_layer) = (program.address, program.sets_layer != 0);
        request.launch.workgroup_size = program.workgroup_size;
        (request.launch.shared_bytes, request.launch.local_bytes) = (program.shared_bytes, program.local_bytes);
        Ok(())
    })
}

/// Gives the pipeline state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_request_get_state(
    request: Option<&MaxrecRequest>,
    result: *mut MaxrecPipelineState,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, required(request, "request")?.0.state.to_c()) })
}

/// Sets the pipeline state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_request_set_state(
    request: Option<&mut MaxrecRequest>,
    state: *const MaxrecPipelineState,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { replace(&mut required(request, "request")?.0.state, state, "state") })
}

/// Gives the translator's switches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_request_get_options(
    request: Option<&MaxrecRequest>,
    result: *mut MaxrecOptions,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, required(request, "request")?.0.options.to_c()) })
}

/// Sets the translator's switches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_request_set_options(
    request: Option<&mut MaxrecRequest>,
    options: *const MaxrecOptions,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { replace(&mut required(request, "request")?.0.options, options, "options") })
}

/// Gives the places of descriptors and parameters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_request_get_bindings(
    request: Option<&MaxrecRequest>,
    result: *mut MaxrecBindings,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, required(request, "request")?.0.bindings.to_c()) })
}

/// Sets the places of descriptors and parameters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_request_set_bindings(
    request: Option<&mut MaxrecRequest>,
    bindings: *const MaxrecBindings,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { replace(&mut required(request, "request")?.0.bindings, bindings, "bindings") })
}

/// Gives the 32 bits of a parameter.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_request_get_parameter(
    request: Option<&MaxrecRequest>,
    parameter: MaxrecParameter,
    result: Option<&mut MaybeUninit<u32>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(required(request, "request")?.0.parameters.word(FromC::from_c(parameter)?).value))
}

/// Sets the 32 bits of a parameter, and how it reaches a module. Draw numbers and masks are integers, the rest floats.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_request_set_parameter(
    request: Option<&mut MaxrecRequest>,
    parameter: MaxrecParameter,
    supply: MaxrecSupply,
    bits: u32,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        let setting = Setting { value: bits, supply: FromC::from_c(supply)? };
        required(request, "request")?.0.parameters.set_word(FromC::from_c(parameter)?, setting);
        Ok(())
    })
}

/// As `maxrec_request_set_parameter`, with the bits of a float.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_request_set_float_parameter(
    request: Option<&mut MaxrecRequest>,
    parameter: MaxrecParameter,
    supply: MaxrecSupply,
    value: f32,
) -> Option<Box<MaxrecError>> {
    maxrec_request_set_parameter(request, parameter, supply, value.to_bits())
}
