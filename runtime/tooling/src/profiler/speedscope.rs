//! The file format of speedscope, with one sampled profile for each thread.

use super::profile::{Frame, Profile, Thread};

fn quoted(text: &str) -> String {
    let escape = |letter| match letter {
        '"' | '\\' | '\0'..' ' => format!("\\u{:04x}", letter as u32),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    format!("[{}]", items.map(|item| item.to_string()).collect::<Vec<_>>().join(","))
}

fn frame(Frame { name, place }: &Frame) -> String {
    let place = place.as_ref().map(|(path, line)| format!(r#","file":{},"line":{line}"#, quoted(path)));
    format!(r#"{{"name":{}{}}}"#, quoted(name), place.unwrap_or_default())
}

impl Profile {
    fn sampled(&self, Thread { name, samples }: &Thread) -> String {
        let outermost_first = |stack| list(self.frames_of(stack).collect::<Vec<_>>().into_iter().rev());
        format!(
            r#"{{"type":"sampled","name":{},"unit":"milliseconds","startValue":0,"endValue":{},"samples":{},"weights":{}}}"#,
            quoted(name),
            self.milliseconds(samples.iter().map(|sample| sample.1).sum()),
            list(samples.iter().map(|sample| outermost_first(sample.0))),
            list(samples.iter().map(|sample| self.milliseconds(sample.1))),
        )
    }

    pub fn speedscope(&self) -> String {
        format!(
            r#"{{"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"tancho","name":{},"shared":{{"frames":{}}},"profiles":{}}}"#,
            quoted(&self.headline()),
            list(self.frames.iter().map(frame)),
            list(self.threads.iter().map(|thread| self.sampled(thread))),
        ) + "\n"
    }
}
