use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::Level;
use crate::internal::{Kernel, Lanes, Matrix, QuantisedMatrix, add_product, run_kernel};

#[test]
fn products_agree_with_three_plain_loops_at_every_level() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for case in 0..200 {
        let m = rng.random_range(0..20);
        let k = rng.random_range(0..240);
        let n = rng.random_range(0..150);
        let mut fill = |len: usize| {
            (0..len)
                .map(|_| rng.random_range(-1.0..1.0))
                .collect::<Vec<f32>>()
        };
        let a = fill(m * k);
        let b = fill(k * n);
        let start = fill(m * (n + 3));
        let left = if case % 2 == 0 {
            Matrix::new(&a, m, k)
        } else {
            Matrix::new(&a, k, m).t()
        };
        let plain_left = left.to_vec();
        let mut expected = start.clone();
        for i in 0..m {
            for j in 0..n {
                expected[i * (n + 3) + j] += (0..k)
                    .map(|t| plain_left[i * k + t] * b[t * n + j])
                    .sum::<f32>();
            }
        }
        for level in Level::available() {
            let mut c = start.clone();
            add_product(level, &mut c, n + 3, left, Matrix::new(&b, k, n));
            assert!(
                c.iter().zip(&expected).all(|(x, y)| (x - y).abs() < 1e-4),
                "{level}: {m} × {k} × {n}"
            );
        }
    }
}

#[test]
#[should_panic(expected = "too short")]
fn a_shape_larger_than_its_slice_is_caught() {
    add_product(
        Level::best(),
        &mut [0.0],
        1,
        Matrix::new(&[1.0; 2], 1, 3),
        Matrix::new(&[1.0; 3], 3, 1),
    );
}

struct CheckFunctions;

impl Kernel for CheckFunctions {
    type Output = ();

    fn run<S: Lanes>(self, simd: S) {
        let first = |register| {
            let mut value = [0.0];
            simd.store(&mut value, register);
            value[0]
        };
        for x in (-600..=600).map(|tenths| tenths as f32 / 10.0) {
            let register = simd.load(&[x]);
            assert!(
                (first(simd.exp(register)) / x.exp() - 1.0).abs() < 1e-5,
                "exp {x}"
            );
            assert!(
                (first(simd.sigmoid(register)) - 1.0 / (1.0 + (-x).exp())).abs() < 1e-6,
                "sigmoid {x}"
            );
            assert!(
                (first(simd.tanh(register)) - x.tanh()).abs() < 1e-6,
                "tanh {x}"
            );
        }
        assert_eq!(first(simd.sigmoid(simd.splat_f32s(1e30))), 1.0);
        let values: Vec<f32> = (0..8 * S::F32_LANES).map(|i| (i * i) as f32).collect();
        let sums = simd.sums(std::array::from_fn(|i| {
            simd.load(&values[i * S::F32_LANES..])
        }));
        assert_eq!(
            sums.to_vec(),
            values
                .chunks(S::F32_LANES)
                .map(|lanes| lanes.iter().sum())
                .collect::<Vec<f32>>()
        );
    }
}

#[test]
fn functions_and_sums_agree_with_the_standard_library() {
    for level in Level::available() {
        run_kernel(level, CheckFunctions);
    }
}

#[test]
fn a_level_that_the_cpu_lacks_is_refused() {
    assert_eq!("plain".parse::<Level>().unwrap().name(), "plain");
    assert!("mmx".parse::<Level>().unwrap_err().contains("plain"));
}

#[test]
fn quantised_products_agree_with_three_plain_loops_and_across_levels() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for case in 0..100 {
        let m = rng.random_range(1..12);
        let k = rng.random_range(1..200);
        let n = rng.random_range(1..100);
        // Whole numbers up to 63 are not rounded. The first cases have the largest sums.
        let lowest = if case < 10 { 63 } else { -63 };
        let mut a: Vec<f32> = (0..m * k)
            .map(|_| rng.random_range(lowest..=63) as f32)
            .collect();
        a.iter_mut().step_by(k).for_each(|first| *first = 63.0);
        let levels: Vec<i8> = (0..k * n)
            .map(|_| rng.random_range(lowest..=63) as i8)
            .collect();
        let b = QuantisedMatrix::new(&levels, vec![0.5; n]).unwrap();
        assert_eq!(b.levels(), levels);
        let mut expected = vec![1.0; m * n];
        for i in 0..m {
            for j in 0..n {
                for t in 0..k {
                    expected[i * n + j] += 0.5 * a[i * k + t] * f32::from(levels[t * n + j]);
                }
            }
        }
        for level in Level::available() {
            let mut c = vec![1.0; m * n];
            b.add_product(level, &mut c, &a);
            assert_eq!(c, expected, "{level}: {m} × {k} × {n}");
        }
    }
}

#[test]
fn each_column_is_rounded_on_its_own_scale() {
    let matrix = QuantisedMatrix::round(&[6.3, 0.0, -63.0, -3.1, 0.0, 10.4], 3).unwrap();
    assert_eq!(matrix.levels(), [63, 0, -63, -31, 0, 10]);
    assert!(QuantisedMatrix::new(&[64], vec![1.0]).is_none());
}
