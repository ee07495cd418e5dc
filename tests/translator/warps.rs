//! Warp operations on each width of subgroup.

use maxrec::{Features, Options, Translator};
use maxrec_cases::Case;
use maxrec_tests::{device_profile, with_runner};
use maxrec_vulkan::Module;

use crate::support::{compute, options, passes, passes_on, without};

/// The first `lanes` lanes read their neighbour, and count the odd values round a loop that each leaves in its turn.
fn neighbours_and_votes(lanes: u32, warp: u32) -> Case {
    let body = "
        SHFL.BFLY PT, R16, R0, 0x1, 0x1f
        S2R R17, SR_LANEID
        PBK done
    round:
        LOP.AND.NZ P0, RZ, R0, 0x1
        VOTE.ANY R1, PT, P0
        POPC R1, R1
        IADD R18, R18, R1
        ISETP.GE.U32.AND P1, PT, R2, R17, PT
        @P1 BRK
        IADD R2, R2, 0x1
        BRA round
    done:";
    compute(body, (0..lanes).map(|index| [3 * index]), |[value]| {
        let (index, lane) = (value / 3, value / 3 % warp);
        let warp_end = (index - lane + warp).min(lanes);
        let odd_from = |round: u32| (index - lane + round..warp_end).filter(|other| other % 2 == 1).count() as u32;
        [3 * (index ^ 1), lane, (0..=lane).map(odd_from).sum()]
    })
}

#[test]
fn a_warp_spans_narrow_subgroups_in_divergent_flow() {
    // The last warp is not full.
    passes(&neighbours_and_votes(70, 32));
}

/// A workgroup that fits the device's subgroup cannot tell how wide the profile says that is.
#[test]
fn a_warp_fits_a_subgroup_of_32_lanes_or_more() {
    let Some(device) = device_profile() else { return };
    let case = neighbours_and_votes(device.subgroup_size.min(8), 32);
    for subgroup_size in [32, 64] {
        let mut profile = device.clone();
        profile.subgroup_size = subgroup_size;
        let translations =
            maxrec_vulkan::translate(&mut Translator::new(), &case, &profile, Options::default()).unwrap();
        assert_eq!(translations[0].reflection.execution.shared_bytes, 0);
        with_runner(|runner| case.check(&runner.execute(&case, &[Module::from(&translations[0])]).unwrap()).unwrap());
    }
}

#[test]
fn a_subgroup_is_one_warp_or_several() {
    let profile = without(Features::empty());
    for warp in [4, 8].into_iter().filter(|&warp| warp <= profile.subgroup_size) {
        let translation = passes_on(&profile, &neighbours_and_votes(30, warp), options(|it| it.warp_size = warp));
        assert!(translation.reflection.info.features.contains(Features::SUBGROUP_BALLOT | Features::SUBGROUP_SHUFFLE));
        assert_eq!(translation.reflection.execution.shared_bytes, 0);
    }
}

#[test]
fn a_warp_needs_no_subgroup_operations() {
    for lacking in [Features::SUBGROUP_BALLOT, Features::SUBGROUP_SHUFFLE] {
        let translation = passes_on(&without(lacking), &neighbours_and_votes(30, 8), options(|it| it.warp_size = 8));
        assert_eq!(translation.reflection.approximations, []);
    }
}

#[test]
fn a_warp_is_the_next_32_invocations_of_a_workgroup_with_rows() {
    let body = "S2R R2, SR_TID.Y; S2R R3, SR_LANEID; SHFL.BFLY PT, R16, R2, 8, 0x1f; LOP.XOR R16, R16, R2
        ISCADD R17, R2, R42, 3; LOP.XOR R17, R17, R3; LOP.AND R17, R17, 31";
    let mut case = compute(body, [[0]; 8], |_| [1, 0]);
    case.programs[0].request.launch.workgroup_size = [8, 8, 1];
    passes(&case);
}

#[test]
fn lockstep_keeps_a_read_of_large_shared_memory_in_range() {
    let text = ".workgroup_size 32, 1, 1; .shared_bytes 16384
        LDC R0, c[3][0]; LDS R1, [R0]; SHFL.BFLY PT, R1, R1, 16, 0x1f; STS [RZ], R1; EXIT";
    let program = crate::support::program(text);
    let ir = Translator::new().ir(&program.request, &program.guest, &maxrec::Profile::minimal()).unwrap();
    assert!(ir.contains("umin"), "{ir}");
}
