//! Pairs the marks that open and close mentions, and joins the parts of discontinuous ones.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use phrasemark_corpus::internal::{MentionMark, MentionPart};
use phrasemark_io::Line;

use super::document::Document;

/// A row that can carry marks.
pub(super) struct Node<'a> {
    /// Its one token, or an empty range for an empty node.
    pub tokens: Range<usize>,
    pub word: &'a str,
    pub line: Line<'a>,
}

/// A mention that has started, and has not yet ended.
struct Unfinished {
    /// Its tokens so far.
    tokens: Range<usize>,
    /// The part that was last opened.
    part: Option<MentionPart>,
    line: u64,
}

/// The unfinished mentions of one document, by chain.
#[derive(Default)]
pub(super) struct Brackets {
    open: BTreeMap<String, Vec<Unfinished>>,
    /// Discontinuous mentions of which one part has closed, and the next has not yet opened.
    between_parts: BTreeMap<String, Vec<Unfinished>>,
}

impl Brackets {
    /// Takes one mark. If it ends a mention, that mention is added to `document`.
    pub fn add(&mut self, mark: MentionMark, node: &Node, document: &mut Document) {
        if mark.opens {
            self.open(mark, node);
        }
        if mark.closes {
            self.close(mark, node, document);
        }
    }

    fn open(&mut self, mark: MentionMark, node: &Node) {
        let tokens = match self.take_earlier_parts(mark) {
            Some(earlier) => earlier.tokens,
            None => node.tokens.clone(),
        };
        let mention = Unfinished {
            tokens,
            part: mark.part,
            line: node.line.number,
        };
        let stack = self.open.entry(mark.chain.into()).or_default();
        stack.push(mention);
    }

    fn close(&mut self, mark: MentionMark, node: &Node, document: &mut Document) {
        let chain = mark.chain;
        let Some(mut mention) = self.open.get_mut(chain).and_then(Vec::pop) else {
            node.line.warn(format_args!(
                "a mention of chain {chain} closes but never opened; it is left out"
            ));
            return;
        };
        mention.tokens.end = node.tokens.end;
        let part = mark.part.or(mention.part);
        if part.is_some_and(|part| part.number < part.total) {
            let waiting = self.between_parts.entry(chain.into()).or_default();
            waiting.push(mention);
            return;
        }
        let is_new = document.add_mention(chain, mention.tokens, node.word);
        if !is_new {
            node.line.warn(format_args!(
                "chain {chain} has this mention twice; it counts once"
            ));
        }
    }

    /// The latest mention whose next part this mark opens.
    fn take_earlier_parts(&mut self, mark: MentionMark) -> Option<Unfinished> {
        let part = mark.part.filter(|part| part.number > 1)?;
        let waiting = self.between_parts.get_mut(mark.chain)?;
        let comes_before =
            |earlier: MentionPart| earlier.total == part.total && earlier.number + 1 == part.number;
        let index = waiting
            .iter()
            .rposition(|mention| mention.part.is_some_and(comes_before))?;
        Some(waiting.remove(index))
    }

    /// Warns of what the document leaves unfinished.
    pub fn finish(self, path: &Path, document: &mut Document) {
        let path = path.display();
        for (chain, mentions) in self.open {
            for Unfinished { line, .. } in mentions {
                log::warn!(
                    "{path}:{line}: a mention of chain {chain} opens but never closes; it is \
                     left out"
                );
            }
        }
        for (chain, mentions) in self.between_parts {
            for Unfinished { line, tokens, .. } in mentions {
                log::warn!(
                    "{path}:{line}: a mention of chain {chain} lacks its last part; the rest \
                     of it is kept"
                );
                document.add_mention(&chain, tokens, "_");
            }
        }
    }
}
