//! Running in parallel changes only the time taken.

mod loops;
mod schedules;

use rayon::{ThreadPool, ThreadPoolBuilder};

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn pools() -> [ThreadPool; 3] {
    [1, 2, 8].map(pool)
}
