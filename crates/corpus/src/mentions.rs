//! The brackets that mark mentions in CoNLL-2012's last column and in CoNLL-U's `Entity=`.

/// Which part of a discontinuous mention a bracket belongs to, as `[1/2]` says in CorefUD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MentionPart {
    /// The part's number, from 1.
    pub number: u32,
    /// How many parts the mention has.
    pub total: u32,
}

/// One mark on a token, such as `(e1-person`, `e1)` or `(7)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MentionMark<'a> {
    /// The id of the mention's coreference chain.
    pub chain: &'a str,
    /// The part, if the mention is discontinuous.
    pub part: Option<MentionPart>,
    /// Whether the mention, or its part, starts at this token.
    pub opens: bool,
    /// Whether it ends at this token.
    pub closes: bool,
}

/// How one file writes its marks.
#[derive(Clone, Copy, Debug, Default)]
pub struct MentionNotation {
    /// Which of a mark's hyphenated attributes is the chain's id, if the file says.
    id_attribute: Option<usize>,
}

impl MentionNotation {
    /// Takes the order of attributes from a comment such as `global.Entity = eid-etype-head`, given
    /// without its `#`. Other comments change nothing.
    pub fn read_comment(&mut self, comment: &str) {
        if let Some((key, attributes)) = comment.split_once('=')
            && key.trim() == "global.Entity"
        {
            self.id_attribute = attributes
                .trim()
                .split('-')
                .position(|name| matches!(name, "eid" | "GRP"));
        }
    }

    /// Reads a token's marks, such as `(1|(2)` or `(e1-person(e2-place)`. Returns `None` for anything else.
    pub fn marks(self, cell: &str) -> Option<Vec<MentionMark<'_>>> {
        let mut marks = Vec::new();
        let mut rest = if matches!(cell, "-" | "_") { "" } else { cell };
        while !rest.is_empty() {
            let opens = rest.starts_with('(');
            let body = &rest[usize::from(opens)..];
            let (label, after) = body.split_at(body.find(['(', ')', '|']).unwrap_or(body.len()));
            let closes = after.starts_with(')');
            // A closing mark usually has the id alone.
            let id = label
                .split('-')
                .nth(self.id_attribute.unwrap_or(0))
                .unwrap_or(label);
            let (chain, part) = match id.split_once('[') {
                Some((chain, part)) => (chain, Some(parse_part(part)?)),
                None => (id, None),
            };
            let is_id = match self.id_attribute {
                Some(_) => !chain.is_empty(),
                None => chain.ends_with(|c: char| c.is_ascii_digit()),
            };
            if !is_id || !(opens || closes) {
                return None;
            }
            marks.push(MentionMark {
                chain,
                part,
                opens,
                closes,
            });
            rest = after[usize::from(closes)..].trim_start_matches('|');
        }
        Some(marks)
    }
}

/// Reads `1/2]`.
fn parse_part(text: &str) -> Option<MentionPart> {
    let (number, total) = text.strip_suffix(']')?.split_once('/')?;
    let part = MentionPart {
        number: number.parse().ok()?,
        total: total.parse().ok()?,
    };
    (1..=part.total).contains(&part.number).then_some(part)
}
