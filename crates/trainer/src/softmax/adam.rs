//! Adam (Kingma and Ba 2015) on a matrix of which each step touches few rows.
//!
//! In Adam as the paper runs it, every row moves at every step, since its momentum outlasts its
//! gradient. Sweeping the whole matrix each time would take longer than the products do. So a row
//! that has no gradient is left alone, and makes up all the steps that it missed at once, before it
//! is next read. Those steps have a closed form, which is exact but for ε's share of the denominator.

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Kernel, Lanes, run_kernel};
use rayon::prelude::*;

use crate::rows::{prefetch_row, select_rows};

// These are the Adam paper's defaults.
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.999;
const EPSILON: f32 = 1e-8;

/// Every row is brought up to date after this many steps, so that a row's age fits in a byte.
pub(super) const MAX_STEPS_BEHIND: u8 = 250;
const ROWS_PER_TASK: usize = 128;
/// Rows are fetched this many ahead of the one that is worked on.
const PREFETCH_DISTANCE: usize = 2;

/// Adam's progress since every row was last up to date. The learning rate is the same for all of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Clock {
    /// The steps of the whole run.
    pub steps: i32,
    /// The last of them that some rows may have missed.
    pub recent: u8,
    pub rate: f32,
}

impl Clock {
    /// Counts one more step.
    pub fn tick(&mut self) {
        self.steps = self.steps.saturating_add(1);
        self.recent += 1;
    }

    /// The rate and the second moment's factor at step `number`, with their bias corrections.
    fn corrected(&self, number: i32) -> Correction {
        Correction {
            rate: self.rate / (1.0 - BETA_1.powi(number)),
            second_moment: (1.0 - BETA_2.powi(number)).recip(),
        }
    }

    /// For each number of the recent steps that a row has taken, how it makes up the rest.
    pub fn catch_ups(&self) -> Vec<CatchUp> {
        let first = self.steps - i32::from(self.recent);
        let mut catch_ups = vec![CatchUp::NONE; usize::from(self.recent) + 1];
        for taken in (0..usize::from(self.recent)).rev() {
            let next = self.corrected(first + taken as i32 + 1);
            catch_ups[taken] = catch_ups[taken + 1].with_earlier_step(next);
        }
        catch_ups
    }
}

#[derive(Clone, Copy)]
struct Correction {
    rate: f32,
    second_moment: f32,
}

/// Some steps with no gradient, as one. A weight with the moments m and v moves by
/// −`distance` × m / (√v × `root_scale` + ε).
#[derive(Clone, Copy)]
pub(super) struct CatchUp {
    distance: f32,
    /// The factor of √v in the first step's denominator.
    root_scale: f32,
    first_decay: f32,
    second_decay: f32,
}

impl CatchUp {
    const NONE: Self = Self {
        distance: 0.0,
        root_scale: 1.0,
        first_decay: 1.0,
        second_decay: 1.0,
    };

    /// These steps, with one more before them.
    fn with_earlier_step(self, step: Correction) -> Self {
        let root_scale = (BETA_2 * step.second_moment).sqrt();
        // The later steps start from decayed moments, and their denominator is put in this one's terms.
        let later = self.distance * root_scale / (self.root_scale * BETA_2.sqrt());
        Self {
            distance: BETA_1 * (step.rate + later),
            root_scale,
            first_decay: BETA_1 * self.first_decay,
            second_decay: BETA_2 * self.second_decay,
        }
    }
}

/// A matrix of weights, with Adam's state.
pub(super) struct AdamMatrix {
    pub weights: Vec<f32>,
    first_moments: Vec<f32>,
    second_moments: Vec<f32>,
    /// For each row, how many of the clock's recent steps it has taken.
    steps_taken: Vec<u8>,
    width: usize,
}

/// One row of an [`AdamMatrix`].
pub(super) struct Row<'a> {
    pub weights: &'a mut [f32],
    first_moments: &'a mut [f32],
    second_moments: &'a mut [f32],
    steps_taken: &'a mut u8,
}

impl AdamMatrix {
    pub fn new(weights: Vec<f32>, width: usize) -> Self {
        Self {
            first_moments: vec![0.0; weights.len()],
            second_moments: vec![0.0; weights.len()],
            steps_taken: vec![0; weights.len() / width],
            weights,
            width,
        }
    }

    /// The weights, the first moments and the second moments.
    pub fn matrices(&mut self) -> [&mut [f32]; 3] {
        [
            &mut self.weights,
            &mut self.first_moments,
            &mut self.second_moments,
        ]
    }

    /// The rows of `words`, which must rise strictly.
    pub fn rows(&mut self, words: &[u32]) -> Vec<Row<'_>> {
        let weights = select_rows(&mut self.weights, self.width, words);
        let firsts = select_rows(&mut self.first_moments, self.width, words);
        let seconds = select_rows(&mut self.second_moments, self.width, words);
        let taken = select_rows(&mut self.steps_taken, 1, words);
        let mut rows = Vec::with_capacity(words.len());
        for ((weights, first_moments), (second_moments, taken)) in
            weights.zip(firsts).zip(seconds.zip(taken))
        {
            rows.push(Row {
                weights,
                first_moments,
                second_moments,
                steps_taken: &mut taken[0],
            });
        }
        rows
    }

    /// Brings every row up to date. The clock's recent steps then start again from none.
    pub fn catch_up_all(&mut self, catch_ups: &[CatchUp], level: Level) {
        let words: Vec<u32> = (0..self.steps_taken.len() as u32).collect();
        catch_up(&mut self.rows(&words), catch_ups, level);
        self.steps_taken.fill(0);
    }
}

/// Has each row make up the steps that it missed, given the clock's [`catch_ups`](Clock::catch_ups).
pub(super) fn catch_up(rows: &mut [Row], catch_ups: &[CatchUp], level: Level) {
    rows.par_chunks_mut(ROWS_PER_TASK)
        .for_each(|rows| run_kernel(level, CatchUpRows { rows, catch_ups }));
}

/// Takes the clock's last step for rows that were up to date before it. `sums` has a row for each,
/// perhaps padded, which is the sum of the gradients of `pairs` pairs.
pub(super) fn step(rows: &mut [Row], sums: &[f32], pairs: usize, clock: Clock, level: Level) {
    let width = sums.len() / rows.len();
    let tasks = rows
        .par_chunks_mut(ROWS_PER_TASK)
        .zip(sums.par_chunks(ROWS_PER_TASK * width));
    tasks.for_each(|(rows, sums)| {
        let kernel = StepRows {
            rows,
            sums,
            gradient_scale: (pairs as f32).recip(),
            correction: clock.corrected(clock.steps),
        };
        run_kernel(level, kernel);
    });
}

// The two kernels are plain loops, which the compiler vectorises for each instruction set.

struct CatchUpRows<'a, 'r> {
    rows: &'a mut [Row<'r>],
    catch_ups: &'a [CatchUp],
}

impl Kernel for CatchUpRows<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, _: S) {
        let recent = (self.catch_ups.len() - 1) as u8;
        for index in 0..self.rows.len() {
            if let Some(upcoming) = self.rows.get(index + PREFETCH_DISTANCE) {
                upcoming.prefetch();
            }
            let row = &mut self.rows[index];
            if *row.steps_taken >= recent {
                continue;
            }
            let catch_up = self.catch_ups[usize::from(*row.steps_taken)];
            let moments = row
                .first_moments
                .iter_mut()
                .zip(row.second_moments.iter_mut());
            for (weight, (first, second)) in row.weights.iter_mut().zip(moments) {
                *weight -=
                    catch_up.distance * *first / (second.sqrt() * catch_up.root_scale + EPSILON);
                *first = decayed(*first, catch_up.first_decay);
                *second = decayed(*second, catch_up.second_decay);
            }
            *row.steps_taken = recent;
        }
    }
}

struct StepRows<'a, 'r> {
    rows: &'a mut [Row<'r>],
    sums: &'a [f32],
    /// This turns a sum of gradients into their mean.
    gradient_scale: f32,
    correction: Correction,
}

impl Kernel for StepRows<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, _: S) {
        let Correction {
            rate,
            second_moment,
        } = self.correction;
        for (index, sums) in self
            .sums
            .chunks(self.sums.len() / self.rows.len())
            .enumerate()
        {
            if let Some(upcoming) = self.rows.get(index + PREFETCH_DISTANCE) {
                upcoming.prefetch();
            }
            let row = &mut self.rows[index];
            let moments = row
                .first_moments
                .iter_mut()
                .zip(row.second_moments.iter_mut());
            for ((weight, sum), (first, second)) in row.weights.iter_mut().zip(sums).zip(moments) {
                let gradient = sum * self.gradient_scale;
                *first = decayed(*first, BETA_1) + (1.0 - BETA_1) * gradient;
                *second = decayed(*second, BETA_2) + (1.0 - BETA_2) * gradient * gradient;
                *weight -= rate * *first / ((*second * second_moment).sqrt() + EPSILON);
            }
            *row.steps_taken += 1;
        }
    }
}

impl Row<'_> {
    #[inline(always)]
    fn prefetch(&self) {
        prefetch_row(self.weights);
        prefetch_row(self.first_moments);
        prefetch_row(self.second_moments);
    }
}

/// `moment` × `decay`. A rare word's moments would decay into subnormal numbers, on which some CPUs
/// are very slow, so a tiny one becomes zero.
#[inline(always)]
fn decayed(moment: f32, decay: f32) -> f32 {
    let kept = if moment.abs() < 1e-25 { 0.0 } else { moment };
    kept * decay
}
