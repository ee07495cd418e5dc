//! The directives that give the stage, the header and the launch.

use maxrec_interface::{
    Attributes, Stage, TessellationDomain as Domain, TessellationOutput as Output, TessellationSpacing as Spacing,
};

use super::Listing;
use super::literal::{self, Labels};
use super::source::{self, ParseError, Parsed, Statement, quote};
use crate::Header;
use crate::header::{self, Builder, Map, Number};

const OUTPUT_TOPOLOGY: &str = "output_topology";
const TOPOLOGIES: &[(u32, &str)] =
    &[(header::POINTS, "points"), (header::LINE_STRIP, "line_strip"), (header::TRIANGLE_STRIP, "triangle_strip")];
const DOMAINS: &[(Domain, &str)] =
    &[(Domain::Isolines, "isolines"), (Domain::Triangles, "triangles"), (Domain::Quads, "quads")];
const SPACINGS: &[(Spacing, &str)] =
    &[(Spacing::Equal, "equal"), (Spacing::FractionalOdd, "odd"), (Spacing::FractionalEven, "even")];
const OUTPUTS: &[(Output, &str)] = &[
    (Output::Points, "points"),
    (Output::Lines, "lines"),
    (Output::Clockwise, "cw"),
    (Output::CounterClockwise, "ccw"),
];
const MAPS: &[(Map, &str)] = &[
    (Map::Inputs, "inputs"),
    (Map::Outputs, "outputs"),
    (Map::Flat, "flat"),
    (Map::Perspective, "perspective"),
    (Map::ScreenLinear, "screen_linear"),
];

fn numbers(stage: Stage) -> impl Iterator<Item = &'static (Number, &'static str)> {
    header::COMMON_NUMBERS.iter().chain(if stage == Stage::Fragment { header::FRAGMENT_NUMBERS } else { &[] })
}

fn named<'a, T: Copy>(table: &[(T, &str)], text: &'a str) -> Parsed<'a, T> {
    let found = table.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
    found.map(|&(value, _)| value).ok_or_else(|| {
        let names: Vec<_> = table.iter().map(|&(_, name)| name).collect();
        ParseError::expected(&format!("one of {}", names.join(", ")), text)
    })
}

fn name_of<T: PartialEq>(table: &[(T, &'static str)], value: T) -> &'static str {
    table.iter().find(|(known, _)| *known == value).map_or("", |&(_, name)| name)
}

pub(super) fn exactly<const N: usize>(arguments: &str) -> Parsed<'_, [&str; N]> {
    let items: Vec<_> = source::items(arguments).collect();
    items.try_into().map_err(|_| ParseError::expected(&format!("{N} values with commas between them"), arguments))
}

fn number(text: &str) -> Parsed<'_, u32> {
    literal::integer(text, &Labels::new())
}

/// A number of `width` bits. A flag without a value is set.
fn bounded(text: &str, width: u32) -> Parsed<'_, u32> {
    let value = if text.is_empty() && width == 1 { 1 } else { number(text)? };
    let most = u32::MAX >> (32 - width);
    if value <= most { Ok(value) } else { Err(ParseError::expected(&format!("at most {most}"), text)) }
}

/// What the directives have said so far.
pub(super) struct Settings {
    listing: Listing,
    header: Option<Builder>,
}

impl Settings {
    /// Finds the stage first, since it decides what the other directives mean.
    pub(super) fn new<'a>(statements: &[Statement<'a>]) -> Parsed<'a, Self> {
        let mut stage = None;
        for &statement in statements {
            if let Statement::Directive(name, argument) = statement
                && name.eq_ignore_ascii_case(".stage")
                && stage.replace(named(&Stage::ALL.map(|stage| (stage, stage.name())), argument)?).is_some()
            {
                return Err(ParseError::new(name, "the stage is given twice"));
            }
        }
        let stage = stage.unwrap_or(Stage::Compute);
        Ok(Self { listing: Listing::new(stage, []), header: (stage != Stage::Compute).then(|| Builder::new(stage)) })
    }

    pub(super) fn apply<'a>(&mut self, directive: &'a str, arguments: &'a str) -> Parsed<'a, ()> {
        let listing = &mut self.listing;
        let (stage, launch, state) = (listing.request.stage, &mut listing.request.launch, &mut listing.request.state);
        let name = directive[1..].to_ascii_lowercase();
        match (&*name, stage) {
            ("stage", _) => {}
            ("registers", _) => listing.registers = Some(number(arguments)?),
            ("barriers", Stage::Compute) => listing.barriers = Some(number(arguments)?),
            ("workgroup_size", Stage::Compute) => {
                let [x, y, z] = exactly(arguments)?;
                launch.workgroup_size = [number(x)?, number(y)?, number(z)?];
            }
            ("shared_bytes", Stage::Compute) => launch.shared_bytes = number(arguments)?,
            ("local_bytes", Stage::Compute) => launch.local_bytes = number(arguments)?,
            ("early_tests", Stage::Fragment) => state.early_tests = bounded(arguments, 1)? != 0,
            ("per_sample", Stage::Fragment) => state.per_sample = bounded(arguments, 1)? != 0,
            ("post_depth_coverage", Stage::Fragment) => state.post_depth_coverage = bounded(arguments, 1)? != 0,
            ("tessellation", Stage::TessEval) => {
                let [domain, spacing, output] = exactly(arguments)?;
                state.tessellation.domain = named(DOMAINS, domain)?;
                state.tessellation.spacing = named(SPACINGS, spacing)?;
                state.tessellation.output = named(OUTPUTS, output)?;
            }
            _ => {
                let applied = self.header.as_mut().map(|header| apply_to_header(header, stage, &name, arguments));
                if applied.transpose()? != Some(true) {
                    return Err(ParseError::new(
                        directive,
                        format!("a {stage} program has no directive {}", quote(directive)),
                    ));
                }
            }
        }
        Ok(())
    }

    /// The listing, with the header as its code.
    pub(super) fn finish(mut self) -> Listing {
        self.listing.code.extend(self.header.iter().flat_map(|header| header.words).flat_map(u32::to_le_bytes));
        self.listing
    }
}

/// Whether the header has such a directive.
fn apply_to_header<'a>(header: &mut Builder, stage: Stage, name: &str, arguments: &'a str) -> Parsed<'a, bool> {
    if let Some(&(number, _)) = numbers(stage).find(|&&(_, known)| known == name) {
        header.set(number, bounded(arguments, number.width)?);
    } else if name == OUTPUT_TOPOLOGY {
        header.set(header::TOPOLOGY, named(TOPOLOGIES, arguments)?);
    } else if name == "header_bits" {
        let [index, bits] = exactly(arguments)?;
        let word = header.words.get_mut(number(index)? as usize);
        *word.ok_or_else(|| ParseError::expected("a word of the header, 0 to 19", index))? ^= number(bits)?;
    } else if let Ok(map) = named(MAPS, name) {
        for range in source::items(arguments) {
            let (first, last) = range.split_once("..").unwrap_or((range, range));
            let (first, last) = (number(first.trim())?, number(last.trim())?);
            if first > last || (first | last) % 4 != 0 || !(first..=last).step_by(4).all(|at| header.insert(map, at)) {
                return Err(ParseError::new(
                    range,
                    format!("a {stage} header cannot list {} in .{name}", quote(range)),
                ));
            }
        }
    } else {
        return Ok(false);
    }
    Ok(true)
}

pub(super) fn print(listing: &Listing, header: Option<&Header>) -> String {
    let (stage, launch, state) = (listing.request.stage, &listing.request.launch, &listing.request.state);
    let mut lines = vec![format!(".stage {stage}")];
    lines.extend(listing.registers.map(|count| format!(".registers {count}")));
    match stage {
        Stage::Compute => {
            let [x, y, z] = launch.workgroup_size;
            lines.push(format!(".workgroup_size {x}, {y}, {z}"));
            lines.push(format!(".shared_bytes {}", launch.shared_bytes));
            lines.push(format!(".local_bytes {}", launch.local_bytes));
            lines.extend(listing.barriers.map(|count| format!(".barriers {count}")));
        }
        Stage::Fragment => {
            lines.extend(state.early_tests.then(|| ".early_tests".to_owned()));
            lines.extend(state.per_sample.then(|| ".per_sample".to_owned()));
            lines.extend(state.post_depth_coverage.then(|| ".post_depth_coverage".to_owned()));
        }
        Stage::TessEval => {
            let mode = state.tessellation;
            let names = [name_of(DOMAINS, mode.domain), name_of(SPACINGS, mode.spacing), name_of(OUTPUTS, mode.output)];
            lines.push(format!(".tessellation {}", names.join(", ")));
        }
        Stage::Vertex | Stage::TessControl | Stage::Geometry => {}
    }
    if let Some(header) = header {
        print_header(header, &mut lines);
    }
    lines.join("\n") + "\n"
}

fn print_header(header: &Header, lines: &mut Vec<String>) {
    // Building the header again shows which bits the directives do not explain.
    let mut built = Builder::new(header.stage());
    for &(number, name) in numbers(header.stage()) {
        let value = header.number(number);
        built.set(number, value);
        match (value, number.width) {
            (0, _) => {}
            (_, 1) => lines.push(format!(".{name}")),
            (_, 32) => lines.push(format!(".{name} {value:#x}")),
            _ => lines.push(format!(".{name} {value}")),
        }
    }
    if header.output_topology().is_some() {
        let value = header.number(header::TOPOLOGY);
        built.set(header::TOPOLOGY, value);
        lines.push(format!(".{OUTPUT_TOPOLOGY} {}", name_of(TOPOLOGIES, value)));
    }
    let fragment = header.fragment_inputs();
    for &(map, name) in MAPS {
        let set = match map {
            Map::Inputs if header.stage() == Stage::Fragment => fragment.system,
            Map::Inputs => header.inputs(),
            Map::Outputs => header.outputs(),
            Map::Flat => fragment.flat,
            Map::Perspective => fragment.perspective,
            Map::ScreenLinear => fragment.screen_linear,
        };
        if set != Attributes::default() {
            let addresses: Vec<_> = set.iter().filter(|&address| built.insert(map, address)).collect();
            let ranges = addresses.chunk_by(|last, next| last + 4 == *next).map(|run| match run {
                [first, .., last] => format!("{first:#x}..{last:#x}"),
                _ => format!("{:#x}", run[0]),
            });
            lines.push(format!(".{name} {}", ranges.collect::<Vec<_>>().join(", ")));
        }
    }
    for (index, (word, built)) in header.words().into_iter().zip(built.words).enumerate() {
        if word != built {
            lines.push(format!(".header_bits {index}, {:#x}", word ^ built));
        }
    }
}
