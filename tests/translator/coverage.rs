//! Makes the table of `docs/instructions.md` by translating every encoding, and checks that the file has it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

use maxrec::{ErrorKind, Features, Profile, Stage, Translator};
use maxrec_cases::Program;
use maxrec_isa::{Encoding, Field, Form, Header, Instruction, Kind, Opcode, Pred, assemble_word, decode};

use crate::support::program;

/// `cargo xtask coverage` sets this to have the file written.
const WRITE: &str = "MAXREC_WRITE_COVERAGE";
/// The file's own text ends here.
const MARK: &str = "<!-- `cargo xtask coverage` writes the rest. -->\n";
/// Past this many values of one field, the table names only the field.
const MOST_VALUES: usize = 7;

/// The instruction stands at `probe`. Its sources can be traced, and its results and the control stack are observed.
const HOST: &str = ".constants 0, 0, probe, target
    MOV R4, c[1][0]; MOV R5, c[1][4]; LDC.64 R8, c[3][0]; LDC.64 R10, c[3][8]
    R2P PR, R11, 0x7f; R2P CC, R10, 0xf
    SSY outer; PBK outer; PCNT outer; PRET outer; PLONGJMP outer
    probe: NOP
    @P1 SYNC; @P2 BRK; @P3 CONT; @P4 RET; @P5 LONGJMP; @P6 EXIT; IADD R0, R0, 1
    target: IADD R0, R0, 2
    outer: P2R R12, PR, RZ, 0x7f; P2R R13, CC, RZ, 0xf; MOV R14, c[0][0]; MOV R15, c[0][4]
    STG.E.128 [R14], R0; STG.E.64 [R14+16], R12; EXIT";
const STAGES: [(&str, &str); 6] = [
    ("C", ".shared_bytes 64; .local_bytes 64; .workgroup_size 32, 1, 1"),
    ("F", ".stage fragment; .kills; .perspective 0x80..0x8c; .inputs 0x7c"),
    ("V", ".stage vertex; .inputs 0x80..0x8c; .outputs 0x80..0x8c"),
    ("TC", ".stage tess_control; .inputs 0x80..0x8c; .outputs 0x80..0x8c"),
    ("TE", ".stage tess_eval; .inputs 0x80..0x8c; .outputs 0x80..0x8c"),
    ("G", ".stage geometry; .output_topology points; .inputs 0x80..0x8c; .outputs 0x80..0x8c"),
];

/// A refusal's reason or an approximation's kind. Refusals sort first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Refused(String),
    Reported(String),
}

#[derive(Clone)]
struct Outcome {
    causes: BTreeSet<Cause>,
    words: Option<Vec<u32>>,
}

impl Outcome {
    fn badness(&self) -> (bool, usize) {
        (self.words.is_none(), self.causes.len())
    }
}

struct Prober {
    hosts: [Program; 6],
    /// The addresses of the labels `probe` and `target`.
    probe: u32,
    target: u32,
    profile: Profile,
    translator: Translator,
}

impl Prober {
    fn new() -> Self {
        let hosts = STAGES.map(|(_, directives)| program(&format!("{directives}\n{HOST}")));
        let [.., probe, target] = hosts[0].guest.constants[0].1[..] else { panic!("the labels are constants") };
        let mut profile = Profile::desktop();
        profile.features = Features::all();
        Self { hosts, probe, target, profile, translator: Translator::new() }
    }

    /// What a branch must hold to reach `target`, in a program whose code starts at `origin`.
    fn distance(&self, opcode: Opcode, origin: u32) -> u32 {
        let is_absolute = matches!(opcode, Opcode::Jmp | Opcode::Jmx | Opcode::Jcal);
        if is_absolute { self.target + origin } else { self.target - self.probe - 8 }
    }

    fn in_stage(&mut self, stage: usize, mut word: u64) -> Outcome {
        let instruction = decode(word).unwrap();
        let origin = if self.hosts[stage].request.stage == Stage::Compute { 0 } else { Header::BYTES as u32 };
        let distance = self.distance(instruction.opcode(), origin);
        if let Some(field) = instruction.encoding().fields().find(|field| field.name() == "target") {
            word = field.write(word, if field.kind() == Kind::Constant { 1 << 16 | 8 } else { distance }).unwrap();
        }
        let Program { request, guest, .. } = &mut self.hosts[stage];
        guest.constants[0].1[2] = distance;
        guest.code[(origin + self.probe) as usize..][..8].copy_from_slice(&word.to_le_bytes());
        match self.translator.translate(request, guest, &self.profile) {
            Ok(translation) => {
                let own = translation.reflection.approximations.iter().filter(|found| found.address == self.probe);
                let causes = own.map(|found| Cause::Reported(format!("{:?}", found.kind))).collect();
                Outcome { causes, words: Some(translation.words) }
            }
            Err(error) => match error.kind() {
                ErrorKind::Invalid { reason, .. } | ErrorKind::Unsupported { reason, .. }
                    if error.address() == Some(self.probe) =>
                {
                    Outcome { causes: [Cause::Refused((*reason).into())].into(), words: None }
                }
                _ => panic!("{instruction} {error}"),
            },
        }
    }

    /// The outcome in the stage that suits a word best, and that stage.
    fn at_best(&mut self, word: u64, stages: &[usize]) -> (Outcome, usize) {
        let mut outcomes = Vec::new();
        for &stage in stages {
            outcomes.push((self.in_stage(stage, word), stage));
            if outcomes.last().unwrap().0.causes.is_empty() {
                break;
            }
        }
        outcomes.into_iter().min_by_key(|(outcome, _)| outcome.badness()).unwrap()
    }

    /// A word of an encoding in which no change of one field removes a cause.
    fn plainest(&mut self, encoding: Encoding) -> u64 {
        let all = [0, 1, 2, 3, 4, 5];
        let mut word = first_word(encoding);
        loop {
            let badness = self.at_best(word, &all).0.badness();
            let mut named = variations(encoding, word).filter(|variation| badness.1 > 0 && !variation.is_reserved);
            match named.find(|variation| self.at_best(variation.word, &all).0.badness() < badness) {
                Some(better) => word = better.word,
                None => return word,
            }
        }
    }
}

fn first_word(encoding: Encoding) -> u64 {
    let guard = if encoding.opcode().has_guard() { u64::from(Pred::TRUE.0) << 16 } else { 0 };
    encoding.fields().fold(encoding.pattern() | guard, |word, field| {
        let value = match (field.kind(), field.name()) {
            (Kind::Register, name) if name.starts_with("dest") => 0,
            (Kind::Register, "a") => 4,
            (Kind::Register, _) => 8,
            (Kind::Predicate | Kind::Condition, _) => Pred::TRUE.0.into(),
            (Kind::Choice(names), _) => {
                let usual = names.iter().find(|(_, name)| matches!(*name, "T" | "32" | "2D"));
                usual.unwrap_or(&names[0]).0
            }
            (Kind::Unsigned, "offset") => 0x80,
            (Kind::Unsigned, "components" | "lanes") => 15,
            _ => 0,
        };
        written(encoding, field, word, value).unwrap_or(word)
    })
}

fn written(encoding: Encoding, field: Field, word: u64, value: u32) -> Option<u64> {
    let is_same = |&word: &u64| {
        let decoded = decode(word).map(|instruction| (instruction.opcode(), instruction.form()));
        word & encoding.mask() == encoding.pattern() && decoded == Some((encoding.opcode(), encoding.form()))
    };
    field.write(word, value).filter(is_same)
}

/// A word that differs from another in one modifier, predicate or mask.
struct Variation {
    word: u64,
    field: &'static str,
    /// The value as assembly has it, if it has a name.
    name: Option<String>,
    is_reserved: bool,
}

fn variations(encoding: Encoding, base: u64) -> impl Iterator<Item = Variation> {
    let modifiers = |word| {
        let text = decode(word).unwrap().to_string();
        text.split([' ', ';']).next().unwrap().split('.').map(String::from).collect::<Vec<_>>()
    };
    encoding.fields().flat_map(move |field| {
        let values = match field.kind() {
            Kind::Flag => 0..2,
            Kind::Choice(_) => 0..256,
            Kind::Predicate | Kind::Condition => 0..1,
            Kind::Unsigned if field.mask().count_ones() <= 4 => 0..16,
            _ => 0..0,
        };
        values.filter_map(move |value| {
            let word = written(encoding, field, base, value).filter(|&word| word != base)?;
            let name = match field.kind() {
                Kind::Choice(names) => names.iter().find(|&&(named, _)| named == value).map(|&(_, name)| name.into()),
                Kind::Flag => modifiers(word).into_iter().find(|modifier| !modifiers(base).contains(modifier)),
                _ => None,
            };
            let is_reserved = name.is_none() && matches!(field.kind(), Kind::Choice(_));
            let name = name.map(|name| if field.is_modifier() { format!(".{name}") } else { name });
            Some(Variation { word, field: field.name(), name, is_reserved })
        })
    })
}

/// What has one cause: the plainest word of some encodings, and the values of each field that bring it about.
#[derive(Default)]
struct Triggers {
    words: Vec<Instruction>,
    fields: BTreeMap<&'static str, BTreeSet<Option<String>>>,
}

fn form_name(form: Form) -> String {
    if form == Form::Only { "Plain".into() } else { format!("{form:?}") }
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    names.filter(|name| seen.insert(name.clone())).collect()
}

impl Triggers {
    fn describe(&self, opcode: Opcode) -> String {
        if self.words.len() == opcode.encodings().count() {
            return "always".into();
        }
        let forms = self.words.iter().map(|word| {
            let with_cause = self.words.iter().filter(|other| other.form() == word.form()).count();
            match with_cause == opcode.encodings().filter(|other| other.form() == word.form()).count() {
                true => form_name(word.form()),
                false => format!("as in `{}`", word.to_string().trim_end_matches(';')),
            }
        });
        let fields =
            self.fields.iter().map(|(field, values)| match values.iter().cloned().collect::<Option<Vec<_>>>() {
                Some(names) if names.len() <= MOST_VALUES => format!("`{}`", names.join("` `")),
                _ => format!("*{field}*"),
            });
        distinct(forms.chain(fields)).join(", ")
    }
}

fn row(prober: &mut Prober, opcode: Opcode) -> String {
    let nop = assemble_word("NOP", 8).unwrap();
    let (mut causes, mut allowed) = (BTreeMap::<Cause, Triggers>::new(), BTreeSet::new());
    let (mut has_effect, mut ignored) = (false, BTreeSet::new());
    for encoding in opcode.encodings() {
        let word = prober.plainest(encoding);
        let stages: Vec<_> = (0..STAGES.len()).filter(|&stage| prober.in_stage(stage, word).words.is_some()).collect();
        allowed.extend(&stages);
        let (plain, _) = prober.at_best(word, if stages.is_empty() { &[0] } else { &stages });
        plain
            .causes
            .iter()
            .for_each(|cause| causes.entry(cause.clone()).or_default().words.push(decode(word).unwrap()));
        let mut changes_module = |prober: &mut Prober, (outcome, stage): &(Outcome, usize)| {
            has_effect = has_effect || outcome.words.is_some() && outcome.words != prober.in_stage(*stage, nop).words;
        };
        let Some(&first) = stages.first() else { continue };
        let outcome = (prober.in_stage(first, word), first);
        changes_module(prober, &outcome);
        for variation in variations(encoding, word) {
            let outcome = prober.at_best(variation.word, &stages);
            changes_module(prober, &outcome);
            if variation.is_reserved {
                ignored.extend(outcome.0.causes.is_empty().then_some(variation.field));
                continue;
            }
            for cause in outcome.0.causes.difference(&plain.causes) {
                let values = causes.entry(cause.clone()).or_default().fields.entry(variation.field).or_default();
                values.insert(variation.name.clone());
            }
        }
    }

    let (mut refused, mut reported) = (Vec::new(), Vec::new());
    for (cause, triggers) in &causes {
        let when = triggers.describe(opcode);
        match cause {
            Cause::Refused(reason) if allowed.is_empty() => refused.push(reason.clone()),
            Cause::Refused(reason) => refused.push(format!("{when}: {reason}")),
            Cause::Reported(kind) => reported.push(format!("{when}: {kind}")),
        }
    }
    let mut result: String = match allowed.len() {
        0 => "refused".into(),
        _ if !has_effect => "no effect".into(),
        6 => "translated".into(),
        _ => format!("translated in {}", allowed.iter().map(|&at: &usize| STAGES[at].0).collect::<Vec<_>>().join(", ")),
    };
    result.extend(ignored.iter().filter(|_| has_effect).map(|field| format!("; ignores a reserved *{field}*")));
    let forms = distinct(opcode.encodings().map(|encoding| form_name(encoding.form()))).join(", ");
    format!("| `{}` | {forms} | {result} | {} | {} |\n", opcode.name(), refused.join("<br>"), reported.join("<br>"))
}

#[test]
fn the_table_of_instructions_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/instructions.md");
    let old = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (introduction, _) = old.split_once(MARK).unwrap();
    let mut new =
        format!("{introduction}{MARK}\n| Opcode | Forms | Result | Refused | Reported |\n|---|---|---|---|---|\n");
    let mut prober = Prober::new();
    new.extend(Opcode::ALL.iter().map(|&opcode| row(&mut prober, opcode)));
    if env::var_os(WRITE).is_some() {
        return fs::write(path, new).unwrap();
    }
    let changed: Vec<_> = new.lines().filter(|line| !old.lines().any(|known| known == *line)).collect();
    assert!(old == new, "docs/instructions.md is stale: run `cargo xtask coverage`\n{}", changed.join("\n"));
}
