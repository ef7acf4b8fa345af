//! Seeded arguments: well shaped, and then sometimes damaged.

use std::cell::RefCell;

use fastrand::Rng;
use fletch_noun::{Heap, Noun};
use fletch_vm::Vm;

use self::Shape::*;

/// Gates to pass to jets. Each is a cell of its kind and itself.
pub const GATES: &[&str] = &[
    "[%test |=(a=* !=(0 (mod (mug a) 5)))]",
    "[%test |=(a=* =(0 (mod (mug a) 5)))]",
    "[%test |=(a=* a)]",
    "[%atom |=(a=@ +(a))]",
    "[%atom |=(a=@ ?<(=(3 a) (mug a)))]",
    "[%noun |=(a=* [a a])]",
    "[%noun |=(a=* (mod (mug a) 5))]",
    "[%pair |=([a=* b=*] [a b])]",
    "[%pair |:([a=`*`1 b=`*`7] (mug b a))]",
    "[%unit |=([a=* b=*] `[b a])]",
    "[%unit |=([a=* b=*] ?~(a 1 a))]",
    "[%rule next]",
    "[%rule (jest 'ab')]",
    "[%rule (easy 5)]",
    "[%rule ;~(pose (just 'a') nud)]",
    "[%rule |=(a=nail [[1 1] q.a])]",
    "[%greedy next]",
    "[%greedy ;~(plug low low)]",
    "[%greedy (just 'a')]",
];

pub enum Shape {
    Below(u64),
    /// An atom of at most this many bits.
    Bits(usize),
    /// A float, by the bits in its exponent and in its fraction.
    Float(u32, u32),
    /// One of these nouns. Commas stand for the spaces within a noun.
    OneOf(&'static str),
    /// A short string of these bytes.
    Cord(&'static str),
    /// One of a few nouns, some of which tie in `+gor` or `+mor`.
    Key,
    Any,
    /// One of the [`GATES`] of this kind.
    Gate(&'static str),
    /// The product of a jet.
    Product(&'static str, &'static [Shape]),
    Cell(&'static Shape, &'static Shape),
    Either(&'static Shape, &'static Shape),
    Unit(&'static Shape),
    List(&'static Shape),
    /// A tree in no order.
    Tree(&'static Shape),
    /// A tree that this door made, most of the time.
    Treap(&'static str, &'static Shape),
    /// An argument that is never damaged.
    Fixed(&'static Shape),
    /// Whatever this function makes.
    #[allow(dead_code, reason = "only the conformance tests need it")]
    Made(fn(&mut Maker) -> Noun),
}

/// The worst that may be done to a part of an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Damage {
    None,
    /// It is replaced by a small atom.
    Prune,
    /// It is replaced by a small atom or a small cell.
    Graft,
}

pub struct Maker<'a> {
    pub heap: &'a Heap,
    /// The owner of `heap`.
    vm: RefCell<&'a mut Vm>,
    gates: &'a [Noun],
    pub rng: Rng,
    damage: Damage,
}

impl<'a> Maker<'a> {
    pub fn new(heap: &'a Heap, vm: &'a mut Vm, gates: &'a [Noun], seed: u64) -> Self {
        Maker { heap, vm: RefCell::new(vm), gates, rng: Rng::with_seed(seed), damage: Damage::None }
    }

    /// A noun of each shape. One set in three is open to damage.
    pub fn arguments(mut self, shapes: &[Shape], worst: Damage) -> Vec<Noun> {
        self.damage = if self.rng.u8(..3) == 0 { worst } else { Damage::None };
        shapes.iter().map(|shape| self.make(shape)).collect()
    }

    fn cell(&self, head: Noun, tail: Noun) -> Noun {
        self.heap.cons(head, tail).unwrap()
    }

    pub fn call(&self, name: &str, args: &[Noun]) -> Noun {
        super::ask(&mut self.vm.borrow_mut(), super::cases::jet(name), args).unwrap().unwrap()
    }

    pub fn undamaged<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let damage = std::mem::replace(&mut self.damage, Damage::None);
        (make(self), self.damage = damage).0
    }

    /// `noun`, or now and then something else.
    fn exposed(&mut self, noun: Noun) -> Noun {
        match self.damage {
            Damage::Graft if self.rng.u8(..24) == 0 => self.make(&Fixed(&OneOf(GRAFTS))),
            Damage::Prune | Damage::Graft if self.rng.u8(..16) == 0 => {
                Noun::direct(self.rng.u64(..3))
            }
            _ => noun,
        }
    }

    pub fn make(&mut self, shape: &Shape) -> Noun {
        let heap = self.heap;
        let noun = match *shape {
            Below(limit) => Noun::direct(self.rng.u64(..limit)),
            Bits(most) => {
                let bits = self.rng.usize(..=most);
                let mut bytes: Vec<u8> = (0..bits / 8).map(|_| self.byte()).collect();
                bytes.push(self.rng.u8(..1 << (bits % 8)));
                heap.atom_from_bytes(&bytes).unwrap()
            }
            Float(exponent, fraction) => self.float(exponent, fraction),
            OneOf(nouns) => {
                let text = self.rng.choice(Vec::from_iter(nouns.split(' '))).unwrap();
                heap.parse(&text.replace(',', " ")).unwrap()
            }
            Cord(bytes) => {
                let len = self.rng.usize(..10);
                let bytes: Vec<u8> =
                    (0..len).map(|_| self.rng.choice(bytes.bytes()).unwrap()).collect();
                heap.atom_from_bytes(&bytes).unwrap()
            }
            Key => self.make(&OneOf(KEYS)),
            Any => self.any(4),
            Gate(kind) => {
                let gates = self.gates.iter().map(|&gate| heap.cell(gate).unwrap());
                let gates: Vec<_> = gates.filter(|gate| gate.0 == Noun::term(kind)).collect();
                self.rng.choice(gates).unwrap().1
            }
            Product(name, shapes) => {
                let args: Vec<_> =
                    self.undamaged(|maker| shapes.iter().map(|shape| maker.make(shape)).collect());
                self.call(name, &args)
            }
            Cell(head, tail) => heap.cons(self.make(head), self.make(tail)).unwrap(),
            Either(a, b) => {
                let shape = if self.rng.bool() { a } else { b };
                return self.make(shape);
            }
            Unit(_) if self.rng.u8(..4) == 0 => Noun::ZERO,
            Unit(value) => heap.cons(self.make(&Below(1)), self.make(value)).unwrap(),
            List(_) if self.rng.u8(..5) == 0 => Noun::ZERO,
            List(item) => heap.cons(self.make(item), self.make(shape)).unwrap(),
            Tree(item) => self.tree(item, 4),
            Treap(_, item) if self.rng.u8(..3) == 0 => self.tree(item, 4),
            Treap(door, item) => {
                let len = self.rng.usize(..12);
                let items: Vec<_> =
                    self.undamaged(|maker| (0..len).map(|_| maker.make(item)).collect());
                self.call(&format!("{door}/gas"), &[heap.list(&items).unwrap(), Noun::ZERO])
            }
            Made(make) => make(self),
            Fixed(shape) => return self.undamaged(|maker| maker.make(shape)),
        };
        self.exposed(noun)
    }

    fn byte(&mut self) -> u8 {
        self.rng
            .choice([Some(0), Some(0xff), None, None, None])
            .flatten()
            .unwrap_or(self.rng.u8(..))
    }

    fn any(&mut self, depth: u32) -> Noun {
        if depth == 0 || self.rng.u8(..3) == 0 {
            return self
                .undamaged(|maker| maker.make(&Either(&Below(3), &Either(&Below(3), &Bits(70)))));
        }
        let (head, tail) = (self.any(depth - 1), self.any(depth - 1));
        self.cell(head, tail)
    }

    fn tree(&mut self, item: &Shape, depth: u32) -> Noun {
        if self.rng.u32(..=depth) == 0 {
            return self.exposed(Noun::ZERO);
        }
        let children =
            self.heap.cons(self.tree(item, depth - 1), self.tree(item, depth - 1)).unwrap();
        self.heap.cons(self.make(item), self.exposed(children)).unwrap()
    }

    /// Favours zeros, subnormals, ties, the largest numbers, infinities and NaNs.
    fn float(&mut self, exponent_bits: u32, fraction_bits: u32) -> Noun {
        let rng = &mut self.rng;
        let (top, all) = ((1 << exponent_bits) - 1, (1 << fraction_bits) - 1);
        let near_one = top / 2 - rng.u128(..=u128::from(fraction_bits) + 2);
        let exponents =
            [0, 0, 1, near_one, near_one, top / 2, top / 2, top - 1, top, rng.u128(..top)];
        let fractions =
            [0, 1, all, 1 << rng.u32(..fraction_bits), rng.u128(..all), rng.u128(..all)];
        let [exponent, fraction] =
            [&exponents[..], &fractions].map(|parts| *rng.choice(parts).unwrap());
        let bits = (rng.u128(..2) << exponent_bits | exponent) << fraction_bits | fraction;
        self.heap.atom_from_bytes(&bits.to_le_bytes()).unwrap()
    }
}

/// The last four are a pair with the same mug, and a pair whose mugs have the same mug.
const KEYS: &str = "0 1 2 3 4 5 [1,2] [2,1] 0x1.0000.0000.0000.0000 28731 188973 114115 136618";

const GRAFTS: &str = "[0,0] [1,2] [2,0] [[0,1],0] [1,0,0] [[1,2],0,0] [0,[1,1],2]";
