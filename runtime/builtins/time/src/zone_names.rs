//! Zones as dates write them: by name, as in "CET" or "Romance Daylight Time", or as an offset.

use crate::parse::{Cursor, integer, is_space, military_hours};
use std::collections::HashMap;
use std::sync::LazyLock;
use tancho_numeric::rational;
use tancho_vm::{Str, Value, ruby};

/// Offsets in minutes, and the abbreviations and Windows names that stand for each.
const NAMES: &[(i64, &str)] = &[
    (-720, "aoe,idlw,dateline"),
    (-660, "nt,nut,samoa,sst"),
    (-600, "ahst,ckt,hast,hst,taht,hawaiian"),
    (-540, "akst,gamt,hadt,hdt,yst,alaskan"),
    (-510, "mart"),
    (-480, "akdt,pst,ydt,pacific"),
    (-420, "mst,pdt,mountain,us mountain"),
    (-360, "cst,east,galt,mdt,canada central,central,central america,mexico"),
    (-300, "act,cdt,cist,cot,easst,ect,est,pet,eastern,sa pacific,us eastern"),
    (-240, "ast,bot,cidst,clt,edt,fkt,gyt,vet,atlantic,pacific sa,sa western"),
    (-210, "newfoundland"),
    (-180, "adt,art,brt,clst,fkst,gft,pmst,pyst,rott,srt,uyt,warst,e. south america,greenland,sa eastern"),
    (-150, "nst"),
    (-120, "at,brst,fnt,pmdt,uyst,wgt,mid-atlantic"),
    (-90, "ndt"),
    (-60, "azot,cvt,egt,wgst,azores,cape verde"),
    (0, "azost,egst,gmt,ut,utc,wet,wt,greenwich"),
    (60, "bst,cet,fwt,met,mewt,mez,swt,wat,west,central europe,central european,romance,w. central africa"),
    (60, "w. europe"),
    (120, "cat,cest,eet,egypt,fle,fst,gtb,mest,mesz,sast,wast,e. europe,jerusalem,south africa"),
    (180, "arab,bt,eat,eest,fet,idt,msk,syot,trt,arabic,e. africa,russian"),
    (210, "iran,irst"),
    (240, "azt,get,kuyt,msd,mut,ret,samt,sct,zp4,arabian,caucasus"),
    (270, "aft,irdt,afghanistan"),
    (300, "aqtt,azst,mawt,mvt,orat,pkt,tft,tjt,tmt,uzt,yekt,zp5,ekaterinburg,west asia"),
    (330, "india,ist"),
    (345, "nepal,npt"),
    (360, "almt,btt,iot,kgt,omst,qyzt,vost,yekst,zp6,central asia,n. central asia,sri lanka"),
    (390, "cct,mmt,myanmar"),
    (420, "cxt,davt,hovt,ict,krat,novst,novt,omsst,wib,north asia,se asia"),
    (480, "awst,bnt,cast,china,chot,hkt,hovst,irkt,krast,myt,pht,sgt,ulat,wadt,wita,malay peninsula"),
    (480, "north asia east,taipei,w. australia"),
    (525, "acwst"),
    (540, "awdt,chost,irkst,jst,korea,kst,pwt,tlt,tokyo,ulast,wit,yakt,yakutsk"),
    (570, "acst,aus central,cen. australia"),
    (600, "aest,chst,chut,ddut,gst,pgt,vlat,yakst,yapt,aus eastern,e. australia,tasmania,vladivostok"),
    (600, "west pacific"),
    (630, "acdt,lhst"),
    (660, "aedt,eadt,kost,lhdt,magt,nct,nft,pont,sakt,sbt,sret,vlast,vut,central pacific"),
    (720, "anast,anat,fiji,fjt,gilt,idle,magst,mht,nfdt,nrt,nzst,nzt,petst,pett,tvt,wakt,wft,new zealand"),
    (765, "chast"),
    (780, "fjst,nzdt,phot,tkt,tonga,tot"),
    (825, "chadt"),
    (840, "lint,tost"),
];

static MINUTES_BY_NAME: LazyLock<HashMap<&[u8], i64>> = LazyLock::new(|| {
    NAMES.iter().flat_map(|&(minutes, names)| names.split(',').map(move |name| (name.as_bytes(), minutes))).collect()
});

fn named_offset(zone: &[u8]) -> Option<i64> {
    let lower = zone.to_ascii_lowercase();
    let words: Vec<&[u8]> = lower.split(is_space).filter(|word| !word.is_empty()).collect();
    let (place, saving) = match &words[..] {
        [place @ .., b"standard", b"time"] if !place.is_empty() => (place, 0),
        [place @ .., b"daylight", b"time"] | [place @ .., b"dst"] if !place.is_empty() => (place, 3600),
        place => (place, 0),
    };
    let minutes = match place {
        [[letter]] => military_hours(letter.to_ascii_uppercase())? * 60,
        _ => *MINUTES_BY_NAME.get(&place.join(&b' ')[..])?,
    };
    Some(minutes * 60 + saving)
}

fn number_below(digits: &[u8], limit: i64) -> Option<i64> {
    i64::try_from(integer(digits)).ok().filter(|&number| number < limit)
}

/// Reads "+9", "+0900", "GMT+09:00:00" or "+9.5".
fn written_offset(zone: &[u8]) -> Option<Value> {
    /// More would tell apart less than a millisecond.
    const FRACTION_DIGITS: usize = 7;
    let mut text = Cursor(zone);
    let _prefixed = text.accept("gmt") || text.accept("utc");
    text.0.first().filter(|sign| matches!(sign, b'+' | b'-'))?;
    let (sign, digits) = (i64::from(text.sign()), text.digits(usize::MAX));
    let seconds = if text.accept(":") {
        let minutes = number_below(digits, 24)? * 60 + number_below(text.digits(usize::MAX), 60)?;
        minutes * 60 + if text.accept(":") { number_below(text.digits(usize::MAX), 60)? } else { 0 }
    } else if text.accept(".") || text.accept(",") {
        let kept = text.digits(FRACTION_DIGITS);
        let (unit, fraction) = (10i64.pow(kept.len() as u32), number_below(kept, i64::MAX)?);
        let goes_up = text.digits(1).first().is_some_and(|&next| next > b'5' || (next == b'5' && fraction % 2 == 1));
        let scaled = sign * (number_below(digits, 24)? * unit + fraction + i64::from(goes_up)) * 3600;
        return if scaled % unit == 0 { Some((scaled / unit).into()) } else { rational(scaled, unit).ok() };
    } else {
        let mut packed = Cursor(digits);
        let fields = [2 - digits.len() % 2, 2, 2].map(|len| number_below(packed.digits(len), 100).unwrap_or_default());
        fields.iter().fold(0, |sum, field| sum * 60 + field)
    };
    Some((sign * seconds).into())
}

/// Seconds east, as an Integer or Rational.
pub fn offset(zone: &[u8]) -> Option<Value> {
    written_offset(zone).or_else(|| named_offset(zone).map(Value::from))
}

#[ruby("Primitive::Dates.zone_offset", library = "date")]
fn zone_offset(_: Value, zone: Str) -> Option<Value> {
    offset(zone.bytes())
}

/// The length of what looks like a zone at the start of `text`.
pub fn spelt_len(text: &[u8]) -> Option<usize> {
    let rest =
        after_written_offset(Cursor(text)).or_else(|| after_long_name(text)).or_else(|| after_word(Cursor(text)));
    rest.map(|rest| text.len() - rest.0.len())
}

fn after_written_offset(mut text: Cursor<'_>) -> Option<Cursor<'_>> {
    let _prefixed = text.accept("gmt") || text.accept("utc") || text.accept("ut");
    for (index, separators) in [&b"+-"[..], b",.:", b":"].into_iter().enumerate() {
        if !matches!(text.0, [separator, b'0'..=b'9', ..] if separators.contains(separator)) {
            return (index > 0).then_some(text);
        }
        text.take(1);
        text.digits(usize::MAX);
    }
    Some(text)
}

fn at_word_end(text: Cursor<'_>) -> Option<Cursor<'_>> {
    text.0.first().is_none_or(|&next| !next.is_ascii_alphanumeric() && next != b'_').then_some(text)
}

/// Spaces, and then the whole of `word`.
fn after_spaced<'a>(mut text: Cursor<'a>, word: &str) -> Option<Cursor<'a>> {
    (!text.take_while(usize::MAX, is_space).is_empty() && text.accept(word)).then_some(text).and_then(at_word_end)
}

fn after_long_name(text: &[u8]) -> Option<Cursor<'_>> {
    let len = text.iter().take_while(|&byte| byte.is_ascii_alphabetic() || *byte == b'.' || is_space(byte)).count();
    (1..len).rev().find_map(|start| {
        let mut rest = Cursor(&text[start..]);
        (rest.accept("standard") || rest.accept("daylight")).then_some(rest).and_then(|rest| after_spaced(rest, "time"))
    })
}

fn after_word(mut text: Cursor<'_>) -> Option<Cursor<'_>> {
    text.take_while(usize::MAX, u8::is_ascii_alphabetic).first()?;
    after_spaced(text, "dst").or_else(|| at_word_end(text))
}
