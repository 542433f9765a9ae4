//! Resolves the offsets that an annotation tool saved to bytes of the text.

use std::ops::Range;

use phrasemark_io::internal::excerpt;
use phrasemark_runtime::internal::is_unspaced;

use crate::offsets::Offsets;

/// A span as an annotation tool saves it.
#[derive(Clone, Debug)]
pub(super) struct SavedSpan {
    /// Its parts, in the tool's own unit. Only brat has more than one.
    pub parts: Vec<Range<usize>>,
    pub kind: String,
    /// Its text, if the tool saves that too.
    pub quoted: Option<String>,
}

/// The unit that offsets are taken to count.
#[derive(Clone, Copy)]
pub(super) enum Unit {
    /// The user named it.
    Chosen(Offsets),
    /// The tool usually counts in it. It holds unless the spans' quoted texts or the edges of words
    /// show another, because files in a tool's layout are often written by other programs.
    Usual(Offsets),
}

impl Unit {
    pub fn new(chosen: Option<Offsets>, usual: Offsets) -> Self {
        chosen.map_or(Self::Usual(usual), Self::Chosen)
    }

    fn offsets(self) -> Offsets {
        match self {
            Self::Chosen(offsets) | Self::Usual(offsets) => offsets,
        }
    }
}

/// The parts of one span, as bytes of its text.
pub(super) type ByteRanges = Vec<Range<usize>>;

/// Spans as bytes of their text.
pub(super) struct Resolved {
    pub spans: Vec<ByteRanges>,
    /// Whether they fit only, or better, when they are counted in another way than the expected
    /// one.
    pub is_recounted: bool,
}

/// Resolves spans by the counting that puts most of their edges at the edges of words.
pub(super) fn resolve(text: &str, spans: &[SavedSpan], unit: Unit) -> Result<Resolved, String> {
    let countings = Counting::candidates(text, spans, unit);
    let mut best = countings[0].resolve(text, spans);
    let mut is_recounted = false;
    for counting in &countings[1..] {
        let Ok(rival) = counting.resolve(text, spans) else {
            continue;
        };
        let is_better = match &best {
            Ok(best) => count_word_edges(text, &rival) > count_word_edges(text, best),
            Err(_) => true,
        };
        if is_better {
            best = Ok(rival);
            is_recounted = true;
        }
    }
    let spans = best.map_err(|problem| {
        format!("{problem}; check that the text is the one that was labelled, or pass --offsets")
    })?;
    Ok(Resolved {
        spans,
        is_recounted,
    })
}

/// How many characters a CRLF counts as.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Crlf {
    Two,
    /// As in browsers, and in Python's text mode.
    One,
}

/// One way of counting through a text.
#[derive(Clone, Copy)]
struct Counting {
    unit: Offsets,
    crlf: Crlf,
}

impl Counting {
    /// The countings that are worth trying. The expected one is first.
    fn candidates(text: &str, spans: &[SavedSpan], unit: Unit) -> Vec<Self> {
        let mut units = vec![unit.offsets()];
        if matches!(unit, Unit::Usual(_)) && !text.is_ascii() {
            units.push(Offsets::Chars);
            units.push(Offsets::Utf16);
            if spans.iter().all(|span| span.quoted.is_some()) {
                units.push(Offsets::Bytes);
            }
        }
        let line_ends: &[Crlf] = if text.contains("\r\n") {
            &[Crlf::Two, Crlf::One]
        } else {
            &[Crlf::Two]
        };
        let mut countings = Vec::new();
        for unit in units {
            for &crlf in line_ends {
                countings.push(Self { unit, crlf });
            }
        }
        countings
    }

    /// The byte at each offset, or `None` for an offset within a character.
    fn byte_table(self, text: &str) -> Vec<Option<usize>> {
        let mut table = Vec::with_capacity(text.len() + 1);
        for (byte, character) in text.char_indices() {
            if self.crlf == Crlf::One && character == '\n' && text[..byte].ends_with('\r') {
                continue;
            }
            let next_offset = table.len() + self.unit.length_of(character);
            table.push(Some(byte));
            table.resize(next_offset, None);
        }
        table.push(Some(text.len()));
        table
    }

    /// Each span's parts as bytes. The error says why they do not fit the text.
    fn resolve(self, text: &str, spans: &[SavedSpan]) -> Result<Vec<ByteRanges>, String> {
        let table = self.byte_table(text);
        let mut resolved = Vec::new();
        for span in spans {
            let mut parts = Vec::new();
            for part in &span.parts {
                parts.push(self.resolve_part(part, &table)?);
            }
            if let Some(quoted) = &span.quoted {
                check_quoted_text(quoted, text, &parts)?;
            }
            resolved.push(parts);
        }
        Ok(resolved)
    }

    fn resolve_part(
        self,
        part: &Range<usize>,
        table: &[Option<usize>],
    ) -> Result<Range<usize>, String> {
        if let Some(&Some(start)) = table.get(part.start)
            && let Some(&Some(end)) = table.get(part.end)
            && start <= end
        {
            return Ok(start..end);
        }
        Err(format!(
            "the span {} to {} does not fit a text of {} {}",
            part.start,
            part.end,
            table.len() - 1,
            self.unit
        ))
    }
}

fn check_quoted_text(quoted: &str, text: &str, parts: &[Range<usize>]) -> Result<(), String> {
    let part_texts: Vec<&str> = parts.iter().map(|part| &text[part.clone()]).collect();
    let found = part_texts.join(" ");
    // Tools differ in how they quote white space. Label Studio writes a line break as `\n`.
    let visible = |text: &str| text.replace("\\n", "").replace(char::is_whitespace, "");
    if visible(quoted) == visible(&found) {
        return Ok(());
    }
    Err(format!(
        "the span {} has offsets that point at {}",
        excerpt(quoted),
        excerpt(&found)
    ))
}

/// How many edges of these spans lie at the edge of a word.
fn count_word_edges(text: &str, spans: &[ByteRanges]) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    let is_inside_word =
        |byte: usize| text[..byte].ends_with(is_letter) && text[byte..].starts_with(is_letter);
    let mut count = 0;
    for range in spans.iter().flatten() {
        let covered = &text[range.clone()];
        if covered.starts_with(char::is_alphanumeric) && !is_inside_word(range.start) {
            count += 1;
        }
        if covered.ends_with(char::is_alphanumeric) && !is_inside_word(range.end) {
            count += 1;
        }
    }
    count
}
