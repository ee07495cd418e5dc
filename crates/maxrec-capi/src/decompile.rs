//! Decompiling to GLSL.

use std::mem::MaybeUninit;

use maxrec::Layout;
use maxrec::glsl::{Settings, Target};

use crate::convert::unknown;
use crate::error::{produce, required};
use crate::guest::Callbacks;
use crate::profile::read_profile;
use crate::text::new_text;
use crate::*;

/// The compiler that is to read the text.
pub type MaxrecGlslTarget = u32;
/// uam, with the bindings that deko3d's layout gives.
pub const MAXREC_GLSL_UAM: MaxrecGlslTarget = 0;
/// OpenGL 4.5, with the reflection's bindings.
pub const MAXREC_GLSL_OPENGL: MaxrecGlslTarget = 1;
/// Vulkan's GLSL, with the reflection's sets and bindings.
pub const MAXREC_GLSL_VULKAN: MaxrecGlslTarget = 2;
/// uam, with the bindings that NVN's layout gives.
pub const MAXREC_GLSL_UAM_NVN: MaxrecGlslTarget = 3;

/// Writes one program as GLSL. With `addresses`, each statement gets a comment with its Maxwell address. `reflection` and
/// `record` may be NULL; the caller frees those that it asks for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_decompile(
    translator: Option<&mut MaxrecTranslator>,
    request: Option<&MaxrecRequest>,
    guest: *const MaxrecGuest,
    profile: *const MaxrecProfile,
    target: MaxrecGlslTarget,
    addresses: bool,
    reflection: Option<&mut MaybeUninit<Option<Box<MaxrecReflection>>>>,
    record: Option<&mut MaybeUninit<Option<Box<MaxrecRecord>>>>,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecText>>>>,
) -> Option<Box<MaxrecError>> {
    let (reflection, record) = (reflection.map(|it| it.write(None)), record.map(|it| it.write(None)));
    produce(result, || {
        let (translator, request) = (required(translator, "translator")?, &required(request, "request")?.0);
        // SAFETY: the pointer rule.
        let (guest, profile) = unsafe { (Callbacks::read(guest)?, read_profile(profile)?) };
        let mut settings = Settings::new(match target {
            MAXREC_GLSL_UAM | MAXREC_GLSL_UAM_NVN => Target::Uam,
            MAXREC_GLSL_OPENGL => Target::OpenGl,
            MAXREC_GLSL_VULKAN => Target::Vulkan,
            _ => return Err(unknown(target, "GlslTarget")),
        });
        (settings.layout, settings.addresses) = ((target == MAXREC_GLSL_UAM_NVN).then_some(Layout::Nvn), addresses);
        let shader = translator
            .run(|translator| Ok(guest.ask(|guest| translator.decompile(request, guest, &profile, &settings))??))?;
        let text = new_text(shader.text)?;
        if let Some(reflection) = reflection {
            *reflection = Some(Box::new(MaxrecReflection(shader.reflection)));
        }
        if let Some(record) = record {
            *record = Some(Box::new(MaxrecRecord(shader.record)));
        }
        Ok(text)
    })
}
