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

    /// Reads a token's marks, such as `(1|(2)` or `(e1-person(e2-place)`. Returns `None` for
    /// anything else.
    pub fn marks(self, cell: &str) -> Option<Vec<MentionMark<'_>>> {
        let mut marks = Vec::new();
        if matches!(cell, "-" | "_") {
            return Some(marks);
        }
        let mut rest = cell;
        while !rest.is_empty() {
            marks.push(self.take_mark(&mut rest)?);
            rest = rest.trim_start_matches('|');
        }
        Some(marks)
    }

    /// Reads the mark that starts `rest`, and moves past it.
    fn take_mark<'a>(self, rest: &mut &'a str) -> Option<MentionMark<'a>> {
        let opens = take_prefix(rest, '(');
        let label_length = rest.find(['(', ')', '|']).unwrap_or(rest.len());
        let label = &rest[..label_length];
        *rest = &rest[label_length..];
        let closes = take_prefix(rest, ')');
        if !opens && !closes {
            return None;
        }

        // A closing mark usually has the id alone.
        let mut attributes = label.split('-');
        let id = attributes
            .nth(self.id_attribute.unwrap_or(0))
            .unwrap_or(label);
        let mut mark = MentionMark {
            chain: id,
            part: None,
            opens,
            closes,
        };
        if let Some((chain, part)) = id.split_once('[') {
            mark.chain = chain;
            mark.part = Some(parse_part(part)?);
        }
        self.is_chain_id(mark.chain).then_some(mark)
    }

    /// Where the file does not say which attribute is the id, only a number shows that one is.
    fn is_chain_id(self, text: &str) -> bool {
        match self.id_attribute {
            Some(_) => !text.is_empty(),
            None => text.ends_with(|c: char| c.is_ascii_digit()),
        }
    }
}

/// Removes `prefix` from `text`, and returns whether it was there.
fn take_prefix(text: &mut &str, prefix: char) -> bool {
    let Some(rest) = text.strip_prefix(prefix) else {
        return false;
    };
    *text = rest;
    true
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
