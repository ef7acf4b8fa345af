//! Tip5 and what is hashed with it, against definitions that take no shortcut.

use std::array;

use fletch_vm::Fault;
use fletch_zk::tip5::ROUND_CONSTANTS;

use super::*;
use crate::bench::small;

pub type Digest = [u64; 5];
type State = [u64; 16];

/// Each way in which hashes are computed.
pub const TUNINGS: [&[&str]; 3] = [&[], &["avx512", "threads"], &["vectors", "digest-cache"]];

const COLUMN: State = [
    61402, 1108, 28750, 33823, 7454, 43244, 53865, 12034, 56951, 27521, 41351, 40901, 12021, 59689,
    26798, 17845,
];
/// 2^64, and its reciprocal.
const R: u64 = (1 << 32) - 1;
const R_INVERSE: u64 = P - (1 << 32);

fn round(state: State, constants: &State) -> State {
    let cube = |byte: u8| ((u64::from(byte) + 1).pow(3) % 257 - 1) as u8;
    let substituted: State = array::from_fn(|at| match state[at] {
        x if at < 4 => u64::from_le_bytes(x.to_le_bytes().map(cube)),
        x => (0..7).fold(1, |power, _| mul(power, x)),
    });
    array::from_fn(|row| {
        let terms =
            (0..16).map(|at| u128::from(COLUMN[(16 + row - at) % 16]) * substituted[at] as u128);
        add((terms.sum::<u128>() % u128::from(P)) as u64, constants[row])
    })
}

fn permute(state: State) -> State {
    ROUND_CONSTANTS.iter().fold(state, round)
}

fn absorb(mut state: State, message: &[u64]) -> State {
    let mut padded = [message, &[1]].concat();
    padded.resize(padded.len().next_multiple_of(10), 0);
    for block in padded.chunks(10) {
        state = permute(array::from_fn(|at| block.get(at).map_or(state[at], |&x| mul(x, R))));
    }
    state
}

fn output<const N: usize>(state: State) -> [u64; N] {
    array::from_fn(|at| mul(state[at], R_INVERSE))
}

pub fn hash_varlen(message: &[u64]) -> Digest {
    output(absorb([0; 16], message))
}

pub fn hash_pair(left: Digest, right: Digest) -> Digest {
    let input = [&left[..], &right, &[1; 6]].concat();
    output(permute(array::from_fn(|at| mul(input[at], R))))
}

pub fn hash_leaf(leaf: u64) -> Digest {
    hash_varlen(&[1, leaf])
}

pub fn hash_array(step: usize, belts: &[u64]) -> Digest {
    let body = hash_pair(hash_leaf((belts.len() / step) as u64), hash_varlen(belts));
    hash_pair(hash_leaf(step as u64), body)
}

impl Bench {
    pub fn draw<const N: usize>(&mut self) -> [u64; N] {
        array::from_fn(|_| self.belt())
    }

    pub fn message(&mut self, len: usize) -> Vec<u64> {
        (0..len).map(|_| self.belt()).collect()
    }

    fn word_list(&self, words: &[u64]) -> Noun {
        self.list(words.iter().map(|&word| self.word(word)))
    }

    pub fn digest(&self, digest: Digest) -> Noun {
        self.heap.tuple(&digest.map(|word| self.word(word))).unwrap()
    }

    /// The atom that holds `words` and then a 1.
    pub fn sealed(&self, words: &[u64]) -> Noun {
        self.heap.atom_from_words(&[words, &[1]].concat()).unwrap()
    }

    /// A tree with so many leaves, which are often alike.
    pub fn bush(&mut self, leaves: usize) -> Noun {
        if leaves == 1 {
            let leaf = if self.rng.bool() { self.belt() } else { 0 };
            return self.word(leaf);
        }
        let left = self.rng.usize(1..leaves);
        let (head, tail) = (self.bush(left), self.bush(leaves - left));
        self.cell(head, tail)
    }

    /// The leaves and the Dyck word.
    fn flattened(&self, tree: Noun) -> [Vec<u64>; 2] {
        let Some((head, tail)) = self.heap.cell(tree) else {
            return [vec![self.heap.as_u64(tree).unwrap()], vec![]];
        };
        let ([a, first], [b, second]) = (self.flattened(head), self.flattened(tail));
        [[a, b].concat(), [vec![0], first, vec![1], second].concat()]
    }

    pub fn hash_tree(&self, tree: Noun) -> Digest {
        let [leaves, dyck] = self.flattened(tree);
        hash_varlen(&[vec![leaves.len() as u64], leaves, dyck].concat())
    }

    fn tagged(&self, tag: &str, body: Noun) -> Noun {
        self.cell(self.cord(tag), body)
    }

    fn some_array(&mut self, step: usize) -> (Noun, Digest) {
        let len = self.rng.usize(1..12);
        let belts = self.message(step * len);
        (self.cell(small(len), self.sealed(&belts)), hash_array(step, &belts))
    }

    fn some_tree(&mut self) -> (Noun, Digest) {
        let leaves = self.rng.usize(1..24);
        let tree = self.bush(leaves);
        (tree, self.hash_tree(tree))
    }

    fn some_digest(&mut self) -> (Noun, Digest) {
        let digest = self.draw();
        (self.digest(digest), digest)
    }

    fn paired(&self, parts: &[(Noun, Digest)]) -> (Noun, Digest) {
        let join = |tail: (Noun, Digest), head: (Noun, Digest)| {
            (self.cell(head.0, tail.0), hash_pair(head.1, tail.1))
        };
        parts.iter().copied().rev().reduce(join).unwrap()
    }

    fn some_list(&mut self, item: impl Fn(&mut Bench) -> (Noun, Digest)) -> (Noun, Digest) {
        let items = Vec::from_iter((0..self.rng.u8(..4)).map(|_| item(self)));
        let digests = self.list(items.iter().map(|item| self.digest(item.1)));
        (self.list(items.iter().map(|item| item.0)), self.hash_tree(digests))
    }

    fn some_hashable(&mut self, depth: u8) -> (Noun, Digest) {
        let (tag, (body, digest)) = match self.rng.u8(..3 + depth) {
            0 => ("leaf", self.some_tree()),
            1 => ("hash", self.some_digest()),
            2 => {
                let step = self.rng.usize(1..4);
                let (array, digest) = self.some_array(step);
                ("mary", (self.cell(small(step), array), digest))
            }
            3 => ("list", self.some_list(|bench| bench.some_hashable(depth - 1))),
            _ => {
                let halves = [(); 2].map(|()| self.some_hashable(depth - 1));
                return self.paired(&halves);
            }
        };
        (self.tagged(tag, body), digest)
    }

    fn some_proof_object(&mut self) -> (Noun, Digest) {
        let tags = "m-root puzzle codeword evals terms poly m-path m-pathbf comp-m heights";
        let tag = self.rng.choice(Vec::from_iter(tags.split(' '))).unwrap();
        let fields = match tag {
            "m-root" => vec![self.some_digest()],
            "puzzle" => {
                vec![self.some_digest(), self.some_digest(), self.some_tree(), self.some_tree()]
            }
            "codeword" | "evals" => vec![self.some_array(3)],
            "terms" | "poly" => vec![self.some_array(1)],
            "m-path" => vec![self.some_array(3), self.some_list(Bench::some_digest)],
            "m-pathbf" => vec![self.some_array(1), self.some_list(Bench::some_digest)],
            "comp-m" => vec![self.some_digest(), self.some_tree()],
            _ => vec![self.some_tree()],
        };
        let hashed_tag = self.hash_tree(self.cord(if tag == "m-path" { "m-mpath" } else { tag }));
        self.paired(&[(self.cord(tag), hashed_tag), self.paired(&fields)])
    }

    /// A door whose sample is `state`.
    fn door(&self, state: State) -> Noun {
        self.cell(small(1), self.cell(self.word_list(&state), small(2)))
    }
}

#[test]
fn the_permutation_is_seven_rounds() {
    for switches in TUNINGS {
        let mut bench = Bench::without(switches, 1);
        let random = Vec::from_iter((0..200).map(|_| bench.draw()));
        for state in [[0; 16], [P - 1; 16], [R; 16]].into_iter().chain(random) {
            for name in ["permutation", "sponge/permute"] {
                bench.check(name, &[bench.word_list(&state)], bench.word_list(&permute(state)));
            }
        }
    }
}

/// Between rounds, an element below 2^32 may be held with the modulus added.
#[test]
fn a_small_element_is_reduced_before_it_is_looked_up() {
    const SEVENTH_ROOT: u64 = 10540996611094048183;
    for switches in TUNINGS {
        let mut bench = Bench::without(switches, 2);
        for (row, wanted) in (0..4).flat_map(|row| [0, 1, R - 1, R].map(|wanted| (row, wanted))) {
            let mut state: State = bench.draw();
            state[4] = 0;
            let missing = add(wanted, P - round(state, &ROUND_CONSTANTS[0])[row]);
            state[4] = pow(mul(missing, pow(COLUMN[12 + row], P - 2)), SEVENTH_ROOT);
            assert_eq!(round(state, &ROUND_CONSTANTS[0])[row], wanted);
            bench.check(
                "permutation",
                &[bench.word_list(&state)],
                bench.word_list(&permute(state)),
            );
        }
    }
}

#[test]
fn montgomery_form_is_scaled_by_the_radix() {
    let mut bench = Bench::new(3);
    for _ in 0..1000 {
        let ([a, b], low) = (bench.draw(), bench.rng.choice([0, P, u64::MAX, R]).unwrap());
        let check = |name, args: &[Noun], expected| bench.check(name, args, bench.word(expected));
        check("montify", &[bench.word(a)], mul(a, R));
        check("montiply", &[bench.word(a), bench.word(b)], mul(mul(a, b), R_INVERSE));
        let wide = bench.heap.atom_from_words(&[low, b]).unwrap();
        check("mont-reduction", &[wide], add(mul(low, R_INVERSE), b));
    }
    bench.check_needs_belt("montify", &[small(1)], 0);
    (0..2).for_each(|at| bench.check_needs_belt("montiply", &[small(1); 2], at));
    bench.expect("mont-reduction", &["0xffffffff000000010000000000000000"], "declines");
}

#[test]
fn messages_are_hashed_by_a_sponge() {
    let mut bench = Bench::new(4);
    for len in 0..45 {
        let (message, state) = (bench.message(len), bench.draw());
        let (list, digest) = (bench.word_list(&message), hash_varlen(&message));
        bench.check("hash-varlen", &[list], bench.word_list(&digest));
        bench.check("hash-belts-list", &[list], bench.digest(digest));
        bench.check(
            "sponge/absorb",
            &[list, bench.door(state)],
            bench.door(absorb(state, &message)),
        );

        let (left, right, [a, b, c]) = (bench.draw(), bench.draw(), bench.draw());
        let parent = hash_pair(left, right);
        bench.check(
            "hash-10",
            &[bench.word_list(&[left, right].concat())],
            bench.word_list(&parent),
        );
        bench.check(
            "hash-ten-cell",
            &[left, right].map(|it| bench.digest(it)),
            bench.digest(parent),
        );
        let lists = |digests: &[Digest]| bench.list(digests.iter().map(|it| bench.word_list(it)));
        bench.check("hash-pairs", &[lists(&[left, right, digest])], lists(&[parent, digest]));
        let padded = hash_pair([a, b, c, 0, 0], [0; 5]);
        bench.check("hash-felt", &[bench.sealed(&[a, b, c])], bench.digest(padded));
        bench.check("list-to-tuple", &[bench.word_list(&left)], bench.digest(left));

        let number = left.iter().rev().fold(ibig::UBig::from(0u8), |sum, digit| sum * P + digit);
        bench.check("digest-to-atom", &[bench.digest(left)], bench.atom(&number));
        bench.check("atom-to-digest", &[bench.atom(&number)], bench.digest(left));
    }
    let too_large = bench.atom(&ibig::UBig::from(P).pow(5));
    assert_eq!(bench.try_call("atom-to-digest", &[too_large]), Err(Refusal::Decline));
}

#[test]
fn draws_squeeze_whole_blocks() {
    let mut bench = Bench::new(5);
    for count in 0..24 {
        let start = bench.draw();
        let states =
            Vec::from_iter(std::iter::successors(Some(start), |&it| Some(permute(it))).take(80));
        let stream = Vec::from_iter(states.iter().flat_map(|&state| output::<10>(state)));
        let check = |name, args: &[usize], drawn, blocks: usize| {
            let args =
                Vec::from_iter(args.iter().map(|&arg| small(arg)).chain([bench.door(start)]));
            bench.check(name, &args, bench.cell(drawn, bench.door(states[blocks])));
        };
        check("sponge/squeeze", &[], bench.word_list(&stream[..10]), 1);
        check("tog/belts", &[count], bench.word_list(&stream[..count]), count / 10 + 1);
        check("tog/felt", &[], bench.sealed(&stream[..3]), 1);
        let felts = bench.list(stream.chunks(3).take(count).map(|felt| bench.sealed(felt)));
        check("tog/felts", &[count], felts, 3 * count / 10 + 1);
        check("tog/index", &[count + 1], bench.word(stream[0] % (count as u64 + 1)), 1);

        let (mut indices, mut blocks) = (vec![], 0);
        while indices.len() < count {
            let index = stream[10 * blocks] % 1000;
            blocks += 1;
            if indices.iter().all(|other| other % 32 != index % 32) {
                indices.push(index);
            }
        }
        check("tog/indices", &[count, 1000, 32], bench.word_list(&indices), blocks);
    }
    let door = bench.door([0; 16]);
    for (name, args) in [("index", &[0][..]), ("indices", &[5, 9, 4]), ("indices", &[5, 4, 9])] {
        let args = Vec::from_iter(args.iter().map(|&arg| small(arg)).chain([door]));
        assert_eq!(bench.try_call(&format!("tog/{name}"), &args), Err(Refusal::Decline));
    }
}

/// A proof chooses how many weights its verifier draws, and the Hoon's time is quadratic in that.
#[test]
fn a_draw_is_limited_only_by_memory() {
    let bench = Bench::new(0);
    let door = bench.door([0; 16]);
    let drawn = bench.call("tog/felts", &[small(70_000), door]);
    assert_eq!(bench.heap.items(bench.heap.head(drawn).unwrap()).count(), 70_000);
    for name in ["tog/belts", "tog/felts"] {
        let endless = bench.try_call(name, &[Noun::direct(Noun::DIRECT_MAX), door]);
        assert_eq!(endless, Err(Fault::OutOfMemory.into()), "{name}");
    }
}

#[test]
fn a_shared_tree_is_measured_as_a_graph() {
    let bench = Bench::new(0);
    let doubled = |times| (0..times).fold(small(1), |tree, _| bench.cell(tree, tree));
    bench.check("num-of-leaves", &[doubled(63)], bench.word(1 << 63));
    assert_eq!(bench.try_call("num-of-leaves", &[doubled(64)]), Err(Refusal::Decline));
    bench.check("based-noun", &[doubled(100_000)], Noun::flag(true));
    bench.check("based-noun", &[bench.cell(doubled(100), bench.word(P))], Noun::flag(false));
}

#[test]
fn a_tree_that_can_never_be_flattened_is_refused() {
    let bench = Bench::new(0);
    let endless = (0..100).fold(small(1), |tree, _| bench.cell(tree, tree));
    for name in ["hash-noun-varlen", "leaf-sequence", "dyck"] {
        assert_eq!(bench.try_call(name, &[endless]), Err(Fault::OutOfMemory.into()), "{name}");
    }
    // The Hoon hashes no key to put it in an empty set.
    assert_eq!(bench.try_call("z-in/put", &[endless, Noun::ZERO]), Err(Refusal::Decline));
}

#[test]
fn trees_are_hashed_by_their_leaves_and_shapes() {
    for switches in TUNINGS {
        let mut bench = Bench::without(switches, 6);
        let trees = Vec::from_iter((0..150).map(|_| bench.some_tree()));
        for &(tree, digest) in trees.iter().chain(&trees) {
            let [leaves, dyck] = bench.flattened(tree);
            bench.check("hash-noun-varlen", &[tree], bench.digest(digest));
            bench.check("leaf-sequence", &[tree], bench.word_list(&leaves));
            bench.check("dyck", &[tree], bench.word_list(&dyck));
            bench.check("num-of-leaves", &[tree], small(leaves.len()));
            bench.check("based-noun", &[tree], Noun::flag(true));
            bench.check("based-noun", &[bench.cell(tree, bench.word(P))], Noun::flag(false));
        }
        for _ in 0..40 {
            let (hashable, digest) = bench.some_hashable(4);
            bench.check("hash-hashable", &[hashable], bench.digest(digest));
        }
    }
}

#[test]
fn messages_that_share_a_place_in_the_cache_keep_their_own_digests() {
    let [cached, plain] = [&[][..], &["digest-cache"]].map(|switches| Bench::without(switches, 0));
    for round in 0..8000 {
        let texts = [&cached, &plain].map(|bench| {
            let [left, right] = [round % 4000, 0].map(|last| bench.digest([0, 0, 0, 0, last]));
            let tree = bench.call("hash-noun-varlen", &[bench.cell(left, right)]);
            let both = bench.cell(tree, bench.call("hash-ten-cell", &[left, right]));
            bench.heap.print(both, 1000).text
        });
        assert_eq!(texts[0], texts[1]);
    }
}

#[test]
fn a_proof_is_hashed_object_by_object() {
    let mut bench = Bench::new(7);
    for len in 0..16 {
        let objects = Vec::from_iter((0..len).map(|_| bench.some_proof_object()));
        for &(object, digest) in &objects {
            bench.check("hash-proof-data", &[object], bench.digest(digest));
        }
        let state = objects.iter().fold([0; 16], |state, object| absorb(state, &object.1));
        let objects = bench.list(objects.iter().map(|object| object.0));
        let proof = bench.heap.tuple(&[small(2), objects, small(0), small(0)]).unwrap();
        bench.check("hash-proof", &[proof], bench.digest(output(state)));
    }
}

#[test]
fn depth_takes_no_native_stack() {
    let bench = Bench::new(0);
    let deep = |leaf, depth| (0..depth).fold(leaf, |tree, _| bench.cell(tree, leaf));
    let (tree, depth) = (deep(small(0), 200_000), 200_000);
    let message = [vec![depth as u64 + 1], vec![0; 2 * depth + 1], vec![1; depth]].concat();
    let digest = bench.call("hash-belts-list", &[bench.word_list(&message)]);
    bench.check("hash-noun-varlen", &[tree], digest);
    let leaf = bench.digest([0; 5]);
    let digest = (0..50_000).fold(leaf, |left, _| bench.call("hash-ten-cell", &[left, leaf]));
    bench.check("hash-hashable", &[deep(bench.tagged("hash", leaf), 50_000)], digest);
}

#[test]
fn what_is_ill_shaped_or_outside_the_field_gives_no_hash() {
    let bench = Bench::new(0);
    for (name, argument, refusal) in [
        ("hash-noun-varlen", "[1 P]", "crashes"),
        ("hash-noun-varlen", "0x10000000000000000", "crashes"),
        ("hash-hashable", "[[%hash 1 2 3 4 P] %leaf 0]", "crashes"),
        ("hash-hashable", "[%hash 1 2 3 4 P]", "declines"),
        ("hash-hashable", "[[%hash 1 2 3 4] %hash 5 6 7 8 9 10]", "declines"),
        ("hash-hashable", "[%other %leaf 0]", "declines"),
        ("hash-hashable", "[%list [%leaf 0] 1]", "declines"),
        ("hash-hashable", "[%mary 1 0 1]", "declines"),
        ("hash-hashable", "[%mary 1 2 0x10000000000000000]", "declines"),
        ("hash-varlen", "[P 0]", "declines"),
        ("hash-belts-list", "[1 1]", "declines"),
        ("hash-10", "[1 2 3 4 5 6 7 8 9 0]", "declines"),
        ("hash-10", "[1 2 3 4 5 6 7 8 9 P 0]", "declines"),
        ("permutation", "[1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 0]", "declines"),
        ("hash-felt", "1", "declines"),
        ("hash-pairs", "0", "declines"),
        ("list-to-tuple", "0", "declines"),
        ("digest-to-atom", "[1 2 3 4 P]", "declines"),
        ("sponge/squeeze", "[0 0 0]", "declines"),
        ("hash-proof-data", "[%other 0]", "declines"),
        ("hash-proof-data", "[%m-root 1 2 3 4 P]", "declines"),
        ("hash-proof", "[2 [5 0] 0 0]", "declines"),
    ] {
        bench.expect(name, &[&argument.replace('P', &P.to_string())], refusal);
    }
}
