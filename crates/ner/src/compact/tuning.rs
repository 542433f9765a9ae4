//! Chooses on the development set how a trained head's scores are adjusted.

use phrasemark_runtime::internal::TagSet;
use phrasemark_runtime::internal::compact::{Advice, Encoder, Head, ROLES, Table, Tuning};

use super::calibration::{Outcome, calibrate};
use super::encoded::EncodedSet;
use super::recipe::has_names;

const VOTE_WEIGHTS: Choice = Choice {
    values: &[0.0, 1.0, 2.0, 3.0],
    usual: 1,
    step_cost: 0.05,
};
const ENTITY_BONUSES: Choice = Choice {
    values: &[-0.5, 0.0, 0.5, 1.0, 1.5, 2.0],
    usual: 1,
    step_cost: 0.05,
};
const ADVICE_WEIGHTS: Choice = Choice {
    values: &[0.0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8],
    usual: 0,
    step_cost: 0.05,
};
/// Advice on names pays on other text than the development set's, so some is kept even at a small
/// cost there.
const ADVICE_ON_NAMES: Choice = Choice {
    usual: 2,
    step_cost: 0.15,
    ..ADVICE_WEIGHTS
};
/// A step must also gain as much as getting this many more entities right. On a small development
/// set, the best F1 is otherwise a matter of chance, and can cost three points on new text.
const STEP_ENTITIES: f64 = 1.5;
const EM_ROUNDS: usize = 10;

/// The values that a setting may take, in rising order.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub values: &'static [f32],
    /// The index of the one that suits most sets.
    pub usual: usize,
    /// The F1 that each step away from it must gain.
    pub step_cost: f64,
}

impl Choice {
    /// The best value, given the F1 of each on a set with so many entities.
    pub fn best(self, f1s: &[f64], entities: usize) -> f32 {
        let step_cost = self.step_cost.max(100.0 * STEP_ENTITIES / entities as f64);
        let worth = |index: usize| f1s[index] - step_cost * index.abs_diff(self.usual) as f64;
        let mut best = self.usual;
        for index in 0..f1s.len() {
            if worth(index) > worth(best) {
                best = index;
            }
        }
        self.values[best]
    }
}

/// `sample` is a part of the training set, which shows how the base's roles map to the tags.
pub(super) fn tune(head: &mut Head, encoder: &Encoder, sample: &EncodedSet, dev: &EncodedSet) {
    let scores = dev.scores(head);
    let mut search = Search { head, dev, scores };
    if encoder.sources.document {
        search.choose(VOTE_WEIGHTS, |tuning, weight| tuning.vote_weight = weight);
    }
    search.choose(ENTITY_BONUSES, |tuning, bonus| tuning.entity_bonus = bonus);
    if encoder.base.is_some() {
        let texts = dev.groups.iter().map(|inputs| &inputs.text);
        search.head.tuning.advice = Advice {
            tags_of_roles: tags_of_roles(search.head.decoder.tags(), sample),
            weight: 0.0,
            usual_novelty: Advice::novelty(&search.head.network, texts),
        };
        let choice = match has_names(sample.dataset, encoder, sample.level) {
            true => ADVICE_ON_NAMES,
            false => ADVICE_WEIGHTS,
        };
        search.choose(choice, |tuning, weight| tuning.advice.weight = weight);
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
    fn choose(&mut self, choice: Choice, set: impl Fn(&mut Tuning, f32)) {
        let f1_with = |&value: &f32| {
            set(&mut self.head.tuning, value);
            self.dev.f1(self.head, &self.scores)
        };
        let f1s: Vec<f64> = choice.values.iter().map(f1_with).collect();
        log::debug!("{:?} give a development F1 of {f1s:.2?}", choice.values);
        let entities = self.dev.dataset.entities().count().max(1);
        set(&mut self.head.tuning, choice.best(&f1s, entities));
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
