//! `--jit-report`: one HTML page. All that comes from the program is escaped text, and none of it is in a script.

use super::timings::{Split, Subject};
use super::{Profile, operands, summary};
use crate::backend::{self, Backend, Note};
use crate::dump::name_of;
use crate::ir::OriginId;
use crate::unit::Unit;
use foldhash::HashMap;
use std::fmt::{self, Display, Write};
use tancho_frontend::{Pc, Source, disassemble};
use tancho_vm::{Code, Gc};

/// Methods beyond these are listed only if they have findings.
const METHODS_SHOWN: usize = 40;
const MOST_METHODS: usize = 200;
/// Stands in a listing for the place that the following rows came from.
const ORIGIN_MARK: &str = "; @";

struct Escaped<T>(T);

impl<T: Display> Display for Escaped<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|letter| match letter {
            '<' | '>' | '&' | '"' | '\'' => write!(out, "&#{};", letter as u32),
            _ => out.write_char(letter),
        })
    }
}

/// A line of a listing, with the instruction that it came from.
type Row = (Option<(Gc<Code>, Pc)>, String);

fn rows_of(listing: &str, unit: Gc<Unit>) -> Vec<Row> {
    let (mut rows, mut place) = (Vec::new(), None);
    for line in listing.lines() {
        match line.trim_start().strip_prefix(ORIGIN_MARK).and_then(|index| index.parse::<usize>().ok()) {
            Some(index) => place = unit.origins.get(index).copied(),
            None => rows.push((place.filter(|_| line.starts_with(' ')), line.into())),
        }
    }
    rows
}

struct Page<'a> {
    profile: &'a Profile,
    read: &'a dyn Fn(&Source) -> Option<String>,
    backend: Option<Backend>,
    /// The IR and the machine code, by the address of the unit.
    listings: HashMap<u64, [Vec<Row>; 2]>,
    html: String,
}

impl Profile {
    /// `read` gives the text of a source, where it can be had.
    pub fn page(&self, title: &str, read: &dyn Fn(&Source) -> Option<String>) -> String {
        let (listings, html) = Default::default();
        let mut page = Page { profile: self, read, backend: Backend::for_host(), listings, html };
        page.write(title).expect("a String accepts any write");
        page.html
    }

    fn subjects(&self) -> Vec<(Subject, Split)> {
        let timings = &self.recording.timings;
        let ranked = timings.ranking().into_iter().take(METHODS_SHOWN);
        let mut subjects: Vec<_> = ranked.map(|method| (method.subject, method.split)).collect();
        // Code that became hot is worth showing, even if it is now too fast to be sampled.
        let units = self.recording.units.iter().take(METHODS_SHOWN);
        let compiled = units.flat_map(|&unit| self.inlined_in(unit).iter().copied().chain([unit.code]));
        for code in self.findings.iter().map(|finding| finding.code).chain(compiled.filter(|code| !code.is_prelude())) {
            if subjects.len() < MOST_METHODS && subjects.iter().all(|(subject, _)| subject.code() != Some(code)) {
                subjects.push((Subject::Ruby(code), timings.of(code).map(|method| method.split).unwrap_or_default()));
            }
        }
        subjects.sort_by_key(|(_, split)| std::cmp::Reverse(split.total()));
        subjects
    }

    fn inlined_in(&self, unit: Gc<Unit>) -> &[Gc<Code>] {
        self.recording.blueprints.get(&unit.value().bits()).map_or(&[], |blueprint| &blueprint.inlined)
    }

    /// The unit in which `code` spent most time, or else the last that holds it.
    fn main_unit(&self, code: Gc<Code>) -> Option<Gc<Unit>> {
        let samples = |unit: &Gc<Unit>| self.recording.timings.of(code)?.by_unit.get(&unit.value().bits()).copied();
        let units = self.recording.units.iter().copied().filter(|unit| unit.machine_code.is_some());
        units.filter(|&unit| unit.code == code || self.inlined_in(unit).contains(&code)).max_by_key(samples)
    }
}

impl Page<'_> {
    fn write(&mut self, title: &str) -> fmt::Result {
        let (title, whole) = (Escaped(title), self.profile.recording.timings.whole);
        write!(self.html, include_str!("page.html"), title = title, style = include_str!("page.css"))?;
        write!(self.html, "<header><h1>{title}</h1><p>{}</p>", self.profile.headline())?;
        self.bar(whole, 100.0)?;
        self.html += "<p class=legend>";
        for (part, percent) in whole.shares() {
            write!(self.html, "<span><i class=part{}></i>{} {percent:.1}%</span>", part as usize, part.name())?;
        }
        self.html += "</p></header>\n<nav><h2>Methods, by their own time</h2>";
        let subjects = self.profile.subjects();
        for (index, &(subject, split)) in subjects.iter().enumerate() {
            let findings = self.profile.findings.iter().filter(|finding| Some(finding.code) == subject.code());
            let class = if findings.into_iter().any(|finding| !finding.is_routine) { "troubled" } else { "" };
            let (name, place, percent) = (Escaped(subject.name()), Escaped(subject.place()), split.percent_of(whole));
            write!(self.html, "<a href=\"#method{index}\" class=\"{class}\"><b>{percent:.1}%</b>")?;
            write!(self.html, "<span>{name}</span><small>{place}</small>")?;
            self.bar(split, percent)?;
            self.html += "</a>\n";
        }
        self.html += "</nav>\n<main>";
        if subjects.is_empty() {
            self.html += "<p>The run was too short to sample, and nothing became hot.</p>";
        }
        subjects.iter().enumerate().try_for_each(|(index, &(subject, split))| self.method(index, subject, split))?;
        writeln!(self.html, "</main>\n<script>\n{}</script>\n</body>\n</html>", include_str!("page.js"))
    }

    fn bar(&mut self, split: Split, width: f64) -> fmt::Result {
        write!(self.html, "<div class=bar style=\"width:{width:.1}%\">")?;
        for (part, percent) in split.shares() {
            write!(self.html, "<i class=part{} style=\"width:{percent:.1}%\"></i>", part as usize)?;
        }
        write!(self.html, "</div>")
    }

    fn method(&mut self, index: usize, subject: Subject, split: Split) -> fmt::Result {
        let (name, place) = (Escaped(subject.name()), Escaped(subject.place()));
        write!(self.html, "<section id=method{index}><h2>{name} <small>{place}</small></h2>")?;
        write!(self.html, "<p>{}</p>", summary::describe(split))?;
        match subject.code() {
            Some(code) => self.code(code)?,
            None => self.html += "<p>This method is written in Rust.</p>",
        }
        writeln!(self.html, "</section>")
    }

    fn code(&mut self, code: Gc<Code>) -> fmt::Result {
        let (profile, mut troubled) = (self.profile, Vec::new());
        self.html += "<ul class=findings>";
        for finding in profile.findings.iter().filter(|finding| finding.code == code) {
            troubled.extend((!finding.is_routine).then_some(finding.line));
            let class = if finding.is_routine { "routine" } else { "troubled" };
            write!(self.html, "<li class={class} data-line={}>{}</li>", finding.line, Escaped(finding.text()))?;
        }
        self.html += "</ul>";
        let unit = profile.main_unit(code);
        let status = match unit {
            None => "Not compiled.".into(),
            Some(unit) if unit.code != code => format!("Inlined into {}.", name_of(unit.code)),
            Some(unit) if profile.inlined_in(unit).is_empty() => "Compiled.".into(),
            Some(unit) => {
                let names: Vec<_> = profile.inlined_in(unit).iter().map(|&code| name_of(code)).collect();
                format!("Compiled, with these inlined: {}.", names.join(", "))
            }
        };
        write!(self.html, "<p class=status>{}</p><div class=panes>", Escaped(status))?;
        self.pane("Source", |page| page.source(code, &troubled))?;
        self.pane("Instructions, with the types seen", |page| page.instructions(code))?;
        if let Some(unit) = unit {
            self.pane("IR", |page| page.listing(code, unit, 0))?;
            self.pane("Machine code", |page| page.listing(code, unit, 1))?;
        }
        write!(self.html, "</div>")
    }

    fn pane(&mut self, title: &str, fill: impl FnOnce(&mut Self) -> fmt::Result) -> fmt::Result {
        write!(self.html, "<div class=pane><h3>{title}</h3><div class=rows>")?;
        fill(self)?;
        write!(self.html, "</div></div>")
    }

    fn source(&mut self, code: Gc<Code>, troubled: &[i32]) -> fmt::Result {
        let Some(text) = (self.read)(&code.iseq.source) else {
            return write!(self.html, "<div class=other>This code is not in a file.</div>");
        };
        let lines = code.iseq.first_line..=code.iseq.lines.iter().copied().max().unwrap_or(0);
        (1..).zip(text.lines()).filter(|(line, _)| lines.contains(line)).try_for_each(|(line, text)| {
            let class = if troubled.contains(&line) { " class=troubled" } else { "" };
            write!(self.html, "<div data-line={line}{class}><u>{line}</u>{}</div>", Escaped(text))
        })
    }

    fn instructions(&mut self, code: Gc<Code>) -> fmt::Result {
        let listing = disassemble(&code.iseq);
        for (pc, (text, line)) in (0..).zip(listing.lines().skip(1).zip(&code.iseq.lines)) {
            let text = text.strip_suffix(&format!("# {line}")).unwrap_or(text).trim_end();
            write!(self.html, "<div data-line={line}>{}", Escaped(text))?;
            for (_, types) in operands::seen_types(code, pc) {
                write!(self.html, " <em>{}</em>", Escaped(types.join(" | ")))?;
            }
            self.html += "</div>";
        }
        Ok(())
    }

    /// All of a unit that is `code`'s own, and of any other the part that came from `code`.
    fn listing(&mut self, code: Gc<Code>, unit: Gc<Unit>, which: usize) -> fmt::Result {
        let (key, backend) = (unit.value().bits(), self.backend.as_mut());
        let Some(graph) = self.profile.recording.blueprints.get(&key).map(|blueprint| &*blueprint.graph) else {
            return Ok(());
        };
        let listings = self.listings.entry(key).or_insert_with(|| {
            let mark = |origin: OriginId| format!("@{}", origin.0);
            let describe = |note| match note {
                Note::Origin(origin) => mark(origin),
                Note::Text(text) => text,
            };
            let assembly = backend.zip(unit.machine_code.as_ref()).map(|(backend, running)| {
                backend::disassemble(backend, graph, None, running, describe).unwrap_or_else(|fault| fault)
            });
            [graph.to_text(mark), assembly.unwrap_or_default()].map(|listing| rows_of(&listing, unit))
        });
        listings[which].iter().try_for_each(|(place, text)| match *place {
            Some((origin, pc)) if origin == code => {
                write!(self.html, "<div data-line={}>{}</div>", code.iseq.lines[pc as usize], Escaped(text))
            }
            _ if unit.code == code => write!(self.html, "<div class=other>{}</div>", Escaped(text)),
            _ => Ok(()),
        })
    }
}
