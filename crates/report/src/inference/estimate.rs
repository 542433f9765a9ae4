//! A mean difference with its standard error, under Student's t distribution.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The significance level of every test, and one less the coverage of every interval.
pub(crate) const ALPHA: f64 = 0.05;

/// A confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub difference: f64,
    pub(super) standard_error: f64,
    pub(super) degrees_of_freedom: f64,
}

impl Estimate {
    /// The 95% confidence interval.
    pub fn interval(self) -> Interval {
        let margin = critical_value(self.degrees_of_freedom, ALPHA) * self.standard_error;
        Interval {
            low: self.difference - margin,
            high: self.difference + margin,
        }
    }

    /// The two-sided p-value.
    pub fn p(self) -> f64 {
        if self.difference == 0.0 {
            return 1.0;
        }
        match StudentsT::new(0.0, 1.0, self.degrees_of_freedom) {
            Ok(t) => 2.0 * t.sf(self.difference.abs() / self.standard_error),
            Err(_) => 1.0,
        }
    }
}

/// The value of Student's t that leaves the probability `alpha` in its two tails.
pub(super) fn critical_value(degrees_of_freedom: f64, alpha: f64) -> f64 {
    match StudentsT::new(0.0, 1.0, degrees_of_freedom) {
        Ok(t) => t.inverse_cdf(1.0 - alpha / 2.0),
        Err(_) => f64::INFINITY,
    }
}
