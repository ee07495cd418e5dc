//! Cuts the layouts of transform feedback into outputs. A whole vector is captured where it is. Other runs of words,
//! and all that is captured twice or changed afterwards, go through copies.

use maxrec_interface::{Attributes, Capture, Error, ErrorKind, Feedback, Limit, STREAMS, attribute};

const BUFFERS: usize = 4;
const WORDS: usize = 128;
const LOCATIONS: usize = attribute::LOCATIONS as usize;

/// A capture that is a copy: its stream, and the addresses of its words.
pub(super) type Copied = (u32, Vec<u32>);

/// The locations that every host with transform feedback is taken to have.
const USUAL_LOCATIONS: usize = 30;

pub(crate) fn check_layout(buffers: &[Feedback]) -> Result<(), Error> {
    let is_sound = |it: &Feedback| {
        it.stream < STREAMS
            && it.words.len() <= WORDS
            && it.stride.is_multiple_of(4)
            && it.stride as usize >= 4 * it.words.len()
    };
    if buffers.len() > BUFFERS || !buffers.iter().all(is_sound) {
        return Err(ErrorKind::BadRequest(
            "transform feedback has 4 buffers and 4 streams, and up to 128 words that fit a stride of whole words",
        )
        .into());
    }
    Ok(())
}

/// Fills `captures`. Of the `outputs`, only those in `whole` may be captured in place.
#[cold]
pub(super) fn cut(
    buffers: &[Feedback],
    outputs: Attributes,
    whole: Attributes,
    has_streams: bool,
    captures: &mut Vec<Capture>,
) -> Result<Vec<Copied>, Error> {
    check_layout(buffers)?;
    let legacy =
        attribute::MOVED.iter().filter(|&&address| (outputs & Attributes::LEGACY).vector(address) != 0).count();
    let mut copies = cut_runs(buffers, whole, has_streams, false, captures);
    if !copies.is_empty() && outputs.locations().count_ones() as usize + legacy + copies.len() > USUAL_LOCATIONS {
        captures.clear();
        copies = cut_runs(buffers, whole, has_streams, true, captures);
    }
    match copies.len() {
        ..=LOCATIONS => Ok(copies),
        _ => Err(ErrorKind::Limit(Limit::Locations, LOCATIONS as u32).into()),
    }
}

/// With `by_word`, single words of generic vectors are captured in place too. Each then is a variable of its own.
fn cut_runs(
    buffers: &[Feedback],
    mut whole: Attributes,
    has_streams: bool,
    by_word: bool,
    captures: &mut Vec<Capture>,
) -> Vec<Copied> {
    let mut copies = Vec::new();
    for (buffer, Feedback { stream, stride, words, .. }) in
        (0..).zip(buffers).filter(|(_, it)| has_streams || it.stream == 0)
    {
        let mut rest = &words[..];
        while let [first, ..] = *rest {
            let is_whole = |words: &[u8]| {
                let first = 4 * u32::from(words[0]);
                let is_vector =
                    first == attribute::POSITION || first.is_multiple_of(16) && Attributes::GENERIC.contains(first);
                let is_in_order =
                    words.len() >= 4 && (0..4).all(|at| usize::from(words[at]) == usize::from(words[0]) + at);
                *stream == 0 && is_vector && is_in_order && whole.vector(first) == 15
            };
            let is_single =
                |word: u8| by_word && *stream == 0 && (whole & Attributes::GENERIC).contains(4 * u32::from(word));
            let ends_run = |&at: &usize| {
                at == rest.len() || rest[at] == Feedback::SKIP || is_whole(&rest[at..]) || is_single(rest[at])
            };
            let (in_place, length) = match is_whole(rest) {
                true => (true, 4),
                false if first == Feedback::SKIP || is_single(first) => (is_single(first), 1),
                false => (false, (1..4).find(ends_run).unwrap_or(4)),
            };
            let addresses: Vec<_> = rest[..length].iter().map(|&word| 4 * u32::from(word)).collect();
            let mut capture = Capture::default();
            (capture.buffer, capture.stream, capture.stride) = (buffer, *stream, *stride);
            (capture.offset, capture.words) = (4 * (words.len() - rest.len()) as u32, length as u32);
            rest = &rest[length..];
            if in_place {
                capture.output = Some(addresses[0]);
                whole = whole - addresses.into_iter().collect();
            } else if first == Feedback::SKIP {
                continue;
            } else {
                copies.push((*stream, addresses));
            }
            captures.push(capture);
        }
    }
    copies
}
