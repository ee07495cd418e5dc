//! Splits text into labels and statements. Each piece stays a slice of the text, so that an error can be placed.

/// The longest text that is assembled.
const MAX_BYTES: usize = 256 << 20;
/// The most characters of the text that a message repeats.
const QUOTED_CHARACTERS: usize = 40;

/// Why text could not be assembled, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
#[non_exhaustive]
pub struct SyntaxError {
    /// The line, from 1.
    pub line: usize,
    /// The character within the line, from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
}

/// An error at a slice of the text.
pub(super) struct ParseError<'a> {
    pub(super) at: &'a str,
    pub(super) message: String,
}

pub(super) type Parsed<'a, T> = Result<T, ParseError<'a>>;

impl<'a> ParseError<'a> {
    pub(super) fn new(at: &'a str, message: impl Into<String>) -> Self {
        Self { at, message: message.into() }
    }

    pub(super) fn expected(what: &str, found: &'a str) -> Self {
        let quoted = if found.is_empty() { "nothing".to_owned() } else { quote(found) };
        Self::new(found, format!("expected {what}, found {quoted}"))
    }

    pub(super) fn locate(self, text: &str) -> SyntaxError {
        let offset = self.at.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
        let before = without_mark(text.get(..offset).unwrap_or(text));
        let line = before.rsplit('\n').next().unwrap_or(before);
        SyntaxError { line: before.matches('\n').count() + 1, column: line.chars().count() + 1, message: self.message }
    }
}

/// A piece of the text, made safe to print.
pub(super) fn quote(text: &str) -> String {
    let shown: String = text.chars().take(QUOTED_CHARACTERS).flat_map(char::escape_debug).collect();
    format!("`{shown}{}`", if text.chars().nth(QUOTED_CHARACTERS).is_some() { "..." } else { "" })
}

fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// The empty slice at the end of `text`, where something is missing.
pub(super) fn end_of(text: &str) -> &str {
    &text[text.len()..]
}

pub(super) fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(head, _)| head.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// The first word, and the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// The items of a list with commas.
pub(super) fn items(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_set = false;
    let separates = move |letter| {
        is_in_set = letter == '{' || is_in_set && letter != '}';
        letter == ',' && !is_in_set
    };
    text.split(separates).map(str::trim).filter(move |_| !text.is_empty())
}

#[derive(Clone, Copy)]
pub(super) enum Statement<'a> {
    Label(&'a str),
    /// The name with its dot, and the arguments.
    Directive(&'a str, &'a str),
    Instruction(&'a str),
}

/// nvdisasm puts braces round two instructions that issue together. Those of a set of barriers stay.
fn without_braces(piece: &str) -> &str {
    let piece = piece.strip_prefix('{').unwrap_or(piece).trim_start();
    let is_unmatched = piece.matches('}').count() > piece.matches('{').count();
    piece.strip_suffix('}').filter(|_| is_unmatched).unwrap_or(piece).trim_end()
}

pub(super) fn statements(text: &str) -> Parsed<'_, Vec<Statement<'_>>> {
    if text.len() > MAX_BYTES {
        return Err(ParseError::new(text, format!("the text is past the limit of {} MiB", MAX_BYTES >> 20)));
    }
    let mut statements = Vec::new();
    let mut rest = without_mark(text);
    while !rest.is_empty() {
        let (piece, tail) = rest.split_at(rest.find(['\n', '\r', ';', ':', '/', '#']).unwrap_or(rest.len()));
        let piece = without_braces(piece.trim());
        if tail.starts_with(':') {
            statements.push(Statement::Label(piece));
        } else if piece.starts_with('.') {
            let (name, arguments) = first_word(piece);
            statements.push(Statement::Directive(name, arguments));
        } else if !piece.is_empty() {
            statements.push(Statement::Instruction(piece));
        }
        rest = if tail.starts_with("//") || tail.starts_with('#') {
            tail.trim_start_matches(|character| character != '\n' && character != '\r')
        } else if let Some(comment) = tail.strip_prefix("/*") {
            comment.split_once("*/").ok_or_else(|| ParseError::new(tail, "the comment has no end"))?.1
        } else if tail.starts_with('/') {
            return Err(ParseError::new(tail, "a comment starts with `//`, `/*` or `#`"));
        } else {
            tail.get(1..).unwrap_or(tail)
        };
    }
    Ok(statements)
}
