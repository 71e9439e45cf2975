//! Text that is transcoded, or has its newlines changed, on its way in or out.

use super::{BUFFER_SIZE, DECORATED, Io, UNIVERSAL_NEWLINE};
use tancho_transcode::{Converter, Options, Pace, Status, ascii_counterpart, convert, flag};
use tancho_vm::{Encoding, Hash, Keywords, R, Str, Value, bail, interrupt, ruby};

/// How much a reader needs. No more is converted, so that the position in the file stays that of the reader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Character,
    Line,
    All,
}

#[derive(Default)]
pub struct Decoding {
    converter: Option<Converter>,
    /// Converted, and not yet handed out.
    text: Vec<u8>,
}

impl Io {
    #[inline]
    pub(super) fn decodes(self) -> bool {
        self.0.internal.is_some() || self.has(UNIVERSAL_NEWLINE)
    }

    #[inline]
    pub(super) fn text_encoding(self) -> Encoding {
        self.0.internal.or(self.0.external).unwrap_or_else(Encoding::default_external)
    }

    #[inline]
    pub(super) fn decoded<'a>(self) -> &'a [u8] {
        self.0.get().decoding.as_ref().map_or(&[], |decoding| &decoding.text)
    }

    pub(super) fn decoded_mut<'a>(self) -> &'a mut Vec<u8> {
        &mut self.0.edit().decoding.get_or_insert_default().text
    }

    fn open_decoder(self) -> R<Converter> {
        let Options { flags, replacement, .. } = self.0.options;
        let newlines = if self.has(UNIVERSAL_NEWLINE) { flag::UNIVERSAL_NEWLINE } else { 0 };
        let flags = flags & !flag::DECORATORS | newlines;
        let external = self.0.external.unwrap_or_else(Encoding::default_external);
        let encodings = self.0.internal.map(|internal| (external, internal));
        Converter::open(encodings, Options { flags, replacement, fallback: None })
    }

    /// Converts some of the buffered bytes, and says whether that gave any text.
    fn decode_buffered(self, extent: Extent, partial: bool) -> R<bool> {
        let pending = self.pending();
        let Decoding { converter: slot, text } = &mut **self.0.edit().decoding.get_or_insert_default();
        let converter = match slot {
            Some(converter) => converter,
            None => slot.insert(self.open_decoder()?),
        };
        let at_once = match extent {
            Extent::Character => 0,
            Extent::Line => memchr::memchr2(b'\n', b'\r', pending).unwrap_or(pending.len()),
            Extent::All => pending.len(),
        };
        let offered = if at_once > 0 { &pending[..at_once] } else { pending };
        let pace = Pace { partial, after_output: partial && at_once == 0, exact: true, ..Pace::WHOLE };
        let (mut input, before) = (offered, text.len());
        let status = converter.run(&mut input, text, pace);
        self.0.edit().consumed += offered.len() - input.len();
        converter.check().inspect_err(|_| text.clear())?;
        // The file may still grow.
        slot.take_if(|_| status == Status::Finished);
        Ok(text.len() > before)
    }

    /// Adds to the converted text, reading as needed. False at the end of the file.
    pub(super) fn decode_more(self, extent: Extent) -> R<bool> {
        while !self.decode_buffered(extent, true)? {
            interrupt::poll()?;
            if self.pending().is_empty() && !self.fill_bytes(BUFFER_SIZE, "io_fillbuf")? {
                return self.decode_buffered(extent, false);
            }
        }
        Ok(true)
    }

    /// Each text is converted by itself as far as possible. Shift states, byte order marks and the quotes of an XML
    /// attribute come from one converter that lasts until the close.
    pub(super) fn convert_output(self, text: Str) -> R<Str> {
        let options = Options { flags: self.0.options.flags & !flag::UNIVERSAL_NEWLINE, ..self.0.options };
        let target = self.0.external.filter(|&external| external != Encoding::BINARY);
        if target.is_none() && options.flags & flag::NEWLINES != 0 && !text.encoding().is_ascii_compatible() {
            let name = text.encoding().name();
            bail!(
                ARGUMENT_ERROR,
                "ASCII incompatible string written for text mode IO without encoding conversion: {name}"
            );
        }
        let last_leg = target.and_then(|target| Some((ascii_counterpart(target)?, target)));
        let plain = last_leg.map(|(plain, _)| plain).or(target).unwrap_or(text.encoding());
        let text = convert(text, plain, Options { flags: options.flags & !flag::XML_ATTR_QUOTE, ..options })?;
        if last_leg.is_none() && options.flags & flag::XML_ATTR_QUOTE == 0 {
            return Ok(text);
        }
        let lasting = Options { flags: options.flags & (!flag::DECORATORS | flag::XML_ATTR_QUOTE), ..options };
        let descriptor = self.open()?;
        let mut converter =
            descriptor.encoder.take().map_or_else(|| Converter::open(last_leg, lasting).map(Box::new), Ok)?;
        let converted = converter.convert(text, None, Pace::PARTIAL);
        descriptor.encoder.set(Some(converter));
        // This lists it among those to flush at exit.
        descriptor.buffer(b"");
        converted.map(|bytes| Str::binary(&bytes))
    }

    /// Buffers what must end the output, such as a return to ASCII.
    pub(super) fn finish_output(self) -> R<()> {
        let descriptor = self.open()?;
        if let Some(mut converter) = descriptor.encoder.take() {
            descriptor.buffer(&converter.convert(Str::binary(b""), None, Pace::WHOLE)?);
        }
        Ok(())
    }

    pub(super) fn drop_encoder(self) {
        self.0.descriptor.iter().for_each(|descriptor| descriptor.encoder.set(None));
    }
}

/// Takes the options that `String#encode` has, or nil.
#[ruby("Primitive::Streams.set_conversion")]
fn set_conversion(_: Value, io: Io, options: Value) -> R<()> {
    let options = Options::parse(Keywords(options.cast::<Hash>()))?;
    io.0.edit().options = options;
    io.set(DECORATED, options.flags & !flag::UNIVERSAL_NEWLINE != 0 || options.fallback.is_some());
    Ok(())
}
