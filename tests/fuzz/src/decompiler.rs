//! The decompiler, with any names.

use std::collections::BTreeMap;

use maxrec::glsl::{Settings, Target};
use maxrec::{Guest, Layout, Profile, Request, Translator};

use crate::choices::{Choices, split};
use crate::made::{Made, Output};
use crate::{host, oracle, pipelines};

/// Names that a file may give, and that GLSL would take for something else.
const NAMES: [&str; 16] = [
    "color",
    "color",
    "",
    "0",
    "a b",
    "a__b",
    "gl_Position",
    "main",
    "float",
    "texture",
    "v0",
    "c3",
    "é",
    "a;//",
    "a[0].b",
    "\n#error",
];

/// Any program as GLSL, for any target.
pub fn decompiler(bytes: &[u8]) -> Made {
    let (mut choices, rest) = split(bytes);
    let (settings, profile) = (settings(&mut choices), host::profile(&mut choices));
    let (request, guest) = pipelines::programs(rest, &mut choices).into_iter().next()?;
    let glsl = decompile(&mut Translator::new(), &request, &guest, &profile, &settings)?;
    Some(Output { glsl: Some((glsl, request.stage, settings.target)), ..Output::new(Vec::new(), profile) })
}

pub(crate) fn settings(choices: &mut Choices) -> Settings {
    let mut settings = Settings::new(choices.of(&[Target::Uam, Target::OpenGl, Target::Vulkan]));
    (settings.layout, settings.addresses) = (choices.sometimes(2, |_| Layout::Nvn), choices.flag());
    if let Some(seed) = choices.sometimes(2, Choices::byte) {
        let mut random = fastrand::Rng::with_seed(seed.into());
        let mut name = || NAMES[random.usize(..NAMES.len())].to_owned();
        let names = &mut settings.names;
        names.uniforms = BTreeMap::from_iter((0..16).map(|at| ((at / 4, 4 * (at % 4)), name())));
        [names.blocks, names.buffers, names.samplers, names.images, names.inputs, names.outputs] =
            [0; 6].map(|_| (0..4).map(|index| (index, name())).collect());
    }
    settings
}

pub(crate) fn decompile(
    translator: &mut Translator,
    request: &Request,
    guest: &dyn Guest,
    profile: &Profile,
    settings: &Settings,
) -> Option<String> {
    let shader = translator.decompile(request, guest, profile, settings);
    shader.inspect_err(oracle::assert_no_bug).ok().map(|shader| shader.text)
}
