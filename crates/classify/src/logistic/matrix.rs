//! Rows of features, and the design matrices that are made from them.

use ndarray::{Array1, Array2, ArrayView1, Axis};

/// The features of all of a problem's rows.
pub(crate) enum Features {
    Dense(Vec<Vec<f32>>),
    /// Each row holds the two columns that are 1.
    OneHot {
        rows: Vec<[usize; 2]>,
        width: usize,
    },
}

/// Some of those rows, as the solvers take them.
///
/// The weights that go with it have one value for each column, and then the intercept.
pub(super) enum DesignMatrix {
    Dense(Array2<f64>),
    OneHot { rows: Vec<[usize; 2]>, width: usize },
}

impl DesignMatrix {
    pub fn width(&self) -> usize {
        match self {
            Self::Dense(values) => values.ncols(),
            Self::OneHot { width, .. } => *width,
        }
    }

    /// w·x + b for each row.
    pub fn logits(&self, weights: &[f64]) -> Vec<f64> {
        let intercept = weights[self.width()];
        let coefficients = &weights[..self.width()];
        match self {
            Self::Dense(values) => {
                let products = values.dot(&ArrayView1::from(coefficients));
                (products + intercept).to_vec()
            }
            Self::OneHot { rows, .. } => rows
                .iter()
                .map(|&[left, right]| coefficients[left] + coefficients[right] + intercept)
                .collect(),
        }
    }

    /// Xᵀ × `factors`, where X has a last column of ones for the intercept.
    pub fn transposed_product(&self, factors: &[f64]) -> Vec<f64> {
        let mut sums = Array1::zeros(self.width());
        match self {
            Self::Dense(values) => {
                for (row, &factor) in values.rows().into_iter().zip(factors) {
                    sums.scaled_add(factor, &row);
                }
            }
            Self::OneHot { rows, .. } => {
                for (&[left, right], factor) in rows.iter().zip(factors) {
                    sums[left] += factor;
                    sums[right] += factor;
                }
            }
        }
        let mut product = sums.to_vec();
        product.push(factors.iter().sum());
        product
    }
}

/// The design matrices of one split.
pub(super) struct SplitMatrices {
    pub train: DesignMatrix,
    pub test: DesignMatrix,
}

impl SplitMatrices {
    /// Selects the rows with these indexes.
    pub fn new(features: &Features, train: &[usize], test: &[usize]) -> Self {
        match features {
            Features::OneHot { rows, width } => {
                let select = |indexes: &[usize]| DesignMatrix::OneHot {
                    rows: indexes.iter().map(|index| rows[*index]).collect(),
                    width: *width,
                };
                Self {
                    train: select(train),
                    test: select(test),
                }
            }
            Features::Dense(rows) => {
                Self::normalised(select_dense(rows, train), select_dense(rows, test))
            }
        }
    }

    /// Centres the rows and scales them to a mean squared length of 1, by the training rows alone.
    fn normalised(mut train: Array2<f64>, mut test: Array2<f64>) -> Self {
        let count = train.nrows() as f64;
        let mean = train.sum_axis(Axis(0)) / count;
        train -= &mean;
        test -= &mean;
        let sum_of_squares: f64 = train.iter().map(|value| value * value).sum();
        // The floor avoids a division by zero when all the rows are equal.
        let length = (sum_of_squares / count).sqrt().max(1e-30);
        Self {
            train: DesignMatrix::Dense(train / length),
            test: DesignMatrix::Dense(test / length),
        }
    }
}

fn select_dense(rows: &[Vec<f32>], indexes: &[usize]) -> Array2<f64> {
    let shape = (indexes.len(), rows[0].len());
    Array2::from_shape_fn(shape, |(row, column)| f64::from(rows[indexes[row]][column]))
}
