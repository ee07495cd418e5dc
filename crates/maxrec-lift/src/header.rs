//! What the program header, or a compute launch, says of the program.

use maxrec_interface::{Error, ErrorKind, Guest, Request, Stage};
use maxrec_ir::Program;
use maxrec_isa::Header;

/// Maxwell's bounds.
const MOST_INVOCATIONS: u32 = 1024;
const MOST_SHARED_BYTES: u32 = 96 << 10;
const MOST_LOCAL_BYTES: u32 = 512 << 10;
const MOST_THREADS_PER_PRIMITIVE: u32 = 32;
const MOST_OUTPUT_VERTICES: u32 = 1024;

pub(crate) fn read(
    request: &Request,
    address: u32,
    guest: &dyn Guest,
    program: &mut Program,
) -> Result<Option<Header>, Error> {
    let execution = &mut program.execution;
    if request.stage == Stage::Compute {
        let launch = request.launch;
        let invocations = launch.workgroup_size.into_iter().fold(1, u32::saturating_mul);
        if !(1..=MOST_INVOCATIONS).contains(&invocations) {
            return Err(ErrorKind::BadRequest("a workgroup must have from 1 to 1024 invocations").into());
        }
        if launch.shared_bytes > MOST_SHARED_BYTES || launch.local_bytes > MOST_LOCAL_BYTES {
            return Err(
                ErrorKind::BadRequest("Maxwell has at most 96 KiB of shared and 512 KiB of local memory").into()
            );
        }
        execution.workgroup_size = launch.workgroup_size;
        (execution.shared_bytes, execution.local_bytes) = (launch.shared_bytes, launch.local_bytes);
        return Ok(None);
    }

    let mut bytes = [0; Header::BYTES];
    let length = guest.read_code(address, &mut bytes).min(Header::BYTES);
    let header = Header::parse(&bytes[..length])?;
    if header.stage() != request.stage {
        return Err(ErrorKind::WrongStage { requested: request.stage, found: header.stage() }.into());
    }
    let require = |holds: bool, reason| if holds { Ok(()) } else { Err(ErrorKind::BadHeader(reason)) };
    execution.local_bytes = header.local_low_bytes() + header.local_high_bytes();
    require(execution.local_bytes <= MOST_LOCAL_BYTES, "it asks for more than 512 KiB of local memory")?;
    let threads = header.threads_per_primitive().max(1);
    let interface = &mut program.interface;
    match request.stage {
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
