//! A record tells when a translation is stale, and suffices to translate again.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::{env, io, thread};

use fastrand::Rng;
use maxrec::{
    AttributeType, Attributes, Comparison, ConservativeDepth, ConstantWord, DrawParameter, Feedback, Guest, Handle,
    InputTopology, Layout, NumberType, OUTPUT_VERSION, Options, Parameter, PoolSizes, Profile, Record, Request,
    Setting, Stage, Stored, Supply, TessellationDomain, TextureInfo, TextureKind, Translation, Translator,
};
use maxrec_cases::{Program, Shader};
use maxrec_tests::{cases_in, own_cases, shared_cases};

use crate::own_cases::shaders;
use crate::support::{fragment, options, program};

/// The digest of what each output version makes of the project's cases. Add a line; never change one that was released.
const OUTPUTS: [(u32, u64); 2] = [(1, 0xa315_70f4_da73_d695), (2, 0x3e3b_b811_f33f_35cd)];
/// Set for the process that replays the records on its standard input.
const REPLAYS: &str = "MAXREC_REPLAYS";

/// FNV-1a, which no release of Rust changes.
fn digest<'a>(translations: impl IntoIterator<Item = &'a Translation>) -> u64 {
    let bytes = |it: &'a Translation| {
        it.words.iter().flat_map(|word| word.to_le_bytes()).chain(it.reflection.to_json().into_bytes())
    };
    translations
        .into_iter()
        .flat_map(bytes)
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn translations(folder: &std::path::Path, hosts: &[(Profile, Options)]) -> Vec<Translation> {
    let (mut translator, cases) = (Translator::new(), cases_in(folder));
    let pairs = cases.iter().flat_map(|(_, case)| hosts.iter().map(move |host| (case, host)));
    pairs
        .flat_map(|(case, (profile, options))| {
            maxrec_vulkan::translate(&mut translator, case, profile, *options).unwrap_or_default()
        })
        .collect()
}

fn hosts() -> [(Profile, Options); 4] {
    let (slow, exact) = (options(|it| it.tracing = false), options(|it| (it.exact, it.bake_constants) = (true, true)));
    [
        (Profile::desktop(), Options::default()),
        (Profile::desktop(), slow),
        (Profile::minimal(), exact),
        (Profile::portable(), Options::default()),
    ]
}

#[test]
fn a_records_guest_knows_the_textures_that_shaped_it() {
    let mut numbers = BTreeSet::new();
    for translation in translations(&own_cases(), &hosts()[..1]) {
        let guest = translation.record.guest();
        for texture in translation.reflection.textures.iter().filter(|texture| !texture.pooled && !texture.compare) {
            let info = guest.texture(&texture.handle).unwrap_or_default();
            assert_eq!(info.number, texture.number);
            numbers.insert(info.number as u32);
        }
    }
    assert!(numbers.len() > 1, "no case has a texture of integers");
}

#[test]
fn the_output_version_rises_when_the_output_changes() {
    let now = digest(&translations(&own_cases(), &hosts()));
    assert!(OUTPUTS.is_sorted_by(|a, b| a.0 < b.0));
    assert!(
        OUTPUTS.last() == Some(&(OUTPUT_VERSION, now)),
        "raise OUTPUT_VERSION, and add it to OUTPUTS with {now:#x}"
    );
}

#[test]
fn a_record_alone_gives_the_same_on_another_thread_and_in_another_process() {
    let replay = |record: &Record| Translator::new().replay(record).unwrap();
    if env::var_os(REPLAYS).is_some() {
        let replayed: Vec<_> =
            io::stdin().lines().map(|line| replay(&Record::from_json(line.unwrap().as_bytes()).unwrap())).collect();
        return println!("{:#x}", digest(&replayed));
    }
    let mut originals = translations(&own_cases(), &hosts());
    originals.extend(shared_cases().map(|folder| translations(&folder, &hosts()[..1])).unwrap_or_default());
    assert!(originals.len() > 1000);
    let (reader, mut writer) = io::pipe().unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]).env(REPLAYS, "1");
    let child = command.stdin(reader).stdout(Stdio::piped()).spawn().unwrap();
    drop(command);
    for original in &originals {
        io::Write::write_all(&mut writer, (original.record.to_json().replace('\n', "") + "\n").as_bytes()).unwrap();
    }
    drop(writer);
    thread::scope(|scope| {
        _ = scope.spawn(|| originals.iter().for_each(|original| assert!(replay(&original.record) == *original)))
    });
    let printed = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(printed.contains(&format!("{:#x}", digest(&originals))), "{printed}");
}

/// A guest that answers one kind of question, or one word, otherwise than a case does.
#[derive(Clone, Copy)]
struct Altered<'a> {
    shader: Shader<'a>,
    question: &'a str,
    noise: u32,
}

const QUESTIONS: [&str; 13] = [
    "code",
    "constant",
    "handle_slot",
    "bound_slots",
    "number",
    "kind",
    "rectangle",
    "handle_count",
    "draw_parameter",
    "misaligned",
    "buffer_pointer",
    "pool_sizes",
    "format",
];

impl Altered<'_> {
    fn or<T>(&self, question: &str, usual: T, other: T) -> T {
        if self.question == question { other } else { usual }
    }
}

impl Guest for Altered<'_> {
    fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
        let length = self.shader.read_code(address, buffer);
        let place = (self.noise / 8 % self.shader.program().guest.code.len() as u32).wrapping_sub(address);
        buffer[..length]
            .get_mut(place as usize)
            .into_iter()
            .for_each(|byte| *byte ^= self.or("code", 0, 1 << (self.noise % 8)));
        length
    }

    fn constant(&self, word: ConstantWord) -> Option<u32> {
        self.shader
            .constant(word)
            .map(|bits| bits ^ self.or("constant", 0, 8 * u32::from(word.offset / 4 % 4 == self.noise % 4)))
    }

    fn handle_slot(&self) -> Option<u8> {
        self.or("handle_slot", self.shader.handle_slot(), Some(7))
    }

    fn bound_slots(&self) -> Option<u32> {
        self.or("bound_slots", self.shader.bound_slots(), Some(self.noise))
    }

    fn texture(&self, handle: &Handle) -> Option<TextureInfo> {
        let mut info = self.shader.texture(handle)?;
        info.number = self.or("number", info.number, NumberType::Signed);
        info.kind = self.or("kind", info.kind, TextureKind::ALL[self.noise as usize % TextureKind::ALL.len()]);
        (info.rectangle, info.format) = (self.or("rectangle", false, true), self.or("format", info.format, None));
        Some(info)
    }

    fn handle_count(&self, first: ConstantWord, stride: u32) -> Option<u32> {
        self.or("handle_count", self.shader.handle_count(first, stride), Some(3))
    }

    fn draw_parameter(&self, word: ConstantWord) -> Option<DrawParameter> {
        self.or("draw_parameter", None, Layout::Deko3d.draw_parameter(word))
    }

    fn is_misaligned(&self, _: ConstantWord, _: u32) -> bool {
        self.or("misaligned", false, true)
    }

    fn buffer_pointer(&self, stage: Stage, index: u32) -> Option<ConstantWord> {
        self.or("buffer_pointer", self.shader.buffer_pointer(stage, index), Layout::Nvn.buffer_pointer(stage, index))
    }

    fn pool_sizes(&self) -> Option<PoolSizes> {
        self.or("pool_sizes", self.shader.pool_sizes(), None)
    }
}

fn attributes(rng: &mut Rng) -> Option<Attributes> {
    rng.bool().then(|| (0x70..0xc0).step_by(4).filter(|_| rng.u32(0..4) > 0).collect())
}

type Change = fn(&mut Request, &mut Rng);

const CHANGES: &[(&str, Change)] = &[
    ("attribute", |it, rng| it.state.attribute_types[rng.usize(0..3)] = AttributeType::SignedScaled),
    ("target", |it, rng| it.state.target_types[rng.usize(0..2)] = NumberType::Signed),
    ("previous", |it, rng| it.state.previous_outputs = attributes(rng)),
    ("next", |it, rng| it.state.next_inputs = attributes(rng)),
    ("topology", |it, _| it.state.input_topology = InputTopology::TrianglesAdjacency),
    ("tessellation", |it, _| it.state.tessellation.domain = TessellationDomain::Isolines),
    ("quads", |it, _| it.state.quads ^= true),
    ("point", |it, _| it.state.fixed_point_size ^= true),
    ("depth", |it, _| it.state.symmetric_depth ^= true),
    ("pixels", |it, _| it.state.positions_are_pixels ^= true),
    ("clip", |it, rng| it.state.clip_distances = Some(rng.u8(..))),
    ("feedback", |it, rng| it.state.feedback = vec![Feedback::new(0, 8, [rng.u8(0x1c..0x24), 0x20])]),
    ("early", |it, _| it.state.early_tests ^= true),
    ("coverage", |it, _| it.state.post_depth_coverage ^= true),
    ("sample", |it, _| it.state.per_sample ^= true),
    ("promise", |it, _| it.state.depth_promise = ConservativeDepth::Less),
    ("alpha", |it, rng| it.state.alpha_test = if rng.bool() { Comparison::Less } else { Comparison::Always }),
    ("dither", |it, _| it.state.dithered_coverage ^= true),
    ("mirror", |it, _| it.state.mirrored_y ^= true),
    ("dual", |it, _| it.state.dual_source ^= true),
    ("single", |it, rng| it.state.single_color = rng.u8(0..8)),
    ("scale", |it, _| it.state.scales_resolution ^= true),
    ("parameter", |it, rng| {
        let supply = [Supply::Baked, Supply::Specialized, Supply::Pushed, Supply::Buffered][rng.usize(0..4)];
        it.parameters.set_word(*rng.choice(Parameter::ALL).unwrap(), Setting { value: rng.u32(..), supply });
    }),
    ("launch", |it, rng| it.launch.workgroup_size[1] = rng.u32(1..3)),
    ("bindings", |it, rng| it.bindings.first = rng.u32(0..3)),
    ("tracing", |it, _| it.options.tracing ^= true),
    ("baking", |it, _| it.options.bake_constants ^= true),
];

#[test]
fn a_record_holds_just_while_it_would_be_made_again() {
    let (mut translator, mut rng, mut noticed, mut ignored) =
        (Translator::new(), Rng::with_seed(5), BTreeSet::new(), BTreeSet::new());
    for (name, shader) in shaders().into_iter().filter(|(_, shader)| shader.program().guest.code.len() < 2048) {
        let (mut request, profile) =
            (shader.request(None), if rng.bool() { Profile::desktop() } else { Profile::minimal() });
        let (mut guest, mut before) = (Altered { shader, question: "", noise: 0 }, None::<Translation>);
        for _ in 0..100 {
            let (mut changed, mut other) = (request.clone(), guest);
            let what = match CHANGES.get(rng.usize(..CHANGES.len() + QUESTIONS.len())) {
                Some((what, change)) => {
                    change(&mut changed, &mut rng);
                    *what
                }
                None if guest.question.is_empty() => {
                    (other.question, other.noise) = (rng.choice(QUESTIONS).unwrap(), rng.u32(..));
                    other.question
                }
                None => std::mem::take(&mut other.question),
            };
            let after = translator.translate(&changed, &other, &profile).ok();
            if let Some(before) = &before {
                let holds = before.record.holds(&changed, &other, &profile);
                assert!(
                    holds == (after.as_ref() == Some(before)),
                    "{name}: after a change of {what}, the check says {holds}"
                );
                if holds { &mut ignored } else { &mut noticed }.insert(what);
            }
            if after.is_some() {
                (request, guest, before) = (changed, other, after);
            }
        }
    }
    let all: BTreeSet<_> = CHANGES.iter().map(|change| change.0).chain(QUESTIONS).collect();
    assert!(noticed.len() + 4 >= all.len(), "these never mattered: {:?}", &all - &noticed);
    assert!(ignored.len() + 2 >= all.len(), "these always mattered: {:?}", &all - &ignored);
}

#[test]
fn state_that_a_shader_ignores_makes_no_new_variant() {
    let case = fragment("MOV32I R0, 1.0f", |_, _| [0.0; 4]);
    let (shader, profile) = (case.shaders().last().unwrap(), Profile::desktop());
    let mut request = shader.request(None);
    (request.state.alpha_test, request.parameters.alpha_reference.supply) = (Comparison::Less, Supply::Pushed);
    let record = Translator::new().translate(&request, &shader, &profile).unwrap().record;
    (request.state.mirrored_y, request.state.symmetric_depth, request.state.target_types[1]) =
        (true, true, NumberType::Signed);
    (request.parameters.alpha_reference.value, request.parameters.point_size.value) = (0.5.into(), 3.0.into());
    assert_eq!(Translator::new().translate(&request, &shader, &profile).unwrap().record, record);
    request.parameters.alpha_reference.supply = Supply::Baked;
    assert!(!record.holds(&request, &shader, &profile));
}

#[test]
fn a_scale_that_is_not_in_the_record_changes_nothing() {
    // Lowering leaves the address dead, as the memory has one word. Meeting the layer must not get it removed.
    let text =
        ".stage vertex; .local_low_bytes 4; ALD R0, a[0x80]; LDL R2, [R0]; AST a[0x80], R2; AST a[0x64], R0; EXIT";
    let Program { mut request, guest, .. } = program(text);
    request.state.scales_resolution = true;
    let translation = Translator::new().translate(&request, &guest, &Profile::desktop()).unwrap();
    assert!(Translator::new().replay(&translation.record).unwrap() == translation);
}

#[test]
fn a_sample_with_an_offset_depends_on_scaling_and_one_without_does_not() {
    for (offset, depends) in [(".AOFFI", true), ("", false)] {
        let text = format!(".stage fragment; .targets 0xf; MOV R6, 0x21; TEX.LZ{offset} R0, R2, R6, 4, 2D, 0xf; EXIT");
        let Program { mut request, guest, .. } = program(&text);
        let translate = |request: &Request| Translator::new().translate(request, &guest, &Profile::desktop()).unwrap();
        let plain = translate(&request);
        request.state.scales_resolution = true;
        assert_eq!(plain.record.holds(&request, &guest, &Profile::desktop()), !depends);
        assert_eq!(translate(&request).words == plain.words, !depends);
    }
}
