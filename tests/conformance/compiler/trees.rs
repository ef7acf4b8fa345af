//! Random syntax trees. They make no sense, but have shapes that no text parses to.

use fastrand::Rng;
use fletch_compiler::Store;
use fletch_noun::Noun;

/// Each tag, and a letter for the kind of each field, as [`Trees::make`] reads them.
pub const HOONS: &str = ":x base:b bust:b dbug:Dh eror:E note:Nh fits:hw knit:F leaf:tn limb:t \
    lost:h rock:tn rock:tD sand:tn tell:H tune:t wing:w yell:H xray:m brbc:Qs brcb:sAT brcl:hh \
    brcn:uT brdt:h brkt:hT brhp:h brsg:sh brtr:sh brts:sh brpt:uT brwt:h clcb:hh clkt:hhhh clhp:hh \
    clls:hhh clsg:H cltr:H cncb:wC cndt:hh cnhp:hh cncl:hH cntr:whC cnkt:hhhh cnls:hhh cnsg:whH \
    cnts:wC dtkt:sh dtls:h dttr:hh dtts:hh dtwt:h ktbr:h ktdt:hh ktls:hh kthp:sh ktpm:h ktsg:h \
    ktts:kh ktwt:h kttr:s ktcl:s sgbr:hh sgcb:hh sgcn:thAh sgfs:th sggl:th sggr:th sgbc:th sgls:nh \
    sgpm:nhh sgts:hh sgwt:nhhh sgzp:hh mcts:M mccl:hH mcfs:h mcgl:shhh mcsg:hH mcmc:sh tsbr:sh \
    tscl:Ch tsfs:khh tsmc:khh tsdt:whh tswt:whhh tsgl:hh tshp:hh tsgr:hh tskt:kwhh tsls:hh tssg:H \
    tstr:ahh tscm:hh wtbr:H wthp:wO wtcl:hhh wtdt:hhh wtkt:whh wtgl:hh wtgr:hh wtls:whO wtpm:H \
    wtpt:whh wtsg:whh wthx:kw wtts:sw wtzp:h zpcm:hh zpgr:h zpgl:sh zpmc:hh zpts:h zppt:Whh \
    zpwt:vh zpzp:0";
const SPECS: &str = "base:b dbug:Ds gist:Gs leaf:tn like:wW loop:L made:ds make:hS name:ts over:ws \
    bcgr:ss bcbc:sR bcbr:sh bccb:h bccl:P bccn:P bcdt:sR bcgl:ss bchp:ss bckt:ss bcls:ts bcfs:sR \
    bcmc:h bcpm:sh bcsg:hs bctc:sR bcts:ks bcpt:ss bcwt:P bczp:sR";
const SKINS: &str = "base:b cell:kk cell:kk dbug:Dk leaf:tn help:tk name:tk over:wk spec:sk wash:n";

const LEAF_HOONS: &str = ":x base:b limb:t rock:tn sand:tn wing:w";
const LEAF_SPECS: &str = "base:b leaf:tn like:wW";
const TERMS: [&str; 8] = ["", "a", "b", "v", "da", "tas", "noun", "a-rather-long-name"];

pub struct Trees<'a> {
    pub store: &'a Store,
    pub rng: Rng,
}

impl Trees<'_> {
    pub fn hoon(&mut self, depth: u32) -> Noun {
        self.make('h', depth)
    }

    pub fn spec(&mut self, depth: u32) -> Noun {
        self.make('s', depth)
    }

    fn make(&mut self, kind: char, depth: u32) -> Noun {
        let (store, heads) = (self.store, self.rng.bool());
        match kind {
            'h' if depth == 0 => self.tagged(LEAF_HOONS, 0),
            'h' if self.rng.u8(..8) == 0 => self.tuple("hh", depth - 1),
            'h' => self.tagged(HOONS, depth - 1),
            's' if depth == 0 => self.tagged(LEAF_SPECS, 0),
            's' => self.tagged(SPECS, depth - 1),
            'k' if depth > 0 && self.rng.u8(..4) > 0 => self.tagged(SKINS, depth - 1),
            'k' | 't' => store.noun(TERMS[self.rng.usize(..TERMS.len())]),
            '0' => Noun::ZERO,
            'n' => Noun::direct(self.rng.u64(..4)),
            'x' => Noun::direct(self.rng.u64(1..16)),
            'L' => store.noun("loop"),
            'V' => Noun::direct(self.rng.u64(137..140)),
            'v' => self.tuple(if heads { "V" } else { "VV" }, depth),
            'b' if heads => self.tagged("atom:t", depth),
            'b' => store.noun(["noun", "cell", "flag", "null", "void"][self.rng.usize(..5)]),
            'u' => self.tuple(if heads { "0" } else { "0t" }, depth),
            'a' => self.tuple(if heads { "t0" } else { "t0s" }, depth),
            'l' if heads => self.make('t', depth),
            'l' if self.rng.bool() => self.tuple("0x", depth),
            'l' => store.noun((false, self.rng.u64(..2), self.make('u', depth))),
            'd' => self.tuple("tQ", depth),
            'f' => self.tuple(if heads { "n" } else { "0h" }, depth),
            'e' => self.tuple(if heads { "t" } else { "tt" }, depth),
            'g' => store.cons(self.make('e', depth), self.list("eF", 0, depth)),
            'm' => self.tuple("gM", depth),
            'o' if heads && depth > 0 => self.make('m', depth - 1),
            'o' => self.tagged("tape:h manx:h marl:h call:h", depth),
            'D' => store.noun((["file"], (1, self.rng.u64(..9)), (2, 3))),
            'E' => store.tape(b"message"),
            'G' => self.tagged("help:t", depth),
            'N' => self.tagged("help:t know:t made:t0", depth),
            'w' => self.list("l", 0, depth),
            'A' => self.list("th", 0, depth),
            'C' => self.list("wh", 0, depth),
            'F' => self.list("f", 0, depth),
            'H' => self.list("h", 0, depth),
            'M' => self.list("o", 0, depth),
            'O' => self.list("sh", 0, depth),
            'P' => self.list("s", 1, depth),
            'Q' => self.list("t", 1, depth),
            'S' => self.list("s", 0, depth),
            'W' => self.list("w", 0, depth),
            'B' => self.map("h", depth),
            'T' => self.map("uB", depth),
            // What a `%loop` names has none inside, so that its default value has an end.
            'R' if heads => store.map(&[(store.noun("loop"), self.spec(0))]),
            'R' => self.map("s", depth),
            _ => panic!("no such kind: {kind}"),
        }
    }

    fn tagged(&mut self, table: &str, depth: u32) -> Noun {
        let rows: Vec<_> = table.split(' ').collect();
        let (tag, kinds) = rows[self.rng.usize(..rows.len())].split_once(':').unwrap();
        self.store.noun((tag, self.tuple(kinds, depth)))
    }

    fn tuple(&mut self, kinds: &str, depth: u32) -> Noun {
        let fields: Vec<_> = kinds.chars().map(|kind| self.make(kind, depth)).collect();
        self.store.tuple(&fields)
    }

    fn list(&mut self, kinds: &str, fewest: usize, depth: u32) -> Noun {
        let items: Vec<_> =
            (0..self.rng.usize(fewest..4)).map(|_| self.tuple(kinds, depth)).collect();
        self.store.list(&items)
    }

    fn map(&mut self, kinds: &str, depth: u32) -> Noun {
        let pairs = (0..self.rng.usize(..4)).map(|_| (self.make('t', 0), self.tuple(kinds, depth)));
        let pairs: Vec<_> = pairs.collect();
        self.store.map(&pairs)
    }
}
