//! All that has shaped a pipeline.

use maxrec::{Guest, Profile, Record, Request, Translator};

use crate::emulate::must_emulate;
use crate::link::Link;
use crate::{Error, Linked, Linking, Program};

/// All that has shaped a pipeline: the record of each stage, and how they were linked.
///
/// ```
#[doc = include_str!("example_setup.txt")]
/// let record = pipeline.record();
/// assert!(record.holds(&programs, &profile) && record.records().count() == 2);
/// let phone = maxrec::Profile::mobile();
/// Pipeline::translate(&mut translator, &record.programs(), record.linking(), &phone)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PipelineRecord {
    linking: Linking,
    translations: Vec<(Link, Record)>,
    /// The requests, if its stages are emulated.
    #[cfg_attr(feature = "serde", serde(default))]
    given: Vec<Request>,
}

impl PipelineRecord {
    pub(crate) fn new(linked: &Linked) -> Self {
        let translations = linked.made.iter().map(|(link, module)| (*link, module.record.clone()));
        Self { linking: linked.linking, translations: translations.collect(), given: linked.given.clone() }
    }

    /// How its stages were linked.
    pub fn linking(&self) -> Linking {
        self.linking
    }

    /// The record of each translation that linking has made.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.translations.iter().map(|(_, record)| record)
    }

    /// Fails if it names a pass that a translator lacks.
    #[doc(hidden)]
    pub fn check_passes(&self, translator: &Translator) -> Result<(), Error> {
        self.records().try_for_each(|record| {
            translator.check_passes(record).map_err(|error| Error::Translation { stage: record.request().stage, error })
        })
    }

    /// Whether translating and linking these programs now would give the same as it did then.
    pub fn holds(&self, programs: &[impl Program], profile: &Profile) -> bool {
        hold(self.translations.iter().map(|(link, record)| (link, record)), programs, self.linking, profile)
    }

    /// Programs that answer as the recorded ones did, from which the pipeline can be translated again for any host.
    pub fn programs(&self) -> Vec<(Request, impl Guest)> {
        let own = || self.translations.iter().filter(|(link, _)| link.has_program());
        let latest = (0..).map_while(|program| own().rfind(|(link, _)| link.program == program));
        let program = |(link, record): &'_ (Link, Record)| {
            let mut request = link.undo(record.request());
            if let Some(given) = self.given.get(link.program) {
                let (address, vertex_a) = (request.address, request.vertex_a);
                request = given.clone();
                (request.address, request.vertex_a) = (address, vertex_a);
            }
            let layer = self.translations.iter().find(|(other, _)| other.sets_layer && other.program == link.program);
            if let Some((_, layer)) = layer {
                request.state.input_topology = layer.request().state.input_topology;
            }
            request
        };
        latest.map(|translation| (program(translation), translation.1.guest())).collect()
    }
}

pub(crate) fn hold<'a>(
    mut translations: impl Iterator<Item = (&'a Link, &'a Record)> + Clone,
    programs: &[impl Program],
    linking: Linking,
    profile: &Profile,
) -> bool {
    let is_emulated = translations.clone().any(|(link, _)| link.emulation.is_some());
    (is_emulated || !must_emulate(programs, linking, profile))
        && translations.clone().map(|(link, _)| link.program).max() == programs.len().checked_sub(1)
        && translations.all(|(link, record)| {
            link.apply(programs).is_some_and(|request| record.holds(&request, programs[link.program].guest(), profile))
        })
}

/// The record of a pipeline that has one program, [as it is given](Linking::AsGiven).
impl From<Record> for PipelineRecord {
    fn from(record: Record) -> Self {
        Self { linking: Linking::AsGiven, translations: vec![(Link::default(), record)], given: Vec::new() }
    }
}

#[cfg(feature = "serde")]
impl maxrec::Stored for PipelineRecord {
    const VERSION: u32 = 1;
}
