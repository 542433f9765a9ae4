use phrasemark_simd::Level;

use super::*;
use crate::pairs::Pair;
use crate::settings::Subwords;

fn partition(words: usize, max_shards: usize, seed: u64) -> Partition {
    Partition::new(
        words,
        max_shards,
        &mut stream(seed, Purpose::Partition, &[]),
    )
}

/// fastText adds the gradient of a word's mean to each of its rows, so the mean moves by just that.
#[test]
fn a_word_that_shares_no_subword_ends_where_its_target_moved() {
    let names = ["abc", "xyz"].map(String::from);
    let mut subwords =
        SubwordEmbeddings::new(&names, 2, Subwords::default(), Level::best(), || 0.5);
    let mut targets = ShardedEmbeddings::zeros(partition(2, 1, 1), 2).unwrap();
    subwords.mark_targets(&[Pair {
        target: 0,
        context: 1,
    }]);
    subwords.compose(&mut targets);
    targets.vector_mut(0)[1] += 0.25;
    subwords.propagate(&targets);
    let mut means = [0.0; 4];
    subwords.write_means(&[0, 1], &mut means);
    for (found, expected) in means.iter().zip([0.5, 0.75, 0.5, 0.5]) {
        assert!((found - expected).abs() < 1e-6, "{means:?}");
    }
}

#[test]
fn the_schedule_gives_every_shard_its_rounds_in_order() {
    // Each shard counts its rounds. A context shard also holds its own number.
    let mut targets = [[0.0]; 8];
    let mut contexts: [_; 8] = std::array::from_fn(|shard| [0.0, shard as f32]);
    let train = |slot: Slot, targets: &mut [f32], contexts: &mut [f32]| {
        let Slot {
            round,
            target_shard,
        } = slot;
        assert_eq!(targets, [round as f32]);
        assert_eq!(
            contexts,
            [round as f32, ((target_shard + round) % 8) as f32]
        );
        targets[0] += 1.0;
        contexts[0] += 1.0;
        let pairs = if target_shard == 3 { 5 } else { 1 };
        BlockOutcome {
            result: 8 * round + target_shard,
            pairs,
        }
    };
    let outcome = schedule::run(
        targets.iter_mut().map(|shard| &mut shard[..]).collect(),
        contexts.iter_mut().map(|shard| &mut shard[..]).collect(),
        &train,
    );
    assert!(outcome.results.into_iter().eq(0..64));
    assert_eq!(outcome.critical_path, 40);
}

#[test]
fn a_new_partition_keeps_every_vector_and_its_samplers_follow_it() {
    let mut embeddings = ShardedEmbeddings::zeros(partition(2100, 32, 1), 1).unwrap();
    for word in 0..2100 {
        embeddings.vector_mut(word)[0] = word as f32;
    }
    embeddings.repartition(partition(2100, 32, 2));
    assert!((0..2100).all(|word| embeddings.vector(word) == [word as f32]));

    let mut weights = vec![1.0; 2100];
    weights[77] = 1e9;
    let partition = &embeddings.partition;
    let sampler = &partition.samplers(&weights)[partition.shard(77)];
    let drawn = sampler.draw(&mut stream(1, Purpose::Negatives, &[]));
    assert_eq!(drawn, partition.row(77));
}

#[test]
fn the_sampler_draws_in_proportion() {
    let weights = [8.0, 0.0, 1.0, 0.5, 10.0, 0.5];
    let sampler = AliasSampler::new(weights.to_vec());
    let rng = &mut stream(1, Purpose::Negatives, &[]);
    let mut counts = [0.0_f64; 6];
    for _ in 0..200_000 {
        counts[sampler.draw(rng) as usize] += 1e-4;
    }
    assert_eq!(counts[1], 0.0);
    for (count, weight) in counts.iter().zip(weights) {
        assert!((count - weight).abs() < 0.08, "{counts:?}");
    }
}

#[test]
fn interleaving_keeps_every_pair_and_parts_neighbours() {
    for count in [0, 1, 15, 16, 17, 1000, 1024] {
        let pairs: Vec<Pair> = (0..count)
            .map(|target| Pair { target, context: 0 })
            .collect();
        let mut order: Vec<u32> = interleave(&pairs).iter().map(|pair| pair.target).collect();
        if count >= 1000 {
            assert!(order.windows(2).all(|two| two[0].abs_diff(two[1]) > 60));
        }
        order.sort_unstable();
        assert!(order.into_iter().eq(0..count));
    }
}
