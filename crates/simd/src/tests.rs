use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::Level;
use crate::internal::{Kernel, Lanes, Matrix, add_product, run_kernel};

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
