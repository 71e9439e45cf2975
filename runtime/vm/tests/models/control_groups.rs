//! Finding the memory limit of a container, among files that the test makes up.

use std::path::Path;
use tancho_vm::heap::control_group_limit;

fn limit(membership: &str, files: &[(&str, &str)]) -> Option<usize> {
    let read = |path: &Path| files.iter().find(|file| Path::new(file.0) == path).map(|file| file.1.to_string());
    control_group_limit(membership, read)
}

#[test]
fn the_lowest_limit_on_the_way_to_the_root_counts() {
    let files = [("/sys/fs/cgroup/a/b/memory.max", "max\n"), ("/sys/fs/cgroup/a/memory.max", "500\n")];
    assert_eq!(limit("0::/a/b\n", &files), Some(500));
    assert_eq!(limit("0::/c\n", &files), None);
    assert_eq!(limit("0::/\n", &[("/sys/fs/cgroup/memory.max", "70\n")]), Some(70));
}

#[test]
fn the_first_version_has_a_hierarchy_for_memory() {
    let files = [("/sys/fs/cgroup/memory/memory.limit_in_bytes", "900\n")];
    assert_eq!(limit("5:cpu,cpuacct:/x\n4:memory:/docker/abc\n", &files), Some(900));
    assert_eq!(limit("5:cpu,cpuacct:/x\n", &files), None);
}
