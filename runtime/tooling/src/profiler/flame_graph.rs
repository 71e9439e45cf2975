//! One HTML page, with a flame graph for each thread and the table of methods. All that comes from the program is
//! escaped text, and none of it is in a script.

use super::profile::{COLLECTING, Profile, Thread};
use foldhash::HashMap;
use std::fmt::{self, Write};

/// A frame narrower than this part of its thread's time is left out.
const NARROWEST: f64 = 0.0005;
const METHODS_SHOWN: usize = 300;
const CALLERS_SHOWN: usize = 3;

fn escaped(text: &str) -> String {
    text.chars()
        .map(|letter| if "<>&\"'".contains(letter) { format!("&#{};", letter as u32) } else { letter.into() })
        .collect()
}

impl Profile {
    pub fn page(&self) -> String {
        let mut html = String::new();
        self.write_page(&mut html).expect("a String accepts any write");
        html
    }

    fn label(&self, frame: u32) -> String {
        escaped(&self.frames[frame as usize].label())
    }

    fn write_page(&self, html: &mut String) -> fmt::Result {
        write!(html, include_str!("page.html"), style = include_str!("page.css"), headline = self.headline())?;
        let mut threads: Vec<_> = self.threads.iter().map(|thread| (self.times_of(&thread.samples), thread)).collect();
        threads.sort_by(|first, second| second.0[0].total_cmp(&first.0[0]));
        for (index, ([ran, waited], thread)) in threads.into_iter().enumerate() {
            write!(html, "<details{}><summary>{}", if index == 0 { " open" } else { "" }, escaped(&thread.name))?;
            write!(html, " <small>ran {ran:.1} ms, waited {waited:.1} ms</small></summary>")?;
            self.write_graph(html, thread)?;
            html.push_str("</details>\n");
        }
        html.push_str("<table><tr><th>Total (ms)<th>Own<th>Waiting<th>Method<th>Called from\n");
        for (frame, cost) in self.ranking().into_iter().take(METHODS_SHOWN) {
            let [total, own, waiting] = [cost.total, cost.own, cost.waiting].map(|ticks| self.milliseconds(ticks));
            write!(html, "<tr><td>{total:.1}<td>{own:.1}<td>{waiting:.1}<td>{}<td>", self.label(frame))?;
            for (caller, ticks) in cost.callers().into_iter().take(CALLERS_SHOWN) {
                write!(html, "<div>{}% {}</div>", ticks * 100 / cost.total, self.label(caller))?;
            }
        }
        writeln!(html, "</table>\n<script>\n{}</script>\n</body>\n</html>", include_str!("page.js"))
    }

    /// The boxes are not nested, since browsers limit how deep elements can be.
    fn write_graph(&self, html: &mut String, thread: &Thread) -> fmt::Result {
        let (mut ticks, mut above): (HashMap<u32, u64>, HashMap<Option<u32>, Vec<u32>>) = Default::default();
        for &(top, count) in &thread.samples {
            for stack in std::iter::successors(Some(top), |&stack| self.stacks[stack as usize].below) {
                let first_seen = || above.entry(self.stacks[stack as usize].below).or_default().push(stack);
                (!ticks.contains_key(&stack)).then(first_seen);
                *ticks.entry(stack).or_default() += count;
            }
        }
        let whole = thread.samples.iter().map(|sample| sample.1).sum::<u64>() as f64;
        let (mut boxes, mut pending, mut rows) = (String::new(), vec![(None, 0.0, 0)], 0);
        while let Some((below, mut left, depth)) = pending.pop() {
            let mut stacks = above.remove(&below).unwrap_or_default();
            stacks.sort_by_key(|stack| std::cmp::Reverse(ticks[stack]));
            for stack in stacks.into_iter().take_while(|stack| ticks[stack] as f64 >= whole * NARROWEST) {
                let (index, width) = (self.stacks[stack as usize].frame, ticks[&stack] as f64 / whole);
                let frame = &self.frames[index as usize];
                let class =
                    if index <= COLLECTING { "apart" } else { frame.place.as_ref().map_or("built-in", |_| "ruby") };
                write!(boxes, r#"<button class={class} style="--left:{left:.6};--width:{width:.6};--depth:{depth}""#)?;
                let time = self.milliseconds(ticks[&stack]);
                writeln!(boxes, r#" title="{time:.1} ms: {}">{}</button>"#, self.label(index), escaped(&frame.name))?;
                pending.push((Some(stack), left, depth + 1));
                (left, rows) = (left + width, rows.max(depth + 1));
            }
        }
        write!(html, r#"<div class=graph style="--rows:{rows}">{boxes}</div>"#)
    }
}
