//! Chooses the features and C, and calibrates the scores, on rows that are held out.

use foldhash::HashMap;
use phrasemark_io::{Error, Result};
use phrasemark_runtime::internal::classifier::Calibration;
use phrasemark_texts::Example;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::calibration::HeldOutMargins;
use super::fitting::{Fitter, Lane};
use super::svm::{Lanes, Solution};
use super::targets::Targets;

/// The C with which the candidates are compared, and which stands where nothing can be held out.
const FIRST_COST: f32 = 0.3;
/// The values to each side of it. The further one is tried only if the nearer one wins.
const LOWER_COSTS: [f32; 2] = [0.1, 0.03];
const HIGHER_COSTS: [f32; 2] = [1.0, 3.0];
/// The most values that are tried after the first.
pub(super) const FURTHER_COSTS: usize = 3;
const FOLDS: usize = 5;
/// No further fold is held out once this many rows have been.
const ENOUGH_ROWS: usize = 2000;
/// These fits only rank the values of C, so they stop sooner than the last one.
const TOLERANCE: f32 = 0.25;

/// The rows to fit to, and the rows to predict.
pub(super) struct Split {
    pub train: Vec<usize>,
    pub held_out: Vec<usize>,
}

/// Splits for cross-validation, in which each fold has its share of each class.
///
/// Copies of a text stay together, or they would make the scores too confident. The first text of
/// each class is never held out, so that every fit knows every class.
pub(super) fn folds(examples: &[&Example], targets: &Targets, seed: u64) -> Vec<Split> {
    let mut order: Vec<usize> = (0..examples.len()).collect();
    order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    order.sort_by_key(|&row| &targets.rows[row]);
    let mut is_known = vec![false; targets.labels.len()];
    let mut fold_of_text: HashMap<String, Option<usize>> = HashMap::default();
    let mut fold_of_row = vec![None; examples.len()];
    for row in order {
        let next = fold_of_text.len() % FOLDS;
        fold_of_row[row] = *fold_of_text
            .entry(examples[row].folded())
            .or_insert_with(|| {
                let mut has_new_label = false;
                for &label in &targets.rows[row] {
                    has_new_label |= !std::mem::replace(&mut is_known[label], true);
                }
                (!has_new_label).then_some(next)
            });
    }
    let mut splits = Vec::new();
    let mut rows_held_out = 0;
    for fold in 0..FOLDS {
        let (held_out, train): (Vec<usize>, Vec<usize>) =
            (0..examples.len()).partition(|&row| fold_of_row[row] == Some(fold));
        if rows_held_out < ENOUGH_ROWS && !held_out.is_empty() && !train.is_empty() {
            rows_held_out += held_out.len();
            splits.push(Split { train, held_out });
        }
    }
    splits
}

/// A candidate at one value of C, and how it did on the held-out rows.
pub(super) struct Trial<'a> {
    pub fitter: Fitter<'a>,
    pub cost: f32,
    pub calibration: Calibration,
    pub loss: f64,
    pub right_rows: usize,
}

/// The candidate with the least held-out loss, at its best C or at `fixed_cost`. The first wins a tie.
pub(super) fn choose<'a>(
    candidates: &[Fitter<'a>],
    splits: &[Split],
    fixed_cost: Option<f32>,
) -> Result<Trial<'a>> {
    let first_cost = [fixed_cost.unwrap_or(FIRST_COST)];
    let try_first = |fitter: &Fitter<'a>| try_costs(*fitter, splits, &first_cost);
    let trials: Vec<Vec<Trial>> = candidates
        .par_iter()
        .map(try_first)
        .collect::<Result<_>>()?;
    let best = best_of(trials.into_iter().flatten())?;
    if fixed_cost.is_some() {
        return Ok(best);
    }
    let try_also = |best: Trial<'a>, costs: &[f32]| {
        let others = try_costs(best.fitter, splits, costs)?;
        best_of([best].into_iter().chain(others))
    };
    let best = try_also(best, &[LOWER_COSTS[0], HIGHER_COSTS[0]])?;
    match [LOWER_COSTS, HIGHER_COSTS]
        .into_iter()
        .find(|[nearer, _]| *nearer == best.cost)
    {
        Some([_, further]) => try_also(best, &[further]),
        None => Ok(best),
    }
}

fn best_of<'a>(trials: impl Iterator<Item = Trial<'a>>) -> Result<Trial<'a>> {
    let best = trials.min_by(|a, b| a.loss.total_cmp(&b.loss));
    best.ok_or_else(|| Error::Internal("no classifier was tried".into()))
}

fn try_costs<'a>(fitter: Fitter<'a>, splits: &[Split], costs: &[f32]) -> Result<Vec<Trial<'a>>> {
    let by_split: Vec<_> = splits
        .par_iter()
        .map(|split| held_out_margins(fitter, split, costs))
        .collect::<Result<_>>()?;
    let rows: Vec<usize> = splits
        .iter()
        .flat_map(|split| split.held_out.iter().copied())
        .collect();
    let judge = |(index, &cost): (usize, &f32)| {
        let margins: Vec<Vec<f32>> = by_split
            .iter()
            .flat_map(|by_cost| by_cost[index].clone())
            .collect();
        let held_out = HeldOutMargins {
            targets: fitter.targets,
            rows: &rows,
            margins: &margins,
        };
        let calibration = held_out.calibrate();
        let loss = held_out.loss(calibration);
        log::debug!(
            "{:?} at C = {cost}: held-out loss {loss:.1}",
            fitter.emphasis
        );
        Trial {
            fitter,
            cost,
            calibration,
            loss,
            right_rows: held_out.right_rows(calibration),
        }
    };
    Ok(costs.par_iter().enumerate().map(judge).collect())
}

/// For each C, each held-out row's margins.
fn held_out_margins(fitter: Fitter, split: &Split, costs: &[f32]) -> Result<Vec<Vec<Vec<f32>>>> {
    let predict = |lanes: &[Lane], solution: Solution| {
        let margins = split
            .held_out
            .iter()
            .map(|&row| solution.margins(&fitter.design.rows[row]));
        (lanes.to_vec(), margins.collect::<Vec<Lanes>>())
    };
    let mut by_cost =
        vec![vec![vec![0.0; fitter.targets.outputs()]; split.held_out.len()]; costs.len()];
    for (lanes, rows) in fitter.fit(&split.train, costs, TOLERANCE, predict)? {
        for (position, margins) in rows.iter().enumerate() {
            for (lane, margin) in lanes.iter().zip(margins.0) {
                by_cost[lane.cost][position][lane.output] = margin;
            }
        }
    }
    Ok(by_cost)
}
