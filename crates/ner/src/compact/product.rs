//! Product quantisation (Jégou et al. 2011): k-means on each part of the vectors.

use phrasemark_runtime::internal::compact::{CENTROIDS, PART, Rows};
use rayon::prelude::*;

/// About how many rows the centroids are fitted to.
const SAMPLE: usize = 16_000;
const ROUNDS: usize = 12;

type Point = [f32; PART];

/// Rows of `dim` values, at a byte for each part. There must be at least one row.
pub(super) fn quantise(dim: usize, values: &[f32]) -> Rows {
    let starts: Vec<usize> = (0..dim).step_by(PART).collect();
    let parts: Vec<(Vec<Point>, Vec<u8>)> = starts
        .into_par_iter()
        .map(|start| {
            let point =
                |row: &[f32]| std::array::from_fn(|at| row.get(start + at).copied().unwrap_or(0.0));
            let points: Vec<Point> = values.chunks(dim).map(point).collect();
            let centroids = k_means(&points);
            let codes = points
                .iter()
                .map(|point| nearest(&centroids, point) as u8)
                .collect();
            (centroids, codes)
        })
        .collect();
    let rows = 0..values.len() / dim;
    let codes = rows.flat_map(|row| parts.iter().map(move |(_, codes)| codes[row]));
    let centroids = parts
        .iter()
        .flat_map(|(centroids, _)| centroids.as_flattened());
    Rows::product(dim, codes.collect(), centroids.copied().collect())
}

/// Lloyd's algorithm. The rows come in the order of their hashes, so the first are a random start.
fn k_means(points: &[Point]) -> Vec<Point> {
    let mut centroids: Vec<Point> = points.iter().copied().cycle().take(CENTROIDS).collect();
    for _ in 0..ROUNDS {
        let mut sums = vec![[0.0; PART]; CENTROIDS];
        let mut counts = vec![0.0; CENTROIDS];
        for point in points.iter().take(SAMPLE) {
            let cluster = nearest(&centroids, point);
            counts[cluster] += 1.0;
            for (sum, value) in sums[cluster].iter_mut().zip(point) {
                *sum += value;
            }
        }
        for ((centroid, sum), count) in centroids.iter_mut().zip(sums).zip(counts) {
            if count > 0.0 {
                *centroid = sum.map(|value| value / count);
            }
        }
    }
    centroids
}

fn nearest(centroids: &[Point], point: &Point) -> usize {
    let mut nearest = 0;
    let mut least = f32::MAX;
    for (index, centroid) in centroids.iter().enumerate() {
        let distance: f32 = centroid
            .iter()
            .zip(point)
            .map(|(a, b)| (a - b) * (a - b))
            .sum();
        if distance < least {
            nearest = index;
            least = distance;
        }
    }
    nearest
}
