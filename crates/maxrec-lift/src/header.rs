//! What the program header, or a compute launch, says of the program.

use maxrec_interface::{Context, Error, ErrorKind, Launch, Limit, Part, Stage};
use maxrec_ir::Program;
use maxrec_isa::Header;

/// Maxwell's bounds.
const MOST_INVOCATIONS: u32 = 1024;
const DEEPEST_WORKGROUP: u32 = 64;
const MOST_THREADS_PER_PRIMITIVE: u32 = 32;
const MOST_OUTPUT_VERTICES: u32 = 1024;

/// No limit admits more memory than this.
const MOST_BYTES: u32 = 16 << 20;

pub(crate) fn invocations(launch: &Launch) -> u32 {
    launch.workgroup_size.into_iter().fold(1, u32::saturating_mul)
}

fn within(bytes: u32, most: u32, limit: Limit) -> Result<u32, Error> {
    let most = most.min(MOST_BYTES);
    if bytes <= most { Ok(bytes) } else { Err(ErrorKind::Limit(limit, most).into()) }
}

pub(crate) fn read(cx: &Context, part: Part, program: &mut Program) -> Result<Option<Header>, Error> {
    let execution = &mut program.execution;
    if cx.stage() == Stage::Compute {
        let launch = cx.launch();
        if !(1..=MOST_INVOCATIONS).contains(&invocations(&launch)) {
            return Err(ErrorKind::BadRequest("a workgroup must have from 1 to 1024 invocations").into());
        }
        if launch.workgroup_size[2] > DEEPEST_WORKGROUP {
            return Err(ErrorKind::BadRequest("a workgroup has at most 64 invocations along z").into());
        }
        execution.workgroup_size = launch.workgroup_size;
        execution.shared_bytes = within(launch.shared_bytes, cx.limits().shared_bytes, Limit::SharedBytes)?;
        execution.local_bytes = within(launch.local_bytes, cx.limits().local_bytes, Limit::LocalBytes)?;
        return Ok(None);
    }

    let mut bytes = [0; Header::BYTES];
    let length = cx.read_code(part, 0, &mut bytes);
    let header = Header::parse(&bytes[..length])?;
    if header.stage() != cx.stage() {
        return Err(ErrorKind::WrongStage { requested: cx.stage(), found: header.stage() }.into());
    }
    let require = |holds: bool, reason| if holds { Ok(()) } else { Err(ErrorKind::BadHeader(reason)) };
    let local_bytes = header.local_low_bytes() + header.local_high_bytes();
    execution.local_bytes = within(local_bytes, cx.limits().local_bytes, Limit::LocalBytes)?;
    program.stack_bytes = program.stack_bytes.max(header.stack_bytes());
    let threads = header.threads_per_primitive().max(1);
    let interface = &mut program.interface;
    match cx.stage() {
        Stage::TessControl => {
            require(threads <= MOST_THREADS_PER_PRIMITIVE, "its patch has more than 32 vertices")?;
            execution.output_vertices = threads;
        }
        Stage::Geometry if header.passthrough() => program.is_passthrough = true,
        Stage::Geometry => {
            (execution.invocations, execution.output_vertices) = (threads, header.max_output_vertices().max(1));
            execution.output_topology = header.output_topology();
            require(threads <= MOST_THREADS_PER_PRIMITIVE, "it asks for more than 32 invocations")?;
            require(execution.output_vertices <= MOST_OUTPUT_VERTICES, "it emits more than 1024 vertices")?;
            require(execution.output_topology.is_some(), "it names no output topology")?;
        }
        Stage::Fragment => {
            let inputs = header.fragment_inputs();
            (interface.flat, interface.screen_linear) = (inputs.flat, inputs.screen_linear);
        }
        _ => {}
    }
    (interface.inputs, interface.outputs) = (header.inputs(), header.outputs());
    Ok(Some(header))
}
