//! A word tends to keep its type within a document, so its other mentions get a say in it.

use foldhash::HashMap;

/// The weights that training tries on the development set.
pub(super) const WEIGHTS: [f32; 6] = [0.0, 1.0, 2.0, 3.0, 4.0, 6.0];

/// The chance of no entity and of each type, going by a token's scores alone.
fn chances(scores: &[f32]) -> Vec<f32> {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let kinds = [&scores[..1]].into_iter().chain(scores[1..].chunks(4));
    let sums: Vec<f32> = kinds
        .map(|tags| tags.iter().map(|score| (score - top).exp()).sum())
        .collect();
    let total: f32 = sums.iter().sum();
    sums.into_iter().map(|sum| sum / total).collect()
}

/// Adds to each mention's scores the mean chances of the others with its key, times `weight`.
pub(super) fn add(mentions: Vec<(u64, &mut [f32])>, weight: f32) {
    let own: Vec<Vec<f32>> = mentions.iter().map(|(_, scores)| chances(scores)).collect();
    let mut totals = HashMap::<u64, (Vec<f32>, f32)>::default();
    for ((key, _), own) in mentions.iter().zip(&own) {
        let (sums, count) = totals
            .entry(*key)
            .or_insert_with(|| (vec![0.0; own.len()], 0.0));
        sums.iter_mut()
            .zip(own)
            .for_each(|(sum, chance)| *sum += chance);
        *count += 1.0;
    }
    for ((key, scores), own) in mentions.into_iter().zip(own) {
        let (sums, count) = &totals[&key];
        for (tag, score) in scores.iter_mut().enumerate() {
            *score +=
                weight * (sums[tag.div_ceil(4)] - own[tag.div_ceil(4)]) / (count - 1.0).max(1.0);
        }
    }
}
