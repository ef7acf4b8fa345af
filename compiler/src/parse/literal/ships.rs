//! `@p` and `@q`: numbers as syllables, one for each byte.

use fletch_aura::ship::{fein, fynd};
use ibig::UBig;

use super::Dime;
use crate::parse::scanner::Items;
use crate::parse::tree::Parser;

/// The syllable for each value of a byte, with a space after it.
type Syllables = &'static [u8; 4 * 256];

/// For the high byte of each 16 bits.
const PREFIXES: Syllables = b"\
    doz mar bin wan sam lit sig hid fid lis sog dir wac sab wis sib \
    rig sol dop mod fog lid hop dar dor lor hod fol rin tog sil mir \
    hol pas lac rov liv dal sat lib tab han tic pid tor bol fos dot \
    los dil for pil ram tir win tad bic dif roc wid bis das mid lop \
    ril nar dap mol san loc nov sit nid tip sic rop wit nat pan min \
    rit pod mot tam tol sav pos nap nop som fin fon ban mor wor sip \
    ron nor bot wic soc wat dol mag pic dav bid bal tim tas mal lig \
    siv tag pad sal div dac tan sid fab tar mon ran nis wol mis pal \
    las dis map rab tob rol lat lon nod nav fig nom nib pag sop ral \
    bil had doc rid moc pac rav rip fal tod til tin hap mic fan pat \
    tac lab mog sim son pin lom ric tap fir has bos bat poc hac tid \
    hav sap lin dib hos dab bit bar rac par lod dos bor toc hil mac \
    tom dig fil fas mit hob har mig hin rad mas hal rag lag fad top \
    mop hab nil nos mil fop fam dat nol din hat nac ris fot rib hoc \
    nim lar fit wal rap sar nal mos lan don dan lad dov riv bac pol \
    lap tal pit nam bon ros ton fod pon sov noc sor lav mat mip fip ";

/// For the low byte.
const SUFFIXES: Syllables = b"\
    zod nec bud wes sev per sut let ful pen syt dur wep ser wyl sun \
    ryp syx dyr nup heb peg lup dep dys put lug hec ryt tyv syd nex \
    lun mep lut sep pes del sul ped tem led tul met wen byn hex feb \
    pyl dul het mev rut tyl wyd tep bes dex sef wyc bur der nep pur \
    rys reb den nut sub pet rul syn reg tyd sup sem wyn rec meg net \
    sec mul nym tev web sum mut nyx rex teb fus hep ben mus wyx sym \
    sel ruc dec wex syr wet dyl myn mes det bet bel tux tug myr pel \
    syp ter meb set dut deg tex sur fel tud nux rux ren wyt nub med \
    lyt dus neb rum tyn seg lyx pun res red fun rev ref mec ted rus \
    bex leb dux ryn num pyx ryg ryx fep tyr tus tyc leg nem fer mer \
    ten lus nus syl tec mex pub rym tuc fyl lep deb ber mug hut tun \
    byl sud pem dev lur def bus bep run mel pex dyt byt typ lev myl \
    wed duc fur fex nul luc len ner lex rup ned lec ryd lyd fen wel \
    nyd hus rel rud nes hes fet des ret dun ler nyr seb hul ryl lud \
    rem lys fyn wer ryc sug nys nyl lyn dyn dem lux fed sed bec mun \
    lyr tes mud nyt byr sen weg fyr mur tel rep teg pec nel nev fes ";

/// Applies `cipher` to a number of up to 64 bits. Longer ones keep their names.
fn ciphered(number: UBig, cipher: fn(u64) -> u64) -> UBig {
    u64::try_from(&number).map_or(number, |word| cipher(word).into())
}

impl Parser<'_> {
    fn syllable(&mut self, table: Syllables) -> Option<u8> {
        let letters = self.take(3..=3, |byte| byte.is_ascii_lowercase())?;
        table.chunks(4).position(|entry| entry.starts_with(letters)).map(|value| value as u8)
    }

    /// `+hif`
    fn syllables(&mut self) -> Option<[u8; 2]> {
        Some([self.syllable(PREFIXES)?, self.syllable(SUFFIXES)?])
    }

    /// `+fed`
    pub(super) fn ship(&mut self) -> Option<Dime> {
        let bytes = choice!(self, Self::long_name, |p| Some(vec![p.syllable(SUFFIXES)?]))?;
        self.dime("p", &ciphered(UBig::from_be_bytes(&bytes), fynd))
    }

    /// The bytes of a name of more than one syllable, most significant first.
    fn long_name(&mut self) -> Option<Vec<u8>> {
        let next = |p: &mut Self| p.after(b"-", Self::syllables);
        let mut words = Items::from_elem(self.syllables().filter(|&word| word != [0, 0])?, 1);
        words.extend(std::iter::from_fn(|| self.attempt(next)).take(3));
        self.repeat(|p| {
            p.joint(b"--")?;
            words.extend([p.syllables()?, next(p)?, next(p)?, next(p)?]);
            Some(())
        });
        // A galaxy has no prefix.
        if let [[0, _]] = words[..] { None } else { Some(words.concat()) }
    }

    /// `+feq`
    pub(super) fn phonemes(&mut self) -> Option<Dime> {
        let first = choice!(self, Self::syllables, |p| Some([0, p.syllable(SUFFIXES)?]))?;
        let mut words = self.star(|p| p.joint(b"-").and_then(|()| p.syllables()));
        words.insert(0, first);
        self.dime("q", &UBig::from_be_bytes(&words.concat()))
    }
}

/// The syllables of `bytes`, with `joint` after each 64 bits and a hyphen after each other 16.
fn spell(bytes: &[u8], joint: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    for (place, &byte) in bytes.iter().enumerate().rev() {
        let table = if place % 2 == 0 { SUFFIXES } else { PREFIXES };
        text.extend(&table[4 * usize::from(byte)..][..3]);
        if place > 0 && place % 2 == 0 {
            text.extend(if place % 8 == 0 { joint } else { b"-" });
        }
    }
    text
}

pub fn spell_ship(ship: UBig) -> Vec<u8> {
    let mut bytes = ciphered(ship, fein).to_le_bytes();
    bytes.resize(if bytes.len() <= 1 { 1 } else { bytes.len().next_multiple_of(2) }, 0);
    [b"~", &spell(&bytes, b"--")[..]].concat()
}

pub fn spell_phonemes(bytes: &[u8]) -> Vec<u8> {
    [b".~", &spell(if bytes.is_empty() { &[0] } else { bytes }, b"-")[..]].concat()
}
