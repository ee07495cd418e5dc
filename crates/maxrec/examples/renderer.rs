//! A renderer's shader cache: a check at each draw, translation on worker threads, and records that outlive a run.
//!
//! `Stored`, which saves the records, needs the `serde` feature.

#![allow(clippy::print_stdout, reason = "this is a program")]

use std::collections::HashMap;
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, Scope};

use maxrec::{
    Comparison, ConstantWord, Guest, Handle, NumberType, Profile, Record, Request, Stage, Stored, Supply, TextureInfo,
    TextureKind, Translation, Translator,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Job = Box<dyn FnOnce(&mut Translator) -> std::result::Result<Translation, maxrec::Error> + Send>;

const SHADER: &str = ".stage fragment; .targets 0xf; .inputs 0x70..0x74
    IPA.PASS R0, a[0x70]; IPA.PASS R1, a[0x74]; TEXS R2, R0, R0, R1, 8, 2D, RGBA; EXIT";
const HANDLE_SLOT: u8 = 2;
/// The guest has uploaded the same shader to both.
const ADDRESSES: [u32; 2] = [0, 0x400];

/// The emulated GPU at one draw. It is cheap to copy, so a worker can have its own while the guest goes on.
#[derive(Clone)]
struct Gpu {
    code: Arc<[u8]>,
    handles: [u32; 16],
    textures: [TextureInfo; 2],
}

impl Gpu {
    fn texture_index(&self, handle: &Handle) -> usize {
        let read = |word: ConstantWord| self.handles.get(word.offset as usize / 4).copied().unwrap_or(0);
        handle.evaluate(read) as usize & 0xf_ffff
    }
}

impl Guest for Gpu {
    fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
        let rest = self.code.get(address as usize..).unwrap_or_default();
        let length = rest.len().min(buffer.len());
        buffer[..length].copy_from_slice(&rest[..length]);
        length
    }

    fn handle_slot(&self) -> Option<u8> {
        Some(HANDLE_SLOT)
    }

    fn texture(&self, handle: &Handle) -> Option<TextureInfo> {
        self.textures.get(self.texture_index(handle)).copied()
    }
}

/// Threads that each keep one translator. They end when this is dropped.
struct Workers {
    jobs: mpsc::Sender<Job>,
    results: mpsc::Receiver<std::result::Result<Translation, maxrec::Error>>,
}

impl Workers {
    fn start<'scope>(scope: &'scope Scope<'scope, '_>, count: usize) -> Self {
        let ((jobs, queue), (done, results)) = (mpsc::channel::<Job>(), mpsc::channel());
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..count {
            let (queue, done) = (queue.clone(), done.clone());
            scope.spawn(move || {
                let mut translator = Translator::new();
                let mut jobs = std::iter::from_fn(|| queue.lock().ok()?.recv().ok());
                jobs.try_for_each(|job| done.send(job(&mut translator)).ok())
            });
        }
        Self { jobs, results }
    }

    fn submit(&self, job: Job) -> Result<()> {
        self.jobs.send(job).map_err(|_| "the workers are gone".into())
    }
}

struct Renderer {
    workers: Workers,
    profile: Profile,
    /// Equal records mean equal modules, wherever the code lies.
    shaders: HashMap<Record, Arc<Translation>>,
    /// The shaders that have been drawn with at each address. A write to that code must remove its entry.
    variants: HashMap<u32, Vec<Arc<Translation>>>,
    translations: usize,
}

impl Renderer {
    fn new(workers: Workers) -> Self {
        let (shaders, variants) = Default::default();
        Self { workers, profile: Profile::desktop(), shaders, variants, translations: 0 }
    }

    /// Gives the shader for a draw.
    fn shader(&mut self, request: &Request, gpu: &Gpu) -> Result<Arc<Translation>> {
        let variants = self.variants.entry(request.address).or_default();
        if let Some(shader) = variants.iter().find(|it| it.record.holds_for_same_code(request, gpu, &self.profile)) {
            return Ok(shader.clone());
        }
        // The same code may be known from another address or an earlier run. A large cache would index it by a hash.
        let shader = match self.shaders.iter().find(|(record, _)| record.holds(request, gpu, &self.profile)) {
            Some((_, shader)) => shader.clone(),
            None => {
                let (request, gpu, profile) = (request.clone(), gpu.clone(), self.profile.clone());
                self.workers.submit(Box::new(move |translator| translator.translate(&request, &gpu, &profile)))?;
                self.translations += 1;
                // A renderer that must not stall would skip the draw, and collect the result later.
                self.collect()?
            }
        };
        self.variants.entry(request.address).or_default().push(shader.clone());
        Ok(shader)
    }

    fn collect(&mut self) -> Result<Arc<Translation>> {
        let translation = self.workers.results.recv()??;
        Ok(self.shaders.entry(translation.record.clone()).or_insert(Arc::new(translation)).clone())
    }

    fn save(&self) -> Vec<String> {
        self.shaders.keys().map(Record::to_json).collect()
    }

    /// Translates saved records on all workers, with no guest running.
    fn load(&mut self, saved: &[String]) -> Result<()> {
        for json in saved {
            let record = Record::from_json(json.as_bytes())?;
            self.workers.submit(Box::new(move |translator| translator.replay(&record)))?;
        }
        saved.iter().try_for_each(|_| self.collect().map(drop))
    }
}

/// Five draws, which need three modules.
fn frame(renderer: &mut Renderer, mut gpu: Gpu) -> Result<Vec<Arc<Translation>>> {
    let mut request = Request::new(Stage::Fragment);
    request.parameters.alpha_reference.supply = Supply::Pushed;
    let plain = renderer.shader(&request, &gpu)?;

    request.address = ADDRESSES[1];
    assert!(Arc::ptr_eq(&renderer.shader(&request, &gpu)?, &plain), "the address does not shape this module");

    request.state.alpha_test = Comparison::Greater;
    let tested = renderer.shader(&request, &gpu)?;
    assert!(tested.reflection.info.discards && !plain.reflection.info.discards);

    request.parameters.alpha_reference.value = 0.5.into();
    assert!(Arc::ptr_eq(&renderer.shader(&request, &gpu)?, &tested), "a pushed value needs no new module");

    gpu.handles[8] = 1;
    let integer = renderer.shader(&request, &gpu)?;
    let texture = &integer.reflection.textures[0];
    assert_eq!((gpu.texture_index(&texture.handle), texture.number), (1, NumberType::Unsigned));
    Ok(vec![plain, tested, integer])
}

fn main() -> Result<()> {
    let shader = maxrec_isa::assemble(SHADER)?.code;
    let mut code = shader.clone();
    code.resize(ADDRESSES[1] as usize, 0);
    code.extend(shader);
    let textures = [NumberType::Float, NumberType::Unsigned].map(|number| TextureInfo::new(TextureKind::D2, number));
    let gpu = Gpu { code: code.into(), handles: [0; 16], textures };

    thread::scope(|scope| {
        let mut first_run = Renderer::new(Workers::start(scope, 2));
        let drawn = frame(&mut first_run, gpu.clone())?;
        assert_eq!(first_run.translations, 3);

        let mut second_run = Renderer::new(Workers::start(scope, 2));
        second_run.load(&first_run.save())?;
        assert_eq!(frame(&mut second_run, gpu)?, drawn);
        assert_eq!(second_run.translations, 0);
        println!("translations during play: {}, then {}", first_run.translations, second_run.translations);
        Ok(())
    })
}

#[test]
fn the_example_runs() -> Result<()> {
    main()
}
