//! Partly known nouns, and the calling conventions made from them.

use fletch_noun::Noun;
use rustc_hash::FxHashMap;

use crate::ids::SockId;

/// What is known of a noun. Socks are interned, so equal knowledge has equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sock {
    /// Nothing.
    Any,
    /// It is this interned noun.
    Known(Noun),
    /// It is a cell, and some code is known inside it.
    Cell(SockId, SockId),
}

/// One node of a function's subject. A shape lists its nodes with each split before its halves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    /// A cell that the caller does not build. Its head and tail follow.
    Split,
    /// A noun that the caller does not pass.
    Known(Noun),
    /// The next parameter.
    Param(SockId),
}

pub(crate) struct Socks {
    socks: Vec<Sock>,
    ids: FxHashMap<Sock, SockId>,
}

impl SockId {
    pub const ANY: SockId = SockId(0);
}

impl Socks {
    pub fn new() -> Socks {
        Socks { socks: vec![Sock::Any], ids: FxHashMap::default() }
    }

    pub fn get(&self, id: SockId) -> Sock {
        self.socks[id.index()]
    }

    pub fn known(&mut self, noun: Noun) -> SockId {
        self.intern(Sock::Known(noun))
    }

    pub fn as_known(&self, id: SockId) -> Option<Noun> {
        match self.get(id) {
            Sock::Known(noun) => Some(noun),
            _ => None,
        }
    }

    pub fn cell(&mut self, head: SockId, tail: SockId) -> SockId {
        if (head, tail) == (SockId::ANY, SockId::ANY) {
            SockId::ANY
        } else {
            self.intern(Sock::Cell(head, tail))
        }
    }

    /// Knowledge that holds of a noun which fits either sock.
    pub fn meet(&mut self, a: SockId, b: SockId) -> SockId {
        match (self.get(a), self.get(b)) {
            _ if a == b => a,
            (Sock::Cell(a_head, a_tail), Sock::Cell(b_head, b_tail)) => {
                let (head, tail) = (self.meet(a_head, b_head), self.meet(a_tail, b_tail));
                self.cell(head, tail)
            }
            _ => SockId::ANY,
        }
    }

    fn intern(&mut self, sock: Sock) -> SockId {
        *self.ids.entry(sock).or_insert_with(|| {
            let id = SockId::after(&self.socks);
            self.socks.push(sock);
            id
        })
    }
}
