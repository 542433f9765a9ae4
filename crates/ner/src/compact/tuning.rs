//! Chooses on the development set how a trained head's scores are adjusted.

use phrasemark_runtime::internal::TagSet;
use phrasemark_runtime::internal::compact::{Advice, Encoder, Head, ROLES, Table, Tuning};

use super::calibration::{Outcome, calibrate};
use super::encoded::EncodedSet;
use super::recipe::has_names;

/// Each list starts with the value that changes nothing.
const ADVICE_WEIGHTS: [f32; 7] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8];
const VOTE_WEIGHTS: [f32; 4] = [0.0, 1.0, 2.0, 3.0];
const ENTITY_BONUSES: [f32; 6] = [0.0, 0.5, -0.5, 1.0, 1.5, 2.0];
/// Advice on names pays on other text than the development set's, so it may cost this much F1 there.
const ADVICE_ALLOWANCE: f64 = 0.2;
/// Any other change must gain this much F1.
const MIN_GAIN: f64 = 0.05;
const EM_ROUNDS: usize = 10;

/// `sample` is a part of the training set, which shows how the base's roles map to the tags.
pub(super) fn tune(head: &mut Head, encoder: &Encoder, sample: &EncodedSet, dev: &EncodedSet) {
    let scores = dev.scores(head);
    let mut search = Search { head, dev, scores };
    if encoder.sources.document {
        search.choose_best(&VOTE_WEIGHTS, |tuning, weight| tuning.vote_weight = weight);
    }
    search.choose_best(&ENTITY_BONUSES, |tuning, bonus| tuning.entity_bonus = bonus);
    if encoder.base.is_some() {
        let is_about_names = has_names(sample.dataset, encoder, sample.level);
        search.choose_advice(
            sample,
            if is_about_names {
                ADVICE_ALLOWANCE
            } else {
                0.0
            },
        );
    }
    let found = dev.entities(search.head, &search.scores);
    let mut outcomes = Vec::new();
    for (sentence, found) in dev.dataset.sentences.iter().zip(found) {
        outcomes.extend(found.into_iter().map(|entity| Outcome {
            marginal: entity.score,
            is_right: sentence.spans.contains(&entity.span),
        }));
    }
    head.tuning.calibration = calibrate(&outcomes);
    let tuning = &head.tuning;
    log::debug!(
        "advice {}, votes {}, entity bonus {}, {:?}",
        tuning.advice.weight,
        tuning.vote_weight,
        tuning.entity_bonus,
        tuning.calibration
    );
}

struct Search<'a> {
    head: &'a mut Head,
    dev: &'a EncodedSet<'a>,
    scores: Vec<Table>,
}

impl Search<'_> {
    /// The F1 with each of some values.
    fn try_each(&mut self, values: &[f32], set: impl Fn(&mut Tuning, f32)) -> Vec<f64> {
        let f1_with = |&value: &f32| {
            set(&mut self.head.tuning, value);
            self.dev.f1(self.head, &self.scores)
        };
        let f1s = values.iter().map(f1_with).collect();
        log::debug!("{values:?} give a development F1 of {f1s:.2?}");
        f1s
    }

    fn choose_best(&mut self, values: &[f32], set: impl Fn(&mut Tuning, f32)) {
        let f1s = self.try_each(values, &set);
        let mut best = 0;
        for (index, f1) in f1s.iter().enumerate() {
            if *f1 > f1s[best] + MIN_GAIN {
                best = index;
            }
        }
        set(&mut self.head.tuning, values[best]);
    }

    /// Takes as much advice as the allowance pays for.
    fn choose_advice(&mut self, sample: &EncodedSet, allowance: f64) {
        let texts = self.dev.groups.iter().map(|inputs| &inputs.text);
        self.head.tuning.advice = Advice {
            tags_of_roles: tags_of_roles(self.head.decoder.tags(), sample),
            weight: 0.0,
            usual_novelty: Advice::novelty(&self.head.network, texts),
        };
        let f1s = self.try_each(&ADVICE_WEIGHTS, |tuning, weight| {
            tuning.advice.weight = weight
        });
        let best = f1s.iter().copied().fold(0.0, f64::max);
        let largest = f1s.iter().rposition(|f1| *f1 >= best - allowance);
        self.head.tuning.advice.weight = ADVICE_WEIGHTS[largest.unwrap_or(0)];
    }
}

/// For each of the base's roles, the probability of each tag. The roles are known only as
/// probabilities, so the table is fitted by expectation maximisation.
fn tags_of_roles(tags: &TagSet, set: &EncodedSet) -> Vec<f32> {
    let count = tags.count();
    let sentences = set.dataset.sentences.iter();
    let gold: Vec<usize> = sentences
        .flat_map(|sentence| tags.encode(&sentence.spans, sentence.tokens.len()))
        .collect();
    let mut table = vec![1.0; ROLES * count];
    for _ in 0..EM_ROUNDS {
        // One token's worth of each role is spread evenly.
        let mut expected = vec![(count as f32).recip(); table.len()];
        let groups = set.groups.iter();
        let roles = groups
            .flat_map(|inputs| (0..inputs.text.tokens.len()).map(|token| inputs.roles(token)));
        for (roles, &tag) in roles.zip(&gold) {
            let joint = |role: usize| roles[role] * table[role * count + tag];
            let total: f32 = (0..ROLES).map(joint).sum();
            for role in 0..ROLES {
                expected[role * count + tag] += joint(role) / total;
            }
        }
        for row in expected.chunks_mut(count) {
            let total: f32 = row.iter().sum();
            for share in row {
                *share /= total;
            }
        }
        table = expected;
    }
    table
}
