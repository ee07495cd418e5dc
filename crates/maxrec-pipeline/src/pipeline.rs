//! A translated pipeline.

use std::sync::Arc;

use maxrec::{Guest, Profile, Request, Translator};

use crate::record::hold;
use crate::{Digest, Error, Linked, Linking, PipelineRecord, Program, Step, link, steps};

/// A guest's pipeline, as a plan of steps for the host.
#[derive(Clone, Debug)]
pub struct Pipeline {
    linked: Linked,
    steps: Vec<Step>,
    digest: Digest,
}

impl Pipeline {
    /// Translates and links one compute program, or graphics programs in the order of their stages.
    ///
    /// Stages whose requests have the same first binding count on from each other, so the default gives one set with
    /// no collision. A geometry module is added if the host cannot set the layer otherwise. It takes the
    /// `input_topology` of the stage before it.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// // `programs` has a request and a guest for the vertex stage, and the same for the fragment stage.
    /// let pipeline = Pipeline::translate(&mut translator, &programs, Linking::Forward, &profile)?;
    /// assert_eq!(pipeline.steps()[0].modules.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The programs make no pipeline, one cannot be translated, or two resources have one binding.
    pub fn translate(
        translator: &mut Translator,
        programs: &[impl Program],
        linking: Linking,
        profile: &Profile,
    ) -> Result<Self, Error> {
        Self::new(link(programs, linking, profile, |request: &Request, guest: &dyn Guest| {
            translator.translate(request, guest, profile).map(|translation| Arc::new(translation.into()))
        })?)
    }

    /// Translates again from a record alone, for any host.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let again = Pipeline::replay(&mut translator, &pipeline.record(), &profile)?;
    /// assert_eq!(again.digest(), pipeline.digest());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The record names a pass that the translator lacks, and as [`translate`](Self::translate).
    pub fn replay(translator: &mut Translator, record: &PipelineRecord, profile: &Profile) -> Result<Self, Error> {
        record.check_passes(translator)?;
        Self::translate(translator, &record.programs(), record.linking(), profile)
    }

    /// The pipeline of some linked modules.
    #[doc(hidden)]
    pub fn new(linked: Linked) -> Result<Self, Error> {
        let modules: Vec<_> = linked.modules().cloned().collect();
        let steps = steps(&modules.iter().map(|module| &module.reflection).collect::<Vec<_>>())?.into_iter().map(
            |(range, mut step)| {
                step.modules = modules[range].to_vec();
                step
            },
        );
        let steps: Vec<_> = steps.collect();
        let mut hasher = blake3::Hasher::new();
        for module in &modules {
            hasher.update(&module.digest().0);
        }
        // A module does not declare a resource that only dead code has named, but its layout has it.
        for descriptor in steps.iter().flat_map(|step| step.layout.descriptors()) {
            let place = descriptor.binding;
            let words =
                [place.set, place.binding, descriptor.kind as u32, descriptor.count, descriptor.stages.bits().into()];
            hasher.update(bytemuck::cast_slice(&words));
        }
        for range in steps.iter().filter_map(|step| step.layout.push_constants()) {
            hasher.update(bytemuck::cast_slice(&[range.stages.bits().into(), range.offset, range.size]));
        }
        hasher.update(&[steps.last().and_then(|step| step.primitives).map_or(0, |it| it.vertices() as u8)]);
        Ok(Self { linked, steps, digest: Digest(hasher.finalize().into()) })
    }

    /// The steps, to be run in order. There is one, unless [stages are emulated](maxrec::Options::emulate_stages).
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let [step] = pipeline.steps() else { panic!("no request asks for emulation") };
    /// for module in &step.modules {
    ///     println!("{}: {} words", module.reflection.stage, module.words.len());
    /// }
    /// ```
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The digest of its modules and layouts. Pipelines with the same can share their Vulkan objects, but each has its
    /// own [`resources`](crate::PipelineLayout::resources).
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// # let create_vulkan_pipeline = || 0;
    /// let mut compiled = std::collections::HashMap::new();
    /// let handle = compiled.entry(pipeline.digest()).or_insert_with(create_vulkan_pipeline);
    /// ```
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// As [`PipelineRecord::holds`].
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// assert!(pipeline.holds(&programs, &profile));
    /// programs[1].0.state.alpha_test = maxrec::Comparison::Less;
    /// assert!(!pipeline.holds(&programs, &profile));
    /// ```
    pub fn holds(&self, programs: &[impl Program], profile: &Profile) -> bool {
        hold(
            self.linked.made.iter().map(|(link, module)| (link, &module.record)),
            programs,
            self.linked.linking,
            profile,
        )
    }

    /// A copy of all that has shaped it.
    pub fn record(&self) -> PipelineRecord {
        PipelineRecord::new(&self.linked)
    }
}
