//! A comparison of predictions as plain text. It leads with its answer.

use std::fmt::{self, Display, Formatter};

use phrasemark_io::internal::{printable, thousands};

use crate::predictions::{PredictionComparison, PredictionVerdict};

/// An example's text is cut after this many characters.
const MAX_CHARACTERS: usize = 200;

impl Display for PredictionComparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let metric = if self.metric == "f1" {
            "F1"
        } else {
            self.metric
        };
        for verdict in &self.verdicts {
            writeln!(f, "{}", printable(&answer(verdict, metric)))?;
        }
        writeln!(f)?;
        self.write_scores(f, metric)?;
        writeln!(f)?;
        self.write_method(f)?;
        self.verdicts
            .iter()
            .try_for_each(|verdict| write_examples(f, verdict))
    }
}

fn answer(verdict: &PredictionVerdict, metric: &str) -> String {
    let PredictionVerdict {
        system,
        rival,
        difference,
        low,
        high,
        ..
    } = verdict;
    let p = if verdict.p < 0.001 {
        "p under 0.001".into()
    } else {
        format!("p = {:.3}", verdict.p)
    };
    let win = |winner: &str, loser: &str, low: f64, high: f64| {
        let points = difference.abs();
        format!(
            "{winner} beats {loser} by {points:.2} points of {metric} (95% interval {low:.2} to {high:.2}; {p})."
        )
    };
    match &verdict.winner {
        Some(winner) if winner == system => win(system, rival, *low, *high),
        Some(_) => win(rival, system, -high, -low),
        None if verdict.least_detectable == 0.0 => {
            format!("A tie: {system} and {rival} make the same mistakes.")
        }
        None => format!(
            "A tie: {system} and {rival} show no clear difference in {metric} ({difference:+.2} points; 95% interval \
             {low:+.2} to {high:+.2}; {p})."
        ),
    }
}

impl PredictionComparison {
    fn write_scores(&self, f: &mut Formatter<'_>, metric: &str) -> fmt::Result {
        const MAJORITY: &str = "the commonest label";
        let names: Vec<String> = self
            .systems
            .iter()
            .map(|system| printable(&system.name))
            .collect();
        let width = names
            .iter()
            .map(|name| name.chars().count())
            .fold(MAJORITY.len(), usize::max);
        writeln!(f, "{:width$}  {metric:>8}  runs", "system")?;
        for (name, system) in names.iter().zip(&self.systems) {
            writeln!(
                f,
                "{name:width$}  {:8.2}  {:4}",
                system.score,
                system.runs.len()
            )?;
        }
        match self.majority {
            Some(score) => writeln!(f, "{MAJORITY:width$}  {score:8.2}"),
            None => Ok(()),
        }
    }

    fn write_method(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "The tests are paired over {} {}",
            thousands(self.units as u64),
            self.unit
        )?;
        match self.verdicts.len() {
            1 => writeln!(f, ".")?,
            tests => writeln!(f, ", and p has Holm's correction for {tests} tests.")?,
        }
        if self.systems.iter().any(|system| system.runs.len() == 1) {
            writeln!(
                f,
                "A system with one run is judged as that run: another seed may score differently."
            )?;
        }
        for verdict in self
            .verdicts
            .iter()
            .filter(|verdict| verdict.least_detectable > 0.0)
        {
            writeln!(
                f,
                "Against {}, the least difference that the test would find four times in five is {:.2} points.",
                printable(&verdict.rival),
                verdict.least_detectable
            )?;
        }
        Ok(())
    }
}

fn write_examples(f: &mut Formatter<'_>, verdict: &PredictionVerdict) -> fmt::Result {
    let [system, rival] = [&verdict.system, &verdict.rival].map(|name| printable(name));
    let width = system
        .chars()
        .count()
        .max(rival.chars().count())
        .max("gold".len());
    let sides = [
        (&verdict.system, &verdict.rival, verdict.system_better_on),
        (&verdict.rival, &verdict.system, verdict.rival_better_on),
    ];
    for (better, worse, count) in sides.into_iter().filter(|side| side.2 > 0) {
        writeln!(
            f,
            "\nExamples on which {} does better than {}: {}",
            printable(better),
            printable(worse),
            thousands(count as u64)
        )?;
        for example in verdict
            .examples
            .iter()
            .filter(|example| example.better == *better)
        {
            writeln!(f, "  line {}: {}", example.line, shortened(&example.text))?;
            for (name, answer) in [
                ("gold", &example.gold),
                (&system, &example.system_answer),
                (&rival, &example.rival_answer),
            ] {
                writeln!(f, "    {name:width$}  {}", shortened(answer))?;
            }
        }
    }
    Ok(())
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}
