//! `--profile`: the ranking and the findings, for a terminal.

use super::timings::{Split, Subject};
use super::{Profile, count_of};

const METHODS_SHOWN: usize = 15;
const FINDINGS_SHOWN: usize = 12;
const WIDEST_NAME: usize = 72;

/// Such as `compiled code 90%, runtime 10%`.
pub fn describe(split: Split) -> String {
    let shares = split.shares().filter(|&(_, percent)| percent >= 0.5);
    shares.map(|(part, percent)| format!("{} {percent:.0}%", part.name())).collect::<Vec<_>>().join(", ")
}

impl Profile {
    pub(super) fn headline(&self) -> String {
        let samples = count_of(self.recording.timings.whole.total(), "sample");
        format!("{:.2} s of processor time, {samples}", self.processor_time.as_secs_f64())
    }

    pub fn summary(&self, in_colour: bool) -> String {
        let heading = |text: &str| if in_colour { format!("\x1b[1;36m{text}\x1b[m") } else { text.into() };
        let timings = &self.recording.timings;
        let mut lines = vec![format!("{} {}", heading("Profile:"), self.headline())];
        lines.push(match timings.whole.total() {
            0 => "  The run was too short to sample.".into(),
            _ => format!("  {}", describe(timings.whole)),
        });

        let methods: Vec<_> = timings.ranking().into_iter().take(METHODS_SHOWN).collect();
        let label = |subject: Subject| format!("{} ({})", subject.name(), subject.place());
        let width = methods.iter().map(|method| label(method.subject).chars().count()).max();
        if let Some(width) = width.map(|width| width.min(WIDEST_NAME)) {
            lines.extend([String::new(), heading("Methods, by their own time")]);
            lines.extend(methods.iter().map(|method| {
                let percent = method.split.percent_of(timings.whole);
                format!("  {percent:5.1}%  {:width$}  {}", label(method.subject), describe(method.split))
            }));
        }

        lines.extend([String::new(), heading("Findings")]);
        let findings: Vec<_> = self.findings.iter().filter(|finding| !finding.is_routine).collect();
        let shown = &findings[..findings.len().min(FINDINGS_SHOWN)];
        for group in shown.chunk_by(|first, second| first.code == second.code) {
            lines.push(format!("  {}", label(Subject::Ruby(group[0].code))));
            lines.extend(group.iter().map(|finding| format!("    {}", finding.text())));
        }
        match findings.len() {
            0 => lines.push("  None.".into()),
            count if count > shown.len() => {
                lines.push(format!("  {} more; --jit-report lists them.", count - shown.len()))
            }
            _ => {}
        }
        lines.join("\n") + "\n"
    }
}
