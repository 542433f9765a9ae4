use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::SystemTest;
use crate::inference::ALPHA;
use crate::tally::Counts;

const TRIALS: usize = 2000;

/// Two single runs over 100 rows, of which only the first system gets `wins` right, and only the second `losses`.
fn answers(wins: usize, losses: usize) -> [Vec<Vec<Counts>>; 2] {
    let run = |wrong: std::ops::Range<usize>| {
        vec![
            (0..100)
                .map(|row| Counts::of_answers(1, (!wrong.contains(&row)).into()))
                .collect(),
        ]
    };
    [run(wins..wins + losses), run(0..wins)]
}

#[test]
fn single_runs_accuracies_have_scipys_exact_p() {
    // `scipy.stats.binomtest(wins, wins + losses).pvalue`
    for (wins, losses, expected) in [
        (4, 0, 0.125),
        (10, 2, 0.038_574_218_75),
        (40, 60, 0.056_887_933_640_980_78),
        (7, 7, 1.0),
        (0, 0, 1.0),
    ] {
        let [ours, theirs] = answers(wins, losses);
        let test = SystemTest::of(&ours, &theirs);
        assert!(
            test.is_exact && (test.p - expected).abs() < 1e-9,
            "{wins} to {losses}: {}",
            test.p
        );
        assert!((test.estimate.difference - (wins as f64 - losses as f64)).abs() < 1e-9);
    }
}

#[test]
fn documents_of_one_size_have_scipys_paired_t() {
    let run = |correct: [u64; 6]| {
        vec![
            correct
                .map(|correct| Counts::of_answers(10, correct))
                .to_vec(),
        ]
    };
    let test = SystemTest::of(&run([9, 7, 8, 6, 9, 5]), &run([7, 6, 9, 3, 8, 4]));
    // `scipy.stats.ttest_rel` on those counts, with its interval times 10.
    let interval = test.estimate.interval();
    assert!((test.p - 0.0842415).abs() < 1e-6, "{}", test.p);
    assert!(
        (interval.low + 2.2820).abs() < 1e-3 && (interval.high - 25.6153).abs() < 1e-3,
        "{interval:?}"
    );
}

/// Two systems on documents that differ in difficulty, and that each system finds hard in its own way.
#[derive(Clone, Copy, Debug)]
struct Scenario {
    documents: usize,
    /// The gold items in a document. With 1, each is a row to classify.
    items: u64,
    seeds: [usize; 2],
    /// A seed moves every item's chance of being right by up to this.
    seed_noise: f64,
    /// The first system's true lead, as a probability.
    lead: f64,
}

impl Scenario {
    fn draw(self, random: &mut Xoshiro256PlusPlus) -> SystemTest {
        let difficulties: Vec<f64> = (0..self.documents)
            .map(|_| random.random_range(0.55..0.75))
            .collect();
        let mut system = |seeds: usize, lead: f64| {
            let chances: Vec<f64> = difficulties
                .iter()
                .map(|chance| chance + lead + random.random_range(-0.1..0.1))
                .collect();
            let mut runs = Vec::new();
            for _ in 0..seeds {
                let luck = self.seed_noise * (random.random::<f64>() - random.random::<f64>());
                runs.push(
                    chances
                        .iter()
                        .map(|chance| self.document(chance + luck, random))
                        .collect(),
                );
            }
            runs
        };
        let ours = system(self.seeds[0], self.lead);
        SystemTest::of(&ours, &system(self.seeds[1], 0.0))
    }

    /// A tagger leaves out half of the entities that it gets wrong.
    fn document(self, chance: f64, random: &mut Xoshiro256PlusPlus) -> Counts {
        let correct = (0..self.items)
            .filter(|_| random.random::<f64>() < chance)
            .count() as u64;
        let wrong = (correct..self.items)
            .filter(|_| self.items == 1 || random.random())
            .count() as u64;
        Counts {
            gold: self.items,
            found: correct + wrong,
            correct,
        }
    }

    /// The percent of simulated tests that are significant.
    fn significant(self) -> f64 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        100.0
            * (0..TRIALS)
                .filter(|_| self.draw(&mut random).p < ALPHA)
                .count() as f64
            / TRIALS as f64
    }
}

const ROWS: Scenario = Scenario {
    documents: 500,
    items: 1,
    seeds: [1, 1],
    seed_noise: 0.0,
    lead: 0.0,
};

#[test]
fn equal_systems_are_called_different_about_one_time_in_twenty_or_less() {
    for scenario in [
        Scenario {
            documents: 30,
            ..ROWS
        },
        ROWS,
        Scenario {
            seeds: [5, 5],
            ..ROWS
        },
        Scenario {
            seeds: [5, 1],
            ..ROWS
        },
        Scenario {
            seeds: [3, 3],
            seed_noise: 0.08,
            ..ROWS
        },
        Scenario {
            seeds: [5, 10],
            seed_noise: 0.08,
            ..ROWS
        },
        Scenario {
            documents: 20,
            items: 10,
            ..ROWS
        },
        Scenario {
            documents: 300,
            items: 2,
            ..ROWS
        },
        Scenario {
            documents: 100,
            items: 10,
            seeds: [5, 5],
            seed_noise: 0.05,
            ..ROWS
        },
    ] {
        let false_alarms = scenario.significant();
        println!("{false_alarms:.2}% in {scenario:?}");
        // The standard error of 5% in this many trials is half a point.
        assert!(
            (1.5..6.5).contains(&false_alarms),
            "{false_alarms}% in {scenario:?}"
        );
    }
}

#[test]
fn the_least_detectable_difference_is_found_about_four_times_in_five() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let least = ROWS.draw(&mut random).least_detectable(1);
    let power = Scenario {
        lead: least / 100.0,
        ..ROWS
    }
    .significant();
    println!("{power:.2}% at {least:.2} points");
    assert!((74.0..86.0).contains(&power), "{power}% at {least}");
}
