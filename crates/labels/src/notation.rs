//! The ways of writing a tag: `B-PER`, `PER-B`, a bare `PER`, or an integer that stands for one.

use phrasemark_io::internal::excerpt;

use crate::tags::{Place, Tag};

/// How one column writes its tags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// `B-PER`.
    Prefix,
    /// `PER-B`.
    Suffix,
    /// `PER`. A run of tokens with one type is one entity.
    Bare,
    /// conlleval's `-r`: any text is a type, and each token is an entity of its own.
    Raw { outside: String },
}

impl Notation {
    /// The notation that a tag shows. `O` shows none, and nor does text that is no tag.
    fn of(text: &str) -> Option<Self> {
        if is_outside(text) {
            None
        } else if Tag::parse(text).is_some() {
            Some(Self::Prefix)
        } else if parse_suffixed(text).is_some() {
            Some(Self::Suffix)
        } else {
            is_bare_type(text).then_some(Self::Bare)
        }
    }

    /// The commonest notation among some tags. A tie goes to `B-PER`.
    pub fn commonest(texts: &[&str]) -> Option<Self> {
        let shown: Vec<Self> = texts.iter().filter_map(|text| Self::of(text)).collect();
        let mut best = None;
        let mut best_count = 0;
        for notation in [Self::Prefix, Self::Suffix, Self::Bare] {
            let count = shown.iter().filter(|other| **other == notation).count();
            if count > best_count {
                best = Some(notation);
                best_count = count;
            }
        }
        best
    }

    fn parse(&self, text: &str) -> Option<Tag> {
        match self {
            Self::Raw { outside } if text == outside || text == "O" => Some(Tag::OUTSIDE),
            Self::Raw { .. } => (!text.is_empty()).then(|| Tag::new(Place::Begin, text)),
            _ if is_outside(text) => Some(Tag::OUTSIDE),
            Self::Prefix => Tag::parse(text),
            Self::Suffix => parse_suffixed(text),
            // `E-mail` may be a type, but `B-PER` among bare types is a mistake.
            Self::Bare if text.starts_with("B-") || text.starts_with("I-") => None,
            Self::Bare => is_bare_type(text).then(|| Tag::new(Place::Inside, text)),
        }
    }
}

pub(crate) fn is_outside(text: &str) -> bool {
    matches!(text, "O" | "o")
}

/// Whether text is `O`, or a letter with a type. A lone `I` or `B` is as likely to be a word.
pub(crate) fn is_clear_tag(text: &str) -> bool {
    text == "O" || (text.len() > 1 && Tag::parse(text).is_some())
}

fn parse_suffixed(text: &str) -> Option<Tag> {
    let (kind, letter) = text.rsplit_once(['-', '_'])?;
    if !letter.starts_with(char::is_uppercase) || !is_bare_type(kind) {
        return None;
    }
    Tag::parse(&format!("{letter}-{kind}"))
}

fn is_bare_type(text: &str) -> bool {
    let is_allowed = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || " -_/.:&".contains(c);
    text.starts_with(char::is_alphabetic)
        && !text.ends_with(['-', '_', '/', '.', ':', '&'])
        && text.chars().all(is_allowed)
}

/// The name that an integer tag stands for, or else the text itself.
pub(crate) fn name_of<'a>(text: &'a str, names: &'a [String]) -> &'a str {
    // A column of integers with a gap in it comes out of pandas as `3.0`.
    let digits = text.strip_suffix(".0").unwrap_or(text);
    match digits.parse::<usize>() {
        Ok(index) if index < names.len() => &names[index],
        _ => text,
    }
}

/// Reads one sentence's tags in any notation. An integer is an index into `names`.
pub(crate) fn parse_tags(texts: &[&str], names: &[String]) -> Result<Vec<Tag>, String> {
    let mut parser = TagParser::for_sample(texts, names);
    texts.iter().map(|text| parser.parse(text)).collect()
}

/// Reads the tags of one column, and requires them to share one notation.
#[derive(Clone, Debug)]
pub(crate) struct TagParser {
    /// Unknown while every tag has been `O`.
    notation: Option<Notation>,
    names: Vec<String>,
}

impl TagParser {
    /// A parser for the column that starts with `texts`. An integer is an index into `names`.
    pub fn for_sample(texts: &[&str], names: &[String]) -> Self {
        let has_integers = texts.iter().any(|text| name_of(text, names) != *text);
        let notation = if has_integers {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            Notation::commonest(&names)
        } else {
            Notation::commonest(texts)
        };
        Self {
            notation,
            names: names.to_vec(),
        }
    }

    /// A parser for conlleval's raw tags.
    pub fn raw(outside: &str) -> Self {
        Self {
            notation: Some(Notation::Raw {
                outside: outside.into(),
            }),
            names: Vec::new(),
        }
    }

    pub fn notation(&self) -> Option<&Notation> {
        self.notation.as_ref()
    }

    /// The tag that `text` would be read as.
    pub fn peek(&self, text: &str) -> Option<Tag> {
        let text = name_of(text, &self.names);
        match &self.notation {
            Some(notation) => notation.parse(text),
            None => Notation::of(text).unwrap_or(Notation::Prefix).parse(text),
        }
    }

    /// Reads a tag. The error says what is wrong with it, and what to do.
    pub fn parse(&mut self, text: &str) -> Result<Tag, String> {
        let tag = self.peek(text).ok_or_else(|| self.problem(text))?;
        if self.notation.is_none() {
            self.notation = Notation::of(name_of(text, &self.names));
        }
        Ok(tag)
    }

    fn problem(&self, text: &str) -> String {
        let shown = excerpt(text);
        if text.is_empty() {
            return "has an empty tag; write O for a token that is in no entity".into();
        }
        let is_integer = text.parse::<i64>().is_ok();
        if is_integer && !self.names.is_empty() {
            let last = self.names.len() - 1;
            return format!("the tag {shown} has no name; --tag-names gives names for 0 to {last}");
        }
        if is_integer {
            return format!(
                "{shown} is not a tag such as O, B-PER or I-PER; if tags are integers, pass \
                 --tag-names"
            );
        }
        let examples = match self.notation {
            Some(Notation::Suffix) => "O, PER-B or PER-I",
            Some(Notation::Bare) => "O or PER",
            _ => "O, B-PER or I-PER",
        };
        format!("{shown} is not a tag such as {examples}; write all the tags of a file in one way")
    }
}
