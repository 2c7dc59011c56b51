use crate::row::{Measure, Row};
use crate::{heap, timing};
use criterion::{Criterion, SamplingMode};
use std::time::Duration;

/// Times each contender of each row under criterion. Rows of heap bytes are left out.
///
/// # Panics
/// If a checksum is wrong.
pub fn criterion_main(rows: Vec<Row>) {
    heap::keep_pages();
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for row in rows.iter().filter(|row| !matches!(row.measure, Measure::Heap | Measure::OwnTime)) {
        let mut group = criterion.benchmark_group(&row.name);
        group.sampling_mode(SamplingMode::Flat);
        // Made on first use, so that a row that is filtered out costs nothing.
        let mut cases = None;
        for (index, contender) in row.contenders.iter().enumerate() {
            group.bench_function(&contender.name, |bencher| {
                let case = &mut cases.get_or_insert_with(|| row.verified_cases().unwrap())[index];
                bencher.iter_custom(|runs| {
                    let firsts = (0..runs).step_by(row.batch as usize);
                    let batches = firsts.map(|first| (runs - first).min(row.batch.into()) as u32);
                    batches.map(|batch| timing::sample(case, batch)).sum()
                });
            });
        }
    }
    criterion.final_summary();
}
