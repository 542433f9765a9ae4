//! A compact tagger as plain data, and the path from tokens to entities.

use phrasemark_simd::Level;

use super::encoder::Encoder;
use super::head::Head;
use super::inputs::Inputs;
use crate::span::ScoredSpan;
use crate::tagger::passages::{Sentence, passages};

/// The most heads that a tagger keeps from the taggers that it was trained from.
pub const MAX_EARLIER_HEADS: usize = 8;
/// The tokens that are tagged at once, rounded up to whole passages. More would share more words,
/// and miss the cache more.
const GROUP_TOKENS: usize = 4096;

/// An encoder with one or more heads.
///
/// Training a head further makes it forget its first text. So a tagger that was trained from
/// another keeps that one's heads, and gives them the sentences that are unlike its own.
#[derive(Clone, Debug)]
pub struct CompactModel {
    /// The frozen part.
    pub encoder: Encoder,
    /// The newest head. Its types include those of all the others.
    pub head: Head,
    /// The others, newest first.
    pub earlier_heads: Vec<Head>,
    /// The instruction set.
    pub level: Level,
}

/// Splits sentences into groups of whole passages, of a size that suits the caches.
pub fn groups<'a>(sentences: &'a [Sentence<'a>]) -> Vec<&'a [Sentence<'a>]> {
    let mut groups = Vec::new();
    let mut start = 0;
    let mut end = 0;
    let mut tokens = 0;
    for passage in passages(sentences) {
        end += passage.len();
        tokens += passage
            .iter()
            .map(|sentence| sentence.tokens.len())
            .sum::<usize>();
        if tokens >= GROUP_TOKENS || end == sentences.len() {
            groups.push(&sentences[start..end]);
            start = end;
            tokens = 0;
        }
    }
    groups
}

impl CompactModel {
    /// The entities of each sentence. A sentence is tagged whole, however long it is.
    pub fn tag(&self, sentences: &[Sentence]) -> Vec<Vec<ScoredSpan>> {
        let mut spans = Vec::with_capacity(sentences.len());
        for group in groups(sentences) {
            let inputs = self.encoder.encode(self.level, group);
            spans.extend(self.tag_inputs(&self.head, &self.earlier_heads, &inputs));
        }
        spans
    }

    /// Gives each sentence to `head`, or else to the newest of the `earlier` ones that takes it.
    fn tag_inputs(&self, head: &Head, earlier: &[Head], inputs: &Inputs) -> Vec<Vec<ScoredSpan>> {
        let own_spans = || head.decode(self.level, inputs, head.network.scores(self.level, inputs));
        let [next, rest @ ..] = earlier else {
            return own_spans();
        };
        let likenesses = head.likenesses(earlier, &inputs.text);
        let is_own = |likeness: &f32| *likeness >= head.tuning.min_likeness;
        if likenesses.iter().all(is_own) {
            return own_spans();
        }
        let mut spans = self.tag_inputs(next, rest, inputs);
        if likenesses.iter().any(is_own) {
            for ((spans, own), likeness) in spans.iter_mut().zip(own_spans()).zip(&likenesses) {
                if is_own(likeness) {
                    *spans = own;
                }
            }
        }
        spans
    }
}
