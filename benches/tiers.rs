//! Times each program of `benches/micro` in the interpreter and with the JIT: a whole process, warm-up included.

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

const PROGRAMS: [&str; 9] =
    ["integers", "floats", "calls", "blocks", "allocation", "hashes", "strings", "queue_pipeline", "fiber_ping_pong"];
const TIERS: [(&str, &str); 2] = [("interpreter", "--disable-jit"), ("jit", "--jit")];

fn run(script: &Path, flag: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tancho"));
    let status = command.arg(flag).arg(script).env_remove("RUBYOPT").stdout(Stdio::null()).status().unwrap();
    assert!(status.success(), "{} failed", script.display());
}

fn tiers(criterion: &mut Criterion) {
    for program in PROGRAMS {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/micro/{program}.rb"));
        let mut group = criterion.benchmark_group(program);
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(4));
        for (tier, flag) in TIERS {
            group.bench_function(tier, |bencher| bencher.iter(|| run(&script, flag)));
        }
        group.finish();
    }
}

criterion_group!(benches, tiers);
criterion_main!(benches);
