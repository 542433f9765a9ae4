//! What the offsets of a span count, and the bytes that they stand for.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use phrasemark_io::excerpt;
use phrasemark_runtime::is_unspaced;

/// What the offsets of spans count. The units agree on ASCII text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Offsets {
    /// Unicode code points, as Python counts them.
    Chars,
    /// UTF-16 code units, as JavaScript counts them. Most emoji take two.
    Utf16,
    /// Bytes of UTF-8.
    Bytes,
}

impl fmt::Display for Offsets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chars => "code points",
            Self::Utf16 => "UTF-16 units",
            Self::Bytes => "bytes",
        })
    }
}

impl FromStr for Offsets {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match &*name.to_lowercase() {
            "chars" => Ok(Self::Chars),
            "utf16" | "utf-16" => Ok(Self::Utf16),
            "bytes" => Ok(Self::Bytes),
            _ => Err("the units are chars, utf16 and bytes".into()),
        }
    }
}

/// A span as an annotation tool saves it.
#[derive(Clone, Debug)]
pub(super) struct SavedSpan {
    /// Its parts, in the tool's own unit. Only brat has more than one.
    pub parts: Vec<Range<usize>>,
    pub kind: String,
    /// Its text, if the tool saves that too.
    pub quoted: Option<String>,
}

/// One way of counting through a text.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Counting {
    unit: Offsets,
    /// Browsers, and Python's text mode, turn CRLF into one character.
    joins_crlf: bool,
}

impl Counting {
    /// The byte at each offset, or `None` within a character.
    fn bytes(self, text: &str) -> Vec<Option<usize>> {
        let mut bytes = Vec::with_capacity(text.len() + 1);
        for (at, c) in text.char_indices() {
            if self.joins_crlf && c == '\n' && text[..at].ends_with('\r') {
                continue;
            }
            let length = match self.unit {
                Offsets::Chars => 1,
                Offsets::Utf16 => c.len_utf16(),
                Offsets::Bytes => c.len_utf8(),
            };
            bytes.push(Some(at));
            bytes.resize(bytes.len() + length - 1, None);
        }
        bytes.push(Some(text.len()));
        bytes
    }

    /// Each span's parts as bytes. The error says why they do not fit the text.
    fn resolve(self, text: &str, spans: &[SavedSpan]) -> Result<Vec<Vec<Range<usize>>>, String> {
        let bytes = self.bytes(text);
        let byte = |offset: usize| bytes.get(offset).copied().flatten();
        let mut resolved = Vec::new();
        for span in spans {
            let mut parts = Vec::new();
            for part in &span.parts {
                let range = byte(part.start)
                    .zip(byte(part.end))
                    .filter(|(start, end)| start <= end);
                let (start, end) = range.ok_or_else(|| {
                    format!(
                        "the span {} to {} does not fit a text of {} {}",
                        part.start,
                        part.end,
                        bytes.len() - 1,
                        self.unit
                    )
                })?;
                parts.push(start..end);
            }
            let found = parts
                .iter()
                .map(|part| &text[part.clone()])
                .collect::<Vec<_>>()
                .join(" ");
            if let Some(quoted) = span
                .quoted
                .as_ref()
                .filter(|quoted| !is_same_text(quoted, &found))
            {
                return Err(format!(
                    "the span {} has offsets that point at {}",
                    excerpt(quoted),
                    excerpt(&found)
                ));
            }
            resolved.push(parts);
        }
        Ok(resolved)
    }
}

/// Tools differ in how they quote white space. Label Studio writes a line break as `\n`.
fn is_same_text(quoted: &str, found: &str) -> bool {
    let visible = |text: &str| text.replace("\\n", "").replace(char::is_whitespace, "");
    visible(quoted) == visible(found)
}

/// How many edges of these ranges lie at the edge of a word.
fn word_edges<'a>(text: &str, ranges: impl Iterator<Item = &'a Range<usize>>) -> usize {
    let is_inside_word = |at: usize| {
        let is_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
        text[..at].ends_with(is_letter) && text[at..].starts_with(is_letter)
    };
    let mut count = 0;
    for range in ranges {
        let inner = &text[range.clone()];
        count +=
            usize::from(!is_inside_word(range.start) && inner.starts_with(char::is_alphanumeric));
        count += usize::from(!is_inside_word(range.end) && inner.ends_with(char::is_alphanumeric));
    }
    count
}

/// Spans as bytes of their text.
pub(super) struct Resolved {
    /// The parts of each span.
    pub parts: Vec<Vec<Range<usize>>>,
    /// Whether they fit only in another unit than the usual one.
    pub is_recounted: bool,
}

/// Counts in the unit that the user `chose`. Otherwise the tool's `usual` unit holds, unless the spans' quoted texts
/// or the edges of words show another: files in a tool's layout are often written by other programs.
pub(super) fn resolve(
    text: &str,
    spans: &[SavedSpan],
    usual: Offsets,
    chosen: Option<Offsets>,
) -> Result<Resolved, String> {
    let is_quoted = spans.iter().all(|span| span.quoted.is_some());
    let mut units = vec![chosen.unwrap_or(usual)];
    if chosen.is_none() && !text.is_ascii() {
        units.extend([Offsets::Chars, Offsets::Utf16]);
        units.extend(is_quoted.then_some(Offsets::Bytes));
    }
    let mut countings = Vec::new();
    for unit in units {
        countings.push(Counting {
            unit,
            joins_crlf: false,
        });
        countings.extend(text.contains("\r\n").then_some(Counting {
            unit,
            joins_crlf: true,
        }));
    }
    let edges = |parts: &[Vec<Range<usize>>]| word_edges(text, parts.iter().flatten());
    let mut best = countings[0].resolve(text, spans).map(|parts| Resolved {
        parts,
        is_recounted: false,
    });
    for counting in &countings[1..] {
        if let Ok(parts) = counting.resolve(text, spans)
            && !best
                .as_ref()
                .is_ok_and(|best| edges(&best.parts) >= edges(&parts))
        {
            best = Ok(Resolved {
                parts,
                is_recounted: true,
            });
        }
    }
    best.map_err(|problem| {
        format!("{problem}; check that the text is the one that was labelled, or pass --offsets")
    })
}
