//! How well the words that only one sentence has are answered by the other's words and phrases.

use std::ops::Range;

use phrasemark_vectors::Lookup;

use super::overlap::unmatched;
use super::{LONGEST, Sentence, Weights};

/// A word, or a phrase that the table has a vector for, at length 1.
type Unit = (Range<usize>, Vec<f32>);

fn units(sentence: &Sentence, lookup: &Lookup) -> Vec<Unit> {
    let spans = (0..sentence.tokens.len().min(LONGEST))
        .flat_map(|start| (1..=3).map(move |length| start..start + length));
    let unit = |span: Range<usize>| {
        let text = sentence.tokens.get(span.clone())?.join("_");
        // Subwords would make up a vector for any run of words.
        (span.len() == 1 || lookup.row(&text).is_some()).then_some(())?;
        Some((span, lookup.unit_vector(&text)?))
    };
    spans.filter_map(unit).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(super) fn features(a: &Sentence, b: &Sentence, weights: &Weights, lookup: &Lookup) -> Vec<f32> {
    let sides =
        [(a, b), (b, a)].map(|(own, other)| (own, units(own, lookup), unmatched(own, other)));
    let [one, other] = [0, 1].map(|side| {
        let ((sentence, units, lone), (_, others, other_lone)) = (&sides[side], &sides[1 - side]);
        let mut sums = [0.0; 5];
        for (at, word) in sentence
            .words
            .iter()
            .enumerate()
            .filter(|(at, _)| lone[*at])
        {
            let best = |only_lone: bool| {
                let rivals = || {
                    others
                        .iter()
                        .filter(|(span, _)| !only_lone || other_lone[span.clone()].contains(&true))
                };
                let own = units.iter().filter(|(span, _)| span.contains(&at));
                own.flat_map(|(_, own)| rivals().map(|(_, other)| dot(own, other)))
                    .fold(0.0, f32::max)
                    .min(1.0)
            };
            let (any, free, rarity) = (best(false), best(true), weights.rarity(word));
            let parts = [
                rarity * (1.0 - any),
                rarity * (1.0 - free),
                f32::from(free > 0.7),
                f32::from(free < 0.5),
                rarity * f32::from(any < 0.55),
            ];
            sums.iter_mut()
                .zip(parts)
                .for_each(|(sum, part)| *sum += part);
        }
        sums.map(f32::sqrt)
    });
    let cosines = [false, true].map(|only_lone| {
        let [a, b] = sides.each_ref().map(|(sentence, units, lone)| {
            let mut sum = vec![0.0; lookup.vectors().dim()];
            for (span, vector) in units
                .iter()
                .filter(|(span, _)| span.len() == 1 && (!only_lone || lone[span.start]))
            {
                let weight = weights.rarity(&sentence.words[span.start]);
                sum.iter_mut()
                    .zip(vector)
                    .for_each(|(sum, value)| *sum += weight * value);
            }
            sum
        });
        dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt().max(1e-6)
    });
    one.into_iter()
        .zip(other)
        .flat_map(|(a, b)| [a.min(b), a.max(b)])
        .chain(cosines)
        .collect()
}
